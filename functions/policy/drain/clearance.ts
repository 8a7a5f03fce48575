// A rotation weighs all its nodes together, and tells each drain which pods may go.
import type { Pod } from '../../model/index.ts';
import { cutoffOf } from '../deadlines.ts';
import type { Block, Situation, Verdict } from './types.ts';

/** Holds a pod that the rotation keeps, or has not weighed lately. */
export function awaitClearance({ uid }: Pod, { drain, seen: { clearance }, now }: Situation): Verdict | undefined {
  if (!clearance) return undefined;
  const kept = drain.state.hurried ? undefined : clearance.kept.get(uid);
  if (kept) {
    const until = Math.min(kept.wait?.until ?? Infinity, cutoffOf(drain));
    return { do: 'hold', reason: { is: 'kept', workload: kept.workload }, until };
  }
  const isCleared = clearance.cleared.has(uid) && now < clearance.until;
  return isCleared ? undefined : { do: 'hold', reason: { is: 'unchecked' }, until: now };
}

/** That hold as a block, once the rotation has a limit for it. */
export function keptBlock(pod: Pod, { seen }: Situation): Block | undefined {
  const { workload = '', wait } = seen.clearance?.kept.get(pod.uid) ?? {};
  if (!wait) return undefined;
  const { since, until: at, limit } = wait;
  return { pod, reason: { is: 'kept', workload }, since, at, limit, recovering: limit === 'maxHold' };
}

/** Evicts a kept pod from a node that an operator has forced. Its workload cannot spare it, so that is an override. */
export function overrideKept({ uid }: Pod, { seen }: Situation): Verdict | undefined {
  const kept = seen.clearance?.kept.get(uid);
  return kept && { do: 'evict', reason: { is: 'kept', workload: kept.workload }, limit: 'force', forced: true };
}
