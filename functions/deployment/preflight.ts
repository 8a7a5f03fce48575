import { instancesNamed, readCluster, readGroup, readGroups } from '../aws/index.ts';
import { Cluster } from '../kubernetes/cluster.ts';
import type { Connection } from '../kubernetes/connection.ts';
import { missingRights } from '../kubernetes/rights.ts';
import { type Group, isServing, listSome } from '../model/index.ts';
import { type Evidence, ownershipOf, strangersIn } from '../policy/ownership.ts';
import { connect, logger, ourHooks, type Visit } from '../runtime/index.ts';
import { hooksTagOf } from '../state/hooks-tag.ts';
import { AWS_ADVICE, CLUSTER_ADVICE, noSuchCluster } from './cluster-check.ts';
import { NotYet, persist, Refused } from './persist.ts';

async function requireRights(connection: Connection, clusterName: string): Promise<void> {
  const missing = await missingRights(connection);
  if (missing.length === 0) return;
  throw new NotYet(
    `The Kubernetes group eks-node-lifecycle lacks rights in cluster ${clusterName}: it may not ${listSome(missing)}. ` +
      'With installRbac false, apply the manifest first, and deploy again. It is the output RbacManifest in the ' +
      'template that `cdk synth` writes, and `rbacManifest` in code.',
  );
}

/** The instances that are Nodes, if those are `wanted`. It throws unless the cluster answers and a drain's rights suffice. */
export async function inspectCluster(visit: Visit, wanted: boolean): Promise<Set<string>> {
  const connection = await connect(visit);
  if (!connection) throw noSuchCluster(visit.clusterName);
  await requireRights(connection, visit.clusterName);
  const all = wanted ? (await new Cluster(connection).nodes.list()).items : [];
  return new Set(all.flatMap(({ instanceId }) => instanceId ?? []));
}

/** What it takes to tell whether some groups are the cluster's. */
export async function readEvidence(
  groups: readonly Group[],
  nodes: ReadonlySet<string>,
  { clusterName, signal }: Visit,
): Promise<Evidence> {
  const strangers = groups.flatMap((group) => strangersIn(group, nodes));
  const cluster = nodes.size === 0 && strangers.length > 0 ? await readCluster(clusterName, signal) : undefined;
  return {
    clusterName,
    nodes,
    createdAt: cluster?.createdAt?.getTime(),
    instances: await instancesNamed(strangers, signal),
  };
}

/** Why a group must not get our hooks, if there is a reason. */
async function problemWith(name: string, nodes: ReadonlySet<string>, visit: Visit): Promise<string | undefined> {
  const { clusterName, signal, now } = visit;
  const group = await readGroup(name, signal);
  if (!group) return `there is no Auto Scaling group named ${name} in this account and region`;
  // Failing would not take away hooks that are there already.
  if ((await ourHooks(name, signal, clusterName)).terminate) return undefined;

  const strangers = group.instances.filter((it) => isServing(it) && !nodes.has(it.id)).map(({ id }) => id);
  if (strangers.length > 0) logger.warn('Some instances in service have no Node', { group: name, strangers });
  const ownership = ownershipOf(group, await readEvidence([group], nodes, visit), now);
  return ownership.is === 'foreign' ? ownership.why : undefined;
}

/** Refuses unless the cluster answers, a drain's rights suffice, and these groups are the cluster's. */
export async function preflight(clusterName: string, groups: readonly string[], signal: AbortSignal): Promise<void> {
  const explain = (fault: string): string => `Could not reach cluster ${clusterName} (${fault}). ${CLUSTER_ADVICE}`;
  const nodes = await persist(signal, explain, (now) =>
    inspectCluster({ clusterName, now, signal }, groups.length > 0),
  );
  const problems: string[] = [];
  for (const name of groups) {
    const explain = (fault: string): string => `Could not read group ${name} (${fault}). ${AWS_ADVICE}`;
    const problem = await persist(signal, explain, (now) => problemWith(name, nodes, { clusterName, now, signal }));
    if (problem) problems.push(problem);
  }
  if (problems.length > 0) throw new Refused(`Check clusterName and groups: ${listSome(problems)}. No hook was added.`);
}

/** Refuses to name groups in the update that removes the last entry with tags, and with it the only role that may hand their hooks over. */
export async function requireNoHandover(
  clusterName: string,
  names: readonly string[],
  signal: AbortSignal,
): Promise<void> {
  const explain = (fault: string): string => `Could not read the groups (${fault}). ${AWS_ADVICE}`;
  const groups = await persist(signal, explain, () => readGroups(names, signal));
  const held = groups.filter((group) => hooksTagOf(group, clusterName)).map(({ name }) => name);
  if (held.length === 0) return;
  throw new Refused(
    `These groups have our hooks by their tags: ${listSome(held)}. To name them with no gap in the hooks, deploy once ` +
      'with both the names and the entry with tags, and remove that entry in the next deployment.',
  );
}
