// Every change to a group's size. Each is made from a fresh read, and none can be made twice.
import { complete, despiteThrottling, readGroup, setDesired, setMax, terminateMember } from '../aws/index.ts';
import { hookName, isCapacity, isLaunching } from '../model/index.ts';
import { picksNoVictim, raiseFor, unlaunched } from '../policy/rotation/hosts.ts';
import { amendSurge, goOn, moved, type Progress, raising, restoredMax } from '../policy/rotation/index.ts';
import { ourCluster } from '../runtime/index.ts';
import { type GroupPass, moveOn, requireRunning, saveSurge } from './group-pass.ts';

const REMEMBERED_TERMINATIONS = 100;

/** An answer in the 400s shows that a call changed nothing. Any other failure leaves that open. */
function wasRefused(error: unknown): boolean {
  const status = (error as { $metadata?: { httpStatusCode?: number } } | null)?.$metadata?.httpStatusCode ?? 0;
  return status >= 400 && status < 500;
}

/** Moves desired capacity, with the intent in the tag first. Resolves with false when someone else moved it meanwhile. */
async function move(pass: GroupPass, by: number): Promise<boolean> {
  const { work, scope, snapshot } = pass;
  const { name, desired, max } = snapshot.group;
  await requireRunning(pass);
  const { maxWas, maxFrom, maxTo } = work.surge;
  work.surge = raising(work.surge, snapshot.group, by);
  // A maximum below someone else's new desired capacity would take that along.
  const makeRoom = async (): Promise<boolean> => {
    const fresh = await readGroup(name, scope.signal);
    const isUnchanged = fresh?.desired === desired && fresh.max === max;
    if (isUnchanged) await setMax(name, desired + by, scope.signal);
    else work.surge = amendSurge(work.surge, { maxWas, maxFrom, maxTo });
    return isUnchanged;
  };
  let sent = false;
  const write = async (): Promise<void> => {
    sent = false;
    const fresh = await readGroup(name, scope.signal);
    sent =
      fresh?.desired === desired && (by > 0 ? fresh.max >= desired + by : picksNoVictim(fresh.instances, desired + by));
    if (sent) await setDesired(name, desired + by, scope.signal);
  };
  try {
    await saveSurge(pass);
    const hasRoom = desired + by <= max || (await despiteThrottling(makeRoom, scope.signal));
    if (hasRoom) await despiteThrottling(write, scope.signal);
  } catch (error) {
    if (!sent || wasRefused(error)) work.surge = moved(work.surge, 0);
    throw error;
  }
  work.surge = moved(work.surge, sent ? by : 0);
  await saveSurge(pass);
  return sent;
}

/** Adds an instance for each of the batch that has no spare one yet. */
export async function raise(pass: GroupPass): Promise<Progress> {
  const { work, snapshot } = pass;
  const by = raiseFor(work, snapshot);
  if (by > 0 && !(await move(pass, by))) return goOn(`Someone else has just resized group ${work.group}.`);
  work.launched = false;
  return moveOn(pass, 'done', `Raised the desired capacity of group ${work.group} by ${by}.`, 5);
}

/**
 * Takes back extra capacity that the group could not launch, as with an image that does not exist. There is no instance
 * to terminate by name, and none for Auto Scaling to pick: desired capacity stays at or above what the group has, unless
 * all of that is protected from scale-in. Resolves with whether there was any such capacity.
 */
export async function withdraw(pass: GroupPass): Promise<boolean> {
  const { work, snapshot } = pass;
  const { desired, min } = snapshot.group;
  const empty = picksNoVictim(snapshot.hosts, 0) ? desired : unlaunched(snapshot);
  const by = Math.min(work.surge.extra, empty, desired - min);
  if (by > 0) await move(pass, -by);
  return by > 0;
}

/** Puts the maximum back as far as it may go, and resolves with what it is then. */
export function restoreMax({ work, scope, snapshot }: GroupPass): Promise<number> {
  const write = async (): Promise<number> => {
    const group = (await readGroup(work.group, scope.signal)) ?? snapshot.group;
    const max = restoredMax(work.surge, group);
    if (max !== group.max) await setMax(group.name, max, scope.signal);
    return max;
  };
  return work.surge.maxWas === undefined ? Promise.resolve(snapshot.group.max) : despiteThrottling(write, scope.signal);
}

/**
 * Terminates an instance by name, with a decrement while any of desired capacity is ours. Take a fresh snapshot first.
 * Resolves with false when Auto Scaling will not do that to a launching instance, which our hook then holds no longer.
 */
export async function terminate(pass: GroupPass, id: string): Promise<boolean> {
  const { work, snapshot, scope } = pass;
  const decrement = work.surge.extra > 0 && work.surge.desired > snapshot.group.min;
  let attempts = 0;
  const write = async (): Promise<void> => {
    const group = attempts++ === 0 ? snapshot.group : await readGroup(work.group, scope.signal);
    const isThere = group?.instances.some((member) => member.id === id && isCapacity(member));
    if (!isThere) throw new Error(`${id} left meanwhile`);
    await terminateMember(id, decrement, scope.signal);
  };
  try {
    await despiteThrottling(write, scope.signal);
  } catch (error) {
    const isEarly = snapshot.hosts.some((host) => host.id === id && isLaunching(host));
    if (!isEarly || !(error as Error).name.startsWith('ScalingActivityInProgress')) throw error;
    // ABANDON would terminate it too, but with no decrement, so the group would launch another.
    await complete({ group: work.group, hook: hookName(ourCluster(), 'launch'), instanceId: id }, scope.signal);
    return false;
  }
  // Where someone has raised the minimum, the capacity is theirs now.
  work.surge = decrement ? moved(work.surge, -1) : amendSurge(work.surge, { extra: 0 });
  work.leaving = work.leaving.filter((leaver) => leaver.id !== id);
  work.gone = [...work.gone, id].slice(-REMEMBERED_TERMINATIONS);
  pass.rotation.failingSince = undefined;
  return true;
}
