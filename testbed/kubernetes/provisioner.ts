import type {
  V1PersistentVolume,
  V1PersistentVolumeClaim,
  V1PersistentVolumeList,
  V1StorageClass,
} from '@kubernetes/client-node';
import type { World } from '../world.ts';
import { type Admin, ignoreRace } from './admin.ts';
import type { ClusterView } from './view.ts';
import { kindOf, PROVISIONED, VOLUMES, type VolumeKind } from './volumes.ts';

const EBS = 'ebs.csi.aws.com';
const LOCAL_PROVISIONERS = /no-provisioner|local|topolvm/;
const SHARE_PROVISIONERS = /\b(efs|fsx|s3|nfs|smb)\b/;

function classOf({ metadata, spec }: V1PersistentVolumeClaim | V1PersistentVolume): string {
  return metadata?.annotations?.['volume.beta.kubernetes.io/storage-class'] ?? spec?.storageClassName ?? '';
}

function kindFor({ spec }: V1PersistentVolumeClaim, provisioner: string): VolumeKind {
  if (SHARE_PROVISIONERS.test(provisioner) || spec?.accessModes?.some((mode) => mode.endsWith('Many'))) return 'share';
  return LOCAL_PROVISIONERS.test(provisioner) ? 'local' : 'disk';
}

/** A new volume for a claim. It is in no zone yet: `Mounts` ties it to that of its first pod. */
export function volumeFor(claim: V1PersistentVolumeClaim, provisioner = EBS): V1PersistentVolume {
  const { namespace, name: claimName, uid } = claim.metadata ?? {};
  const { volumeName, accessModes, volumeMode, volumeAttributesClassName, resources } = claim.spec ?? {};
  const name = volumeName || `pvc-${uid}`;
  return {
    metadata: { name, labels: { [PROVISIONED]: kindFor(claim, provisioner) } },
    spec: {
      accessModes,
      volumeMode,
      volumeAttributesClassName,
      capacity: { storage: resources?.requests?.storage ?? '1Gi' },
      storageClassName: classOf(claim),
      claimRef: { namespace, name: claimName, uid },
      // A provisioner that is not a CSI driver's has a name that no driver may have.
      csi: { driver: provisioner.includes('/') ? EBS : provisioner, volumeHandle: name },
    },
  };
}

/** Whether a volume from a manifest is, or may become, this claim's. */
function isMeantFor(claim: V1PersistentVolumeClaim, volume: V1PersistentVolume): boolean {
  const { claimRef, accessModes = [] } = volume.spec ?? {};
  if (claim.spec?.volumeName) return claim.spec.volumeName === volume.metadata?.name;
  if (claimRef) return claimRef.name === claim.metadata?.name && claimRef.namespace === claim.metadata?.namespace;
  return classOf(volume) === classOf(claim) && (claim.spec?.accessModes ?? []).every((it) => accessModes.includes(it));
}

/** Stands in for every CSI provisioner. It gives a volume to each claim for which the manifests have none. */
export class Provisioner {
  readonly #world: World;
  readonly #admin: Admin;
  /** The uids of the claims that it has given one. */
  readonly #served = new Set<string | undefined>();

  constructor(world: World, admin: Admin, view: ClusterView) {
    this.#world = world;
    this.#admin = admin;
    view.claims.on('change', (claim, deleted) => deleted || this.#review(claim));
    // The volume that a claim was left to may have gone to another.
    view.volumes.on('change', (volume) => {
      if (!kindOf(volume)) for (const claim of view.claims.all) this.#review(claim);
    });
  }

  #review(claim: V1PersistentVolumeClaim): void {
    if (claim.status?.phase === 'Pending' && !this.#served.has(claim.metadata?.uid))
      this.#world.activity.spawn(this.#provision(claim).catch(ignoreRace));
  }

  /** It asks the API server, since a watch may show a claim before the volume or class that was applied ahead of it. */
  async #provision(claim: V1PersistentVolumeClaim): Promise<void> {
    const { items } = await this.#admin.call<V1PersistentVolumeList>('GET', `${VOLUMES}?labelSelector=!${PROVISIONED}`);
    if (items.some((volume) => isMeantFor(claim, volume))) return;
    const classes = await this.#admin.call<{ items: V1StorageClass[] }>(
      'GET',
      '/apis/storage.k8s.io/v1/storageclasses',
    );
    const provisioner = classes.items.find(({ metadata }) => metadata?.name === classOf(claim))?.provisioner;
    this.#served.add(claim.metadata?.uid);
    await this.#admin.call('POST', VOLUMES, volumeFor(claim, provisioner));
  }
}
