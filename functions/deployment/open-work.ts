// What is under way at a group's hooks. Deleting a hook abandons its launches, and releases its drains.
import { type Group, type Member, membersOf } from '../aws/groups.ts';
import { complete, heartbeat, hooksOf } from '../aws/lifecycle-action.ts';
import { isWarming, type Move, movesAhead, movesWaiting } from '../aws/lifecycle-states.ts';
import { hookName, type Transition } from '../contract.ts';
import { wouldMove } from '../drain/judge-pod.ts';
import { Cluster } from '../kubernetes/cluster.ts';
import { connect } from '../kubernetes/connection.ts';
import { logger } from '../logger.ts';
import { findNode } from '../pass/find-node.ts';

/** What one instance has to do with our hooks. */
export interface InstanceWork {
  readonly id: string;
  readonly group: string;
  /**
   * - `drain`: one is open, or comes next.
   * - `launch`: it is about to reach the launch hook.
   * - `either`: it is about to reach a hook, and its state does not say which.
   * - `warmed`: its launch into the pool has just been continued.
   */
  readonly is: 'drain' | 'launch' | 'either' | 'warmed' | 'idle';
}

/** The launch of a warming instance drains the pods that landed on it, and the instance stops when that launch ends. */
async function runsPods(instanceId: string, clusterName: string, signal: AbortSignal): Promise<boolean> {
  const connection = await connect(clusterName, signal);
  if (!connection) return false;
  const cluster = new Cluster(connection);
  const { node } = await findNode(cluster, instanceId);
  const pods = node ? (await cluster.pods.on(node.name)).items : [];
  return pods.some(wouldMove);
}

async function settle(
  member: Member,
  { group, hooks, clusterName }: { group: string; hooks: readonly string[]; clusterName: string },
  signal: AbortSignal,
): Promise<InstanceWork['is']> {
  const instanceId = member.id;
  const action = (transition: Transition) => ({ group, hook: hookName(clusterName, transition), instanceId });
  const meets = (moves: readonly Move[], hook: Transition): boolean =>
    hooks.includes(action(hook).hook) && moves.some(({ transition }) => transition === hook);
  const [ahead, waiting] = [movesAhead(member), movesWaiting(member)];

  // Before the terminate hook, an instance leaves the load balancers that are attached to its group.
  if (meets(ahead, 'terminate')) return meets(ahead, 'launch') ? 'either' : 'drain';
  if (meets(ahead, 'launch')) return 'launch';
  if (meets(waiting, 'terminate') && (await heartbeat(action('terminate'), signal))) return 'drain';
  if (!meets(waiting, 'launch')) return 'idle';

  const warming = isWarming(member);
  if (warming && (await heartbeat(action('launch'), signal)) && (await runsPods(instanceId, clusterName, signal))) {
    return 'drain';
  }
  if (!(await complete(action('launch'), signal))) return 'idle';
  logger.info('Continued a launch, because its hook is about to be deleted', { instanceId });
  return warming ? 'warmed' : 'idle';
}

/** Continues a group's open launches, and says what is left for each of its instances. */
export async function settleGroup(group: Group, clusterName: string, signal: AbortSignal): Promise<InstanceWork[]> {
  const hooks = (await hooksOf(group.name, signal)).map(({ name }) => name);
  const work: InstanceWork[] = [];
  for (const member of await membersOf(group, signal)) {
    const is = await settle(member, { group: group.name, hooks, clusterName }, signal);
    work.push({ id: member.id, group: group.name, is });
  }
  return work;
}
