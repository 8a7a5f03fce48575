import pMap from 'p-map';
import { terminatingInstances } from '../aws/auto-scaling.ts';
import { runningSince } from '../aws/ec2.ts';
import type { Cluster } from '../kubernetes/cluster.ts';
import { ClusterError } from '../kubernetes/cluster-error.ts';
import type { Node } from '../kubernetes/objects.ts';
import { logger } from '../logger.ts';
import { describeError, formatTime } from '../text.ts';
import type { Drain, Finding } from './drain.ts';
import { cutoffOf } from './timing.ts';

/** An instance this young may still join, and be given pods, while it waits to be terminated. */
const JOINING_MS = 5 * 60_000;
const CORDON_ATTEMPTS = 3;
const CONCURRENT_CORDONS = 5;

/** Resolves with false when the Node has gone. A kubelet's status update can make any one attempt conflict. */
async function ensureCordoned(cluster: Cluster, seen: Node | undefined): Promise<boolean> {
  let node = seen;
  for (let attempt = 0; node && !node.unschedulable; attempt++) {
    if (attempt === CORDON_ATTEMPTS) throw new ClusterError(`Node ${node.name} is still schedulable after its cordon`);
    node = await cluster.cordon(node);
  }
  return node !== undefined;
}

/** Keeps evicted pods off nodes that are about to go too. Those have drains of their own, so a failure is no fault. */
async function cordonSiblings(drain: Drain, cluster: Cluster, nodes: Node[], signal: AbortSignal): Promise<void> {
  try {
    const ids = new Set(await terminatingInstances(drain.action.group, signal));
    ids.delete(drain.action.instanceId);
    const siblings = nodes.filter(({ instanceId }) => instanceId && ids.has(instanceId));
    await pMap(siblings, (node) => ensureCordoned(cluster, node), {
      concurrency: CONCURRENT_CORDONS,
      stopOnError: false,
    });
  } catch (error) {
    logger.warn("Could not cordon the group's other terminating nodes", { reason: describeError(error) });
  }
}

async function withoutNode(drain: Drain, signal: AbortSignal): Promise<Finding> {
  const { instanceId } = drain.action;
  const launchedAt = await runningSince(instanceId, signal);
  const until = launchedAt === undefined ? 0 : Math.min(launchedAt + JOINING_MS, cutoffOf(drain));
  if (Date.now() < until) {
    return { waitingFor: `new instance ${instanceId} to join, until ${formatTime(until)}`, lookAgainBy: until };
  }
  return { outcome: 'no-node', message: `Instance ${instanceId} has no Node, so there was nothing to drain.` };
}

/** Finds the instance's Node and sees to it that it is cordoned. Resolves with its name, or with why there is none. */
export async function cordonNode(drain: Drain, cluster: Cluster, signal: AbortSignal): Promise<string | Finding> {
  const { memory } = drain;
  let nodes: Node[] = [];
  let node: Node | undefined;
  if (memory.node) {
    node = await cluster.node(memory.node);
  } else {
    nodes = await cluster.nodes();
    node = nodes.find(({ instanceId }) => instanceId === drain.action.instanceId);
    if (!node) return withoutNode(drain, signal);
    memory.node = { name: node.name, uid: node.uid };
  }

  if (!(await ensureCordoned(cluster, node))) {
    return { outcome: 'node-lost', message: `Node ${memory.node.name} was deleted or replaced during its drain.` };
  }
  memory.cordonedAt ??= Date.now();
  if (nodes.length > 1) await cordonSiblings(drain, cluster, nodes, signal);
  return memory.node.name;
}
