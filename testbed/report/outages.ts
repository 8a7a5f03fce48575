// Works out when each workload was down, from the records of its pods.
import type { OutageRecord, PodRecord } from './report.ts';

const NEVER = Number.POSITIVE_INFINITY;
/** A workload and its pods come on separate watches, so a scale-down may be seen just after the SIGTERM that it caused. */
const WATCH_SKEW_SECONDS = 0.5;

/** A stretch of time, in seconds. One that has not ended lasts to infinity. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** A pod, with the times at which it ran and yet had lost its Ready condition. */
type ServingPod = Pick<PodRecord, 'readyAt' | 'signalledAt' | 'endedAt' | 'ended'> & {
  readonly unready?: readonly Span[];
};

/** An owner, with every pod that it had. */
export interface WorkloadHistory {
  readonly namespace: string;
  readonly owner: string;
  /** Each change in the number of pods that it wants, in order. Empty for a kind that the testbed does not know. */
  readonly sizes: readonly { readonly at: number; readonly replicas: number }[];
  readonly pods: readonly ServingPod[];
}

function servingSpans({ readyAt, signalledAt, endedAt, unready = [] }: ServingPod): Span[] {
  if (readyAt === null) return [];
  const end = Math.min(signalledAt ?? NEVER, endedAt ?? NEVER);
  return [readyAt, ...unready.map(({ to }) => to)]
    .map((from, index) => ({ from: Math.max(from, readyAt), to: Math.min(unready[index]?.from ?? NEVER, end) }))
    .filter(({ from, to }) => from < to);
}

/** The times, after the first span has begun, that none covers. */
function gapsIn(spans: readonly Span[]): Span[] {
  const ends = new Set(spans.map(({ to }) => to).filter(Number.isFinite));
  return [...ends]
    .filter((end) => !spans.some(({ from, to }) => from <= end && end < to))
    .map((end) => ({ from: end, to: Math.min(...spans.map(({ from }) => from).filter((from) => from > end)) }));
}

function outagesOfOne({ namespace, owner, sizes, pods }: WorkloadHistory): OutageRecord[] {
  const spans = pods.flatMap(servingSpans);
  const isJobDone = (time: number): boolean =>
    owner.startsWith('Job/') && pods.some(({ ended, endedAt }) => ended === 'succeeded' && endedAt === time);
  const mostAtOnce = (): number =>
    Math.max(...spans.map((span) => spans.filter(({ from, to }) => from <= span.from && span.from < to).length));

  return gapsIn(spans).flatMap(({ from, to }) => {
    const replicas = sizes.findLast(({ at }) => at <= from)?.replicas ?? mostAtOnce();
    const unwantedAt = sizes.find((size) => size.at > from && size.replicas === 0)?.at ?? NEVER;
    if (replicas === 0 || unwantedAt < from + WATCH_SKEW_SECONDS || isJobDone(from)) return [];
    const end = Math.min(to, unwantedAt);
    return end > 0 ? { namespace, owner, replicas, from, to: end === NEVER ? null : end } : [];
  });
}

/** Each time in which a workload that had been serving, and still wanted pods, had none that served. In order. */
export function outagesOf(workloads: readonly WorkloadHistory[]): OutageRecord[] {
  return workloads.flatMap(outagesOfOne).sort((a, b) => a.from - b.from);
}
