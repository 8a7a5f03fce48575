import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { V1PersistentVolume, V1PersistentVolumeClaim, V1Pod, V1VolumeAttachment } from '@kubernetes/client-node';
import { readDetachMs } from '../scenario/behaviour.ts';
import type { World } from '../world.ts';
import { type Admin, ignoreRace } from './admin.ts';
import type { ClusterView } from './view.ts';
import { ATTACHMENTS, claimsOf, hasEnded, kindOf, PROVISIONED, VOLUMES } from './volumes.ts';

const TOPOLOGY = { disk: 'topology.kubernetes.io/zone', local: 'kubernetes.io/hostname', share: undefined };

type ClaimName = { readonly namespace?: string; readonly name?: string };

/**
 * Stands in for the attach-detach controller, for the volumes that the testbed has provisioned. It ties each to the
 * place of its first pod, attaches it to one node at a time, and emits `mounted` when a pod that waited may start.
 */
export class Mounts extends EventEmitter<{ mounted: [pod: V1Pod] }> {
  readonly #world: World;
  readonly #admin: Admin;
  readonly #view: ClusterView;
  /** By uid, the pods that have a node and lack a disk. */
  readonly #waiting = new Map<string | undefined, V1Pod>();
  /** The names of the volumes that have their place, and of those with an attachment that may not be in view yet. */
  readonly #placed = new Set<string>();
  readonly #attached = new Set<string | undefined>();

  constructor(world: World, admin: Admin, view: ClusterView) {
    super();
    this.#world = world;
    this.#admin = admin;
    this.#view = view;
    view.pods.on('change', (pod, deleted) => this.#review(pod, deleted));
    view.claims.on('change', ({ metadata }) => this.#reviewUsersOf(metadata));
    view.volumes.on('change', ({ spec }) => this.#reviewUsersOf(spec?.claimRef));
    view.attachments.on('change', ({ spec }, deleted) => {
      const volume = spec.source.persistentVolumeName ?? '';
      if (deleted) this.#attached.delete(volume);
      this.#reviewUsersOf(view.volumes.get(volume)?.spec?.claimRef);
    });
  }

  /** Whether a pod cannot start yet, for want of a disk. */
  holdsBack(uid: string | undefined): boolean {
    return this.#waiting.has(uid);
  }

  /** Whether a pod waits for a disk that is on its way from a node where nothing uses it any more. */
  get moving(): boolean {
    return [...this.#waiting.values()].flatMap((pod) => this.#claimsOf(pod)).some((claim) => this.#isLeaving(claim));
  }

  #isLeaving(claim: V1PersistentVolumeClaim): boolean {
    const attachment = this.#attachmentOf(claim);
    if (!attachment || !kindOf(attachment)) return false;
    const isUsed = this.#usersOf(claim.metadata).some((pod) => pod.spec?.nodeName === attachment.spec.nodeName);
    return !isUsed && Number.isFinite(readDetachMs(attachment.metadata?.annotations, `claim ${claim.metadata?.name}`));
  }

  #claimsOf(pod: V1Pod): V1PersistentVolumeClaim[] {
    return claimsOf(pod).flatMap((name) => this.#view.claims.get(name, pod.metadata?.namespace) ?? []);
  }

  #usersOf({ namespace, name = '' }: ClaimName = {}): V1Pod[] {
    const running = this.#view.pods.all.filter((pod) => pod.metadata?.namespace === namespace && !hasEnded(pod));
    return running.filter((pod) => claimsOf(pod).includes(name));
  }

  #reviewUsersOf(claim: ClaimName | undefined): void {
    for (const pod of this.#usersOf(claim)) {
      const waited = this.holdsBack(pod.metadata?.uid);
      this.#review(pod, false);
      if (waited && !this.holdsBack(pod.metadata?.uid)) this.emit('mounted', pod);
    }
  }

  #review(pod: V1Pod, deleted: boolean): void {
    const { uid, deletionTimestamp } = pod.metadata ?? {};
    const node = pod.spec?.nodeName;
    this.#waiting.delete(uid);
    if (!node || deleted || deletionTimestamp || hasEnded(pod)) return;
    const mounted = this.#claimsOf(pod).map((claim) => this.#mount(claim, node));
    if (mounted.includes(false)) this.#waiting.set(uid, pod);
  }

  /** Takes a claim's volume a step towards a node, and says whether it is there. */
  #mount(claim: V1PersistentVolumeClaim, node: string): boolean {
    const name = claim.spec?.volumeName ?? '';
    const volume = this.#view.volumes.get(name);
    const kind = kindOf(volume);
    if (!volume || !kind) return true;
    this.#place(name, node, TOPOLOGY[kind]);
    if (kind !== 'disk') return true;
    const attachment = this.#attachmentOf(claim);
    if (!attachment && !this.#attached.has(name)) this.#attach(claim, volume, node);
    return attachment?.spec.nodeName === node;
  }

  #attachmentOf({ spec }: V1PersistentVolumeClaim): V1VolumeAttachment | undefined {
    return this.#view.attachments.all.find((it) => it.spec.source.persistentVolumeName === spec?.volumeName);
  }

  #place(volume: string, node: string, key: string | undefined): void {
    const value = key && this.#view.nodes.get(node)?.metadata?.labels?.[key];
    if (!value || this.#placed.has(volume)) return;
    this.#placed.add(volume);
    const required = { nodeSelectorTerms: [{ matchExpressions: [{ key, operator: 'In', values: [value] }] }] };
    const patch = this.#admin.patch(`${VOLUMES}/${volume}`, { spec: { nodeAffinity: { required } } });
    this.#world.activity.spawn(patch.catch(ignoreRace));
  }

  #attach(claim: V1PersistentVolumeClaim, { metadata, spec }: V1PersistentVolume, nodeName: string): void {
    this.#attached.add(metadata?.name);
    const detach = claim.metadata?.annotations?.['testbed/detach'];
    const attachment = {
      metadata: {
        name: `csi-${createHash('sha256').update(`${metadata?.name} ${nodeName}`).digest('hex').slice(0, 12)}`,
        labels: { [PROVISIONED]: 'disk' },
        annotations: { 'testbed/detach': detach },
      },
      spec: { attacher: spec?.csi?.driver, nodeName, source: { persistentVolumeName: metadata?.name } },
    };
    const { namespace, name } = claim.metadata ?? {};
    this.#world.recorder.say(
      'Kubernetes',
      `volume attachment ${attachment.metadata.name} brings claim ${namespace}/${name} to node ${nodeName}`,
    );
    this.#world.activity.spawn(this.#admin.call('POST', ATTACHMENTS, attachment).catch(ignoreRace));
  }
}
