import type { CoreV1EventList, V1ReplicationControllerList } from '@kubernetes/client-node';
import { shortfallsIn } from '../kubernetes/shortfalls.ts';
import type { Stage } from './stage.ts';

/** Warns of what the manifests ask for and the cluster lacks. Call it once their pods have started. */
export async function warnOfShortfalls({
  scenario,
  cluster: { admin, view },
  world: { recorder },
}: Stage): Promise<void> {
  for (const warning of scenario.warnings) recorder.warn(warning);
  const [events, controllers] = await Promise.all([
    admin.call<CoreV1EventList>('GET', '/api/v1/events?fieldSelector=reason=FailedCreate'),
    admin.call<V1ReplicationControllerList>('GET', '/api/v1/replicationcontrollers'),
  ]);
  const shortfalls = shortfallsIn({
    deployments: view.deployments.all,
    replicaSets: view.replicaSets.all,
    replicationControllers: controllers.items,
    statefulSets: view.statefulSets.all,
    daemonSets: view.daemonSets.all,
    jobs: view.jobs.all,
    pods: view.pods.all,
    events: events.items,
  });
  for (const warning of shortfalls) recorder.warn(warning);
  for (const { metadata, status } of view.budgets.all) {
    const failure = status?.conditions?.find(({ reason }) => reason === 'SyncFailed');
    const subject = `PodDisruptionBudget ${metadata?.namespace}/${metadata?.name}`;
    if (failure)
      recorder.warn({ subject, message: `cannot be computed, so it allows no eviction: ${failure.message}` });
  }
}
