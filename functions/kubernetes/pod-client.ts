import type { CoreV1Api, V1DeleteOptions, V1LabelSelector, V1Status } from '@kubernetes/client-node';
import { PatchStrategy, setHeaderOptions } from '@kubernetes/client-node';
import {
  clip,
  describeError,
  type EvictionReply,
  formatSelector,
  formatTime,
  nameOf,
  OTHER_CONTROLLERS_LABELS,
  type PatchReply,
  type Pod,
  RELEASED,
  revisionOf,
  TEMPLATE_HASH,
} from '../model/index.ts';
import { ClusterError, denialIn, hasCode, isByAdmission, request, setbackOf } from './cluster-error.ts';
import { toPod } from './convert.ts';
import { listAll } from './paging.ts';
import type { Watchable } from './watcher.ts';

const TWO_BUDGETS = 'more than one PodDisruptionBudget';
const STRATEGIC = setHeaderOptions('Content-Type', PatchStrategy.StrategicMergePatch);
/** A released pod has no label of ours. This leaves out the pods of Deployments, DaemonSets, StatefulSets and Jobs. */
const UNMANAGED = [TEMPLATE_HASH, ...OTHER_CONTROLLERS_LABELS].map((key) => `!${key}`).join(',');

/**
 * The meaning of an eviction's error, or undefined for a fault. The code alone does not tell: 429 is a budget or
 * throttling, 500 is two budgets or an outage, and 403 is a policy or our own missing rights. Only a refusal may lead
 * to a delete.
 */
export function readEvictionError({ code, message = '', details }: V1Status): EvictionReply | undefined {
  const cause = (reason: string) => details?.causes?.find((it) => it.reason === reason);
  const budget = cause('DisruptionBudget');
  const byPdb = budget !== undefined || message.includes(TWO_BUDGETS);
  if (byPdb) return { is: 'refused', byPdb, message: clip(budget?.message ?? message) };
  const namespaceIsGoing = details?.kind === 'namespaces' || cause('NamespaceTerminating');
  if (namespaceIsGoing || isByAdmission(message)) return { is: 'refused', byPdb, message: clip(message) };
  // The pod is gone or has been replaced, or another eviction updated its budget first.
  return code === 404 || code === 409 ? { is: 'retry' } : undefined;
}

