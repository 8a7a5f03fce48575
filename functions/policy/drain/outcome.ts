// Turns the result of a pass into the state that the machine acts on.
import {
  type Ending,
  LEAST_OUTAGE_SECONDS,
  listSome,
  OUTCOME_SUCCEEDS,
  type Result,
  type State,
} from '../../model/index.ts';
import { endedState, waitingState } from '../../state/execution.ts';
import type { WaitState } from '../../state/wait.ts';
import { atDeadline, cutoffOf, hastenedAfter, waitSeconds } from '../deadlines.ts';
import { causeIfClosed, outcomeIfClosed, withClosure } from './closure.ts';
import { keepsInstance, retentionAskedBy } from './mode.ts';
import { giveUpAt } from './timing.ts';
import type { Drain } from './types.ts';

/** While passes are lost, the first one after a limit may come this late: one task's timeout, and the wait after it. */
const LOST_ROUND_MS = 90_000;

/** The sentence that names a drain's overrides, with a space before it, or nothing. */
export function overriddenIn({ overrides, deleted, overridden }: WaitState): string {
  return deleted + overridden > 0 ? ` Overridden: ${listSome(overrides, deleted + overridden)}.` : '';
}

/** An ending with the overrides that led to it. Whatever came after them, it is no success. */
export function withOverrides(ending: Ending, state: WaitState): Ending {
  const overridden = overriddenIn(state);
  if (!overridden) return ending;
  const remedy = 'Make room for replacements, loosen what refused, or raise the limit.';
  const message = `${ending.message}${overridden} ${remedy}`;
  return { outcome: OUTCOME_SUCCEEDS[ending.outcome] ? 'forced' : ending.outcome, message };
}

/** An ending in which the drain gave up, as `retained` where its instance is kept. */
export function withRetention(ending: Ending, drain: Drain): Ending {
  const gaveUp = ['retained', 'deadline', 'cluster-unreachable', 'failed'].includes(ending.outcome);
  if (!keepsInstance(drain) || !gaveUp) return ending;
  const release = `aws autoscaling terminate-instance-in-auto-scaling-group --instance-id ${drain.instanceId} --no-should-decrement-desired-capacity (see the runbook).`;
  const by = drain.settings.onTimeout === 'retain' ? '' : `, by ${retentionAskedBy(drain)}`;
  return { outcome: 'retained', message: `${ending.message} The instance is retained${by}. To release it: ${release}` };
}

/** When the machine should give up, if Lambda fails from the next pass on. */
export function outageLimit(drain: Drain, nextPassAt: number): number {
  const { failingSince = nextPassAt, longestGraceSeconds, holdEndsAt = 0, refusalEndsAt = 0 } = drain.state;
  // A pass may evict a pod, now or at its limit, and then crash before it can say so.
  const unseenGrace = longestGraceSeconds
    ? Math.max(nextPassAt, holdEndsAt, refusalEndsAt) + LOST_ROUND_MS + longestGraceSeconds * 1000
    : 0;
  const least = nextPassAt + LEAST_OUTAGE_SECONDS * 1000;
  return Math.min(Math.max(giveUpAt(failingSince, drain), unseenGrace, least), cutoffOf(drain));
}

/** The execution's state after a pass. `jitter` is a random number below 1. */
export function concludeDrain(input: State, drain: Drain, found: Result, now: number, jitter: number): State {
  const { state } = drain;
  const counts = { evictedPods: state.evicted, deletedPods: state.deleted };
  const result = atDeadline(found, drain, now);
  // While Lambda fails the machine counts its rounds and sends heartbeats, and a pass that was lost may have sent one too.
  const lambdaFailed = 'reply' in input || Object.hasOwn(Object(input.event), 'outage');
  const wasOpen = state.heartbeatAt !== undefined || state.missed || lambdaFailed;
  if ('outcome' in result) {
    const ending = withRetention(withOverrides(wasOpen ? withClosure(result, state) : result, state), drain);
    const ended = endedState(input, drain, { ...ending, ...counts }, result.outcome === 'stale');
    const unvouched = causeIfClosed(ending, drain);
    return unvouched ? { ...ended, next: { ...ended.next, unvouched } } : ended;
  }
  const seconds = waitSeconds(drain, now, result.recheckAt, jitter);
  const nextPassAt = now + seconds * 1000;
  const pause = { waitSeconds: seconds, nextPassAt, giveUpAt: outageLimit(drain, nextPassAt) };
  // If Lambda fails from now on, this is all that the machine has to tell.
  const message = `Waiting for ${result.waitingFor}.${overriddenIn(state)}`;
  const report = { outcome: 'draining', message, ...counts } as const;
  const ifClosed = wasOpen ? outcomeIfClosed(state) : undefined;
  const subject = { ...drain, state: { ...state, dueAt: nextPassAt, hastened: hastenedAfter(drain, now, seconds) } };
  return waitingState(input, subject, report, { ...pause, ifClosed, abandons: keepsInstance(drain) });
}
