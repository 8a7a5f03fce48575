// Makes it safe to delete a group's hooks. Deleting a hook abandons its launches, and releases its drains.
import { complete, heartbeat, instancesInWork, membersOf, readCluster, runningExecutions } from '../aws/index.ts';
import { Cluster } from '../kubernetes/cluster.ts';
import type { Group, Member, Move, OurHooks, Transition } from '../model/index.ts';
import { ENV, isWaiting, isWarming, movesAhead, movesWaiting } from '../model/index.ts';
import { wouldMove } from '../policy/drain/index.ts';
import type { InstanceWork, Obstacle, Occasion } from '../policy/removal.ts';
import { ARRIVAL_MS, drainInTheWay, LAST_CORDON_MS, launchInTheWay, rotationInTheWay } from '../policy/removal.ts';
import { connect, environment, logger, ourHooks, type Visit } from '../runtime/index.ts';
import { AWS_ADVICE } from './cluster-check.ts';
import { NotYet, persist, Refused } from './persist.ts';

/** The launch of a warming instance drains the pods that landed on it, and the instance stops when that launch ends. */
async function runsPods(instanceId: string, visit: Visit): Promise<boolean> {
  const connection = await connect(visit);
  if (!connection) return false;
  const cluster = new Cluster(connection);
  const { node } = await cluster.nodes.find(instanceId);
  return node !== undefined && (await cluster.pods.on(node.name)).items.some(wouldMove);
}

async function settle(member: Member, group: string, hooks: OurHooks, visit: Visit): Promise<InstanceWork['is']> {
  const { signal } = visit;
  const instanceId = member.id;
  const action = (transition: Transition) => ({ group, hook: hooks[transition]?.name ?? '', instanceId });
  const meets = (moves: readonly Move[], hook: Transition): boolean =>
    hooks[hook] !== undefined && moves.some(({ transition }) => transition === hook);
  const [ahead, waiting] = [movesAhead(member), movesWaiting(member)];

  // Before the terminate hook, an instance leaves the load balancers that are attached to its group.
  if (meets(ahead, 'terminate')) return meets(ahead, 'launch') ? 'either' : 'drain';
  if (meets(ahead, 'launch')) return 'launch';
  if (meets(waiting, 'terminate') && (await heartbeat(action('terminate'), signal))) return 'drain';
  if (!meets(waiting, 'launch')) return 'idle';

  const warming = isWarming(member);
  if (warming && (await heartbeat(action('launch'), signal)) && (await runsPods(instanceId, visit))) return 'drain';
  if (!(await complete(action('launch'), signal))) return 'idle';
  logger.info('Continued a launch, because its hook is about to be deleted', { instanceId });
  return warming ? 'warmed' : 'idle';
}

/** Continues a group's open launches, and says what is left for each of its instances. */
async function settleGroup(group: Group, visit: Visit): Promise<InstanceWork[]> {
  const members = await membersOf(group, visit.signal);
  const isBusy = members.some((member) => isWaiting(member) || movesAhead(member).length > 0);
  const hooks = isBusy ? await ourHooks(group.name, visit.signal, visit.clusterName) : {};
  const work: InstanceWork[] = [];
  for (const member of members) {
    work.push({ id: member.id, group: group.name, is: await settle(member, group.name, hooks, visit) });
  }
  return work;
}

/** Groups that the stack is about to let go. */
export interface Departure {
  /** The cluster after which their hooks are named. */
  readonly clusterName: string;
  /** Reads them afresh, less those that are gone. */
  groups(signal: AbortSignal): Promise<Group[]>;
  readonly occasion: Occasion;
}

/** Makes it safe to let some groups go: continues their launches, and waits for or refuses any other work on them. */
export async function release({ clusterName, groups, occasion }: Departure, signal: AbortSignal): Promise<void> {
  const arrival = AbortSignal.timeout(ARRIVAL_MS);
  let lastCordon = AbortSignal.abort();
  const heed = async (obstacle: Obstacle | undefined): Promise<void> => {
    // Nothing is lost with a cluster that is known to be gone.
    if (!obstacle || !(await readCluster(clusterName, signal).catch(() => true))) return;
    const { message, passes } = obstacle;
    if (occasion === 'clean-up') throw new NotYet(`${message} An update goes on regardless, so check its pods.`);
    throw new (passes ? NotYet : Refused)(message);
  };
  const explain = (fault: string): string => `Could not tell whether a drain is open (${fault}). ${AWS_ADVICE}`;

  await persist(signal, explain, async (now) => {
    // Before the groups are read, so that a rotation which claims one meanwhile shows in one answer or the other.
    const rotations = occasion === 'deletion' ? await runningExecutions(environment(ENV.rotateMachine), signal) : [];
    const present = await groups(signal);
    // First, so that a rotation's new instances are not let past their gate.
    await heed(rotationInTheWay(present, rotations, occasion));
    if (present.length === 0) return;

    const work: InstanceWork[] = [];
    for (const group of present) work.push(...(await settleGroup(group, { clusterName, now, signal })));
    if (work.some(({ is }) => is === 'warmed')) lastCordon = AbortSignal.timeout(LAST_CORDON_MS);
    const interrupted = await instancesInWork(environment(ENV.interruptionMachine), signal);
    const seen = { work, interrupted, waitedLong: arrival.aborted, justWarmed: !lastCordon.aborted };
    await heed(drainInTheWay(seen));
    const launches = launchInTheWay(seen);
    if (launches) throw new NotYet(launches.message);
  });
}
