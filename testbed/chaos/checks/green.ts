import { at, confirmedAt, type Drain, MOMENT_SECONDS, runningAt, takenAt } from './drain.ts';
import type { ExecutionRow } from './evidence.ts';
import { overridden } from './refusals.ts';
import { losesPasses } from './trouble.ts';

const allGreen = (executions: ExecutionRow[]): boolean =>
  executions.length > 0 && executions.every(({ status }) => status === 'SUCCEEDED');

function diedUnderGreen(drain: Drain): string[] {
  const { closedAt, releasedAt, lostAt, reclaimedAt, pods } = drain;
  // An action that was closed before we ever held it was never ours to answer for.
  if (confirmedAt(drain) > closedAt || releasedAt !== closedAt || lostAt <= closedAt + MOMENT_SECONDS) return [];
  if (reclaimedAt <= closedAt) return [];
  if (!allGreen(runningAt(drain, closedAt).filter(({ machine }) => machine === 'drain'))) return [];
  return pods
    .filter(
      ({ workload, boundAt, ended }) =>
        workload.kind !== 'DaemonSet' && boundAt < closedAt && ended === 'instance-lost',
    )
    .map(({ name }) => `the action closed ${at(closedAt)} while ${name} still ran, and the execution succeeded`);
}

/** With a function's reply lost, and the Node deleted too, no trace is left of what the function did. */
function leftNoTrace({ plan, victim }: Drain): boolean {
  const nodeGoes = victim.mishap?.what === 'deleteNode' || victim.mishap?.what === 'replaceNode';
  return nodeGoes && losesPasses(plan);
}

/** Promise 8: an execution does not succeed if it overrode a refusal, or if its action closed on running pods. */
export function greenMeansUnharmed(drain: Drain): string[] {
  const hidden = overridden(drain)
    .filter((pod) => !leftNoTrace(drain) && allGreen(runningAt(drain, takenAt(pod))))
    .map((pod) => `${pod.name} was taken against a refusal ${at(takenAt(pod))}, and the execution succeeded`);
  return [...hidden, ...diedUnderGreen(drain)];
}
