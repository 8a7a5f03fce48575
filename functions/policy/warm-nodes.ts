// The Node of an instance that has stopped in the warm pool. Its DaemonSet pods count as unavailable, which stalls rollouts.
import { ANNOTATIONS, type Instance, isStopped, type Member, type Node } from '../model/index.ts';
import { undoAutoscaler } from './launch/readiness.ts';

/** What the report of an instance that is bound for the pool says when the right is missing. */
export const NO_RIGHT_TO_DELETE =
  'Our ClusterRole lacks `delete nodes`, so the Node will stay if its instance is stopped in the warm pool, ' +
  'and may stall DaemonSet rollouts.';

/** `later` is for a Node that may soon be deletable, and `keep` for one that is not ours to delete. */
export type WarmNodeVerdict = { readonly do: 'delete' | 'later' } | { readonly do: 'keep'; readonly why: string };

/** Whether a Node's cordon is neither ours nor one that the launch gate would clear. */
function hasForeignCordon(node: Node, now: number): boolean {
  const isAutoscalers = undoAutoscaler(node, now)?.unschedulable === false;
  return node.unschedulable && !(ANNOTATIONS.cordoned in node.annotations) && !isAutoscalers;
}

/**
 * Decides about a Node, given its instance as Auto Scaling and EC2 showed it after the Node was read. A kubelet registers
 * only when it starts, so a Node is deleted only when all three agree that none runs.
 */
export function decideWarmNode(
  node: Node,
  member: Member | undefined,
  instance: Instance | undefined,
  now: number,
): WarmNodeVerdict {
  if (!member || member.id !== node.instanceId || !isStopped(member)) return { do: 'later' };
  if (instance?.power !== 'off' || node.unreachableSince === undefined) return { do: 'later' };
  // The Node would come back without it.
  if (hasForeignCordon(node, now)) return { do: 'keep', why: 'someone else has cordoned it' };
  return { do: 'delete' };
}
