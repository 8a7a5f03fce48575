// A drain's changes to a Node. Each leaves an annotation, so that it can be undone without touching anyone else's.
import { ANNOTATIONS, formatTime, type Node, type NodeChange, ROTATION_KEYS } from '../model/index.ts';

/** With "true", no controller registers the Node with a load balancer. */
export const EXCLUSION_LABEL = 'node.kubernetes.io/exclude-from-external-load-balancers';
/** With "true", Cluster Autoscaler does not remove the Node. */
export const SCALE_DOWN_DISABLED = 'cluster-autoscaler.kubernetes.io/scale-down-disabled';
const NOTES = [ANNOTATIONS.groupNote, ANNOTATIONS.searchNote];
const OURS = Object.values(ANNOTATIONS).filter((key) => key !== ANNOTATIONS.pause && key !== ANNOTATIONS.force);

/** The time in one of our annotations, unless it is absent or has been spoiled. */
export function annotatedTime(node: Node, key: string): number | undefined {
  return Date.parse(node.annotations[key] ?? '') || undefined;
}

/** Whether an operator has asked to pause the Node's drain, or to force it. */
export function isAskedTo(node: Node, what: 'pause' | 'force'): boolean {
  return node.annotations[ANNOTATIONS[what]]?.trim().toLowerCase() === 'true';
}

/** Whether a Spot warning holds for a Node. One that still runs a minute after its time was stopped and started again. */
export function isBeingReclaimed(node: Node, now: number): boolean {
  return now < (annotatedTime(node, ANNOTATIONS.reclaimedAt) ?? 0) + 60_000;
}

/** Cluster Autoscaler takes a nearly empty node, cordoned or not, and its evictions would shorten our grace periods. */
function noScaleDown({ annotations }: Node): NodeChange['annotations'] {
  // A rotation's own may be lifted before this drain is over, so the drain takes it over.
  const before = ROTATION_KEYS.shielded in annotations ? undefined : annotations[SCALE_DOWN_DISABLED];
  return before === 'true' ? {} : { [SCALE_DOWN_DISABLED]: 'true', [ANNOTATIONS.scaleDownWas]: before ?? '' };
}

/** Cordons a Node, unless someone has. */
export function cordon(node: Node, now: number): NodeChange | undefined {
  if (node.unschedulable) return undefined;
  return { unschedulable: true, annotations: { [ANNOTATIONS.cordoned]: formatTime(now), ...noScaleDown(node) } };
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

/** Leaves a note for other drains or, given none, takes it back. */
export function leaveNote({ annotations }: Node, key: (typeof NOTES)[number], note?: object): NodeChange | undefined {
  const json = note && JSON.stringify(note);
  if (annotations[key] === json) return undefined;
  return { annotations: { [key]: json ?? null }, labels: { [key]: json ? 'true' : null } };
}

/** Undoes whatever a drain did to a Node. A `force` was for that drain, and must not hurry the next. */
export function undoDrain({ annotations }: Node): NodeChange | undefined {
  const keys = OURS.filter((key) => key in annotations);
  if (keys.length === 0) return undefined;
  const labels: [string, string | null][] = NOTES.filter((key) => key in annotations).map((key) => [key, null]);
  if (ANNOTATIONS.excluded in annotations)
    labels.push([EXCLUSION_LABEL, annotations[ANNOTATIONS.exclusionWas] ?? null]);
  const removed = ANNOTATIONS.force in annotations ? [...keys, ANNOTATIONS.force] : keys;
  const was = annotations[ANNOTATIONS.scaleDownWas];
  const scaleDown = was === undefined ? undefined : { [SCALE_DOWN_DISABLED]: was || null };
  return {
    annotations: { ...Object.fromEntries(removed.map((key) => [key, null])), ...scaleDown },
    labels: labels.length > 0 ? Object.fromEntries(labels) : undefined,
    unschedulable: keys.includes(ANNOTATIONS.cordoned) ? false : undefined,
  };
}
