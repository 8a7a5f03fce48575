// What the sweeper does about an action that has no execution, and about a drain's leftovers.
import type { Activity, Hook, Member, Move, Node, OurHooks, Settings } from '../model/index.ts';
import {
  ANNOTATIONS,
  formatTime,
  LEAST_OUTAGE_SECONDS,
  longestTimeoutSeconds,
  movesWaiting,
  ROTATION_KEYS,
} from '../model/index.ts';
import { allowedSecondsOf, deadlineOf } from './deadlines.ts';
import { annotatedTime, isBeingReclaimed } from './node-changes.ts';

/** An event that is only slow gets this long. */
const EVENT_MS = 60_000;
/** So many executions are started for an action without a pause. */
export const QUICK_ATTEMPTS = 3;
const SLOW_ATTEMPT_MS = 10 * 60_000;
/** The next sweep may be this far away, so an action that will get no execution before then is completed now. */
const NEXT_SWEEP_MS = 65_000;
/** An execution that starts later than this before the deadline could not meet it. */
const LAST_START_MS = 5_000;
/** Longer than a sweep, so that the annotation is not from a drain that began after the groups were read. */
const SETTLED_MS = 90_000;

/** An instance that one of our hooks may be holding, unattended. Only a call about the action can tell. */
export interface Orphan extends Move {
  readonly group: string;
  readonly instanceId: string;
  readonly hook: Hook;
  readonly activity: Pick<Activity, 'id' | 'startedAt'>;
}

function originOf({ description }: Pick<Activity, 'description'>): string | undefined {
  if (description.includes('from warm pool')) return 'WarmPool';
  return description.startsWith('Launching a new EC2 instance:') ? 'EC2' : undefined;
}

/** Where an action's activity is not listed, its clock can only start now. The id keeps one day's attempts together. */
function unlisted(now: number): Pick<Activity, 'id' | 'startedAt' | 'description'> {
  return { id: `unlisted-${formatTime(now).slice(0, 10)}`, startedAt: now - EVENT_MS, description: '' };
}

/** The actions that a waiting instance with no execution may have, once it has waited for a minute. */
export function orphansOf(member: Member, group: string, hooks: OurHooks, open: Activity[], now: number): Orphan[] {
  const activity = open.find(({ instanceId }) => instanceId === member.id) ?? unlisted(now);
  if (now - activity.startedAt < EVENT_MS) return [];
  return movesWaiting(member).flatMap((move) => {
    const hook = hooks[move.transition];
    return hook ? { origin: originOf(activity), ...move, group, instanceId: member.id, hook, activity } : [];
  });
}

/** The number of the execution that is due, given when the last of the quick ones started. */
export function slowAttemptAt(lastQuickAt: number, now: number): number {
  return QUICK_ATTEMPTS + Math.floor((now - lastQuickAt) / SLOW_ATTEMPT_MS);
}

/** What to do about an orphan: complete its action, or keep it open and start an execution if one is due. */
type Adoption =
  | { readonly do: 'complete'; readonly mayRetain: boolean }
  | { readonly do: 'adopt'; isStuck: boolean; deadline: number; secondsLeft: number; patienceSeconds: number };

/** Decides about an orphan. `attempt` is the number of its next execution, or undefined when it is too soon for one. */
export function decideAdoption(orphan: Orphan, settings: Settings, attempt: number | undefined, now: number): Adoption {
  const { transition, origin, destination, hook, activity } = orphan;
  const { drain, launch } = settings;
  const allowedSeconds = allowedSecondsOf(transition, destination, settings);
  const deadline = deadlineOf({ startedAt: activity.startedAt, allowedSeconds, state: { hook } });
  // However late a launch is, it gets one execution: its Node may still carry our cordon.
  const isLate = now >= deadline - (attempt ? LAST_START_MS : NEXT_SWEEP_MS);
  // The sweeper does not see the pods, so any rule may be theirs.
  const isAsked = [drain, ...(drain.rules ?? [])].some(({ onTimeout }) => onTimeout === 'retain');
  const mayRetain = transition === 'terminate' && origin !== 'WarmPool' && isAsked;
  if (isLate && !(transition === 'launch' && attempt === 1)) return { do: 'complete', mayRetain };
  // Whole minutes, so that two sweeps which overlap start the same execution.
  const secondsLeft = Math.floor((deadline - now) / 60_000) * 60;
  // How long its machine should outlast Lambda.
  const drainSeconds = Math.max(longestTimeoutSeconds(drain), LEAST_OUTAGE_SECONDS);
  const timeoutSeconds = transition === 'launch' ? launch.timeoutSeconds : drainSeconds;
  const patienceSeconds = Math.min(timeoutSeconds, secondsLeft);
  return { do: 'adopt', isStuck: (attempt ?? Infinity) > QUICK_ATTEMPTS, deadline, secondsLeft, patienceSeconds };
}

/** Whether a Node carries the annotations of a drain that is over. Ask only about one whose instance is in service. */
export function isLeftOver(node: Node, now: number): boolean {
  const changedAt = annotatedTime(node, ANNOTATIONS.cordoned) ?? annotatedTime(node, ANNOTATIONS.excluded) ?? now;
  // Auto Scaling may be slow to see that Spot has taken an instance, and its drain may have yet to read the Node's records.
  const isTaken = ANNOTATIONS.reclaimedAt in node.annotations && node.unreachableSince !== undefined;
  const isInUse = isTaken || isBeingReclaimed(node, now) || ROTATION_KEYS.group in node.annotations;
  return now - changedAt > SETTLED_MS && !isInUse;
}
