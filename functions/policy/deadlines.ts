// The deadline and the pace of whatever holds an instance: a drain or a launch. Times are epoch milliseconds.
import type { Hook, LifecycleAction, Result, Settings, Transition } from '../model/index.ts';
import { HEARTBEAT_TIMEOUT_SECONDS, LONGEST_HOLD_SECONDS, noted } from '../model/index.ts';
import type { WaitState } from '../state/wait.ts';

/** Kept clear of the hook's global timeout, so that a throttled completion still gets through. */
const HOOK_MARGIN_SECONDS = 300;
/** From a Spot warning to the instance's end. */
export const SPOT_NOTICE_MS = 120_000;
/** Kept clear of the moment at which a Spot instance goes. */
const RECLAIM_MARGIN_MS = 3_000;
/** Time for the last pass and the completion. */
export const COMPLETION_MS = 5_000;
/** Of that, what the last pass may take. */
const LAST_PASS_MS = 3_000;
/** What a pass gets when the deadline has been missed already: enough to give every pod its SIGTERM. */
const LATE_PASS_MS = 15_000;
/** The longest wait that a run of faults adds, so that many drains do not hammer an API that throttles. */
const BACK_OFF_SECONDS = 15;
/** A drain is watched without a break for this long: most are over by then. */
export const EAGER_MS = 60_000;
/** A pass stops watching this long before its requests are aborted, so that one which a change prompts has time. */
export const LAST_REQUEST_MS = 10_000;
/** How many passes a limit may bring forward. One that keeps moving, or that has passed, would use up the history. */
const MOST_HASTENED = 300;
/** How long the hook's limits may go unread after a first heartbeat: half of the shortest timeout that AWS allows. */
export const HOOK_UNREAD_MS = 15_000;
/** The longest wait for a first heartbeat that is throttled, and its share of the time that is left. */
const LONGEST_TURN_SECONDS = 55;
const TURN_SHARE = 1 / 20;
/** A heartbeat this recent shows that the action is open now. */
export const FRESH_HEARTBEAT_MS = 1_000;

/** One instance's wait for us. */
export interface Wait {
  readonly instanceId: string;
  readonly group: string;
  /** Absent where no hook holds the instance. */
  readonly action?: LifecycleAction;
  readonly startedAt: number;
  /** How long the settings let it last. */
  readonly allowedSeconds: number;
  /** The instance survives: it goes to the warm pool, or gets a new root volume. */
  readonly comesBack?: boolean;
  /** It may be one of hundreds that begin at once, and so is sparing with its first calls. */
  readonly comesInCrowds?: boolean;
  /** The code that acts replaces it as it goes, so that a fault loses nothing. The policy only reads it. */
  state: WaitState;
}

type Timed = Pick<Wait, 'startedAt' | 'allowedSeconds'> & { readonly state: Pick<WaitState, 'hook' | 'reclaimedAt'> };

/** How long the settings let a move wait at our hook. A warming instance may have to be drained after its warm-up. */
export function allowedSecondsOf(transition: Transition, destination: string | undefined, settings: Settings): number {
  const { drain, launch } = settings;
  if (transition === 'terminate') return drain.deadlineSeconds;
  return destination === 'WarmPool' ? launch.warmupSeconds + drain.deadlineSeconds : launch.timeoutSeconds;
}

/** When the action must have been completed: by the settings, by the hook's own limit, and before Spot takes the instance. */
export function deadlineOf({ startedAt, allowedSeconds, state }: Timed): number {
  const hookAllows = (state.hook?.globalSeconds ?? LONGEST_HOLD_SECONDS) - HOOK_MARGIN_SECONDS;
  const reclaim = (state.reclaimedAt ?? Infinity) - RECLAIM_MARGIN_MS;
  return Math.min(startedAt + Math.min(allowedSeconds, hookAllows) * 1000, reclaim);
}

/** What a state gains from the hook's real limits, which someone may have changed. */
export function withHookLimits({ allowedSeconds, state }: Wait, hook: Hook): Partial<WaitState> {
  const { heartbeatSeconds, globalSeconds } = hook;
  const seconds = globalSeconds - HOOK_MARGIN_SECONDS;
  const isShorter = globalSeconds < LONGEST_HOLD_SECONDS && seconds < allowedSeconds;
  const warnings = isShorter ? [`The hook allows less than the config asks for, so the deadline is ${seconds} s.`] : [];
  return { hook: { heartbeatSeconds, globalSeconds }, warnings: noted(state.warnings, warnings) };
}

/** Whether a time is after a wait's event, whose own is rounded down to the second. */
export const isSinceStart = (at: number, { startedAt }: Wait): boolean => at >= startedAt + 1000;

