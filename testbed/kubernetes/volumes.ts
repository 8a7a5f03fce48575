// What the simulated parts of storage share.
import type { KubernetesObject, V1Pod } from '@kubernetes/client-node';

export const VOLUMES = '/api/v1/persistentvolumes';
export const ATTACHMENTS = '/apis/storage.k8s.io/v1/volumeattachments';

/** On the volumes and attachments that the testbed makes. Its value is a `VolumeKind`. */
export const PROVISIONED = 'testbed/provisioned';

/** A disk stays in one zone and attaches to one node, a local volume stays on one node, and any node mounts a share. */
export type VolumeKind = 'disk' | 'local' | 'share';

/** Undefined for what a manifest has made. */
export function kindOf(object: KubernetesObject | undefined): VolumeKind | undefined {
  return object?.metadata?.labels?.[PROVISIONED] as VolumeKind | undefined;
}

/** Whether a pod's containers have stopped for good. */
export const hasEnded = ({ status }: V1Pod): boolean => status?.phase === 'Succeeded' || status?.phase === 'Failed';

/** The names of a pod's claims, those of its ephemeral volumes too. */
export function claimsOf({ metadata, spec }: V1Pod): string[] {
  return (spec?.volumes ?? []).flatMap(({ name, persistentVolumeClaim, ephemeral }) =>
    ephemeral ? `${metadata?.name}-${name}` : (persistentVolumeClaim?.claimName ?? []),
  );
}
