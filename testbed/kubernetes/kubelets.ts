import type { V1Pod } from '@kubernetes/client-node';
import type { World } from '../world.ts';
import type { Admin } from './admin.ts';
import type { Mounts } from './mounts.ts';
import { SimulatedPod } from './simulated-pod.ts';
import type { ClusterView } from './view.ts';

/** The simulated kubelets of all instances. Each runs the pods that are bound to its Node's name. */
export class Kubelets {
  readonly #world: World;
  readonly #admin: Admin;
  readonly #mounts: Mounts;
  readonly #pods = new Map<string | undefined, SimulatedPod>();
  /** By Node name, the instance whose kubelet answers for it. */
  readonly #instances = new Map<string, string>();

  constructor(world: World, admin: Admin, view: ClusterView, mounts: Mounts) {
    this.#world = world;
    this.#admin = admin;
    this.#mounts = mounts;
    view.pods.on('change', (pod, deleted) => this.#onPod(pod, deleted));
    mounts.on('mounted', (pod) => this.#onPod(pod, false));
  }

  /** Whether any pod is on its way to being Ready. */
  get starting(): boolean {
    return this.#mounts.moving || [...this.#pods.values()].some((pod) => pod.starting);
  }

  /** A kubelet answers for a Node, and runs its pods, among them those that an earlier boot lost. */
  start(node: string, instanceId: string): void {
    this.#instances.set(node, instanceId);
    for (const [uid, pod] of this.#pods) {
      if (pod.node !== node) continue;
      const current = pod.afterReboot();
      this.#pods.set(uid, current);
      if (!this.#mounts.holdsBack(uid)) current.start(instanceId);
      if (current.instanceId === instanceId) current.resume();
    }
  }

  /** An instance's kubelet stops answering. Its pods run on. */
  silence(instanceId: string): void {
    for (const [node, id] of this.#instances) if (id === instanceId) this.#instances.delete(node);
    for (const pod of this.podsOf(instanceId)) pod.silence();
  }

  /** An instance's pods go down with it. */
  powerOff(instanceId: string): void {
    for (const pod of this.podsOf(instanceId)) pod.lose();
  }

  podsOf(instanceId: string): SimulatedPod[] {
    return [...this.#pods.values()].filter((pod) => pod.instanceId === instanceId);
  }

  /** Call at time zero. */
  scheduleExits(): void {
    for (const pod of this.#pods.values()) pod.scheduleExit();
  }

  #onPod(object: V1Pod, deleted: boolean): void {
    if (!object.spec?.nodeName) return;
    const pod = this.#pods.get(object.metadata?.uid) ?? new SimulatedPod(this.#world, this.#admin, object);
    this.#pods.set(object.metadata?.uid, pod);
    pod.update(object, deleted);
    const instanceId = this.#instances.get(pod.node);
    if (instanceId && !this.#mounts.holdsBack(object.metadata?.uid)) pod.start(instanceId);
  }
}
