// One pass of a `drain` or `interruption` execution: everything up to the Node, which then goes to the driver.
import { readGroup, readInstance } from '../aws/index.ts';
import { type Ending, noted, type PassRequest, type Result, ROTATION_TAGS, type State } from '../model/index.ts';
import { abortRequestsAt, allowedSecondsOf, SPOT_NOTICE_MS } from '../policy/deadlines.ts';
import type { Drain, Start } from '../policy/drain/index.ts';
import {
  afterClosing,
  afterFailure,
  concludeDrain,
  decideDrainFault,
  endIfDead,
  faultTimeoutFrom,
  giveUpAt,
  HANDED_OVER,
  leavesLoadBalancers,
  needsHeartbeat,
  patienceMs,
  retentionToLearn,
  SIDE_CALL_MS,
  vouchedFor,
} from '../policy/drain/index.ts';
import { notifies, ourCluster, ourUserSteps, readSettings } from '../runtime/environment.ts';
import { abortAt, abortWithin, type Invocation, RETURN_MS } from '../runtime/handler.ts';
import type { Reach } from '../runtime/index.ts';
import {
  amendState,
  askIfOpen,
  drainSettings,
  isHeldByInterim,
  keepOpen,
  learnSettingsKey,
  logger,
  runWaitPass,
  warnOf,
  whyNotRetain,
} from '../runtime/index.ts';
import { noteIfNodeWillStay } from '../runtime/warm-node.ts';
import { readLifecycleEvent, readSpotWarning } from '../state/events.ts';
import { waitStateSchema } from '../state/wait.ts';
import { drainNode } from './index.ts';
import { deregister } from './load-balancers.ts';
import { claimSpot, spotSettings } from './spot.ts';

const SPOT_DEREGISTER_MS = 3_000;
/** How often EC2 is asked about the instance, and how long it may take. A drain can do without the answer. */
const INSTANCE_READ_MS = 10_000;
const EC2_MS = 3_000;
/** How long a drain that would give up waits for a rotation's tag that it cannot read. */
const TAG_WAIT_MS = 2 * 60_000;

const noNode = (message: string): Ending => ({ outcome: 'no-node', message });

/** Reads the state of a `drain` or `interruption` execution. */
export function readDrain({ event, memory }: State, now: number): Drain {
  const state = { firstPassAt: now, ...waitStateSchema.parse(memory) };
  const common = { userSteps: ourUserSteps(), notifies: notifies() };
  const warning = readSpotWarning(event, state.firstPassAt);
  if (warning) {
    const { id: instanceId, startedAt } = warning;
    return {
      ...{ kind: 'spot', instanceId, group: state.spot?.group ?? '', startedAt, allowedSeconds: Infinity, ...common },
      settings: spotSettings(state.spot),
      state: { ...state, reclaimedAt: startedAt + SPOT_NOTICE_MS },
    };
  }
  const { action, metadata, startedAt, origin, destination } = readLifecycleEvent(event, state.firstPassAt);
  const settings = readSettings(metadata);
  return {
    ...{ kind: 'hook', instanceId: action.instanceId, group: action.group, action, startedAt, ...common, state },
    settings: settings.drain,
    allowedSeconds: allowedSecondsOf('terminate', destination, settings),
    comesBack: destination === 'WarmPool' || destination === 'AutoScalingGroup',
    renews: destination === 'AutoScalingGroup',
    leavesPool: origin === 'WarmPool',
    launchesAreGated: settings.launch.enabled,
    comesInCrowds: true,
  };
}

/** Adds the settings that no hook carries, as far as the group is known. */
function completeSettings(drain: Drain): void {
  Object.assign(drain, { settings: drainSettings(drain.settings, drain.group, drain.state.settingsKey) });
}

async function askEc2(drain: Drain, now: number, signal: AbortSignal): Promise<Start> {
  if (drain.state.node && now - (drain.state.instanceSeenAt ?? 0) < INSTANCE_READ_MS) return {};
  amendState(drain, { instanceSeenAt: now });
  try {
    const instance = await readInstance(drain.instanceId, abortWithin(EC2_MS, signal));
    amendState(drain, { vpcId: drain.state.vpcId ?? instance?.vpcId, isSpot: drain.state.isSpot || instance?.isSpot });
    return { instance };
  } catch (error) {
    warnOf('Could not read the instance', error);
    return { ec2Failed: true };
  }
}

/** Settles whether `onTimeout: retain` applies. A fault leaves that to the next pass. */
async function learnRetention(drain: Drain, signal: AbortSignal): Promise<void> {
  const setting = retentionToLearn(drain);
  if (!setting) return;
  try {
    const reason = await whyNotRetain(drain.group, drain.instanceId, signal);
    const warnings = reason ? [`${setting}: retain acts as delete, because ${reason}.`] : [];
    amendState(drain, { retains: !reason, warnings: noted(drain.state.warnings, warnings) });
  } catch (error) {
    warnOf('Could not learn whether the instance can be retained', error);
  }
}

