import { at, type Drain, troubleIn } from './drain.ts';
import { delayOf } from './trouble.ts';

/** What the promise itself allows. */
const LAMBDA_LATE_SECONDS = 15 * 60;

/** Promise 1: the action is completed by its deadline. */
export function everyActionEnds(drain: Drain): string[] {
  const { plan, victim, action, closedAt } = drain;
  if (!action) return victim.spotOnly ? [] : ['the instance never reached our hook'];
  const end = Math.min(closedAt, plan.untilSeconds);
  const due = Math.min(plan.deadlineSeconds, end);
  const lambdaDown = troubleIn(drain, due, end, 'lambda').length > 0;
  const allowed = plan.deadlineSeconds + delayOf(plan) + (lambdaDown ? LAMBDA_LATE_SECONDS : 0);
  // With no Auto Scaling to tell, or no execution to tell it, only the hook's own timeout is left.
  const helplessUntil = Math.max(0, ...troubleIn(drain, due, end, 'autoscaling', 'execution').map(({ to }) => to));
  if (helplessUntil >= end) return [];

  const ending = action.closedAt === null ? 'was never closed' : `closed ${at(closedAt)}`;
  if (action.closedBy === 'timeout') {
    const lastHeld = action.heartbeats.at(-1) ?? action.openedAt;
    const excused = troubleIn(drain, lastHeld, closedAt, 'autoscaling', 'execution').some(
      ({ from, to }) => Math.min(to, closedAt) - Math.max(from, lastHeld) > (closedAt - lastHeld) / 2,
    );
    return excused ? [] : [`the action was left to time out ${at(closedAt)}, though Auto Scaling answered`];
  }
  // A completion that has been failing is tried less and less often.
  const latest = helplessUntil > 0 ? allowed + 2 * Math.max(helplessUntil - due, 0) : allowed;
  return end > latest ? [`the action ${ending}, and its deadline was ${at(plan.deadlineSeconds)}`] : [];
}
