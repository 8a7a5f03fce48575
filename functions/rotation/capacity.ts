// Every change to a group's size. Each is made from a fresh read, and none can be made twice.
import { despiteThrottling, readGroup, setDesired, setMax, terminateMember } from '../aws/index.ts';
import { isCapacity } from '../model/index.ts';
import type { Progress } from '../policy/rotation/index.ts';
import { amendSurge, goOn, moved, newcomersOf, raising, restoredMax, unlaunched } from '../policy/rotation/index.ts';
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
  work.surge = raising(work.surge, snapshot.group, by);
  let sent = false;
  const write = async (): Promise<void> => {
    sent = false;
    const fresh = await readGroup(name, scope.signal);
    const filled = by < 0 && (fresh?.instances.filter(isCapacity).length ?? 0) > desired + by;
    sent = fresh?.desired === desired && !filled;
    if (sent) await setDesired(name, desired + by, scope.signal);
  };
  try {
    await saveSurge(pass);
    if (desired + by > max) await despiteThrottling(() => setMax(name, desired + by, scope.signal), scope.signal);
    await despiteThrottling(write, scope.signal);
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
  const spare = Math.min(work.surge.extra, newcomersOf(work, snapshot).length + unlaunched(snapshot));
  const by = Math.max(0, work.leaving.length - spare);
  if (by > 0 && !(await move(pass, by))) return goOn(`Someone else has just resized group ${work.group}.`);
  work.launched = false;
  return moveOn(pass, 'done', `Raised the desired capacity of group ${work.group} by ${by}.`, 5);
}

/**
 * Takes back extra capacity that the group could not launch, as with an image that does not exist. There is no instance
 * to terminate by name, and none for Auto Scaling to pick: desired capacity stays at or above what the group has.
 */
export async function withdraw(pass: GroupPass): Promise<void> {
  const { work, snapshot } = pass;
  const by = Math.min(work.surge.extra, unlaunched(snapshot), snapshot.group.desired - snapshot.group.min);
  if (by > 0) await move(pass, -by);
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

/** Terminates an instance by name, with a decrement while any of desired capacity is ours. Take a fresh snapshot first. */
export async function terminate(pass: GroupPass, id: string): Promise<void> {
  const { work, snapshot, scope } = pass;
  const decrement = work.surge.extra > 0 && work.surge.desired > snapshot.group.min;
  let attempts = 0;
  const write = async (): Promise<void> => {
    const group = attempts++ === 0 ? snapshot.group : await readGroup(work.group, scope.signal);
    const isThere = group?.instances.some((member) => member.id === id && isCapacity(member));
    if (!isThere) throw new Error(`${id} left meanwhile`);
    await terminateMember(id, decrement, scope.signal);
  };
  await despiteThrottling(write, scope.signal);
  // Where someone has raised the minimum, the capacity is theirs now.
  work.surge = decrement ? moved(work.surge, -1) : amendSurge(work.surge, { extra: 0 });
  work.leaving = work.leaving.filter((leaver) => leaver.id !== id);
  work.gone = [...work.gone, id].slice(-REMEMBERED_TERMINATIONS);
  pass.rotation.failingSince = undefined;
}
