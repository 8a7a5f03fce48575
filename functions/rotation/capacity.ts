// Every change to a group's size. Each is made from a fresh read, and none can be made twice.
import { despiteThrottling, setDesired, setMax, terminateMember } from '../aws/group-writes.ts';
import { readGroup } from '../aws/groups.ts';
import { isCapacity } from '../aws/lifecycle-states.ts';
import { newcomersOf } from './departures.ts';
import { amend, moved, raising, restoredMax } from './ledger.ts';
import { enter } from './memory.ts';
import { goOn, type Progress, requireRunning, saveLedger, type Turn } from './turn.ts';
import { unlaunched } from './view.ts';

const REMEMBERED_TERMINATIONS = 100;

/** An answer in the 400s shows that a call changed nothing. Any other failure leaves that open. */
function wasRefused(error: unknown): boolean {
  const status = (error as { $metadata?: { httpStatusCode?: number } } | null)?.$metadata?.httpStatusCode ?? 0;
  return status >= 400 && status < 500;
}

/** Moves desired capacity, with the intent in the tag first. Resolves with false when someone else moved it meanwhile. */
async function move(turn: Turn, by: number): Promise<boolean> {
  const { work, scope, view } = turn;
  const { name, desired, max } = view.group;
  await requireRunning(turn);
  work.ledger = raising(work.ledger, view.group, by);
  let sent = false;
  const write = async (): Promise<void> => {
    sent = false;
    const fresh = await readGroup(name, scope.signal);
    const filled = by < 0 && (fresh?.instances.filter(isCapacity).length ?? 0) > desired + by;
    sent = fresh?.desired === desired && !filled;
    if (sent) await setDesired(name, desired + by, scope.signal);
  };
  try {
    await saveLedger(turn);
    if (desired + by > max) await despiteThrottling(() => setMax(name, desired + by, scope.signal), scope.signal);
    await despiteThrottling(write, scope.signal);
  } catch (error) {
    if (!sent || wasRefused(error)) work.ledger = moved(work.ledger, 0);
    throw error;
  }
  work.ledger = moved(work.ledger, sent ? by : 0);
  await saveLedger(turn);
  return sent;
}

/** Adds an instance for each of the batch that has no spare one yet. */
export async function raise(turn: Turn): Promise<Progress> {
  const { work, view } = turn;
  const spare = Math.min(work.ledger.extra, newcomersOf(work, view).length + unlaunched(view));
  const by = Math.max(0, work.leaving.length - spare);
  if (by > 0 && !(await move(turn, by))) return goOn(`Someone else has just resized group ${work.group}.`);
  work.launched = false;
  enter(work, 'launch');
  return { message: `Raised the desired capacity of group ${work.group} by ${by}.`, waitSeconds: 5 };
}

/**
 * Takes back extra capacity that the group could not launch, as with an image that does not exist. There is no instance
 * to terminate by name, and none for Auto Scaling to pick: desired capacity stays at or above what the group has.
 */
export async function withdraw(turn: Turn): Promise<void> {
  const { work, view } = turn;
  const by = Math.min(work.ledger.extra, unlaunched(view), view.group.desired - view.group.min);
  if (by > 0) await move(turn, -by);
}

/** Puts the maximum back as far as it may go, and resolves with what it is then. */
export function restoreMax({ work, scope, view }: Turn): Promise<number> {
  const write = async (): Promise<number> => {
    const group = (await readGroup(work.group, scope.signal)) ?? view.group;
    const max = restoredMax(work.ledger, group);
    if (max !== group.max) await setMax(group.name, max, scope.signal);
    return max;
  };
  return work.ledger.maxWas === undefined ? Promise.resolve(view.group.max) : despiteThrottling(write, scope.signal);
}

/** Terminates an instance by name, with a decrement while any of desired capacity is ours. Look afresh first. */
export async function terminate(turn: Turn, id: string): Promise<void> {
  const { work, view, scope } = turn;
  const decrement = work.ledger.extra > 0 && work.ledger.desired > view.group.min;
  let attempts = 0;
  const write = async (): Promise<void> => {
    const group = attempts++ === 0 ? view.group : await readGroup(work.group, scope.signal);
    if (!group?.instances.some((member) => member.id === id && isCapacity(member)))
      throw new Error(`${id} left meanwhile`);
    await terminateMember(id, decrement, scope.signal);
  };
  await despiteThrottling(write, scope.signal);
  // Where someone has raised the minimum, the capacity is theirs now.
  work.ledger = decrement ? moved(work.ledger, -1) : amend(work.ledger, { extra: 0 });
  work.leaving = work.leaving.filter((leaver) => leaver.id !== id);
  work.gone = [...work.gone, id].slice(-REMEMBERED_TERMINATIONS);
  turn.rotation.blindSince = undefined;
}
