// What is under way at a group's hooks. Deleting a hook abandons its launches, and releases its drains.
import { membersOf } from '../aws/groups.ts';
import { complete, heartbeat } from '../aws/lifecycle-action.ts';
import { Cluster } from '../kubernetes/cluster.ts';
import type { Group, Member, Move, OurHooks, Transition } from '../model/index.ts';
import { hookName, isWarming, movesAhead, movesWaiting } from '../model/index.ts';
import { wouldMove } from '../policy/drain/index.ts';
import type { InstanceWork } from '../policy/removal.ts';
import { connect, logger, ourHooks } from '../runtime/index.ts';

/** The cluster whose hooks are to go, and the time. */
interface Removing {
  readonly clusterName: string;
  readonly now: number;
  readonly signal: AbortSignal;
}

/** The launch of a warming instance drains the pods that landed on it, and the instance stops when that launch ends. */
async function runsPods(instanceId: string, { clusterName, now, signal }: Removing): Promise<boolean> {
  const connection = await connect(clusterName, now, signal);
  if (!connection) return false;
  const cluster = new Cluster(connection);
  const { node } = await cluster.nodes.find(instanceId);
  const pods = node ? (await cluster.pods.on(node.name)).items : [];
  return pods.some(wouldMove);
}

async function settle(member: Member, group: string, hooks: OurHooks, removing: Removing): Promise<InstanceWork['is']> {
  const { clusterName, signal } = removing;
  const instanceId = member.id;
  const action = (transition: Transition) => ({ group, hook: hookName(clusterName, transition), instanceId });
  const meets = (moves: readonly Move[], hook: Transition): boolean =>
    hooks[hook] !== undefined && moves.some(({ transition }) => transition === hook);
  const [ahead, waiting] = [movesAhead(member), movesWaiting(member)];

  // Before the terminate hook, an instance leaves the load balancers that are attached to its group.
  if (meets(ahead, 'terminate')) return meets(ahead, 'launch') ? 'either' : 'drain';
  if (meets(ahead, 'launch')) return 'launch';
  if (meets(waiting, 'terminate') && (await heartbeat(action('terminate'), signal))) return 'drain';
  if (!meets(waiting, 'launch')) return 'idle';

  const warming = isWarming(member);
  if (warming && (await heartbeat(action('launch'), signal)) && (await runsPods(instanceId, removing))) {
    return 'drain';
  }
  if (!(await complete(action('launch'), signal))) return 'idle';
  logger.info('Continued a launch, because its hook is about to be deleted', { instanceId });
  return warming ? 'warmed' : 'idle';
}

/** Continues a group's open launches, and says what is left for each of its instances. */
export async function settleGroup(group: Group, removing: Removing): Promise<InstanceWork[]> {
  const hooks = await ourHooks(group.name, removing.signal, removing.clusterName);
  const work: InstanceWork[] = [];
  for (const member of await membersOf(group, removing.signal)) {
    work.push({ id: member.id, group: group.name, is: await settle(member, group.name, hooks, removing) });
  }
  return work;
}
