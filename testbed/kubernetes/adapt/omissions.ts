// Which manifests are not applied, and why.
import type { Manifest, Owner } from '../../scenario/manifests.ts';
import { field, items } from './fields.ts';
import { isDumped, keyOf, referenceTo, typeOf } from './identity.ts';

/** Leaving it out changes nothing that a drain meets. */
const HARMLESS = { why: undefined };

/** What a cluster records about itself. */
const RECORDS = [
  'CertificateSigningRequest',
  'ControllerRevision',
  'CSINode',
  'CSIStorageCapacity',
  'Endpoints',
  'EndpointSlice',
  'Event',
  'FlowSchema',
  'IPAddress',
  'Lease',
  'PriorityLevelConfiguration',
  'ServiceCIDR',
  'VolumeAttachment',
];

/** By kind, the owners whose controllers make it again. */
const MADE_BY: Record<string, string[]> = {
  ReplicaSet: ['Deployment'],
  Pod: ['ReplicaSet', 'ReplicationController', 'StatefulSet', 'DaemonSet', 'Job'],
};
const HOOK_ANNOTATIONS = ['helm.sh/hook', 'argocd.argoproj.io/hook'];

/** A manifest is left out. `why` is for the warning, if it deserves one. */
export interface Omission {
  readonly why: string | undefined;
}

const ownersOf = ({ metadata }: Manifest): Owner[] => metadata.ownerReferences ?? [];

function isMadeAgain(manifest: Manifest, keys: ReadonlySet<string>): boolean {
  const isListed = (owner: Owner): boolean => keys.has(keyOf(referenceTo(manifest, owner)));
  const hash = field(manifest, 'metadata', 'labels', 'pod-template-hash');
  return ownersOf(manifest).some((owner) => {
    if (typeOf(manifest) === 'PersistentVolumeClaim') return typeOf(owner) === 'Pod' && isDumped(manifest);
    if (!MADE_BY[typeOf(manifest)]?.includes(typeOf(owner))) return false;
    // `kubectl get deployments,pods` has no ReplicaSets.
    const deployment = { ...owner, kind: 'Deployment', name: owner.name.slice(0, -`-${hash}`.length) };
    return isListed(owner) || (owner.kind === 'ReplicaSet' && hash !== undefined && isListed(deployment));
  });
}

function webhookOmission(manifest: Manifest): Omission {
  const resources = items(manifest, 'webhooks')
    .flatMap((webhook) => items(webhook, 'rules'))
    .filter((rule) => items(rule, 'apiGroups').some((group) => group === '' || group === '*'))
    .flatMap((rule) => items(rule, 'resources'));
  const seesEvictions = resources.some((resource) => /^(pods|\*)\/(eviction|\*)$/.test(String(resource)));
  const why = 'no backend runs here, so no webhook is called';
  return { why: seesEvictions ? `${why}. In a real cluster these may refuse an eviction` : why };
}

function dumpedPodOmission(pod: Manifest): Omission | undefined {
  if (['Succeeded', 'Failed'].includes(String(field(pod, 'status', 'phase')))) return HARMLESS;
  if (pod.metadata.deletionTimestamp) return { why: 'they were being deleted' };
  const isTied = ownersOf(pod).some((owner) => ['Node', 'DaemonSet'].includes(typeOf(owner)));
  return isTied ? { why: 'they are static, or their DaemonSet is not in the manifests' } : undefined;
}

function dumpedOmission(manifest: Manifest): Omission | undefined {
  const type = typeOf(manifest);
  if (RECORDS.includes(type)) return HARMLESS;
  if (type === 'Node') return { why: "the scenario's instances are the nodes" };
  if (type === 'PersistentVolume') return { why: 'each claim gets a new volume, in the zone of its first pod' };
  if (type === 'Pod') return dumpedPodOmission(manifest);
  const isEnd = (condition: unknown): boolean =>
    ['Complete', 'Failed'].includes(String(field(condition, 'type'))) && field(condition, 'status') === 'True';
  return type === 'Job' && items(manifest, 'status', 'conditions').some(isEnd) ? HARMLESS : undefined;
}

/** Whether a manifest is left out. `keys` are those of all the manifests that come with it. */
export function omissionOf(manifest: Manifest, keys: ReadonlySet<string>): Omission | undefined {
  const type = typeOf(manifest);
  if (type.endsWith('WebhookConfiguration')) return webhookOmission(manifest);
  if (type === 'APIService') {
    return field(manifest, 'spec', 'service')
      ? { why: 'no backend runs here, so their APIs are not served' }
      : HARMLESS;
  }
  const isClusters = type === 'ComponentStatus' || keyOf(referenceTo(manifest)) === 'Service default/kubernetes';
  if (isClusters || isMadeAgain(manifest, keys)) return HARMLESS;
  if (isDumped(manifest)) return dumpedOmission(manifest);
  const isHook = ['Pod', 'Job'].includes(type) && HOOK_ANNOTATIONS.some((key) => manifest.metadata.annotations?.[key]);
  return isHook ? { why: 'they are hooks or tests of a release, which have ended before a drain' } : undefined;
}
