// Carries out a drain's actions. What to do, and what a result means, is for `policy/drain/` to say.
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { startExecution } from '../aws/index.ts';
import type { Cluster } from '../kubernetes/cluster.ts';
import { ClusterError, denialIn, hasCode } from '../kubernetes/cluster-error.ts';
import {
  ANNOTATIONS,
  describeError,
  ENV,
  formatTime,
  type Node,
  type Notice,
  nameOf,
  type Owner,
  type Pod,
  type Refusal,
} from '../model/index.ts';
import type { ActionResult, Answers, DrainAction, Removal } from '../policy/drain/index.ts';
import {
  deploymentKeyOf,
  describeOverride,
  graceWithin,
  patienceMs,
  rivalsOf,
  SIDE_CALL_MS,
} from '../policy/drain/index.ts';
import { cordon, exclude } from '../policy/node-changes.ts';
import { abortWithin, askUserStep, environment, keepOpen, logger, warnOf } from '../runtime/index.ts';
import type { Context } from './context.ts';
import { checkGroup, readDestination } from './group.ts';
import { deregister } from './load-balancers.ts';
import { patchPod, readDeployment, within } from './replace-first.ts';

const CONCURRENT_REQUESTS = 20;
const CONCURRENT_READS = 5;
/** From a claim to the second try. */
const CLAIM_WAIT_MS = 2_000;

type Reply = Omit<ActionResult, 'action'>;

/** For calls to AWS that yield to a pod which the deadline calls for. */
function yielding(context: Context): Context {
  return { ...context, signal: abortWithin(patienceMs(context.drain, context.now), context.signal) };
}

function faultOf(error: unknown): Reply {
  const unanswered = error instanceof ClusterError && (error.status?.code ?? 500) >= 500;
  return { fault: { error, is: hasCode(error, 429) ? 'throttled' : unanswered ? 'unanswered' : 'other' } };
}

async function remove(removal: Removal, { cluster, drain, now }: Context): Promise<Reply> {
  const { pod } = removal;
  const noCondition =
    removal.do === 'delete' && (await cluster.pods.setDisruptionTarget(pod, now).catch(describeError));
  // It may have waited behind slow requests, so what is left of the deadline is worked out only now.
  const at = Date.now();
  const grace = graceWithin(pod, drain, at);
  const done: Reply = await cluster.pods[removal.do](pod, grace).then((reply) => ({ reply }), faultOf);
  if (removal.forced && done.reply?.is === 'accepted') {
    const what = describeOverride(removal);
    logger.warn('Overrode a refusal', { pod: nameOf(pod), what });
    cluster.events.record(pod, 'Warning', 'Forced', `To drain its node, this pod was ${what}.`, at);
  }
  return { ...done, noCondition: noCondition || undefined, sent: { at, graceSeconds: grace ?? pod.graceSeconds } };
}

async function cordonOnce(node: Node, action: DrainAction & { do: 'cordon' }, context: Context): Promise<Reply> {
  const { drain, observer, cluster, signal, now } = context;
  const changed = !node.unschedulable;
  const closed = changed && (await keepOpen(drain, now, signal, action.heartbeatWithinMs));
  if (closed) return { answers: { cordon: { changed, closed } } };
  const refused = await observer.change((current) => cordon(current, now)).catch(denialIn);
  if (action.reclaimedAt) await observer.annotate(ANNOTATIONS.reclaimedAt, formatTime(action.reclaimedAt));
  const message = `Draining instance ${drain.instanceId} (${drain.kind}).`;
  const isFirst = observer.node && drain.state.cordonedAt === undefined;
  if (isFirst) cluster.events.record(node, 'Normal', 'DrainStarted', message, now);
  return { answers: { cordon: refused ? { changed: false, refused } : { changed } } };
}

/** The pods go all the same, so a failure here is no fault. */
async function readOwners(pods: readonly Pod[], cluster: Cluster): Promise<Answers['owners']> {
  const answer = { missing: [] as Pod[], unknown: [] as Pod[], found: [] as Owner[] };
  const check = async (alike: Pod[]): Promise<void> => {
    const [first] = alike;
    if (!first?.controller) return;
    const owners = await cluster.owners(first.namespace, first.controller.kind);
    if (!owners) return void answer.unknown.push(first);
    answer.found.push(...owners);
    answer.missing.push(...alike.filter(({ controller }) => !owners.some(({ uid }) => uid === controller?.uid)));
  };
  const kinds = Map.groupBy(pods, ({ namespace, controller }) => `${namespace}/${controller?.kind}`);
  const warn = (error: unknown): void => warnOf("Could not look up the pods' owners", error);
  await pMap(kinds.values(), check, { concurrency: CONCURRENT_READS }).catch(warn);
  return answer;
}

/** Resolves with whether the message is on its way, from this execution or another. */
async function notify({ name, text }: DrainAction & { do: 'notify' }, { drain, signal }: Context): Promise<boolean> {
  const input: Notice = { notice: { instance: drain.instanceId, text } };
  const start = startExecution(environment(ENV.notifyMachine), name, input, abortWithin(SIDE_CALL_MS, signal));
  return (await start.catch((error) => warnOf('Could not send the message before an override', error))) !== undefined;
}

