// Finds the instances that wait at a hook with no execution to look after them, and starts one.
import pMap from 'p-map';
import { complete, heartbeat, openActivities } from '../aws/index.ts';
import { executionsSince, instancesInWork, readExecution, startExecution } from '../aws/step-functions.ts';
import type { Group, Member, Transition } from '../model/index.ts';
import { ENV, isRetained, isWaiting, movesWaiting, SERVICE_NAME, seedState } from '../model/index.ts';
import { decideAdoption, type Orphan, orphansOf, QUICK_ATTEMPTS, slowAttemptAt } from '../policy/sweep.ts';
import {
  drainSettings,
  environment,
  logger,
  measure,
  ourHookPairs,
  readSettings,
  whyNotRetain,
} from '../runtime/index.ts';
import type { RawLifecycleEvent } from '../state/events.ts';
import { resumedState } from '../state/wait.ts';
import { sweptMembers } from './members.ts';

/** Few, because drains need the same rate limit. */
const CONCURRENT_CALLS = 3;

/** Works on each item, whatever becomes of the others. */
export function eachOf<T>(items: readonly T[], work: (item: T) => Promise<unknown>): Promise<unknown> {
  return pMap(items, work, { concurrency: CONCURRENT_CALLS, stopOnError: false });
}

/** The ARN of the machine that answers a hook. */
function machineFor(transition: Transition): string {
  return environment(transition === 'launch' ? ENV.launchMachine : ENV.drainMachine);
}

/** The instances that have a running execution, for each transition. */
async function attended(signal: AbortSignal): Promise<Record<Transition, Set<string>>> {
  const instancesOf = (transition: Transition): Promise<Set<string>> => instancesInWork(machineFor(transition), signal);
  const [launch, terminate] = await Promise.all([instancesOf('launch'), instancesOf('terminate')]);
  return { launch, terminate };
}

/** Whether an execution has worked on the action before. In doubt, one has. */
async function hadExecution({ transition, instanceId, activity }: Orphan, signal: AbortSignal): Promise<boolean> {
  const names = await executionsSince(machineFor(transition), activity.startedAt - 1000, signal).catch(() => undefined);
  return names?.some((name) => name.startsWith(`${instanceId}-`)) ?? true;
}

const nameFor = (orphan: Orphan, attempt: number): string => `${orphan.instanceId}-${orphan.activity.id}-${attempt}`;

/** The number of the execution to start, or undefined when it is too soon for another. Names are the only record. */
async function nextAttempt(orphan: Orphan, now: number, signal: AbortSignal): Promise<number | undefined> {
  const read = (attempt: number) => readExecution(machineFor(orphan.transition), nameFor(orphan, attempt), signal);
  let lastStart = 0;
  for (let attempt = 1; attempt <= QUICK_ATTEMPTS; attempt++) {
    const startedAt = (await read(attempt))?.startedAt;
    if (startedAt === undefined) return attempt;
    lastStart = startedAt;
  }
  const attempt = slowAttemptAt(lastStart, now);
  return (await read(attempt)) ? undefined : attempt;
}

function eventFor({ group, instanceId, hook, activity, origin, destination }: Orphan): RawLifecycleEvent {
  return {
    source: SERVICE_NAME,
    time: new Date(activity.startedAt).toISOString(),
    detail: {
      AutoScalingGroupName: group,
      LifecycleHookName: hook.name,
      EC2InstanceId: instanceId,
      NotificationMetadata: hook.metadata,
      Origin: origin,
      Destination: destination,
      ActivityId: activity.id,
    },
  };
}

/** Starts an execution on an orphan's original clock or, at its deadline, completes it. Another tool's hook is left alone. */
async function adopt(orphan: Orphan, now: number, signal: AbortSignal): Promise<void> {
  const { transition, group, instanceId, hook } = orphan;
  const action = { group, instanceId, hook: hook.name };

  const raiseAlarm = (message: string): void => {
    logger.error(message, { instance: instanceId, group, transition });
    measure('StuckActions');
  };
  const attempt = await nextAttempt(orphan, now, signal);
  const { drain, launch } = readSettings(hook.metadata);
  const adoption = decideAdoption(orphan, { drain: drainSettings(drain, group), launch }, attempt, now);
  if (adoption.do === 'complete') {
    const abandon = adoption.mayRetain && !(await whyNotRetain(group, instanceId, signal));
    if (await complete(action, signal, abandon)) raiseAlarm('Completed an action at its deadline, with no execution');
    return;
  }

  if (!(await heartbeat(action, signal))) return;
  if (adoption.isStuck) raiseAlarm('Three executions have not ended this action');
  if (!attempt) return;
  const execution = nameFor(orphan, attempt);
  // A drain that was stopped may have begun grace periods, so its successor gives up only once it has seen the pods.
  const resumes = transition === 'terminate' && (attempt > 1 || (await hadExecution(orphan, signal)));
  const seed = seedState(transition, resumes ? adoption.secondsLeft : adoption.patienceSeconds);
  const input = { ...seed, execution, event: eventFor(orphan), memory: resumes ? resumedState(adoption.deadline) : {} };
  if (!(await startExecution(machineFor(transition), execution, input, signal))) return;
  logger.warn('Adopted an action that had no execution', { instance: instanceId, group, execution });
  measure('Adoptions');
}

/** Adopts the actions of the managed groups that have no execution, and counts their retained instances. */
export async function adoptOrphans(groups: readonly Group[], startedAt: number, signal: AbortSignal): Promise<void> {
  let listing: ReturnType<typeof attended> | undefined;
  let retained = 0;
  await eachOf(groups, async (group) => {
    const members = await sweptMembers(group, signal);
    retained += members.filter(isRetained).length;
    if (!members.some(isWaiting)) return;
    listing ??= attended(signal);
    const running = await listing;
    const isAttended = (it: Member): boolean => movesWaiting(it).some((move) => running[move.transition].has(it.id));
    const unattended = members.filter((member) => isWaiting(member) && !isAttended(member));
    if (unattended.length === 0) return;
    const { name } = group;
    const [pairs, open] = await Promise.all([ourHookPairs(name, signal), openActivities(name, startedAt, signal)]);
    await eachOf(unattended, (member) => {
      const now = Date.now();
      const orphans = pairs.flatMap((hooks) => orphansOf(member, name, hooks, open, now));
      return eachOf(orphans, (orphan) => adopt(orphan, now, signal));
    });
  });
  measure('RetainedInstances', retained);
}
