// Turns manifests, as they were published or dumped, into what can be applied to the testbed's cluster.
import type { WarningRecord } from '../../report/report.ts';
import type { Manifest } from '../../scenario/manifests.ts';
import { field, without } from './fields.ts';
import { foreignFields } from './foreign-fields.ts';
import { isCustom, isDumped, keyOf, nameOf, referenceTo, typeOf } from './identity.ts';
import { omissionOf } from './omissions.ts';
import { claimsNamedBy, classesNamedBy } from './stand-ins.ts';

const MOST_NAMES = 5;
/** What other objects need, in the order in which they do. */
const FIRST_KINDS = [
  'Namespace',
  'CustomResourceDefinition',
  'PriorityClass',
  'RuntimeClass',
  'StorageClass',
  'PersistentVolume',
  'VolumeAttachment',
  'PersistentVolumeClaim',
];

/** One object to apply. */
export interface Application {
  readonly manifest: Manifest;
  /** Its cluster may have been newer than this one, and have had more fields. */
  readonly dumped?: boolean;
  /** It is created only if the cluster lacks it. */
  readonly standIn?: boolean;
}

/** What to apply, in order, and how that differs from what was asked for. */
export interface Adapted {
  readonly applications: Application[];
  readonly warnings: WarningRecord[];
}

/** Something to say about an object. */
export interface Remark {
  readonly manifest: Manifest;
  readonly text: string;
}

/** One warning for all the objects of a kind of which the same is said. */
export function warningsFrom(remarks: readonly Remark[]): WarningRecord[] {
  return [...Map.groupBy(remarks, ({ manifest, text }) => `${typeOf(manifest)} ${text}`).values()].flatMap((group) => {
    const names = group.map(({ manifest }) => nameOf(manifest));
    const more = names.splice(MOST_NAMES).length;
    const list = `${names.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
    return group.slice(0, 1).map(({ manifest, text }) => ({ subject: typeOf(manifest), message: `${text} (${list})` }));
  });
}

function remarkOn(manifest: Manifest): Remark[] {
  if (isCustom(manifest)) return [{ manifest, text: 'nothing runs custom resources, so they make no pods' }];
  const converts = field(manifest, 'spec', 'conversion', 'strategy') === 'Webhook';
  return converts ? [{ manifest, text: 'no backend runs here, so no conversion webhook is called' }] : [];
}

/** No autoscaler runs, and a chart that has one leaves `replicas` out. */
function withLeastReplicas(manifest: Manifest, autoscalers: readonly Manifest[]): Manifest {
  const autoscaler = autoscalers.find(
    ({ metadata, spec }) =>
      (metadata.namespace || 'default') === (manifest.metadata.namespace || 'default') &&
      field(spec, 'scaleTargetRef', 'kind') === typeOf(manifest) &&
      field(spec, 'scaleTargetRef', 'name') === manifest.metadata.name,
  );
  const least = Number(field(autoscaler, 'spec', 'minReplicas'));
  const stated = Number(field(manifest, 'spec', 'replicas') ?? 1);
  return stated > 0 && stated < least ? { ...manifest, spec: { ...Object(manifest.spec), replicas: least } } : manifest;
}

/** The first kinds, then the rest as they were written, but each after its owners. */
function inOrder(applications: readonly Application[]): Application[] {
  const rank = ({ manifest }: Application): number =>
    FIRST_KINDS.indexOf(typeOf(manifest)) + 1 || FIRST_KINDS.length + 1;
  const sorted = applications.toSorted((a, b) => rank(a) - rank(b));
  const left = new Map(sorted.map((application) => [keyOf(referenceTo(application.manifest)), application]));
  const take = (key: string): Application[] => {
    const application = left.get(key);
    if (!application) return [];
    left.delete(key);
    const { manifest } = application;
    const owners = manifest.metadata.ownerReferences ?? [];
    return [...owners.flatMap((owner) => take(keyOf(referenceTo(manifest, owner)))), application];
  };
  return [...left.keys()].flatMap(take);
}

/** Adapts manifests to a cluster that has these nodes. Of an object that comes twice, the last counts. */
export function adapt(manifests: readonly Manifest[], nodes: readonly string[]): Adapted {
  const byKey = new Map(manifests.map((manifest) => [keyOf(referenceTo(manifest)), manifest]));
  const keys = new Set(byKey.keys());
  const judged = [...byKey.values()].map((manifest) => ({ manifest, omission: omissionOf(manifest, keys) }));
  const autoscalers = manifests.filter((manifest) => typeOf(manifest) === 'HorizontalPodAutoscaler');
  const kept = judged.flatMap(({ manifest, omission }) => (omission ? [] : manifest));
  const standIns = [...classesNamedBy(manifests), ...claimsNamedBy(kept)].filter(
    (manifest) => !keys.has(keyOf(referenceTo(manifest))),
  );
  return {
    applications: inOrder([
      ...standIns.map((manifest) => ({ manifest, standIn: true })),
      ...kept.map((manifest) => ({
        manifest: withLeastReplicas(without(manifest, foreignFields(manifest, nodes)), autoscalers),
        dumped: isDumped(manifest),
      })),
    ]),
    warnings: warningsFrom(
      judged.flatMap(({ manifest, omission }) => {
        if (!omission) return remarkOn(manifest);
        return omission.why ? [{ manifest, text: `left out: ${omission.why}` }] : [];
      }),
    ),
  };
}
