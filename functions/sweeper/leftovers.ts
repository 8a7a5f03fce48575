import type { Group } from '../aws/groups.ts';
import { isServing } from '../aws/lifecycle-states.ts';
import { MARKS, ROTATION_MARKS } from '../contract.ts';
import type { Cluster } from '../kubernetes/cluster.ts';
import { isBeingReclaimed, markedTime, undoDrain } from '../kubernetes/marks.ts';
import type { Node } from '../kubernetes/objects.ts';
import { logger } from '../logger.ts';

/** Longer than a sweep, so that the mark is not from a drain that began after the groups were read. */
const SETTLED_MS = 90_000;

/** Whether a Node carries the marks of a drain that is over. Ask only about one whose instance is in service. */
export function isLeftOver(node: Node, now: number): boolean {
  const markedAt = markedTime(node, MARKS.cordoned) ?? markedTime(node, MARKS.excluded) ?? now;
  return now - markedAt > SETTLED_MS && !(ROTATION_MARKS.group in node.annotations) && !isBeingReclaimed(node, now);
}

/** Undoes our cordon on Nodes that are back in service. Their launch does that, unless it cannot reach the cluster. */
export async function undoLeftovers(groups: readonly Group[], cluster: Cluster): Promise<void> {
  const members = groups.flatMap(({ instances }) => instances);
  const serving = new Set(members.filter(isServing).map(({ id }) => id));
  if (serving.size === 0) return;
  for (const node of (await cluster.nodes.list({ cordoned: true })).items) {
    if (!serving.has(node.instanceId ?? '') || !isLeftOver(node, Date.now())) continue;
    await cluster.nodes.tryChange(node, undoDrain(node) ?? {});
    logger.warn('Undid an old drain of a node that is in service', { instance: node.instanceId, node: node.name });
  }
}
