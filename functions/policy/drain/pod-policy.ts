// What a pod asks for by itself. Only this module gives a meaning to one of a pod's labels or annotations.
import type { Pod } from '../../model/index.ts';

const KARPENTER = 'karpenter.sh/do-not-disrupt';
const SAFE_TO_EVICT = 'cluster-autoscaler.kubernetes.io/safe-to-evict';
const CYCLOPS = 'cyclops.atlassian.com/do-not-disrupt';
const UNIT_MS: Record<string, number> = { h: 3600_000, m: 60_000, s: 1000, ms: 1, us: 1e-3, µs: 1e-3, ns: 1e-6 };
const GO_DURATION_PART = /(\d+\.?\d*|\.\d+)(h|ms|m|s|us|µs|ns)/g;

/** The pods that are neither evicted nor waited for: in a drain, in a dry run, and wherever we ask if a node is empty. */
const LEFT_ALONE: readonly [words: string, applies: (pod: Pod) => boolean][] = [
  // It would be put straight back.
  ['belongs to a DaemonSet', (pod) => pod.controller?.kind === 'DaemonSet'],
  // It is only the kubelet's picture of a static pod.
  ['is a mirror pod', (pod) => pod.mirror],
];

/** What a pod asks for. */
interface PodPolicy {
  /** Why it is left alone, if it is. */
  readonly leftAlone?: string;
  /** Pods that others need while they shut down, such as DNS and storage controllers, go second. */
  readonly wave: 1 | 2;
  /** Its do-not-disrupt annotation or label, and when that lapses by itself. */
  readonly protection?: { readonly key: string; readonly lapsesAt: number };
}

/** A duration as Karpenter reads it, such as `1h30m`. */
function durationMs(text: string): number | undefined {
  if (!text || text.replace(GO_DURATION_PART, '')) return undefined;
  const parts = [...text.matchAll(GO_DURATION_PART)];
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
}

function protectionOf({ annotations, labels, startedAt }: Pod): PodPolicy['protection'] {
  const read = (value = ''): string => value.trim().toLowerCase();
  const lapsesAt = Infinity;
  if (read(annotations[KARPENTER]) === 'true') return { key: KARPENTER, lapsesAt };
  if (read(annotations[SAFE_TO_EVICT]) === 'false') return { key: SAFE_TO_EVICT, lapsesAt };
  if (read(annotations[CYCLOPS] ?? labels[CYCLOPS]) === 'true') return { key: CYCLOPS, lapsesAt };
  const ms = durationMs(read(annotations[KARPENTER]));
  return ms === undefined ? undefined : { key: KARPENTER, lapsesAt: startedAt + ms };
}

/** What a pod asks for. */
export function policyFor(pod: Pod): PodPolicy {
  return {
    leftAlone: LEFT_ALONE.find(([, applies]) => applies(pod))?.[0],
    wave: pod.critical || pod.toleratesCordon ? 2 : 1,
    protection: protectionOf(pod),
  };
}

/** Whether a pod would have to move if its instance went. */
export const wouldMove = (pod: Pod): boolean => !policyFor(pod).leftAlone && !pod.finished;
