// The launch gate undoes a drain when its Node serves again. A group that has lost our hooks has no gate to do that.
import pMap from 'p-map';
import { instancesNamed } from '../aws/ec2.ts';
import { membersOf, readGroup } from '../aws/groups.ts';
import { Cluster } from '../kubernetes/cluster.ts';
import { listSome, type Member, type Node, type NodeChange, ROTATION_KEYS, ROTATION_TAGS } from '../model/index.ts';
import { undoDrain } from '../policy/node-changes.ts';
import { decideClearing } from '../policy/removal.ts';
import { undoRotation } from '../policy/rotation/index.ts';
import { connect, hasOurHooks } from '../runtime/index.ts';
import { NotYet } from './persist.ts';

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
async function unattended(name: string, clusterName: string, signal: AbortSignal): Promise<Member[]> {
  const group = await readGroup(name, signal);
  if (!group || ROTATION_TAGS.owner in group.tags || (await hasOurHooks(name, clusterName, signal))) return [];
  return membersOf(group, signal);
}

/**
 * Takes our cordons, labels and annotations off the Nodes that will serve again in a group without our hooks. It starts
 * from the Nodes, because a group that the app defines has lost our tag along with its hooks.
 */
export async function clearNodes(clusterName: string, now: number, signal: AbortSignal): Promise<void> {
  const connection = await connect(clusterName, now, signal);
  if (!connection) return;
  const { nodes } = new Cluster(connection);
  const changed = (await nodes.list()).items.filter((node) => undoOurs(node, now));
  const instances = await instancesNamed(
    changed.flatMap(({ instanceId }) => instanceId ?? []),
    signal,
  );
  const members = new Map<string | undefined, Member>();
  for (const name of new Set([...instances.values()].flatMap(({ group }) => group ?? []))) {
    for (const member of await unattended(name, clusterName, signal)) members.set(member.id, member);
  }

  const { clear = [], wait = [] } = Object.groupBy(changed, (node) => {
    const [member, instance] = [members.get(node.instanceId), instances.get(node.instanceId ?? '')];
    return member && instance ? decideClearing(node, { ...member, ...instance }, now) : 'leave';
  });
  await pMap(clear, (node) => nodes.update(node, (it) => undoOurs(it, now)), { concurrency: CONCURRENT_PATCHES });
  if (wait.length === 0) return;
  throw new NotYet(
    'These nodes are still cordoned, since they look Ready and their instances are stopping: ' +
      `${listSome(wait.map(({ name }) => name))}. ${CLEARING_ADVICE}`,
  );
}
