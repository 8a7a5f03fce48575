import type { KubernetesObject, V1Job } from '@kubernetes/client-node';
import type { ClusterView } from '../kubernetes/view.ts';
import type { Span, WorkloadHistory } from './outages.ts';
import type { PodRecord } from './report.ts';

/** How many pods a Job wants to run at once. */
export function podsWantedBy({ spec, status }: V1Job): number {
  const complete = status?.conditions?.some(({ type, status }) => type === 'Complete' && status === 'True');
  return complete || spec?.suspend
    ? 0
    : Math.min(spec?.parallelism ?? 1, spec?.completions ?? Number.POSITIVE_INFINITY);
}

/** What the outages need, and the pods' records do not hold. Its times are epoch milliseconds. */
export class Workloads {
  /** By `namespace/Kind/name`. */
  readonly #sizes = new Map<string, { at: number; replicas: number }[]>();
  /** By the same key, the owner of each ReplicaSet. */
  readonly #parents = new Map<string, string>();
  readonly #unready = new Map<PodRecord, Span[]>();

  /** Follows how many pods each workload wants. One that is deleted, alone or with its namespace, wants none. */
  watch(view: ClusterView): void {
    const note = (kind: string, { metadata }: KubernetesObject, deleted: boolean, replicas = 0): void => {
      const key = `${metadata?.namespace}/${kind}/${metadata?.name}`;
      const [parent] = metadata?.ownerReferences ?? [];
      if (parent && kind === 'ReplicaSet') this.#parents.set(key, `${parent.kind}/${parent.name}`);
      const going =
        metadata?.deletionTimestamp ?? view.namespaces.get(metadata?.namespace ?? '')?.metadata?.deletionTimestamp;
      this.#resize(key, deleted || going ? 0 : replicas);
    };
    view.deployments.on('change', (it, deleted) => note('Deployment', it, deleted, it.spec?.replicas));
    view.replicaSets.on('change', (it, deleted) => note('ReplicaSet', it, deleted, it.spec?.replicas));
    view.statefulSets.on('change', (it, deleted) => note('StatefulSet', it, deleted, it.spec?.replicas));
    view.jobs.on('change', (it, deleted) => note('Job', it, deleted, podsWantedBy(it)));
    // A DaemonSet that has lost its last node is down, though it then desires no pod.
    view.daemonSets.on('change', (it, deleted) =>
      note('DaemonSet', it, deleted, it.status?.desiredNumberScheduled || 1),
    );
    view.namespaces.on('change', ({ metadata }) => {
      if (!metadata?.deletionTimestamp) return;
      for (const key of this.#sizes.keys()) if (key.startsWith(`${metadata.name}/`)) this.#resize(key, 0);
    });
  }

  /** Notes that a running pod has lost its Ready condition, or has it back. */
  setReady(pod: PodRecord, ready: boolean): void {
    const spans = this.#unready.get(pod) ?? [];
    const open = spans.find(({ to }) => to === Number.POSITIVE_INFINITY);
    if (ready && open) this.#unready.set(pod, spans.with(-1, { from: open.from, to: Date.now() }));
    if (!ready && !open) this.#unready.set(pod, [...spans, { from: Date.now(), to: Number.POSITIVE_INFINITY }]);
  }

  /** The history of each owner of these pods. `seconds` converts a time. A Node owns its static pods, and is no workload. */
  histories(pods: readonly PodRecord[], seconds: (time: number) => number): WorkloadHistory[] {
    const orNull = (time: number | null): number | null => (time === null ? null : seconds(time));
    const owned = pods.filter(({ owner }) => owner && !owner.startsWith('Node/'));
    const byOwner = Map.groupBy(
      owned,
      ({ namespace, owner }) => `${namespace}/${this.#parents.get(`${namespace}/${owner}`) ?? owner}`,
    );
    return [...byOwner].map(([key, own]) => ({
      namespace: key.slice(0, key.indexOf('/')),
      owner: key.slice(key.indexOf('/') + 1),
      sizes: (this.#sizes.get(key) ?? []).map(({ at, replicas }) => ({ at: seconds(at), replicas })),
      pods: own.map((pod) => ({
        readyAt: orNull(pod.readyAt),
        signalledAt: orNull(pod.signalledAt),
        endedAt: orNull(pod.endedAt),
        ended: pod.ended,
        unready: this.#unready.get(pod)?.map(({ from, to }) => ({ from: seconds(from), to: seconds(to) })),
      })),
    }));
  }

  #resize(key: string, replicas: number): void {
    const sizes = this.#sizes.get(key) ?? [];
    if (sizes.at(-1)?.replicas !== replicas) this.#sizes.set(key, [...sizes, { at: Date.now(), replicas }]);
  }
}
