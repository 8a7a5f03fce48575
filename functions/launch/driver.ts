// Observes a launch, and carries out what `policy/launch/` decides.
import { setTimeout as sleep } from 'node:timers/promises';
import { activitiesSince, readGroup, readInstance } from '../aws/index.ts';
import { drainNode } from '../drain/index.ts';
import {
  describeError,
  type Ending,
  type Group,
  type Instance,
  liveliest,
  type Node,
  type Pod,
  type Result,
} from '../model/index.ts';
import { FRESH_HEARTBEAT_MS } from '../policy/deadlines.ts';
import { decideLaunch } from '../policy/launch/decide.ts';
import { bootedAtOf, extended, type Launch, warmingDrain } from '../policy/launch/launch.ts';
import { isBeingDrained, isMeantFor, undoAutoscaler } from '../policy/launch/readiness.ts';
import type { LaunchAction, LaunchSnapshot } from '../policy/launch/types.ts';
import { undoDrain } from '../policy/node-changes.ts';
import { clustersNamedBy } from '../policy/ownership.ts';
import {
  abortWithin,
  amendState,
  askUserStep,
  drainSettings,
  drive,
  isProven,
  keepOpen,
  learnSettingsKey,
  managedGroups,
  notifies,
  ourCluster,
  type Scope,
  selectsByTag,
} from '../runtime/index.ts';

const EC2_MS = 3_000;
const HISTORY_MS = 5_000;

type Live<T> = ReadonlyMap<string, T>;

/** A launch can do without EC2's answer. */
function askEc2({ instanceId }: Launch, signal: AbortSignal): Promise<Instance | undefined> {
  return readInstance(instanceId, abortWithin(EC2_MS, signal)).catch(() => undefined);
}

function readHistory({ group }: Launch, since: number, signal: AbortSignal): Promise<LaunchSnapshot['history']> {
  return activitiesSince(group, since, abortWithin(HISTORY_MS, signal)).then(
    (activities) => ({ activities }),
    (error: unknown) => ({ activities: [], fault: describeError(error) }),
  );
}

async function readManaged({ group }: Launch, signal: AbortSignal): Promise<Partial<LaunchSnapshot>> {
  const idsIn = (it?: Group): string[] => it?.instances.map(({ id }) => id) ?? [];
  const groups = await managedGroups(signal);
  if (!selectsByTag()) return { managed: groups.flatMap(idsIn) };
  // A tool may just have erased our tag from it.
  const own = groups.find(({ name }) => name === group) ?? (await readGroup(group, signal));
  const isOurs = own && (isProven(own) || clustersNamedBy(own).includes(ourCluster()));
  return { managed: [...groups, own].flatMap(idsIn), doubted: isOurs ? undefined : idsIn(own) };
}

/** Clears a Node of what its last departure left on it. Any other cordon stays. */
async function welcomeBack(node: Node, launch: Launch, now: number, scope: Scope): Promise<Node | Ending | undefined> {
  const { cluster, signal } = scope;
  const isInUse = (it: Node): boolean => isBeingDrained(it, launch.startedAt, now);
  if (isInUse(node)) return node;
  // If this launch is over, the annotations are those of a drain that has begun since.
  const hasLeftovers = undoDrain(node) ?? undoAutoscaler(node, launch.startedAt);
  const closed = hasLeftovers && (await keepOpen(launch, now, signal, FRESH_HEARTBEAT_MS));
  if (closed) return closed;
  const undone = await cluster.nodes.update(node, (it) => (isInUse(it) ? undefined : undoDrain(it)));
  if (!undone || launch.origin === 'EC2') return undone;
  return cluster.nodes.update(undone, (current) => undoAutoscaler(current, launch.startedAt));
}

