import type { CoreV1Api, V1DeleteOptions, V1LabelSelector } from '@kubernetes/client-node';
import { type EvictionReply, formatSelector, nameOf, type Pod } from '../model/index.ts';
import { ClusterError, request, unlessCode } from './cluster-error.ts';
import { toPod } from './convert.ts';
import { readEvictionError } from './eviction-reply.ts';
import { listAll } from './paging.ts';
import type { Watchable } from './watcher.ts';

/** The UID keeps the call from reaching a later pod of the same name. */
function deleteOptions(pod: Pod, gracePeriodSeconds?: number): V1DeleteOptions {
  return { preconditions: { uid: pod.uid }, gracePeriodSeconds };
}

/** The calls about pods. Each throws a ClusterError on a fault. */
export class PodClient {
  readonly #core: CoreV1Api;

  constructor(core: CoreV1Api) {
    this.#core = core;
  }

  /** The pods that are bound to a Node. */
  async on(nodeName: string): Promise<Watchable<Pod>> {
    // An empty name would select every pod that is waiting to be scheduled.
    if (!nodeName) throw new Error('Refusing to list the pods of a node with no name');
    const query = { fieldSelector: `spec.nodeName=${nodeName}` };
    const listing = await listAll(
      `Listing the pods on ${nodeName}`,
      (page) => this.#core.listPodForAllNamespaces({ ...page, ...query }),
      toPod,
    );
    return { ...listing, path: '/api/v1/pods', query, read: toPod };
  }

  /** The pods of a namespace that a selector selects, on any node. */
  async selected(namespace: string, selector: V1LabelSelector): Promise<Watchable<Pod>> {
    const query = { labelSelector: formatSelector(selector) };
    const listing = await listAll(
      `Listing pods in ${namespace}`,
      (page) => this.#core.listNamespacedPod({ ...page, ...query, namespace }),
      toPod,
    );
    return { ...listing, path: `/api/v1/namespaces/${namespace}/pods`, query, read: toPod };
  }

  /** Asks to evict a pod, with its own grace period unless one is given. A dry run only asks. */
  async evict(pod: Pod, graceSeconds?: number, { dryRun = false } = {}): Promise<EvictionReply> {
    const target = { name: pod.name, namespace: pod.namespace };
    const body = {
      apiVersion: 'policy/v1',
      kind: 'Eviction',
      metadata: target,
      deleteOptions: deleteOptions(pod, graceSeconds),
    };
    try {
      const call = { ...target, body, dryRun: dryRun ? 'All' : undefined };
      await request(`Evicting ${nameOf(pod)}`, () => this.#core.createNamespacedPodEviction(call));
      return { is: 'accepted' };
    } catch (error) {
      const reply = error instanceof ClusterError && error.status && readEvictionError(error.status);
      if (!reply) throw error;
      return reply;
    }
  }

  /** Deletes a pod, whatever its budget says. The reply is `retry` when it had gone already. */
  async delete(pod: Pod, graceSeconds?: number): Promise<EvictionReply> {
    const call = { name: pod.name, namespace: pod.namespace, body: deleteOptions(pod, graceSeconds) };
    const deletion = request(`Deleting ${nameOf(pod)}`, () => this.#core.deleteNamespacedPod(call));
    return { is: (await deletion.then(() => 'accepted' as const, unlessCode(404, 409))) ?? 'retry' };
  }
}
