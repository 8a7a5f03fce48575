// The fields of a manifest that hold only in the cluster that it came from, or was written for.
import type { Manifest } from '../../scenario/manifests.ts';
import { field, type Path } from './fields.ts';
import { isDumped, typeOf } from './identity.ts';

const under = (parent: Path, keys: readonly string[]): Path[] => keys.map((key) => [...parent, key]);

const SERVER_METADATA = under(
  ['metadata'],
  [
    'uid',
    'resourceVersion',
    'generation',
    'creationTimestamp',
    'deletionTimestamp',
    'deletionGracePeriodSeconds',
    'managedFields',
    'selfLink',
  ],
);
const JOB_UID_LABELS = ['controller-uid', 'batch.kubernetes.io/controller-uid'];
const BINDING_ANNOTATIONS = [
  'pv.kubernetes.io/bind-completed',
  'pv.kubernetes.io/bound-by-controller',
  'volume.kubernetes.io/selected-node',
];

function fieldsOfKind(manifest: Manifest, nodes: readonly string[]): Path[] {
  const spec = (key: string): unknown => field(manifest, 'spec', key);
  switch (typeOf(manifest)) {
    case 'Service':
      return [
        ...under(['spec'], ['clusterIPs', 'ipFamilies', 'ipFamilyPolicy', 'healthCheckNodePort']),
        ...under(['spec'], spec('clusterIP') === 'None' ? [] : ['clusterIP']),
        ['spec', 'ports', '*', 'nodePort'],
      ];
    case 'CustomResourceDefinition':
      return [['spec', 'conversion']];
    case 'PersistentVolumeClaim':
      // It must not wait for its StatefulSet, which would make a claim of that name first.
      return [['metadata', 'ownerReferences'], ...under(['metadata', 'annotations'], BINDING_ANNOTATIONS)];
    case 'PersistentVolume':
      return under(['spec', 'claimRef'], ['uid', 'resourceVersion']);
    case 'Job':
      if (spec('manualSelector')) return [];
      return [
        ['spec', 'selector'],
        ...under(['metadata', 'labels'], JOB_UID_LABELS),
        ...under(['spec', 'template', 'metadata', 'labels'], JOB_UID_LABELS),
      ];
    case 'Pod':
      if (!isDumped(manifest)) return [];
      return [
        // Admission sets the first three, and refuses a pod that has other values.
        ...under(['spec'], ['priority', 'preemptionPolicy', 'overhead', 'ephemeralContainers']),
        ...under(['spec'], nodes.includes(String(spec('nodeName'))) ? [] : ['nodeName']),
      ];
    default:
      return [];
  }
}

/** The fields to take out of a manifest. A dumped pod stays on its node if that is one of `nodes`. */
export function foreignFields(manifest: Manifest, nodes: readonly string[]): Path[] {
  return [
    ...SERVER_METADATA,
    // A Node is created with its status.
    ...under([], typeOf(manifest) === 'Node' ? [] : ['status']),
    // The controllers that would remove them do not run.
    ...under(['metadata'], isDumped(manifest) ? ['finalizers'] : []),
    ...fieldsOfKind(manifest, nodes),
  ];
}