/** When to stop waiting, so that the completion lands by the deadline. */
export const cutoffOf = (wait: Wait): number => deadlineOf(wait) - COMPLETION_MS;

/** When a pass that starts now must give up on its requests, so that one which hangs cannot cost the deadline. */
export function abortRequestsAt(wait: Wait, now: number): number {
  return now >= deadlineOf(wait) ? now + LATE_PASS_MS : Math.max(cutoffOf(wait), now) + LAST_PASS_MS;
}

/** A third of the hook's heartbeat timeout, so that two heartbeats in a row may fail. */
function longestSilenceSeconds({ state }: Wait): number {
  return (state.hook?.heartbeatSeconds ?? HEARTBEAT_TIMEOUT_SECONDS) / 3;
}

/**
 * A heartbeat is also how we learn that someone else has closed the action, so one is due every minute. A crowd would
 * use up the account's limit with those, and can do with fewer unless its instances will serve again.
 */
function heartbeatEveryMs({ state, comesBack }: Wait): number {
  return state.crowded && state.hook && !comesBack ? 5 * 60_000 : 60_000;
}

/** Whether a heartbeat is due, or the last is older than `maxAgeMs`. */
export function isHeartbeatDue(wait: Wait, now: number, maxAgeMs = heartbeatEveryMs(wait)): boolean {
  const { heartbeatAt } = wait.state;
  if (heartbeatAt === undefined) return true;
  return now < cutoffOf(wait) && now - heartbeatAt >= Math.min(maxAgeMs, longestSilenceSeconds(wait) * 1000);
}

/** When any pass must stop watching: for the next heartbeat, for the hook's limits, or for the deadline. */
export function watchLimit(wait: Wait): number {
  const { heartbeatAt = Infinity, hookDueAt = Infinity } = wait.state;
  return Math.min(heartbeatAt + 2 * longestSilenceSeconds(wait) * 1000, hookDueAt, cutoffOf(wait));
}

/** What a run of faults adds to a wait. A crowd that is throttled spreads out fast, until the limit can serve it. */
function backOffSeconds(wait: Wait, now: number, jitter: number): number {
  const { state, comesInCrowds } = wait;
  const seconds = (now - (state.failingSince ?? now)) / 1000;
  if (state.reclaimedAt) return 0;
  const awaitsTurn = comesInCrowds && state.crowded && state.heartbeatAt === undefined;
  const longest = Math.min(LONGEST_TURN_SECONDS, (TURN_SHARE * (cutoffOf(wait) - now)) / 1000);
  if (awaitsTurn) return (0.4 + 0.6 * jitter) * Math.min(6 + 6 * seconds, longest);
  return jitter * Math.min(seconds, BACK_OFF_SECONDS);
}

/**
 * The wait before the next pass: about 5% of the age, up to 2 minutes. At 9 history events a pass, 48 hours
 * then take about 14,000 of the 25,000 that an execution may have.
 */
export function waitSeconds(wait: Wait, now: number, recheckAt: number, jitter: number): number {
  const { hastened = 0, nextEvictionBy = 0, hookDueAt = Infinity } = wait.state;
  const ageMs = now - wait.startedAt;
  const byAge = ageMs < EAGER_MS / 2 ? 1 : Math.min(Math.max(ageMs / 20_000 - 1, 4), 118);
  const paced = Math.max(byAge, backOffSeconds(wait, now, jitter));
  const calledAt = nextEvictionBy > now ? nextEvictionBy : Infinity;
  const dueAt = Math.min(hastened < MOST_HASTENED ? recheckAt : calledAt, hookDueAt, cutoffOf(wait));
  return Math.max(1, Math.floor(Math.min(paced, Math.ceil((dueAt - now) / 1000), longestSilenceSeconds(wait))));
}

/** The count of passes that have been brought forward, once the next is due after that many seconds. */
export function hastenedAfter(wait: Wait, now: number, seconds: number): number | undefined {
  const { hastened } = wait.state;
  return seconds < waitSeconds(wait, now, Infinity, 0) ? (hastened ?? 0) + 1 : hastened;
}

/** A result as an ending, unless there is still time to wait. */
export function atDeadline(result: Result, wait: Wait, now: number): Result {
  if ('outcome' in result || now < cutoffOf(wait)) return result;
  const spot = wait.state.reclaimedAt !== undefined;
  const remedy = spot ? 'A Spot instance gets two minutes.' : 'Raise drain.deadline, or shorten the grace periods.';
  return { outcome: 'deadline', message: `The deadline came while waiting for ${result.waitingFor}. ${remedy}` };
}
