// Whether our hooks, and what answers them, may go.
import type { Group } from '../aws/groups.ts';
import { ROTATION_TAGS } from '../contract.ts';
import { isHeal } from '../rotation/executions.ts';
import { clip, listSome } from '../text.ts';
import type { InstanceWork } from './open-work.ts';

/** How long an instance that is on its way to the launch hook is waited for. */
const ARRIVAL_MS = 60_000;
/** A launch cordons a warming Node for up to 15 s after a heartbeat, without asking whether its action is still open. */
const LAST_CORDON_MS = 20_000;
/** CloudFormation shows about 1,000 characters of a reason. */
const INSTANCES_NAMED = 20;

/** When a guard is asked. In an update's clean-up a refusal stops nothing, so there only waiting protects a workload. */
export type Occasion = 'deletion' | 'update' | 'clean-up';

/** What keeps the hooks in place. */
export interface Obstacle {
  readonly message: string;
  /** It ends soon by itself, so it is waited for and not refused at once. */
  readonly passes: boolean;
}

/** The rotation that holds one of the groups or, when the whole stack goes, any that runs. */
export function judgeRotations(
  groups: readonly Pick<Group, 'name' | 'tags'>[],
  running: readonly string[],
  occasion: Occasion,
): Obstacle | undefined {
  const held = groups.flatMap(({ name, tags: { [ROTATION_TAGS.owner]: owner } }) => (owner ? { name, owner } : []));
  if (held.length === 0) {
    // It is a dry run, or has yet to claim a group. One that comes to a dropped group skips it.
    if (occasion !== 'deletion' || running.length === 0) return undefined;
    return { message: `A rotation is running (${listSome(running)}). Try again when it has ended.`, passes: true };
  }
  const which = listSome(held.map(({ name, owner }) => `group ${name}, by execution ${clip(owner, 80)}`));
  return {
    message:
      `A rotation is under way (${which}), and would leave its nodes cordoned and its capacity added. Try again when ` +
      `the group has lost the tag ${ROTATION_TAGS.owner}. Stopping the execution rolls it back within minutes.`,
    // The sweeper rolls back a rotation that was stopped, but no longer knows a group that an update has dropped.
    passes: occasion === 'deletion' && held.every(({ owner }) => isHeal(owner) || !running.includes(owner)),
  };
}

/** What the groups' instances are doing, and for how long the guard has watched them. */
export interface Seen {
  readonly work: readonly InstanceWork[];
  /** The instances that are being drained for a Spot warning, in any group. */
  readonly interrupted: ReadonlySet<string>;
  readonly waitedMs: number;
  /** Since a launch into the pool was last continued. */
  readonly sinceWarmedMs: number;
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
export function judgeDrains({ work, interrupted, waitedMs }: Seen): Obstacle | undefined {
  // A new instance reaches its hook in seconds, so one that takes longer is leaving its load balancers.
  const drains = work.filter(({ is }) => is === 'drain' || (is === 'either' && waitedMs >= ARRIVAL_MS));
  if (drains.length > 0) return { message: describeDrains(drains), passes: false };
  const spot = work.map(({ id }) => id).filter((id) => interrupted.has(id));
  if (spot.length === 0) return undefined;
  return {
    message: `A drain for a Spot warning is open on ${listSome(spot)}. Try again when it has ended.`,
    passes: true,
  };
}

/** The launches that would be abandoned, or would leave a cordon behind. */
export function judgeLaunches({ work, waitedMs, sinceWarmedMs }: Seen): Obstacle | undefined {
  const arriving = waitedMs < ARRIVAL_MS && work.some(({ is }) => is === 'launch' || is === 'either');
  if (!arriving && sinceWarmedMs >= LAST_CORDON_MS) return undefined;
  return { message: 'Instances keep launching. Try again when the groups are quiet.', passes: true };
}