/** The UID keeps the call from reaching a later pod of the same name. */
function optionsFor({ uid }: Pod, gracePeriodSeconds?: number): V1DeleteOptions {
  return { preconditions: { uid }, gracePeriodSeconds };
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
    const fetch = (page: object) => this.#core.listPodForAllNamespaces(page);
    return listAll({ what: `the pods on ${nodeName}`, path: '/api/v1/pods', query, fetch, read: toPod });
  }

  /** The pods that are bound to no Node. */
  unscheduled(): Promise<Watchable<Pod>> {
    const query = { fieldSelector: 'spec.nodeName=' };
    const fetch = (page: object) => this.#core.listPodForAllNamespaces(page);
    return listAll({ what: 'unscheduled pods', path: '/api/v1/pods', query, fetch, read: toPod });
  }

  /** The pods of a namespace that a selector selects, on any node. */
  selected(namespace: string, selector: V1LabelSelector): Promise<Watchable<Pod>> {
    const query = { labelSelector: formatSelector(selector) };
    const path = `/api/v1/namespaces/${namespace}/pods`;
    const fetch = (page: object) => this.#core.listNamespacedPod({ ...page, namespace });
    return listAll({ what: `pods in ${namespace}`, path, query, fetch, read: toPod });
  }

  /** Every released pod, from the server's cache, which spares etcd a read of all pods. */
  async released(): Promise<Pod[]> {
    const list = this.#core.listPodForAllNamespaces({ labelSelector: UNMANAGED, resourceVersion: '0' });
    return (await request('Listing released pods', list)).items.map(toPod).filter(({ released }) => released);
  }

  /** Takes a pod out of its ReplicaSet, with a record of that. It keeps the owner reference, and so is deleted with its owner. */
  release(pod: Pod, record: string, { dryRun = false } = {}): Promise<PatchReply> {
    return this.#setMembership(pod, null, record, dryRun ? 'All' : undefined);
  }

  /** Gives a released pod back to its ReplicaSet. */
  restore(pod: Pod): Promise<PatchReply> {
    return this.#setMembership(pod, revisionOf(pod)?.hash ?? '', null);
  }

  /** Asks to evict a pod, with its own grace period unless one is given. A dry run only asks. */
  async evict(pod: Pod, graceSeconds?: number, { dryRun = false } = {}): Promise<EvictionReply> {
    const target = { name: pod.name, namespace: pod.namespace };
    const deleteOptions = optionsFor(pod, graceSeconds);
    const body = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: target, deleteOptions };
    try {
      const call = { ...target, body, dryRun: dryRun ? 'All' : undefined };
      await request(`Evicting ${nameOf(pod)}`, this.#core.createNamespacedPodEviction(call));
      return { is: 'accepted' };
    } catch (error) {
      const reply = error instanceof ClusterError && error.status && readEvictionError(error.status);
      if (!reply) throw error;
      return reply;
    }
  }

  /** Gives a pod the condition that an eviction would, and that a Job's `podFailurePolicy` reads. */
  async setDisruptionTarget(pod: Pod, at: number): Promise<void> {
    const { name, namespace, uid } = pod;
    const why = { reason: 'DeletionByEksNodeLifecycle', message: 'Deleted to drain its node' };
    const condition = { type: 'DisruptionTarget', status: 'True', lastTransitionTime: formatTime(at), ...why };
    const body = { metadata: { uid }, status: { conditions: [condition] } };
    await request('Patching pods/status', this.#core.patchNamespacedPodStatus({ name, namespace, body }, STRATEGIC));
  }

  /** Deletes a pod, whatever its budget says. The reply is `retry` when it had gone already. A dry run only asks. */
  async delete(pod: Pod, graceSeconds?: number, { dryRun = false } = {}): Promise<EvictionReply> {
    // The server reads a delete's options from its body, and from the query only when it has none.
    const body = { ...optionsFor(pod, graceSeconds), dryRun: dryRun ? ['All'] : undefined };
    const call = { name: pod.name, namespace: pod.namespace, body, dryRun: body.dryRun?.[0] };
    try {
      await request(`Deleting ${nameOf(pod)}`, this.#core.deleteNamespacedPod(call));
      return { is: 'accepted' };
    } catch (error) {
      if (hasCode(error, 404) || hasCode(error, 409)) return { is: 'retry' };
      // The server has just answered this pod's eviction, so even a missing right is about the delete alone.
      const message = hasCode(error, 403) ? describeError(error) : denialIn(error);
      return { is: 'refused', byPdb: false, message };
    }
  }

  /** One write, made only if the pod is as we saw it, so that a pod is never half released. */
  async #setMembership(pod: Pod, hash: string | null, record: string | null, dryRun?: 'All'): Promise<PatchReply> {
    const { name, namespace, resourceVersion, controller } = pod;
    const ownerReferences = [{ uid: controller?.uid, controller: hash !== null }];
    const metadata = {
      resourceVersion,
      labels: { [TEMPLATE_HASH]: hash },
      annotations: { [RELEASED]: record },
      ownerReferences,
    };
    const patch = this.#core.patchNamespacedPod({ name, namespace, body: { metadata }, dryRun }, STRATEGIC);
    try {
      return { is: 'accepted', pod: toPod(await request(`Patching ${nameOf(pod)}`, patch)) };
    } catch (error) {
      return hasCode(error, 404) || hasCode(error, 409) ? { is: 'retry' } : setbackOf(error);
    }
  }
}
