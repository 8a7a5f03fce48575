// Takes an instance out of the load balancers that hold it. The search may span passes, and slows down when throttled.
import { setTimeout as sleep } from 'node:timers/promises';
import { isThrottled } from '../aws/index.ts';
import type { Target } from '../aws/load-balancers.ts';
import { ClusterError } from '../kubernetes/cluster-error.ts';
import { describeError, listSome, noted, type Waiting, waitingUntil } from '../model/index.ts';
import { cutoffOf } from '../policy/deadlines.ts';
import { type Drain, modeOf, nextPollAt, sharesSearch, timeoutFrom } from '../policy/drain/index.ts';
import { abortAt, amendState, type Visit, warnOf } from '../runtime/index.ts';
import type { SearchNote } from '../state/notes.ts';
import type { WaitState } from '../state/wait.ts';
import { type Board, shareSearch } from './shared-search.ts';

/** The pause between calls at first. The account's limit is 10 a second, and the cluster's controller needs some. */
const FIRST_PAUSE_MS = 200;
const THROTTLED_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 8_000;
/** What is left of a longer pause after each call that gets through. */
const RECOVERY = 0.8;
/** How often a drain looks whether another's search has ended. */
const AWAIT_SEARCH_MS = 3_000;
/** How long a controller gets to act on the label, where we deregister nothing ourselves. */
const CONTROLLER_MS = 10_000;
/** How long a call that has begun may run on. */
const CALL_MS = 3_000;

type Progress = NonNullable<WaitState['balancers']>;
type Api = typeof import('../aws/load-balancers.ts');
type Moment = Pick<Visit, 'now' | 'signal'>;

/** One pass's part of the work. It updates `progress` as it goes, and `now` before each call. */
interface Departure extends Target {
  readonly drain: Drain;
  readonly progress: Progress;
  readonly by: number;
  /** Absent while the cluster is out of reach. */
  readonly board?: Board;
  now: number;
  calls: number;
  /** Another drain is searching for this one too. */
  follows?: boolean;
}

const isRefusal = (error: unknown): boolean => error instanceof Error && /AccessDenied|Unauthorized/.test(error.name);
const shortName = (id: string): string => id.split('/')[1] ?? id;

/** Pauses between calls. Resolves with false when the pause would not end in time. */
async function takeTurn(departure: Departure): Promise<boolean> {
  const pauseMs = departure.calls++ === 0 ? 0 : departure.progress.pauseMs * (0.5 + Math.random());
  const callAt = Date.now() + Math.round(pauseMs);
  if (pauseMs > 0 && callAt >= departure.by) return false;
  await sleep(pauseMs);
  departure.now = callAt;
  return true;
}

/** Once throttled, pauses between a call and one that depends on it, or the first would always take the second's turn. */
async function leaveGap({ progress, by, now }: Departure): Promise<void> {
  if (progress.pauseMs > FIRST_PAUSE_MS) await sleep(Math.max(0, Math.min(progress.pauseMs, by - now)));
}

/** Whether a load balancer still holds the instance, which is deregistered if it has not been. */
async function holds(id: string, api: Api, departure: Departure): Promise<boolean> {
  const { drain, progress, now } = departure;
  const registration = await api.registrationIn(id, departure);
  if (registration.is !== 'registered') return registration.is === 'draining';
  // Nothing would register an instance again that we had taken out, so one that comes back is left to its controller.
  if (drain.comesBack) return now < progress.startedAt + CONTROLLER_MS;
  await leaveGap(departure);
  await api.deregisterFrom(id, registration, departure);
  return true;
}

/** Asks some load balancers in order, from where a search has got to. `ask` resolves with whether to list one in `found`. */
async function askEach(
  ids: readonly string[],
  search: Pick<Progress, 'searchedTo' | 'searched'>,
  found: string[],
  ask: (id: string) => Promise<boolean>,
  departure: Departure,
): Promise<void> {
  const { progress } = departure;
  for (const id of ids.filter((id) => id > search.searchedTo).sort()) {
    if (!(await takeTurn(departure))) return;
    // One that refuses us must not keep the instance in the others. The polling comes back to it.
    if (await ask(id).catch((error) => isRefusal(error) || Promise.reject(error))) found.push(id);
    progress.failingSince = undefined;
    progress.pauseMs = Math.max(FIRST_PAUSE_MS, Math.round(progress.pauseMs * RECOVERY));
    search.searchedTo = id;
  }
  search.searched = true;
}

