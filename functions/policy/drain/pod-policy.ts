// What a pod asks for by itself. Only this module gives a meaning to one of a pod's labels or annotations.
import type { Pod } from '../../model/index.ts';

const KARPENTER = 'karpenter.sh/do-not-disrupt';
const SAFE_TO_EVICT = 'cluster-autoscaler.kubernetes.io/safe-to-evict';
const CYCLOPS = 'cyclops.atlassian.com/do-not-disrupt';
const UNIT_MS: Record<string, number> = { h: 3600_000, m: 60_000, s: 1000, ms: 1, us: 1e-3, µs: 1e-3, ns: 1e-6 };
const GO_DURATION_PART = /(\d+\.?\d*|\.\d+)(h|ms|m|s|us|µs|ns)/g;
/** A pod that has not started by this age has no work to protect. */
const LONGEST_PENDING_MS = 10 * 60_000;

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
  /** It is in the second wave but of ordinary priority, so a refused pod of the first may be waiting for it to go. */
  readonly mayGoEarly: boolean;
  /** Its do-not-disrupt annotations and labels, the strongest first. */
  readonly protections: readonly Protection[];
}

/** One that `refuses` speaks of every disruption. The other speaks of scale-down only. */
type Protection = { readonly key: string; readonly lapsesAt: number; readonly refuses: boolean };

/** A duration as Karpenter reads it, such as `1h30m`. */
function durationMs(text: string): number | undefined {
  if (!text || text.replace(GO_DURATION_PART, '')) return undefined;
  const parts = [...text.matchAll(GO_DURATION_PART)];
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
}

function protectionsOf({ annotations, labels, createdAt, startedAt, pending }: Pod): Protection[] {
  const read = (value = ''): string => value.trim().toLowerCase();
  const always = (applies: boolean): number | undefined => (applies ? Infinity : undefined);
  const karpenter = read(annotations[KARPENTER]);
  const latest = pending ? createdAt + LONGEST_PENDING_MS : Infinity;
  const lasting = (key: string, ms: number | undefined): Protection | undefined =>
    ms === undefined ? undefined : { key, lapsesAt: Math.min(startedAt + ms, latest), refuses: key !== SAFE_TO_EVICT };
  return [
    lasting(KARPENTER, always(karpenter === 'true') ?? durationMs(karpenter)),
    lasting(CYCLOPS, always(read(annotations[CYCLOPS] ?? labels[CYCLOPS]) === 'true')),
    lasting(SAFE_TO_EVICT, always(read(annotations[SAFE_TO_EVICT]) === 'false')),
  ].filter((protection) => protection !== undefined);
}

/** What a pod asks for. */
export function policyFor(pod: Pod): PodPolicy {
  return {
    leftAlone: LEFT_ALONE.find(([, applies]) => applies(pod))?.[0],
    wave: pod.critical || pod.toleratesCordon ? 2 : 1,
    mayGoEarly: pod.toleratesCordon && !pod.critical,
    protections: protectionsOf(pod),
  };
}

/** Whether a pod would have to move if its instance went. */
export const wouldMove = (pod: Pod): boolean => !policyFor(pod).leftAlone && !pod.finished;
