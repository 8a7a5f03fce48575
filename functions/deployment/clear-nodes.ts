// The launch gate undoes a drain when its Node serves again. A group that has lost our hooks has no gate to do that.
import pMap from 'p-map';
import { type Member, membersOf, readGroup } from '../aws/groups.ts';
import { instancesNamed, type Power } from '../aws/instances.ts';
import { hasOurHooks } from '../aws/lifecycle-action.ts';
import { isDeparting, isPausing } from '../aws/lifecycle-states.ts';
import { ROTATION_MARKS, ROTATION_TAGS } from '../contract.ts';
import { Cluster } from '../kubernetes/cluster.ts';
import { connect } from '../kubernetes/connection.ts';
import { isBeingReclaimed, undoDrain } from '../kubernetes/marks.ts';
import type { NodeChange } from '../kubernetes/node-client.ts';
import type { Node } from '../kubernetes/objects.ts';
import { unmark } from '../rotation/marks.ts';
import { listSome } from '../text.ts';
import { NotYet } from './persist.ts';

const CONCURRENT_PATCHES = 10;

/** What an operator does about the Nodes that we could not clear. */
export const CLEARING_ADVICE =
  'Delete the stack again later or, for each Node with the annotation eks-node-lifecycle/cordoned, run `kubectl ' +
  'uncordon` and remove its label node.kubernetes.io/exclude-from-external-load-balancers before it serves again.';

/** What to do about a Node that we have changed. Uncordoning one that only looks Ready would send pods to their end. */
export function judgeNode(
  node: Node,
  instance: Pick<Member, 'state'> & Pick<Power, 'power'>,
  now: number,
): 'clear' | 'wait' | 'leave' {
  if (isDeparting(instance) || instance.power === 'terminated' || isBeingReclaimed(node, now)) return 'leave';
  return node.ready && (instance.power === 'off' || isPausing(instance)) ? 'wait' : 'clear';
}

function undoAll(node: Node): NodeChange | undefined {
  const rotated = node.annotations[ROTATION_MARKS.group];
  return rotated === undefined ? undoDrain(node) : unmark(node, rotated, true, Date.now());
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
export async function clearNodes(clusterName: string, signal: AbortSignal): Promise<void> {
  const connection = await connect(clusterName, signal);
  if (!connection) return;
  const { nodes } = new Cluster(connection);
  const changed = (await nodes.list()).items.filter((node) => undoAll(node));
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
    return member && instance ? judgeNode(node, { ...member, ...instance }, Date.now()) : 'leave';
  });
  await pMap(clear, (node) => nodes.update(node, undoAll), { concurrency: CONCURRENT_PATCHES });
  if (wait.length === 0) return;
  throw new NotYet(
    'These nodes are still cordoned, since they look Ready and their instances are stopping: ' +
      `${listSome(wait.map(({ name }) => name))}. ${CLEARING_ADVICE}`,
  );
}