/** The target groups that the drain must ask itself: all, or those that a shared search has found. Undefined while that runs. */
async function candidates(api: Api, departure: Departure): Promise<readonly string[] | undefined> {
  const { drain, progress, board, by, now } = departure;
  if (progress.shortlist) return progress.shortlist;
  const listAll = async (): Promise<string[]> => {
    const all = await api.targetGroupsIn(drain.state.vpcId, departure);
    await leaveGap(departure);
    return all;
  };
  const listed = progress.targetGroups === undefined ? await listAll() : undefined;
  progress.targetGroups ??= listed?.length ?? 0;
  if (!board || !sharesSearch(drain, progress.targetGroups, progress.startedAt, now)) return listed ?? listAll();

  departure.follows = true;
  const searchForAll = async (note: SearchNote): Promise<void> => {
    departure.follows = false;
    const ask = async (id: string): Promise<boolean> => {
      const isHolding = await api.holdsAny(id, note.covers?.instances ?? [], departure);
      note.at = departure.now;
      return isHolding;
    };
    await askEach(await listAll(), note, note.found, ask, departure);
  };
  try {
    const found = await shareSearch({ ...board, drain, since: progress.startedAt, by, now, search: searchForAll });
    progress.shortlist = found && [...found];
    // It has made no call for a while, so its last one that failed says nothing of the next.
    if (departure.follows) progress.failingSince = undefined;
    return found;
  } catch (error) {
    if (!(error instanceof ClusterError)) throw error;
    warnOf('Could not share the search for load balancers', error);
    departure.follows = false;
    return listed ?? listAll();
  }
}

/** Asks every load balancer that could hold the instance, and leaves each as soon as it is found. */
async function search(api: Api, departure: Departure): Promise<void> {
  const { progress } = departure;
  const listClassics = async (): Promise<string[]> => {
    const classics = progress.inNoClassic ? [] : await api.classicsOf(departure);
    progress.inNoClassic = classics.length === 0;
    if (classics.length > 0) await leaveGap(departure);
    return classics;
  };
  // Most are in none, and learn that before the rush that follows a shared search.
  const listed = progress.inNoClassic === undefined ? await listClassics() : undefined;
  const groups = await candidates(api, departure);
  if (!groups) return;
  const classics = listed ?? (await listClassics());
  await askEach([...classics, ...groups], progress, progress.holding, (id) => holds(id, api, departure), departure);
  if (progress.searched) progress.shortlist = undefined;
}

/** They must all have drained, so one that has not is answer enough. */
async function poll(api: Api, departure: Departure): Promise<void> {
  const { progress } = departure;
  while (progress.holding[0] && (await takeTurn(departure))) {
    const stillHolds = await holds(progress.holding[0], api, departure);
    progress.failingSince = undefined;
    if (stillHolds) return;
    progress.holding.shift();
  }
}

function backOff(progress: Progress, error: unknown, now: number): void {
  progress.failingSince ??= now;
  if (!isThrottled(error)) return;
  progress.pauseMs = Math.min(Math.max(2 * progress.pauseMs, THROTTLED_PAUSE_MS), LONGEST_PAUSE_MS);
  progress.notBefore = now + progress.pauseMs * (1 + 3 * Math.random());
}

/** Works on leaving, until `by` at most. Resolves with what is left to wait for, and never throws. */
export async function deregister(
  drain: Drain,
  by: number,
  { now, signal }: Moment,
  board?: Board,
): Promise<Waiting | undefined> {
  const first = { startedAt: now, searchedTo: '', searched: false, holding: [], pauseMs: FIRST_PAUSE_MS, notBefore: 0 };
  const progress: Progress = structuredClone(drain.state.balancers) ?? first;
  amendState(drain, { balancers: progress });
  const abortSignal = AbortSignal.any([signal, abortAt(by + CALL_MS)]);
  const departure: Departure = { instanceId: drain.instanceId, abortSignal, drain, progress, board, by, now, calls: 0 };
  // Nothing can hold a Spot instance, so there is nothing to wait for once it has been deregistered.
  const isOver = (): boolean =>
    progress.searched && (progress.holding.length === 0 || modeOf(drain).loadBalancers === 'at-once');
  const wait = (what: string, until: number): Waiting => {
    const nextStepAt = departure.follows ? now + AWAIT_SEARCH_MS : Math.max(now, progress.notBefore);
    // Any fault but throttling is tried again at the drain's usual pace.
    const recheckAt =
      progress.searched || (progress.failingSince && progress.notBefore <= now) ? until : Math.min(nextStepAt, until);
    return waitingUntil(what, until, { recheckAt, polled: true });
  };

  try {
    if (!isOver() && now >= progress.notBefore) {
      await (progress.searched ? poll : search)(await import('../aws/load-balancers.ts'), departure);
      if (progress.searched) progress.notBefore = nextPollAt(drain, progress.startedAt, departure.now);
    }
  } catch (error) {
    backOff(progress, error, departure.now);
    const until = Math.min(timeoutFrom(progress.failingSince ?? now, drain), cutoffOf(drain));
    const reason = describeError(error);
    if (departure.now < until) return wait(`the load balancer API to answer (${reason})`, until);
    const warning = `The load balancer API stayed out of reach, so the instance may still be registered (${reason}).`;
    amendState(drain, { warnings: noted(drain.state.warnings, [warning]) });
    Object.assign(progress, { searched: true, holding: [] });
  }
  if (isOver()) return undefined;
  const draining = `load balancers to drain (${listSome(progress.holding.map(shortName))})`;
  return wait(progress.searched ? draining : 'the search for its load balancers', cutoffOf(drain));
}
