// The limits within a drain. Times are epoch milliseconds.
import { type Decision, HEARTBEAT_TIMEOUT_SECONDS, POLL_MS, type Pod, type Waiting } from '../../model/index.ts';
import { cutoffOf, deadlineOf, EAGER_MS, SPOT_NOTICE_MS, watchLimit } from '../deadlines.ts';
import { modeOf } from './mode.ts';
import type { Drain, Situation } from './types.ts';

/** Time for a pass to start and reach a pod. */
const REACH_MS = 5_000;
/** After its first minute, a drain is watched for this long after an eviction. */
const AFTER_EVICTION_MS = 10_000;
/** A wait this short is cheaper than a new pass. */
const SHORT_WAIT_MS = 2_500;

/** When `drain.timeout` has passed since a given time. */
export function timeoutFrom(since: number, { settings }: Drain): number {
  return since + (settings.timeoutSeconds ?? Infinity) * 1000;
}

/** The last moment to evict a pod that still leaves it its whole grace period. */
export const evictBy = (pod: Pod, drain: Drain): number => cutoffOf(drain) - REACH_MS - pod.graceSeconds * 1000;

/** The limit that a refusal at a time has reached, if any, and until when that stands. */
export function refusalLimit(pod: Pod, drain: Drain, at: number): { limit?: 'timeout' | 'deadline'; until: number } {
  const last = modeOf(drain).mayForce ? evictBy(pod, drain) : cutoffOf(drain);
  const timeout = timeoutFrom(drain.state.wave?.startedAt ?? Infinity, drain);
  if (at >= last) return { limit: 'deadline', until: last };
  return at >= timeout ? { limit: 'timeout', until: last } : { until: Math.min(last, timeout) };
}

/** The grace period to ask for, or undefined for the pod's own. The API would raise it if asked, and 0 skips SIGTERM. */
export function graceWithin(pod: Pod, drain: Drain, now: number): number | undefined {
  // An instance that is kept needs no cut.
  if (!modeOf(drain).mayForce) return undefined;
  const secondsLeft = Math.max(1, Math.floor((deadlineOf(drain) - now) / 1000));
  return secondsLeft < pod.graceSeconds ? secondsLeft : undefined;
}

/** When to give up after failing since a given time. Our own fault never ends a grace period or a hold. */
export function giveUpAt(failingSince: number, drain: Drain): number {
  const { graceEndsAt = 0, holdEndsAt = 0, heartbeatAt, firstPassAt = drain.startedAt } = drain.state;
  // While Auto Scaling refuses the first heartbeat, giving up would only release the instance undrained when it recovers.
  const hookEndsAt = drain.action && heartbeatAt === undefined ? firstPassAt + HEARTBEAT_TIMEOUT_SECONDS * 1000 : 0;
  // The drain for a Spot warning may have begun grace periods that this one never saw.
  const spotEndsAt = drain.state.isSpot ? failingSince + SPOT_NOTICE_MS : 0;
  // The API rounds the end of a grace period down to the second.
  const protectedUntil = Math.max(graceEndsAt + 1000, holdEndsAt, hookEndsAt, spotEndsAt);
  return Math.min(Math.max(timeoutFrom(failingSince, drain), protectedUntil), cutoffOf(drain));
}

/** When something slow must be cut off: for the end of the pass, or for a pod that the deadline calls for. */
export function slowWorkLimit({ drain, seen }: Situation): number {
  return Math.min(seen.returnBy, watchLimit(drain), drain.state.nextEvictionBy ?? Infinity);
}

/** How long to watch for progress, before a wait is left to the machine. */
export function watchFor(result: Waiting, { drain, seen, now }: Situation): Decision<never> {
  const { recheckAt, polled } = result;
  const { lastEvictionAt = 0 } = seen;
  const last = seen.cannotWatch ? now : Math.min(watchLimit(drain), seen.returnBy);
  // What is polled has been asked once in this pass, so only a new pass can learn more.
  const isSoon = !polled && recheckAt > now && recheckAt < Math.min(now + SHORT_WAIT_MS, last);
  if (isSoon && !seen.watchBroke) return { watchUntil: recheckAt };
  const expected = Math.max(drain.startedAt + EAGER_MS, lastEvictionAt + AFTER_EVICTION_MS);
  const quiet = polled ? Math.max(seen.startedAt, lastEvictionAt) + POLL_MS : last;
  return { result, watchUntil: Math.min(expected, recheckAt, quiet, last) };
}
