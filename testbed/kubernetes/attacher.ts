import type { V1Node, V1Pod, V1VolumeAttachment } from '@kubernetes/client-node';
import type { VolumeRecord } from '../report/report.ts';
import { readDetachMs } from '../scenario/behaviour.ts';
import type { World } from '../world.ts';
import { type Admin, ignoreRace } from './admin.ts';
import type { ClusterView } from './view.ts';
import { ATTACHMENTS, claimsOf, hasEnded, kindOf } from './volumes.ts';

/** Stands in for a CSI attacher: it confirms each attachment, and removes it after the last pod that uses it. */
export class Attacher {
  readonly #world: World;
  readonly #admin: Admin;
  readonly #view: ClusterView;
  /** By the attachment's uid. */
  readonly #records = new Map<string | undefined, VolumeRecord>();
  /** The uids of the attachments that are on their way out. */
  readonly #detaching = new Set<string | undefined>();

  constructor(world: World, admin: Admin, view: ClusterView) {
    this.#world = world;
    this.#admin = admin;
    this.#view = view;
    view.attachments.on('change', (attachment, deleted) => this.#onAttachment(attachment, deleted));
    view.nodes.on('change', (node, deleted) => deleted || this.#keepInStep(node));
    view.pods.on('change', (pod, deleted) => {
      if (!deleted && !hasEnded(pod)) return;
      for (const attachment of view.attachments.all) if (this.#uses(pod, attachment)) this.#release(attachment);
    });
  }

  #uses(pod: V1Pod, { spec }: V1VolumeAttachment): boolean {
    if (pod.spec?.nodeName !== spec.nodeName) return false;
    const volume = spec.source.persistentVolumeName ?? '';
    const namespace = pod.metadata?.namespace;
    const owner = this.#view.volumes.get(volume)?.spec?.claimRef;
    return claimsOf(pod).some(
      (claim) =>
        this.#view.claims.get(claim, namespace)?.spec?.volumeName === volume ||
        (owner?.name === claim && owner.namespace === namespace),
    );
  }

  #isInUse(attachment: V1VolumeAttachment): boolean {
    return this.#view.pods.all.some((pod) => !hasEnded(pod) && this.#uses(pod, attachment));
  }

  #release(attachment: V1VolumeAttachment): void {
    const { name, uid, annotations, finalizers } = attachment.metadata ?? {};
    const delayMs = readDetachMs(annotations, `VolumeAttachment ${name}`);
    if (this.#detaching.has(uid) || delayMs === Number.POSITIVE_INFINITY || this.#isInUse(attachment)) return;
    this.#detaching.add(uid);
    const detach = async (): Promise<void> => {
      if (this.#isInUse(attachment)) {
        this.#detaching.delete(uid);
        return;
      }
      if (finalizers) await this.#admin.patch(`${ATTACHMENTS}/${name}`, { metadata: { finalizers: null } });
      await this.#admin.call('DELETE', `${ATTACHMENTS}/${name}`);
    };
    setTimeout(() => this.#world.activity.spawn(detach().catch(ignoreRace)), delayMs);
  }

  #onAttachment(attachment: V1VolumeAttachment, deleted: boolean): void {
    const { metadata, spec } = attachment;
    const { recorder, activity } = this.#world;
    const { name = '', uid } = metadata ?? {};
    const record = this.#records.get(uid) ?? { name, node: spec.nodeName, detachedAt: null };
    if (!this.#records.has(uid)) {
      this.#records.set(uid, record);
      recorder.volumes.push(record);
      activity.spawn(
        this.#admin.patch(`${ATTACHMENTS}/${name}/status`, { status: { attached: true } }).catch(ignoreRace),
      );
      // The pod that it was made for may have gone already.
      if (kindOf(attachment)) this.#release(attachment);
    }
    if (deleted) {
      record.detachedAt = Date.now();
      recorder.say('Kubernetes', `volume attachment ${name} leaves node ${spec.nodeName}`);
    }
    const node = this.#view.nodes.get(spec.nodeName);
    if (node) this.#keepInStep(node);
  }

  #keepInStep({ metadata, status }: V1Node): void {
    const names = this.#view.attachments.all
      .filter(({ spec }) => spec.nodeName === metadata?.name)
      .map(({ spec: { attacher, source } }) => {
        const volume = source.persistentVolumeName ?? '';
        return `kubernetes.io/csi/${attacher}^${this.#view.volumes.get(volume)?.spec?.csi?.volumeHandle ?? volume}`;
      });
    if (String(names) === String(status?.volumesAttached?.map(({ name }) => name) ?? [])) return;
    const patch = { status: { volumesAttached: names.map((name) => ({ name, devicePath: '' })) } };
    this.#world.activity.spawn(this.#admin.patch(`/api/v1/nodes/${metadata?.name}/status`, patch).catch(ignoreRace));
  }
}
