// Deletes the Nodes of instances that have stopped in a warm pool. No event says that one has.
import pMap from 'p-map';
import { instancesNamed, warmInstances } from '../aws/index.ts';
import { Cluster } from '../kubernetes/cluster.ts';
import { type Group, isStopped, type Node } from '../model/index.ts';
import { decideWarmNode } from '../policy/warm-nodes.ts';
import { abortWithin, connect, logger, ourCluster, warnOf } from '../runtime/index.ts';
import { sweptMembers } from './members.ts';

/** A pool nearly always has stopped instances, so one that needs nothing prompts a list of the Nodes only this often. */
const RECHECK_MS = 15 * 60_000;
/** A cluster that hangs must not keep each sweep running to its end. */
const PATIENCE_MS = 30_000;
/** Less than a boot. A delete that is sent this soon after its instance was seen stopped comes before any kubelet. */
const FRESH_MS = 5_000;
const CONCURRENT_CALLS = 3;

/** By stopped instance, when it was found to have no Node that we could delete. */
let settledAt = new Map<string, number>();

/** Resolves with those of a group's Nodes that the next sweep must look at again. */
async function deleteOf(
  group: Group,
  nodes: readonly Node[],
  cluster: Cluster,
  now: number,
  signal: AbortSignal,
): Promise<Node[]> {
  const outdated = AbortSignal.timeout(FRESH_MS);
  const ids = nodes.flatMap(({ instanceId }) => instanceId ?? []);
  const [members, instances] = await Promise.all([warmInstances(group, signal), instancesNamed(ids, signal)]);
  const settle = async (node: Node): Promise<Node[]> => {
    const { name, instanceId: instance = '' } = node;
    const member = members.find(({ id }) => id === instance);
    const verdict = decideWarmNode(node, member, instances.get(instance), now);
    if (verdict.do === 'later' || outdated.aborted) return [node];
    const reply = verdict.do === 'keep' ? { refused: verdict.why } : await cluster.nodes.tryDelete(node);
    if (reply === 'changed') return [node];
    const about = { instance, group: group.name, node: name };
    if (reply === 'deleted') logger.info('Deleted the Node of a stopped warm instance', about);
    else logger.warn('The Node of a stopped warm instance stays', { ...about, reason: reply.refused });
    return [];
  };
  return (await pMap(nodes, settle, { concurrency: CONCURRENT_CALLS })).flat();
}

async function sweepPools(
  groups: readonly Group[],
  now: number,
  signal: AbortSignal,
  soon: AbortSignal,
): Promise<void> {
  const poolOf = async (group: Group): Promise<{ group: Group; ids: string[] }> => {
    // The search for actions with no execution shares this read, and reports its fault.
    const members = await sweptMembers(group, signal).catch(() => []);
    return { group, ids: members.filter(isStopped).map(({ id }) => id) };
  };
  const pools = await pMap(groups, poolOf, { concurrency: CONCURRENT_CALLS });
  const stopped = new Set(pools.flatMap(({ ids }) => ids));
  settledAt = new Map([...settledAt].filter(([id, at]) => stopped.has(id) && now - at < RECHECK_MS));
  if (settledAt.size === stopped.size) return;

  const connection = await connect({ clusterName: ourCluster(), now, signal: soon });
  if (!connection) return;
  const cluster = new Cluster(connection);
  // The Nodes are read before the instances, so that a kubelet which reports after that makes the delete conflict.
  const { items } = await cluster.nodes.list();
  for (const { group, ids } of pools) {
    const nodes = items.filter(({ instanceId = '' }) => ids.includes(instanceId));
    const left = nodes.length === 0 ? [] : await deleteOf(group, nodes, cluster, now, soon).catch(leaving(nodes));
    for (const id of ids) {
      if (left.some(({ instanceId }) => instanceId === id)) settledAt.delete(id);
      else settledAt.set(id, now);
    }
  }
}

/** For `catch`: one group's fault leaves its Nodes to the next sweep, and holds up no other group. */
function leaving(nodes: Node[]): (error: unknown) => Node[] {
  return (error) => warnOf('Could not delete the Nodes of stopped warm instances', error) ?? nodes;
}

/** A fault here fails no sweep: the next one tries again, and the check of the set-up tells of a cluster that is down. */
export async function deleteStoppedNodes(groups: readonly Group[], now: number, signal: AbortSignal): Promise<void> {
  const pooled = groups.filter(({ hasWarmPool }) => hasWarmPool);
  await sweepPools(pooled, now, signal, abortWithin(PATIENCE_MS, signal)).catch(leaving([]));
}
