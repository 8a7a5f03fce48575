// A drain's deadlines and pace. Times are epoch milliseconds.
import { HEARTBEAT_TIMEOUT_SECONDS, LONGEST_HOLD_SECONDS } from '../contract.ts';
import type { Pod } from '../kubernetes/objects.ts';
import type { Drain } from './drain.ts';

/** Kept clear of the hook's global timeout, so that a throttled completion still gets through. */
const HOOK_MARGIN_SECONDS = 300;
/** Time for the last pass and the completion. */
const COMPLETION_MS = 5_000;
/** Of that, what the last pass may take. */
const LAST_LOOK_MS = 3_000;
/** What a pass gets when the deadline has been missed already: enough to give every pod its SIGTERM. */
const LATE_PASS_MS = 15_000;
/** Time for a pass to start and reach a pod. */
const SIGNAL_MS = 5_000;
/** A drain is watched without a break for this long: most are over by then. */
const EAGER_MS = 60_000;
/** Later, a pass watches for this long after it has signalled a pod. */
const AFTER_SIGNAL_MS = 10_000;

/** The longest that the hook lets us hold the instance, less a margin. */
export function hookAllowsSeconds({ memory }: Drain): number {
  return (memory.hook?.globalSeconds ?? LONGEST_HOLD_SECONDS) - HOOK_MARGIN_SECONDS;
}

/** When the action must have been completed. */
export function deadlineOf(drain: Drain): number {
  return drain.startedAt + Math.min(drain.settings.deadlineSeconds, hookAllowsSeconds(drain)) * 1000;
}

/** When to stop waiting, so that the completion lands by the deadline. */
export function cutoffOf(drain: Drain): number {
  return deadlineOf(drain) - COMPLETION_MS;
}

/** When a pass that starts now must give up on its requests, so that one which hangs cannot cost the deadline. */
export function abortRequestsAt(drain: Drain, now: number): number {
  return now >= deadlineOf(drain) ? now + LATE_PASS_MS : Math.max(cutoffOf(drain), now) + LAST_LOOK_MS;
}

/** When `drain.timeout` has passed since a given time. */
export function timeoutFrom(since: number, { settings }: Drain): number {
  return since + (settings.timeoutSeconds ?? Number.POSITIVE_INFINITY) * 1000;
}

/** When refusals stop being honoured, budgets at work aside. */
export function refusalsEndAt(drain: Drain): number {
  return timeoutFrom(drain.memory.cordonedAt ?? drain.startedAt, drain);
}

/** The last moment to signal a pod that still leaves it its whole grace period. */
export function signalBy(pod: Pod, drain: Drain): number {
  return cutoffOf(drain) - SIGNAL_MS - pod.graceSeconds * 1000;
}

/** The grace period to ask for, or undefined for the pod's own. The API would raise it if asked, and 0 skips SIGTERM. */
export function graceWithin(pod: Pod, drain: Drain, now: number): number | undefined {
  const secondsLeft = Math.max(1, Math.floor((deadlineOf(drain) - now) / 1000));
  return secondsLeft < pod.graceSeconds ? secondsLeft : undefined;
}

/** When to give up after failing since a given time. Our own blindness never ends a grace period that has begun. */
export function giveUpAt(blindSince: number, drain: Drain): number {
  return Math.min(Math.max(timeoutFrom(blindSince, drain), drain.memory.graceEndsAt ?? 0), cutoffOf(drain));
}

/** A third of the hook's heartbeat timeout, so that two heartbeats in a row may fail. */
function longestSilenceSeconds({ memory }: Drain): number {
  return (memory.hook?.heartbeatSeconds ?? HEARTBEAT_TIMEOUT_SECONDS) / 3;
}

/** A heartbeat is also how we learn that someone else has closed the action, so one is due every minute. */
export function isHeartbeatDue(drain: Drain, now: number): boolean {
  const { heartbeatAt } = drain.memory;
  if (heartbeatAt === undefined) return true;
  return now < cutoffOf(drain) && now - heartbeatAt >= Math.min(60, longestSilenceSeconds(drain)) * 1000;
}

/** Until when a pass should watch for progress rather than leave the waiting to the machine. */
export function watchUntil(drain: Drain, lastSignalAt: number): number {
  const expectedUntil = Math.max(drain.startedAt + EAGER_MS, lastSignalAt + AFTER_SIGNAL_MS);
  const silenceEndsAt = (drain.memory.heartbeatAt ?? 0) + 2 * longestSilenceSeconds(drain) * 1000;
  return Math.min(expectedUntil, silenceEndsAt, cutoffOf(drain));
}

/**
 * The wait before the next pass: about 5% of the drain's age, up to 2 minutes. At 9 history events a pass, 48 hours
 * then take about 14,000 of the 25,000 that an execution may have.
 */
export function waitSeconds(drain: Drain, now: number, lookAgainBy: number): number {
  const ageMs = now - drain.startedAt;
  const paced = ageMs < EAGER_MS / 2 ? 1 : Math.min(Math.max(ageMs / 20_000 - 1, 4), 118);
  const untilDue = Math.ceil((Math.min(lookAgainBy, cutoffOf(drain)) - now) / 1000);
  return Math.max(1, Math.floor(Math.min(paced, untilDue, longestSilenceSeconds(drain))));
}
