// The last step of a removal. It comes after the hooks have gone, so that no new drain can undo it.
import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import { instancesNamed, membersOf, readGroup, readGroups, startExecution } from '../aws/index.ts';
import { Cluster } from '../kubernetes/cluster.ts';
import type { Group, GuardProperties, Member, Node, NodeChange } from '../model/index.ts';
import { ENV, isDeparting, isServing, listSome, ROTATION_KEYS, ROTATION_TAGS } from '../model/index.ts';
import { undoDrain } from '../policy/node-changes.ts';
import { decideClearing } from '../policy/removal.ts';
import { undoRotation } from '../policy/rotation/index.ts';
import {
  abortWithin,
  connect,
  environment,
  hasOurHooks,
  settleReleased,
  type Visit,
  warnOf,
} from '../runtime/index.ts';
import { executionName } from '../state/execution-names.ts';
import { AWS_ADVICE } from './cluster-check.ts';
import { NotYet, persist } from './persist.ts';
import { release } from './release.ts';

/** How long a step is tried whose failure harms no workload, and so must not hold up a removal. */
const BRIEF_MS = 20_000;
const CONCURRENT_PATCHES = 10;

/** What an operator does about the Nodes that we could not clear. */
export const CLEARING_ADVICE =
  'Delete the stack again later or, for each Node with the annotation eks-node-lifecycle/cordoned, run `kubectl ' +
  'uncordon` and remove its label node.kubernetes.io/exclude-from-external-load-balancers before it serves again.';

function undoOurs(node: Node, now: number): NodeChange | undefined {
  const rotated = node.annotations[ROTATION_KEYS.group];
  return rotated === undefined ? undoDrain(node) : undoRotation(node, rotated, true, now);
}

/** The instances of a group, unless a gate or a rotation of ours still looks after them. */
async function unattended(name: string, { clusterName, signal }: Visit): Promise<Member[]> {
  const group = await readGroup(name, signal);
  if (!group || ROTATION_TAGS.owner in group.tags || (await hasOurHooks(name, clusterName, signal))) return [];
  return membersOf(group, signal);
}

/**
 * Undoes our changes to the Nodes that will serve again in a group without our hooks, and so with no launch gate to do
 * that, and to the pods that we have released. It starts from the Nodes, because a group that the app defines has lost our tag along with its hooks.
 */
export async function clearNodes(visit: Visit): Promise<void> {
  const { now, signal } = visit;
  const connection = await connect(visit);
  if (!connection) return;
  const cluster = new Cluster(connection);
  const { nodes } = cluster;
  const changed = (await nodes.list()).items.filter((node) => undoOurs(node, now));
  const ids = changed.flatMap(({ instanceId }) => instanceId ?? []);
  const instances = await instancesNamed(ids, signal);
  const members = new Map<string | undefined, Member>();
  for (const name of new Set([...instances.values()].flatMap(({ group }) => group ?? []))) {
    for (const member of await unattended(name, visit)) members.set(member.id, member);
  }

  const { clear = [], wait = [] } = Object.groupBy(changed, (node) => {
    const [member, instance] = [members.get(node.instanceId), instances.get(node.instanceId ?? '')];
    return member && instance ? decideClearing(node, { ...member, ...instance }, now) : 'leave';
  });
  await pMap(clear, (node) => nodes.update(node, (it) => undoOurs(it, now)), { concurrency: CONCURRENT_PATCHES });
  // Twice, since a pod that had changed since the first list is left for the next.
  await settleReleased(cluster, visit);
  const released = await settleReleased(cluster, visit);
  if (released.length > 0) throw new NotYet(listSome(released));
  const why = 'These nodes are still cordoned, since they look Ready and their instances are stopping';
  if (wait.length > 0) throw new NotYet(`${why}: ${listSome(wait.map(({ name }) => name))}. ${CLEARING_ADVICE}`);
}

const warnOfLeftovers = (error: unknown): void => warnOf('The removal may have left something behind', error);

/** The groups that have lost our hooks, and whether any has an instance that is yet to enter service. */
type LetGo = { readonly names: string[]; anyReturning: boolean };

async function letGo({ ClusterName, Groups = [] }: GuardProperties, signal: AbortSignal): Promise<LetGo> {
  const found: LetGo = { names: [], anyReturning: false };
  for (const group of await readGroups(Groups, signal)) {
    if (await hasOurHooks(group.name, ClusterName, signal)) continue;
    found.names.push(group.name);
    found.anyReturning ||= (await membersOf(group, signal)).some((it) => !isServing(it) && !isDeparting(it));
  }
  return found;
}

/** Removes the one tag that outlasts a rotation. Only a rotation's role may do that. */
function haveTemplatesForgotten(names: readonly string[], signal: AbortSignal): Promise<void> {
  const unique = randomUUID();
  const isTagged = ({ tags }: Group): boolean => ROTATION_TAGS.tried in tags;
  return persist(signal, String, async () => {
    const forget = (await readGroups(names, signal)).filter(isTagged).map(({ name }) => name);
    if (forget.length === 0) return;
    await startExecution(environment(ENV.rotateMachine), executionName('forget', unique), { forget }, signal);
    throw new NotYet(`The tag ${ROTATION_TAGS.tried} is still on ${forget.join(', ')}.`);
  });
}

/** A cluster that does not answer fails the removal only where an instance could come back cordoned. */
async function clearCluster(clusterName: string, anyReturning: boolean, signal: AbortSignal): Promise<void> {
  const patience = AbortSignal.timeout(BRIEF_MS);
  const explain = (fault: string): string =>
    `Could not take our cordons off the Nodes of cluster ${clusterName} (${fault}). ${CLEARING_ADVICE}`;
  const attempt = (now: number): Promise<void> =>
    clearNodes({ clusterName, now, signal }).catch((error: unknown) => {
      if (error instanceof NotYet || anyReturning || !patience.aborted) throw error;
      warnOfLeftovers(error);
    });
  await persist(signal, explain, attempt);
}

/** Undoes what we did to the groups of an earlier deployment that have lost our hooks, and to their Nodes. */
export async function tidyUp(earlier: GuardProperties, signal: AbortSignal): Promise<void> {
  const { ClusterName: clusterName, AppGroups = '0' } = earlier;
  const explain = (fault: string): string => `Could not read the groups (${fault}). ${AWS_ADVICE} ${CLEARING_ADVICE}`;
  const { names, anyReturning } = await persist(signal, explain, () => letGo(earlier, signal));
  if (names.length === 0 && AppGroups === '0') return;

  // A rotation may have begun just as the hooks went. It stops by itself, and needs its rights to put the group back.
  await release({ clusterName, groups: () => readGroups(names, signal), occasion: 'clean-up' }, signal);
  await haveTemplatesForgotten(names, abortWithin(BRIEF_MS, signal)).catch(warnOfLeftovers);
  await clearCluster(clusterName, anyReturning, signal);
}