/** Takes a launch as far as it can go in this pass. It throws on a fault, with the launch's state up to date. */
export async function driveLaunch(launch: Launch, scope: Scope): Promise<Result> {
  const { cluster, signal, returnBy } = scope;
  const { instanceId, group } = launch;
  using watcher = cluster.watcher();
  let seen: LaunchSnapshot = { returnBy };
  let live: { nodes?: Live<Node>; pods?: Live<Pod>; unscheduled?: Live<Pod> } = {};

  const follow = async (node: Node | undefined): Promise<Partial<LaunchSnapshot>> => {
    watcher[Symbol.dispose]();
    const needsPods = launch.settings.launch.enabled && !launch.intoPool;
    const pods = node && needsPods ? await cluster.pods.on(node.name) : undefined;
    live = { nodes: node && watcher.follow(cluster.nodes.watchable(node)), pods: pods && watcher.follow(pods) };
    return { stage: 'following' };
  };

  const confirm = async (node: Node, after: number, now: number): Promise<Partial<LaunchSnapshot>> => {
    if (after > now) await sleep(after - now, undefined, { signal });
    // The Node's own pods are read last, so that one which is bound meanwhile is in either list.
    const [unscheduled, current] = await Promise.all([cluster.pods.unscheduled(), cluster.nodes.get(node)]);
    await follow(current);
    if (unscheduled.items.some((pod) => isMeantFor(pod, node))) live.unscheduled = watcher.follow(unscheduled);
    return { confirmedAfter: after };
  };

  const perform = async (action: LaunchAction, now: number): Promise<Partial<LaunchSnapshot>> => {
    if ('node' in action) amendState(launch, { node: { name: action.node.name, uid: action.node.uid } });
    switch (action.do) {
      case 'find-node': {
        const instance = await askEc2(launch, signal);
        amendState(launch, { bootedAt: bootedAtOf(launch, instance) });
        const { node, all } = await cluster.nodes.find(instanceId, instance);
        live = { nodes: node ? new Map([[node.uid, node]]) : all && watcher.follow(all) };
        return { stage: 'searching', instance };
      }
      case 'welcome-back': {
        const node = await welcomeBack(action.node, launch, now, scope);
        return node && 'outcome' in node ? { stage: 'following', heartbeat: node } : follow(node);
      }
      case 'drain': {
        await learnSettingsKey(launch, signal);
        const settings = drainSettings(launch.settings.drain, launch.group, launch.state.settingsKey);
        const drain = { ...warmingDrain(launch), settings, notifies: notifies() };
        const following = await follow(action.node);
        const keepState = (): void => amendState(launch, drain.state);
        const { result } = await drainNode(drain, { node: action.node }, scope).finally(keepState);
        return { ...following, drained: result };
      }
      case 'confirm':
        return confirm(action.node, action.after, now);
      case 'read-history':
        return { history: await readHistory(launch, action.since, signal) };
      case 'extend':
        Object.assign(launch, extended(launch, action.extension));
        return {};
      case 'heartbeat':
        return { heartbeat: (await keepOpen(launch, now, signal, 0)) ?? 'open' };
      case 'ask-step': {
        const subject = { instance: instanceId, group, node: action.node.name };
        return { launchCheck: { notDone: await askUserStep('launchCheck', subject, action.by) } };
      }
      case 'recheck': {
        const [{ items: nodes }, instance] = await Promise.all([cluster.nodes.list(), askEc2(launch, signal)]);
        const own = liveliest(nodes, instanceId);
        return { ...(await follow(own?.ready ? own : undefined)), instance, recheck: { nodes, lacked: action.lacked } };
      }
      case 'read-managed':
        return readManaged(launch, signal);
    }
  };

  const { result } = await drive<LaunchAction>(watcher, {
    decide(now, watchBroke) {
      const [node, pods] = [liveliest(live.nodes?.values() ?? [], instanceId), [...(live.pods?.values() ?? [])]];
      const unscheduled = [...(live.unscheduled?.values() ?? [])];
      const decision = decideLaunch(launch, { ...seen, node, pods, unscheduled, watchBroke }, now);
      seen = { ...seen, completeSince: decision.completeSince };
      return decision;
    },
    async execute(actions, now) {
      for (const action of actions) seen = { ...seen, ...(await perform(action, now)) };
    },
  });
  return result;
}
