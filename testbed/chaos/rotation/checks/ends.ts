import type { ActionRecord } from '../../../report/report.ts';
import { at, NEVER, SLACK_SECONDS } from '../../checks/drain.ts';
import { WARMUP_SECONDS } from '../scenario.ts';
import { disturbances, follows, outcomeOf, type Run, rotationsIn } from './run.ts';

/** With no fault in the plan and a valid input, a rotation has no reason for any other end. */
const ENDS = ['rotated', 'paused', 'stopped', 'healed', 'ignored', 'continued'];
/** The longest that a launch may take once its group has had one abandoned. */
const RETRIED_LAUNCH_SECONDS = 3600;

/** Promise 1, for rotations: each comes to an end of its own, unless an operator stops it. */
export function everyRotationEnds(run: Run): string[] {
  const stops = disturbances(run, ['stop', 'restart']);
  const rotations = rotationsIn(run).flatMap((execution) => {
    const { name, status, endedAt, cause } = execution;
    if (endedAt === null) return `the rotation ${name} still runs`;
    const wasStopped = status === 'ABORTED' && stops.some((stop) => follows(stop, endedAt));
    const outcome = outcomeOf(execution);
    return wasStopped || ENDS.includes(outcome) ? [] : `the rotation ${name} ended as ${outcome}: ${cause}`;
  });
  return [...run.report.problems, ...rotations];
}

function launchSeconds({ plan, report }: Run, { instance, openedAt }: ActionRecord): number {
  const groupOf = (id: string): string | undefined => report.instances.find((it) => it.id === id)?.group;
  const isRetry = report.actions.some(
    (it) => it.result === 'ABANDON' && (it.closedAt ?? NEVER) <= openedAt && groupOf(it.instance) === groupOf(instance),
  );
  return isRetry ? RETRIED_LAUNCH_SECONDS : Math.max(plan.launchSeconds, WARMUP_SECONDS);
}

/** Promise 1: no action is left open or to time out, and a launch is answered in its time. */
export function everyActionEnds(run: Run): string[] {
  return run.report.actions.flatMap((action) => {
    const { instance, transition, openedAt, closedAt, closedBy } = action;
    const subject = `the ${transition} action of ${instance}`;
    if (closedAt === null) return `${subject} was never closed`;
    if (closedBy === 'timeout') return `${subject} was left to time out ${at(closedAt)}`;
    // Pods that landed on a warming node have to be drained first.
    const drained = run.report.pods.some((pod) => pod.instance === instance && (pod.signalledAt ?? NEVER) < closedAt);
    const due = openedAt + launchSeconds(run, action);
    const isLate = transition === 'launch' && !drained && closedAt > due + SLACK_SECONDS;
    return isLate ? `${subject} closed ${at(closedAt)}, and was due ${at(due)}` : [];
  });
}
