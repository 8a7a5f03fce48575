// A drain's changes to a Node. Each leaves an annotation, so that it can be undone without touching anyone else's.
import { ANNOTATIONS, formatTime, type Node, type NodeChange } from '../model/index.ts';

const EXCLUSION_LABEL = 'node.kubernetes.io/exclude-from-external-load-balancers';
/** The pause is the operator's. */
const OURS = Object.values(ANNOTATIONS).filter((key) => key !== ANNOTATIONS.pause);

/** The time in one of our annotations, unless it is absent or has been spoiled. */
export function annotatedTime(node: Node, key: string): number | undefined {
  return Date.parse(node.annotations[key] ?? '') || undefined;
}

/** Whether an operator has paused the Node's drain. */
export const isPaused = (node: Node): boolean => node.annotations[ANNOTATIONS.pause]?.trim().toLowerCase() === 'true';

/** Whether a Spot warning holds for a Node. One that still runs a minute after its time was stopped and started again. */
export function isBeingReclaimed(node: Node, now: number): boolean {
  return now < (annotatedTime(node, ANNOTATIONS.reclaimedAt) ?? 0) + 60_000;
}

/** Cordons a Node, unless someone has. */
export function cordon(node: Node, now: number): NodeChange | undefined {
  if (node.unschedulable) return undefined;
  return { unschedulable: true, annotations: { [ANNOTATIONS.cordoned]: formatTime(now) } };
}

/** Keeps controllers from registering a Node with load balancers, unless someone has. */
export function exclude(node: Node, now: number): NodeChange | undefined {
  const present = node.labels[EXCLUSION_LABEL];
  if (present === 'true') return undefined;
  // One controller goes by the key alone and another by its value, so any other value must come back afterwards.
  const before = present === undefined ? undefined : { [ANNOTATIONS.exclusionWas]: present };
  const annotations = { [ANNOTATIONS.excluded]: formatTime(now), ...before };
  return { labels: { [EXCLUSION_LABEL]: 'true' }, annotations };
}

/** Undoes whatever a drain did to a Node. */
export function undoDrain({ annotations }: Node): NodeChange | undefined {
  const keys = OURS.filter((key) => key in annotations);
  if (keys.length === 0) return undefined;
  const labels = { [EXCLUSION_LABEL]: annotations[ANNOTATIONS.exclusionWas] ?? null };
  return {
    annotations: Object.fromEntries(keys.map((key) => [key, null])),
    labels: keys.includes(ANNOTATIONS.excluded) ? labels : undefined,
    unschedulable: keys.includes(ANNOTATIONS.cordoned) ? false : undefined,
  };
}
