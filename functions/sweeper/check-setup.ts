import pMap from 'p-map';
import { Cluster } from '../kubernetes/cluster.ts';
import { missingRights } from '../kubernetes/rights.ts';
import { describeError, type Group, hookName, isServing } from '../model/index.ts';
import { undoDrain } from '../policy/node-changes.ts';
import { isLeftOver } from '../policy/sweep.ts';
import {
  connect,
  disconnect,
  isNamed,
  logger,
  managedNames,
  measure,
  ourCluster,
  ourHooks,
  settleReleased,
} from '../runtime/index.ts';

/** A little under 5 minutes. The check costs a call for each group and each right, and its alarm needs no more. */
const INTERVAL_MS = 290_000;
const CONCURRENT_GROUPS = 2;

let checkedAt = 0;

async function missingHooks({ name }: Group, signal: AbortSignal): Promise<string[]> {
  const hooks = await ourHooks(name, signal);
  const missing = (['launch', 'terminate'] as const).filter((transition) => !hooks[transition]);
  return missing.map((transition) => `Group ${name} lacks the hook ${hookName(ourCluster(), transition)}.`);
}

/** Undoes our cordon on Nodes that are back in service. Their launch does that, unless it cannot reach the cluster. */
async function undoLeftovers(groups: readonly Group[], now: number, cluster: Cluster): Promise<void> {
  const members = groups.flatMap(({ instances }) => instances);
  const serving = new Set(members.filter(isServing).map(({ id }) => id));
  if (serving.size === 0) return;
  for (const node of (await cluster.nodes.list({ cordoned: true })).items) {
    if (!serving.has(node.instanceId ?? '') || !isLeftOver(node, now)) continue;
    await cluster.nodes.tryChange(node, undoDrain(node) ?? {});
    logger.warn('Undid an old drain of a node that is in service', { instance: node.instanceId, node: node.name });
  }
}

async function clusterProblems(groups: readonly Group[], now: number, signal: AbortSignal): Promise<string[]> {
  try {
    const connection = await connect({ clusterName: ourCluster(), now, signal });
    if (!connection) return [`Cluster ${ourCluster()} does not exist.`];
    const missing = await missingRights(connection);
    if (missing.length > 0) return [`Our ClusterRole lacks these rights: ${missing.join(', ')}.`];
    const cluster = new Cluster(connection);
    await undoLeftovers(groups, now, cluster);
    return await settleReleased(cluster, { clusterName: ourCluster(), now, signal });
  } catch (error) {
    disconnect();
    return [`The cluster did not answer: ${describeError(error)}`];
  }
}

/** Whether the set-up is to be checked on this sweep. */
export const isCheckDue = (now: number): boolean => now - checkedAt >= INTERVAL_MS;

/** Looks for whatever would break the next drain, so that the alarm comes first. */
export async function checkSetup(groups: readonly Group[], now: number, signal: AbortSignal): Promise<void> {
  checkedAt = now;
  const absent = managedNames().filter((name) => !groups.some((group) => group.name === name));
  const found = await Promise.all([
    absent.map((name) => `Group ${name} does not exist.`),
    // The function that puts the others' hooks puts them back too.
    pMap(groups.filter(isNamed), (group) => missingHooks(group, signal), { concurrency: CONCURRENT_GROUPS }),
    clusterProblems(groups, now, signal),
  ]);
  const problems = found.flat(2);
  for (const problem of problems) logger.error('The set-up is broken', { problem });
  measure('SetupProblems', problems.length);
}
