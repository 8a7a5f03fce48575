import { nameOf, type Pod } from '../kubernetes/objects.ts';
import { clip } from '../text.ts';
import { type Drain, overridesNothing } from './drain.ts';
import { cutoffOf, refusalsEndAt, signalBy } from './timing.ts';

/** A kubelet that has not confirmed a pod's end this long after its grace period is not going to. */
const OVERDUE_MS = 60_000;

/** What to do about one pod on this pass. */
export type Verdict =
  | { readonly do: 'ignore'; readonly note?: string }
  | { readonly do: 'wait'; readonly graceEndsAt: number; readonly until: number }
  | { readonly do: 'evict' };

/** A DaemonSet would put its pod straight back, and a mirror pod is only the kubelet's picture of a static one. */
export function staysOnNode(pod: Pod): boolean {
  return pod.mirror || pod.controller?.kind === 'DaemonSet';
}

/** Whether a pod would have to move if its instance went. */
export function wouldMove(pod: Pod): boolean {
  return !staysOnNode(pod) && !pod.finished;
}

/** Whether a pod came to the node in spite of the cordon. */
export function cameAfterCordon(pod: Pod, { memory }: Drain): boolean {
  return memory.cordonedAt !== undefined && pod.createdAt > memory.cordonedAt;
}

/** Evicting such a pod only makes another. One that names its node needs no toleration, so it is known as the successor of one that we evicted. */
function wouldComeBack(pod: Pod, drain: Drain): boolean {
  const ownerReturns =
    pod.createdAt > (drain.memory.returningSince[pod.controller?.uid ?? ''] ?? Number.POSITIVE_INFINITY);
  return cameAfterCordon(pod, drain) && (pod.toleratesCordon || ownerReturns);
}

function ignore(pod: Pod, because: string): Verdict {
  return { do: 'ignore', note: `${nameOf(pod)} ${because}.` };
}

/** What to do about one pod on this pass. */
export function judgePod(pod: Pod, drain: Drain, now: number): Verdict {
  if (staysOnNode(pod)) return { do: 'ignore' };
  const { graceEndsAt } = pod;
  if (pod.finished) {
    // A Job's own finalizer goes within moments, and is nothing to report.
    const finalizers = pod.finalizers.filter((name) => name !== 'batch.kubernetes.io/job-tracking');
    if (graceEndsAt === undefined || finalizers.length === 0) return { do: 'ignore' };
    return ignore(pod, `has stopped, and a finalizer keeps its object: ${clip(finalizers.join(', '), 100)}`);
  }
  if (graceEndsAt !== undefined) {
    const until = graceEndsAt + OVERDUE_MS;
    if (now < until) return { do: 'wait', graceEndsAt, until };
    return ignore(pod, 'was still listed a minute after its grace period, and counts as gone');
  }
  if (wouldComeBack(pod, drain)) return ignore(pod, 'came to the node in spite of the cordon, and was not waited for');
  return { do: 'evict' };
}

/** What is lost with a pod, where that is more than the pod. */
export function lossNote(pod: Pod): string | undefined {
  if (!pod.controller) return `${nameOf(pod)} has no controller, so nothing will replace it.`;
  return pod.usesEmptyDir ? `${nameOf(pod)} lost the data in its emptyDir volumes.` : undefined;
}

/** What to do about a pod whose eviction was refused. Only an override for the timeout yields to a budget at work. */
export type RefusalVerdict =
  | { readonly do: 'honour'; readonly until: number }
  | { readonly do: 'override'; readonly at: 'timeout' | 'deadline'; readonly until: number };

/** What to do about a pod whose eviction was refused, and until when that verdict stands. */
export function judgeRefusal(pod: Pod, drain: Drain, now: number): RefusalVerdict {
  const last = overridesNothing(drain) ? cutoffOf(drain) : signalBy(pod, drain);
  if (now >= last) return { do: 'override', at: 'deadline', until: last };
  if (now >= refusalsEndAt(drain)) return { do: 'override', at: 'timeout', until: last };
  return { do: 'honour', until: Math.min(last, refusalsEndAt(drain)) };
}
