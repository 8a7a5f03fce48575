// A rotation's changes to Nodes. Each names the group on the Node, so that a rollback finds them all without a list.
import { ANNOTATIONS, type Node, type NodeChange, ROTATION_KEYS } from '../../model/index.ts';
import { cordon, isBeingReclaimed, SCALE_DOWN_DISABLED, undoDrain } from '../node-changes.ts';

const isTainted = ({ taints }: Node): boolean => taints.some(({ key }) => key === ROTATION_KEYS.taint);

function signed(node: Node, group: string, change: NodeChange | undefined): NodeChange | undefined {
  if (!change && node.annotations[ROTATION_KEYS.group] === group) return undefined;
  return { ...change, annotations: { ...change?.annotations, [ROTATION_KEYS.group]: group } };
}

/** Steers new pods away from an old node, so that they move once. */
export function taint(node: Node, group: string): NodeChange | undefined {
  const taints = [...node.taints, { key: ROTATION_KEYS.taint, effect: 'PreferNoSchedule' }];
  return signed(node, group, isTainted(node) ? undefined : { taints });
}

/** The same for a node of a later group. It is signed by the present one, whose rollback then clears it. */
export function taintAhead(node: Node, group: string): NodeChange | undefined {
  return ROTATION_KEYS.group in node.annotations ? undefined : taint(node, group);
}

/** Whether a group's rotation has tainted a node as one to replace. */
export function isOutgoing(node: Node, group: string): boolean {
  return isTainted(node) && node.annotations[ROTATION_KEYS.group] === group;
}

/** Keeps Cluster Autoscaler from removing a new node while it is empty, unless someone has a say in that already. */
export function shield(node: Node, group: string): NodeChange | undefined {
  if (SCALE_DOWN_DISABLED in node.annotations) return undefined;
  return signed(node, group, { annotations: { [SCALE_DOWN_DISABLED]: 'true', [ROTATION_KEYS.shielded]: 'true' } });
}

/** Cordons a node that is about to be drained. */
export function setAside(node: Node, group: string, now: number): NodeChange | undefined {
  return signed(node, group, cordon(node, now));
}

/** Undoes what a group's rotation did to a Node. Unless its instance `stays`, the cordon is another drain's by now. */
export function undoRotation(node: Node, group: string, stays: boolean, now: number): NodeChange | undefined {
  if (node.annotations[ROTATION_KEYS.group] !== group) return undefined;
  const undone = stays && !isBeingReclaimed(node, now) ? undoDrain(node) : undefined;
  // A cordon has taken the shield over, and it goes with that.
  const shield = ANNOTATIONS.scaleDownWas in node.annotations ? [] : [SCALE_DOWN_DISABLED];
  const ours = ROTATION_KEYS.shielded in node.annotations ? [ROTATION_KEYS.shielded, ...shield] : [];
  const removed = Object.fromEntries([ROTATION_KEYS.group, ...ours].map((key) => [key, null]));
  const taints = node.taints.filter(({ key }) => key !== ROTATION_KEYS.taint);
  return { ...undone, annotations: { ...undone?.annotations, ...removed }, taints };
}
