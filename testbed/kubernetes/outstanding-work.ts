import type { V1Job, V1Pod, V1PodCondition } from '@kubernetes/client-node';
import type { ClusterView } from './view.ts';
import { claimsOf } from './volumes.ts';

const UNBOUND =
  /unbound immediate|persistentvolumeclaim .* not found|waiting for ephemeral|available persistent volumes/;

/** The scheduler has not seen it yet, or will retry it: it met an error, or lacked volumes that are there by now. */
function awaitsScheduler(pod: V1Pod, view: ClusterView): boolean {
  const { metadata, spec, status } = pod;
  if (spec?.nodeName || spec?.schedulerName !== 'default-scheduler') return false;
  if (!status?.conditions) return true;
  const hasVolume = (claim: string): boolean =>
    view.volumes.all.some(
      ({ spec }) => spec?.claimRef?.name === claim && spec.claimRef.namespace === metadata?.namespace,
    );
  const isPassing = ({ reason, message = '' }: V1PodCondition): boolean =>
    reason === 'SchedulerError' || UNBOUND.test(message);
  return status.conditions.some(isPassing) && claimsOf(pod).every(hasVolume);
}

function isShortOfPods({ spec, status }: V1Job, active: number): boolean {
  if (spec?.suspend || status?.conditions?.some((condition) => condition.status === 'True')) return false;
  const succeeded = status?.succeeded ?? 0;
  const left =
    spec?.completions === undefined ? (succeeded > 0 ? 0 : Number.POSITIVE_INFINITY) : spec.completions - succeeded;
  return active < Math.min(spec?.parallelism ?? 1, left);
}

/** Whether a controller or the scheduler has plainly yet to act on something, perhaps after a real-time delay. */
export function hasOutstandingWork(view: ClusterView): boolean {
  const pods = view.pods.all.filter(({ metadata }) => !metadata?.deletionTimestamp);
  const isActive = ({ status }: V1Pod): boolean => status?.phase !== 'Succeeded' && status?.phase !== 'Failed';
  const owned = Map.groupBy(
    pods.filter(isActive),
    ({ metadata }) => metadata?.ownerReferences?.find((it) => it.controller)?.uid,
  );
  const activeOf = (uid?: string): number => owned.get(uid)?.length ?? 0;
  const going = view.namespaces.all.flatMap(({ metadata }) => (metadata?.deletionTimestamp ? metadata.name : []));
  const observable = [
    ...[view.deployments, view.replicaSets, view.statefulSets, view.daemonSets].flatMap(({ all }) => [...all]),
    // A budget whose pods have an owner of an unknown kind is never observed.
    ...view.budgets.all.filter(({ status }) => !status?.conditions?.some(({ reason }) => reason === 'SyncFailed')),
  ];

  return (
    observable.some(({ metadata, status }) => status?.observedGeneration !== metadata?.generation) ||
    view.replicaSets.all.some(
      ({ metadata, spec, status }) => activeOf(metadata?.uid) !== spec?.replicas && !status?.conditions,
    ) ||
    view.jobs.all.some((job) => isShortOfPods(job, activeOf(job.metadata?.uid))) ||
    pods.some((pod) => awaitsScheduler(pod, view)) ||
    pods.some(({ metadata }) => going.includes(metadata?.namespace))
  );
}