/** A drain that has never seen its pods learns of a rotation's grace periods from the group: at first, and before it gives up. */
async function heedRotation(drain: Drain, isFirstFault: boolean, now: number, signal: AbortSignal): Promise<void> {
  const { failingSince = now, running, heartbeatAt, graceEndsAt = 0 } = drain.state;
  const isBlind = running === undefined && heartbeatAt !== undefined;
  if (!isBlind || (!isFirstFault && now < giveUpAt(failingSince, drain))) return;
  const endsAt = await readGroup(drain.group, signal).then(
    (group) => Date.parse(group?.tags[ROTATION_TAGS.graceEndsAt] ?? '') || 0,
    () => (isFirstFault ? 0 : faultTimeoutFrom(failingSince, drain) + TAG_WAIT_MS),
  );
  if (endsAt > graceEndsAt) amendState(drain, { graceEndsAt: endsAt });
}

/** One repeatable pass over a drain. */
export function drainPass({ step, state: input, vouches }: PassRequest, invocation: Invocation): Promise<State> {
  const { startedAt, endsAt } = invocation;
  const drain = readDrain(input, startedAt);
  const { instanceId, state: given } = drain;
  completeSettings(drain);
  const signal = abortAt(Math.min(endsAt, abortRequestsAt(drain, startedAt)));
  let ec2: Start = {};
  /** For a last call, when the pass's own time may be up. */
  const overtime = (): AbortSignal => abortWithin(RETURN_MS / 2, abortAt(endsAt + RETURN_MS / 2));
  const checked = async (result: Result): Promise<Result> =>
    needsHeartbeat(result, drain) ? vouchedFor(result, await askIfOpen(drain, overtime()), drain) : result;

  const advance = async (reach: Reach): Promise<Result> => {
    // An instance that was retained on its way into the pool leaves it with its pods still running.
    const wasStopped = drain.leavesPool && endIfDead(drain, (await askEc2(drain, startedAt, signal)).instance);
    if (wasStopped) return noNode(`Instance ${instanceId} leaves the warm pool, where it was stopped.`);
    const foreign = !drain.action && !drain.state.spot && (await claimSpot(drain, signal));
    if (foreign) return foreign;
    const yielding = abortWithin(patienceMs(drain, startedAt), signal);
    const beat = keepOpen(drain, startedAt, yielding);
    // The pass ends where a first heartbeat fails, and in a crowd most do, so EC2 is not asked until then.
    if (drain.state.heartbeatAt === undefined) await beat;
    const [closed, fromEc2] = await Promise.all([beat, askEc2(drain, startedAt, yielding)]);
    ec2 = fromEc2;
    if (closed) {
      amendState(drain, afterClosing(drain.state, ec2.instance));
      return closed;
    }
    await Promise.all([learnRetention(drain, yielding), learnSettingsKey(drain, abortWithin(SIDE_CALL_MS, signal))]);
    completeSettings(drain);

    const { failingSince, reclaimedAt, node: known } = drain.state;
    const scope = await reach(failingSince !== undefined && reclaimedAt === undefined);
    if (!scope) return noNode(`Cluster ${ourCluster()} does not exist, so nothing was drained.`);
    const { nodes } = scope.cluster;
    const node = known ? await nodes.get(known) : (await nodes.find(instanceId, ec2.instance)).node;
    if (node) logger.appendKeys({ node: node.name });
    // The first pass may have met a fault before it saw the pods.
    const cordonOnly = step === 'cordon' || (drain.action && drain.state.longestGraceSeconds === undefined);
    const { result } = await drainNode(drain, { ...ec2, node, cordonOnly, machineVouches: vouches }, scope);
    if (drain.comesBack && !drain.renews) await noteIfNodeWillStay(drain, result, scope);
    return result;
  };

  return runWaitPass(drain, input, invocation, {
    of: 'Drain',
    signal,
    async advance(reach) {
      const result = await advance(reach);
      amendState(drain, { failingSince: undefined });
      const isClosed = 'outcome' in result && result.outcome === 'stale';
      if (isClosed && (await isHeldByInterim(drain, overtime()))) amendState(drain, HANDED_OVER);
      return checked(result);
    },
    async afterFault(fault, now) {
      amendState(drain, afterFailure(drain.state, { given, startedAt }, now));
      amendState(drain, afterClosing(drain.state, ec2.instance));
      const isFirstFault = drain.state.failingSince !== given.failingSince;
      // A Spot instance goes whatever the cluster does, and leaving its load balancers needs no cluster.
      if (drain.state.spot && leavesLoadBalancers(drain)) {
        await deregister(drain, now + SPOT_DEREGISTER_MS, { now, signal: abortAt(endsAt + RETURN_MS / 2) });
      }
      await heedRotation(drain, isFirstFault, now, overtime());
      return checked(decideDrainFault(fault, drain, now, ec2.instance));
    },
    conclude: (result, now) => concludeDrain(input, drain, result, now, Math.random()),
  });
}