async function perform(action: DrainAction, node: Node, context: Context): Promise<Reply | undefined> {
  const { drain, observer, cluster, signal, now } = context;
  switch (action.do) {
    case 'evict':
    case 'delete':
      return remove(action, context);
    case 'cordon':
      return cordonOnce(node, action, yielding(context));
    case 'heartbeat':
      return { answers: { heartbeat: { closed: await keepOpen(drain, now, abortWithin(SIDE_CALL_MS, signal), 0) } } };
    case 'read-pods':
      return void (await observer.readPods(node.name));
    case 'read-pdbs':
      return void (await observer.readPdbs());
    case 'read-replicas':
      return void (await observer.readReplicas(action.owner, action.pods));
    case 'read-deployment': {
      const found = await within(patienceMs(drain, now), readDeployment(action.pods, cluster));
      if ('is' in found) return { read: { setback: found } };
      if (found.list) observer.keepReplicas(action.key, found.list);
      if (action.pods.length > 1 || action.pods[0]?.released) observer.watchReplicas(action.key);
      return { read: found };
    }
    case 'release':
    case 'restore':
      observer.watchReplicas(deploymentKeyOf(action.pod));
      return { patch: await within(patienceMs(drain, now), patchPod(action, cluster, now)) };
    case 'read-attachments':
      return void (await observer.readAttachments());
    case 'read-peers': {
      const lists = await pMap(action.pdbs, (pdb) => cluster.pods.selected(pdb.namespace, pdb.selector ?? {}));
      return { peers: lists.flatMap(({ items }) => items) };
    }
    case 'read-volumes': {
      const claims = action.pods.flatMap(({ namespace, claims }) => claims.map((name) => [namespace, name] as const));
      const names = await pMap(claims, (claim) => cluster.volumeOf(...claim), { concurrency: CONCURRENT_READS });
      return { answers: { volumesInUse: { names } } };
    }
    case 'read-owners':
      return { answers: { owners: await readOwners(action.pods, cluster) } };
    case 'read-destination':
      return { answers: { destination: await readDestination(drain, yielding(context)) } };
    case 'read-cordoned':
      return { answers: { cordoned: { nodes: (await cluster.nodes.list({ cordoned: true })).items } } };
    case 'check-group':
      return { answers: { group: await checkGroup(action.wantsReplacement, yielding(context)) } };
    case 'claim':
      await observer.annotate(ANNOTATIONS.overriding, new Date(now).toISOString());
      await sleep(CLAIM_WAIT_MS);
      return { rivals: rivalsOf(node, now, (await cluster.nodes.list({ cordoned: true })).items) };
    case 'release-claim':
      return void (await observer.annotate(ANNOTATIONS.overriding, null));
    case 'annotate':
      await observer.annotate(ANNOTATIONS[action.key], action.value);
      return { answers: { [action.key]: { value: action.value } } };
    case 'record-override': {
      // The pods' time is up, so they go whatever becomes of this, and do not wait for a write that hangs.
      const write = (): Promise<unknown> => observer.annotate(action.key, action.value);
      const triedTwice = write().catch(write);
      await Promise.race([triedTwice.catch((it) => warnOf('Could not record an override', it)), sleep(SIDE_CALL_MS)]);
      return { answers: { overrode: { uids: action.pods.map(({ uid }) => uid) } } };
    }
    case 'announce':
      for (const { pod, message } of action.events)
        cluster.events.record(pod ?? node, 'Warning', 'DrainBlocked', message, now);
      return undefined;
    case 'notify':
      return { answers: { notice: { sent: await notify(action, context) } } };
    case 'ask-step': {
      const subject = { instance: drain.instanceId, group: drain.group, node: node.name };
      return { answers: { [action.step]: { notDone: await askUserStep(action.step, subject, action.by) } } };
    }
    case 'leave-load-balancers':
      // The label keeps a controller from registering the instance again.
      await observer.changeIfAllowed((current) => exclude(current, now));
      return { answers: { loadBalancers: { wait: await deregister(drain, action.by, context, context) } } };
  }
}

/** Evictions that spend one budget at the same moment conflict in the server, which then pauses for half a second. */
function queueOf(action: DrainAction): unknown {
  return (action.do === 'evict' && String(action.pdbs.map(({ uid }) => uid))) || action;
}

/** Carries out actions side by side. A fault is one action's result, and after throttling no more are begun. */
export async function execute(actions: readonly DrainAction[], context: Context): Promise<ActionResult[]> {
  const { node } = context.observer;
  const results: ActionResult[] = [];
  const inTurn = async (queue: readonly DrainAction[]): Promise<void> => {
    let spent: Refusal | undefined;
    for (const [index, action] of queue.entries()) {
      if (!node || results.some(({ fault }) => fault?.is === 'throttled')) return;
      // A budget that has refused one pod refuses every other that is Ready.
      const isFutile = spent && 'pod' in action && action.pod.ready;
      const done = isFutile ? { reply: spent } : await perform(action, node, context).catch(faultOf);
      results.push({ action, ...done });
      // The next pass is the retry, for the rest of a budget's pods too.
      if (done?.fault) return void results.push(...queue.slice(index + 1).map((action) => ({ action })));
      if (done?.reply?.is === 'refused' && done.reply.byPdb) spent = done.reply;
    }
  };
  await pMap(Map.groupBy(actions, queueOf).values(), inTurn, { concurrency: CONCURRENT_REQUESTS });
  return results;
}
