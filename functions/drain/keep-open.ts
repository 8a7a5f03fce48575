import { heartbeat, hookLimits } from '../aws/auto-scaling.ts';
import { LONGEST_HOLD_SECONDS } from '../contract.ts';
import { logger } from '../logger.ts';
import { describeError } from '../text.ts';
import { type Drain, remember } from './drain.ts';
import { hookAllowsSeconds, isHeartbeatDue } from './timing.ts';

async function learnLimits(drain: Drain, signal: AbortSignal): Promise<void> {
  const { memory, settings } = drain;
  memory.hook = await hookLimits(drain.action, signal);
  const shortened = memory.hook && memory.hook.globalSeconds < LONGEST_HOLD_SECONDS;
  if (shortened && hookAllowsSeconds(drain) < settings.deadlineSeconds) {
    remember(
      memory.notes,
      `The hook allows less than drain.deadline, so the deadline is ${hookAllowsSeconds(drain)} s.`,
    );
  }
}

/** Sends a heartbeat when one is due. Resolves with false when the action has closed. */
export async function keepOpen(drain: Drain, signal: AbortSignal): Promise<boolean> {
  const { memory } = drain;
  const now = Date.now();
  if (!isHeartbeatDue(drain, now)) return true;
  try {
    if (!(await heartbeat(drain.action, signal))) return false;
    memory.heartbeatAt = now;
    if (!memory.hook) await learnLimits(drain, signal);
  } catch (error) {
    // Nothing may be written to the cluster for an action that we have never seen open.
    if (memory.heartbeatAt === undefined) throw new Error(`The first heartbeat failed: ${describeError(error)}`);
    logger.warn('Auto Scaling failed; the drain goes on', { reason: describeError(error) });
  }
  return true;
}
