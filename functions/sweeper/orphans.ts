// Finds the instances that wait at a hook with no execution to look after them.
import { type Activity, openActivities } from '../aws/activities.ts';
import type { Member } from '../aws/groups.ts';
import { type Hook, hooksOf } from '../aws/lifecycle-action.ts';
import { type Move, movesWaiting } from '../aws/lifecycle-states.ts';
import { instancesInWork } from '../aws/step-functions.ts';
import { ENV, hookName, type Transition } from '../contract.ts';
import { environment } from '../environment.ts';
import { formatTime } from '../text.ts';

/** An event that is only slow gets this long. */
const EVENT_MS = 60_000;

/** An instance that one of our hooks may be holding, unattended. Only a call about the action can tell. */
export interface Orphan extends Move {
  readonly group: string;
  readonly instanceId: string;
  readonly hook: Hook;
  readonly activity: Pick<Activity, 'id' | 'startedAt'>;
}

/** The ARN of the machine that answers a hook. */
export function machineFor(transition: Transition): string {
  return environment(transition === 'launch' ? ENV.launchMachine : ENV.drainMachine);
}

/** The instances that have a running execution, for each transition. */
export async function attended(signal: AbortSignal): Promise<Record<Transition, Set<string>>> {
  const instancesOf = (transition: Transition): Promise<Set<string>> => instancesInWork(machineFor(transition), signal);
  const [launch, terminate] = await Promise.all([instancesOf('launch'), instancesOf('terminate')]);
  return { launch, terminate };
}

function originOf({ description }: Pick<Activity, 'description'>): string | undefined {
  if (description.includes('from warm pool')) return 'WarmPool';
  return description.startsWith('Launching a new EC2 instance:') ? 'EC2' : undefined;
}

/** Where an action's activity is not listed, its clock can only start now. The id keeps one day's attempts together. */
function unlisted(now: number): Pick<Activity, 'id' | 'startedAt' | 'description'> {
  return { id: `unlisted-${formatTime(now).slice(0, 10)}`, startedAt: now - EVENT_MS, description: '' };
}

/** Of a group's waiting instances, those that have waited for over a minute with no execution. */
export async function orphansIn(
  group: string,
  waiting: readonly Member[],
  running: Record<Transition, Set<string>>,
  signal: AbortSignal,
): Promise<Orphan[]> {
  const unattended = waiting.filter(
    (member) => !movesWaiting(member).some((move) => running[move.transition].has(member.id)),
  );
  if (unattended.length === 0) return [];
  const [hooks, activities] = await Promise.all([hooksOf(group, signal), openActivities(group, signal)]);
  const now = Date.now();
  return unattended.flatMap((member) => {
    const { id } = member;
    const activity = activities.find(({ instanceId }) => instanceId === id) ?? unlisted(now);
    if (now - activity.startedAt < EVENT_MS) return [];
    return movesWaiting(member).flatMap((move) => {
      const hook = hooks.find(({ name }) => name === hookName(environment(ENV.clusterName), move.transition));
      return hook ? { origin: originOf(activity), ...move, group, instanceId: id, hook, activity } : [];
    });
  });
}
