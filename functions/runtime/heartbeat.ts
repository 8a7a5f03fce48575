// Keeps a lifecycle action open, and learns when it is not.
import { hasEnded, heartbeat, hooksOf, isThrottled, sparingAutoScaling } from '../aws/index.ts';
import { describeError, type Ending, type Hook, INTERIM } from '../model/index.ts';
import { HOOK_UNREAD_MS, isHeartbeatDue, isSinceStart, type Wait, withHookLimits } from '../policy/deadlines.ts';
import type { WaitState } from '../state/wait.ts';
import { selectsByTag } from './managed.ts';
import { warnOf } from './telemetry.ts';

/** Replaces part of a wait's state. */
export function amendState(wait: Wait, change: Partial<WaitState>): void {
  wait.state = { ...wait.state, ...change };
}

/** The end of a wait whose action has closed, if it has. */
type Closed = Ending | undefined;

function stale({ instanceId }: Wait): Ending {
  return { outcome: 'stale', message: `The lifecycle action of ${instanceId} is no longer open.` };
}

/** An adopted action has no token, so a call about it reaches whichever action the instance has now. Ours ends with its activity. */
export async function checkActivity(wait: Wait, signal: AbortSignal): Promise<Closed> {
  const { group, activityId } = wait.action ?? {};
  if (!group || !activityId) return undefined;
  return (await hasEnded(group, activityId, signal).catch(() => false)) ? stale(wait) : undefined;
}

/** Whether an action is still open, unless Auto Scaling does not say. */
export function askIfOpen(wait: Wait, signal: AbortSignal): Promise<Closed | 'open'> {
  const ask = async (): Promise<Closed | 'open'> =>
    !wait.action || (await heartbeat(wait.action, signal)) ? 'open' : stale(wait);
  return ask().catch((error: unknown) => warnOf('Could not learn whether the action is open', error));
}

/** Whether our interim hook holds the instance, and so has a drain of its own there. In doubt, it does not. */
export async function isHeldByInterim({ action }: Wait, signal: AbortSignal): Promise<boolean> {
  if (!action || !selectsByTag() || action.hook.endsWith(INTERIM)) return false;
  const { group, instanceId, hook } = action;
  return heartbeat({ group, instanceId, hook: hook + INTERIM }, signal).catch(() => false);
}

/** By group, the hooks that this function read last. A read serves every action that was open by then. */
const hooksRead = new Map<string, { readonly at: number; readonly hooks: Hook[] }>();

/** Learns the limits of the action's hook, unless they are known. A fault leaves that to the next heartbeat. */
export async function learnHook(wait: Wait, now: number, signal: AbortSignal): Promise<void> {
  const { action } = wait;
  amendState(wait, { hookDueAt: undefined });
  if (!action || wait.state.hook) return;
  try {
    const kept = hooksRead.get(action.group);
    const read = kept && isSinceStart(kept.at, wait) ? kept : { at: now, hooks: await hooksOf(action.group, signal) };
    hooksRead.set(action.group, read);
    const hook = read.hooks.find(({ name }) => name === action.hook);
    if (hook) amendState(wait, withHookLimits(wait, hook));
  } catch (error) {
    warnOf('Could not read the hook', error);
  }
}

/** Sends a heartbeat when one is due, or the last is older than `maxAgeMs`. */
export async function keepOpen(wait: Wait, now: number, signal: AbortSignal, maxAgeMs?: number): Promise<Closed> {
  const { action } = wait;
  if (now >= (wait.state.hookDueAt ?? Infinity)) await learnHook(wait, now, signal);
  if (!action || !isHeartbeatDue(wait, now, maxAgeMs)) return undefined;
  const isFirst = wait.state.heartbeatAt === undefined;
  const isSparing = isFirst && wait.comesInCrowds;
  try {
    const client = isSparing ? sparingAutoScaling : undefined;
    if ((await checkActivity(wait, signal)) || !(await heartbeat(action, signal, client))) return stale(wait);
  } catch (error) {
    if (isSparing && isThrottled(error)) amendState(wait, { crowded: true });
    // Nothing may be written to the cluster for an action that we have never seen open.
    if (isFirst) throw new Error(`The first heartbeat failed: ${describeError(error)}`);
    return warnOf('Auto Scaling failed; the pass goes on', error);
  }
  amendState(wait, { heartbeatAt: now, ...(isSparing && { hookDueAt: now + HOOK_UNREAD_MS }) });
  if (wait.state.hookDueAt === undefined) await learnHook(wait, now, signal);
  return undefined;
}
