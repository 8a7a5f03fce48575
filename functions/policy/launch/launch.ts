// A launch, and its limits. Times are epoch milliseconds.
import type { Ending, Instance, Outcome, Result, Settings, State } from '../../model/index.ts';
import { noted, POLL_MS, waitingUntil } from '../../model/index.ts';
import type { LifecycleEvent } from '../../state/events.ts';
import { endedState, waitingState } from '../../state/execution.ts';
import type { WaitState } from '../../state/wait.ts';
import { allowedSecondsOf, COMPLETION_MS, cutoffOf, hastenedAfter, type Wait, waitSeconds } from '../deadlines.ts';
import {
  type Drain,
  type Fault,
  outageLimit,
  outcomeIfClosed,
  overriddenIn,
  withClosure,
  withOverrides,
} from '../drain/index.ts';
import type { Extension } from './extension.ts';
import type { LaunchAction, LaunchDecision } from './types.ts';

/** A launch is watched without a break for this long, which costs less than the transitions that polling would. */
export const WATCHED_MS = 15 * 60_000;
/** Longer than the sweeper takes to adopt a launch whose event was lost. */
const LONGEST_UNSEEN_MS = 200_000;

/** One instance's wait at the launch hook. */
export interface Launch extends Wait {
  readonly settings: Settings;
  /** `EC2`, `WarmPool`, or `AutoScalingGroup` after a new root volume. Old events do not say. */
  readonly origin?: string;
  readonly intoPool: boolean;
}

/** The decision to take one action. */
export const act = (action: LaunchAction): LaunchDecision => ({ actions: [action] });

/** The decision to end. */
export const end = (outcome: Outcome, message: string): LaunchDecision => ({ result: { outcome, message } });

/** The end of a launch whose group has no gate. */
export const UNGATED: Ending = { outcome: 'ungated', message: 'launch.enabled is false, so nothing was checked.' };

/** The end of a launch that we could not vouch for. Killing capacity on a guess would make an outage worse. */
export function unverified(because: string): Ending {
  const message = `The instance goes on unchecked, because ${because}. Check that its Node turns Ready.`;
  return { outcome: 'unverified', message };
}

/** All of launch.timeout is for the node, so the completion comes on top. */
const withCompletion = (seconds: number): number => seconds + COMPLETION_MS / 1000;

/** What changes in a launch that is given more time. */
export function extended({ state }: Launch, { seconds, note }: Extension): Pick<Launch, 'allowedSeconds' | 'state'> {
  const warnings = noted(state.warnings, [note]);
  return { allowedSeconds: withCompletion(seconds), state: { ...state, extendedSeconds: seconds, warnings } };
}

/** A launch as a pass that starts now finds it. */
export function launchOf(event: LifecycleEvent, settings: Settings, state: WaitState, now: number): Launch {
  const { action, startedAt, origin, destination } = event;
  const intoPool = destination === 'WarmPool';
  const bySettings = allowedSecondsOf('launch', destination, settings);
  const allowedSeconds = intoPool ? bySettings : withCompletion(state.extendedSeconds ?? bySettings);
  const unseenMs = now - (state.seenAt ?? startedAt);
  const gap = state.gap ?? (unseenMs > LONGEST_UNSEEN_MS ? 'we did not watch all of it' : undefined);
  const { instanceId, group } = action;
  return { instanceId, group, action, startedAt, allowedSeconds, settings, origin, intoPool, state: { ...state, gap } };
}

/** Whether a launch needs the cluster. An instance that has served before is still cordoned, gate or no gate. */
export function needsCluster({ settings, intoPool, origin }: Launch): boolean {
  return settings.launch.enabled || (!intoPool && origin !== 'EC2');
}

/** When the instance booted, if known. A first boot has no leftovers, and a new root volume keeps the old launch time. */
export function bootedAtOf({ origin, state }: Launch, instance: Instance | undefined): number | undefined {
  if (origin === 'EC2') return 0;
  return origin !== 'AutoScalingGroup' && instance?.power === 'on' ? instance.launchedAt : state.bootedAt;
}

/** The drain of a node that has joined on its way to the warm pool. */
export function warmingDrain(launch: Launch): Drain {
  return { ...launch, kind: 'warming', settings: launch.settings.drain, userSteps: {} };
}

/** When an instance that is bound for the warm pool has had its time to bootstrap. */
export function warmupEndsAt({ startedAt, settings }: Launch): number {
  return startedAt + settings.launch.warmupSeconds * 1000;
}

/** When a launch whose passes fail gives up. A pod on a warming node keeps its grace period, hold or refusal. */
function givesUpAt(launch: Launch): number {
  if (!launch.intoPool) return cutoffOf(launch);
  const { graceEndsAt = 0, holdEndsAt = 0, refusalEndsAt = 0 } = launch.state;
  return Math.min(Math.max(warmupEndsAt(launch), graceEndsAt + 1000, holdEndsAt, refusalEndsAt), cutoffOf(launch));
}

/** What a fault means for a launch, and the gap that it leaves in what we can vouch for. */
export function decideLaunchFault(fault: Fault, launch: Launch, now: number): { result: Result; gap?: string } {
  // The sweeper removes a cordon that this leaves behind.
  if (!launch.settings.launch.enabled) return { result: UNGATED };
  const until = givesUpAt(launch);
  const because = `our checks failed for a time (${fault.reason})`;
  const wait = waitingUntil(`a fault to clear (${fault.reason})`, until, { polled: true });
  return { result: now < until ? wait : unverified(because), gap: fault.ofCluster ? because : launch.state.gap };
}

/** The execution's state after a pass. */
export function concludeLaunch(input: State, launch: Launch, result: Result, now: number): State {
  const { state } = launch;
  const draining = launch.intoPool && state.cordonedAt !== undefined;
  if ('outcome' in result) {
    const counts = state.evicted + state.deleted > 0 && { evictedPods: state.evicted, deletedPods: state.deleted };
    const ending = withOverrides(draining ? withClosure(result, state) : result, state);
    return endedState(input, launch, { ...ending, ...counts }, result.outcome === 'stale');
  }
  const watched = !draining && now < launch.startedAt + WATCHED_MS;
  const nextWatchAt = watched ? now + (result.polled ? POLL_MS : 0) : Infinity;
  const seconds = waitSeconds(launch, now, Math.min(result.recheckAt, nextWatchAt), 0);
  const nextPassAt = now + seconds * 1000;
  const giveUpAt = draining ? outageLimit(warmingDrain(launch), nextPassAt) : givesUpAt(launch);
  const report = { outcome: 'checking', message: `Waiting for ${result.waitingFor}.${overriddenIn(state)}` } as const;
  const ifClosed = draining ? outcomeIfClosed(state) : 'stale';
  const subject = draining ? { ...launch, state: { ...state, hastened: hastenedAfter(launch, now, seconds) } } : launch;
  return waitingState(input, subject, report, { waitSeconds: seconds, nextPassAt, giveUpAt, ifClosed });
}
