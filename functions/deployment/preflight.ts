import { readCluster, readGroup, readInstance } from '../aws/index.ts';
import { Cluster } from '../kubernetes/cluster.ts';
import type { Connection } from '../kubernetes/connection.ts';
import { missingRights } from '../kubernetes/rights.ts';
import { isServing, listSome } from '../model/index.ts';
import { connect, logger, ourHooks, type Visit } from '../runtime/index.ts';
import { AWS_ADVICE, CLUSTER_ADVICE, noSuchCluster } from './cluster-check.ts';
import { NotYet, persist, Refused } from './persist.ts';

/** An instance that is younger may still be on its way to the cluster. */
const BOOT_MS = 10 * 60_000;
/** A cluster that is younger may have no Node yet, while its access or its network is being set up. */
const NEW_CLUSTER_MS = 24 * 3_600_000;

async function requireRights(connection: Connection, clusterName: string): Promise<void> {
  const missing = await missingRights(connection);
  if (missing.length === 0) return;
  throw new NotYet(
    `The Kubernetes group eks-node-lifecycle lacks rights in cluster ${clusterName}: it may not ${listSome(missing)}. ` +
      'With installRbac false, apply the manifest first, and deploy again. It is the output RbacManifest in the ' +
      'template that `cdk synth` writes, and `rbacManifest` in code.',
  );
}

async function anyHasBooted(instanceIds: readonly string[], { now, signal }: Visit): Promise<boolean> {
  for (const id of instanceIds) {
    const instance = await readInstance(id, signal);
    if (instance?.power === 'on' && now - instance.launchedAt > BOOT_MS) return true;
  }
  return false;
}

async function isNew({ clusterName, now, signal }: Visit): Promise<boolean> {
  const createdAt = (await readCluster(clusterName, signal))?.createdAt;
  return !createdAt || now - createdAt.getTime() < NEW_CLUSTER_MS;
}

/** Why a group must not get our hooks, if there is a reason. */
async function problemWith(name: string, nodes: ReadonlySet<string>, visit: Visit): Promise<string | undefined> {
  const { clusterName, signal } = visit;
  const group = await readGroup(name, signal);
  if (!group) return `there is no Auto Scaling group named ${name} in this account and region`;
  // Failing would not take away hooks that are there already.
  if ((await ourHooks(name, signal, clusterName)).terminate) return undefined;

  const serving = group.instances.filter(isServing).map(({ id }) => id);
  const strangers = serving.filter((id) => !nodes.has(id));
  if (strangers.length > 0) logger.warn('Some instances in service have no Node', { group: name, strangers });
  // One Node proves whose the group is. An instance that failed to join is no reason to leave the others undrained.
  if (group.instances.some(({ id }) => nodes.has(id)) || !(await anyHasBooted(strangers, visit))) return undefined;
  if (nodes.size === 0 && (await isNew(visit))) return undefined;
  return `no instance of group ${name} (${listSome(strangers)}) is a Node of cluster ${clusterName}`;
}

/** Refuses unless the cluster answers, a drain's rights suffice, and these groups are the cluster's. */
export async function preflight(clusterName: string, groups: readonly string[], signal: AbortSignal): Promise<void> {
  const explain = (fault: string): string => `Could not reach cluster ${clusterName} (${fault}). ${CLUSTER_ADVICE}`;
  const nodes = await persist(signal, explain, async (now) => {
    const connection = await connect({ clusterName, now, signal });
    if (!connection) throw noSuchCluster(clusterName);
    await requireRights(connection, clusterName);
    const all = groups.length > 0 ? (await new Cluster(connection).nodes.list()).items : [];
    return new Set(all.flatMap(({ instanceId }) => instanceId ?? []));
  });
  const problems: string[] = [];
  for (const name of groups) {
    const explain = (fault: string): string => `Could not read group ${name} (${fault}). ${AWS_ADVICE}`;
    const problem = await persist(signal, explain, (now) => problemWith(name, nodes, { clusterName, now, signal }));
    if (problem) problems.push(problem);
  }
  if (problems.length > 0) throw new Refused(`Check clusterName and groups: ${listSome(problems)}. No hook was added.`);
}
