// Whether our hooks, and what answers them, may go.
import type { Group, Instance, Member, Node } from '../model/index.ts';
import { clip, isDeparting, isPausing, listSome, ROTATION_TAGS } from '../model/index.ts';
import { ROLLBACK_PREFIX } from '../state/execution-names.ts';
import { isBeingReclaimed } from './node-changes.ts';

/** How long an instance that is on its way to the launch hook is waited for. */
export const ARRIVAL_MS = 60_000;
/** A launch cordons a warming Node for up to 15 s after a heartbeat, without asking whether its action is still open. */
export const LAST_CORDON_MS = 20_000;
/** CloudFormation shows about 1,000 characters of a reason. */
const INSTANCES_NAMED = 20;

/** When a guard is asked. In an update's clean-up a refusal stops nothing, so there only waiting protects a workload. */
export type Occasion = 'deletion' | 'update' | 'clean-up';

/** What keeps the hooks in place. One that `passes` ends soon by itself, so it is waited for and not refused at once. */
export type Obstacle = { readonly message: string; readonly passes: boolean };

/** The rotation that holds one of the groups or, when the whole stack goes, any that runs. */
export function rotationInTheWay(groups: Group[], running: string[], occasion: Occasion): Obstacle | undefined {
  const held = groups.flatMap(({ name, tags: { [ROTATION_TAGS.owner]: owner } }) => (owner ? { name, owner } : []));
  if (held.length === 0) {
    // It is a dry run, or has yet to claim a group. One that comes to a dropped group skips it.
    if (occasion !== 'deletion' || running.length === 0) return undefined;
    return { message: `A rotation is running (${listSome(running)}). Try again when it has ended.`, passes: true };
  }
  const which = listSome(held.map(({ name, owner }) => `group ${name}, by execution ${clip(owner, 80)}`));
  const message =
    `A rotation is under way (${which}), and would leave its nodes cordoned and its capacity added. Try again when ` +
    `the group has lost the tag ${ROTATION_TAGS.owner}. Stopping the execution rolls it back within minutes.`;
  // The sweeper rolls back a rotation that was stopped, but no longer knows a group that an update has dropped.
  const areEnding = held.every(({ owner }) => owner.startsWith(ROLLBACK_PREFIX) || !running.includes(owner));
  return { message, passes: occasion === 'deletion' && areEnding };
}

/** What one instance has to do with our hooks. */
export interface InstanceWork {
  readonly id: string;
  readonly group: string;
  /**
   * - `drain`: one is open, or comes next.
   * - `launch`: it is about to reach the launch hook.
   * - `either`: it is about to reach a hook, and its state does not say which.
   * - `warmed`: its launch into the pool has just been continued.
   */
  readonly is: 'drain' | 'launch' | 'either' | 'warmed' | 'idle';
}

/** What the groups' instances are doing, and for how long the guard has watched them. */
interface Seen {
  readonly work: readonly InstanceWork[];
  /** The instances that are being drained for a Spot warning, in any group. */
  readonly interrupted: ReadonlySet<string>;
  /** The guard has watched for ARRIVAL_MS. */
  readonly waitedLong: boolean;
  /** A launch into the pool was continued within LAST_CORDON_MS. */
  readonly justWarmed: boolean;
}

function describeDrains(drains: readonly InstanceWork[]): string {
  const ids = drains.map(({ id }) => id);
  const more = ids.length > INSTANCES_NAMED ? ` and ${ids.length - INSTANCES_NAMED} more` : '';
  return (
    `A drain is open on ${ids.slice(0, INSTANCES_NAMED).join(', ')}${more}, and deleting the hooks would cut it ` +
    'short. Try again when it has ended, or end it with `aws autoscaling complete-lifecycle-action`. ' +
    `Groups: ${[...new Set(drains.map(({ group }) => group))].join(', ')}.`
  );
}

/** The drains that would be cut short. */
export function drainInTheWay({ work, interrupted, waitedLong }: Seen): Obstacle | undefined {
  // A new instance reaches its hook in seconds, so one that takes longer is leaving its load balancers.
  const drains = work.filter(({ is }) => is === 'drain' || (is === 'either' && waitedLong));
  if (drains.length > 0) return { message: describeDrains(drains), passes: false };
  const spot = work.map(({ id }) => id).filter((id) => interrupted.has(id));
  const message = `A drain for a Spot warning is open on ${listSome(spot)}. Try again when it has ended.`;
  return spot.length > 0 ? { message, passes: true } : undefined;
}

/** The launches that would be abandoned, or would leave a cordon behind. */
export function launchInTheWay({ work, waitedLong, justWarmed }: Seen): Obstacle | undefined {
  const arriving = !waitedLong && work.some(({ is }) => is === 'launch' || is === 'either');
  if (!arriving && !justWarmed) return undefined;
  return { message: 'Instances keep launching. Try again when the groups are quiet.', passes: true };
}

/** What to do about a Node that we have changed. Uncordoning one that only looks Ready would send pods to their end. */
export function decideClearing(node: Node, instance: Member & Instance, now: number): 'clear' | 'wait' | 'leave' {
  if (isDeparting(instance) || instance.power === 'terminated' || isBeingReclaimed(node, now)) return 'leave';
  return node.ready && (instance.power === 'off' || isPausing(instance)) ? 'wait' : 'clear';
}
