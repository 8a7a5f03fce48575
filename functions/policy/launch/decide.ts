// Whether a new instance may serve, or be stopped in the warm pool.
import { ANNOTATIONS, type Node, POLL_MS, type Pod, waitingUntil } from '../../model/index.ts';
import { atDeadline, cutoffOf, watchLimit } from '../deadlines.ts';
import { isBeingReclaimed } from '../node-changes.ts';
import { act, end, type Launch, UNGATED, WATCHED_MS, warmupEndsAt } from './launch.ts';
import { isMeantFor, isReadySince, whatItLacks } from './readiness.ts';
import { whileLacking } from './timeout.ts';
import type { Lack, LaunchDecision, LaunchSnapshot } from './types.ts';

/** A DaemonSet creates its pod only once the taints have gone, so a node must look complete for this long. */
const SETTLE_MS = 2_000;

/** Decides what a launch does now. */
export function decideLaunch(launch: Launch, seen: LaunchSnapshot, now: number): LaunchDecision {
  const { stage, node, heartbeat } = seen;
  const { enabled } = launch.settings.launch;
  const isWatched = enabled && now < launch.startedAt + WATCHED_MS && !seen.watchBroke && !seen.recheck;
  const limit = Math.min(seen.returnBy, watchLimit(launch), launch.intoPool ? warmupEndsAt(launch) : Infinity);
  const watch = isWatched && now < limit ? { watchUntil: limit } : undefined;

  if (!stage) return act({ do: 'find-node' });
  if (enabled && !launch.intoPool && isDestroyed(seen)) {
    return end('node-lost', `Instance ${launch.instanceId} was stopped or terminated before it could serve.`);
  }
  if (stage === 'searching' && node) return act({ do: launch.intoPool ? 'drain' : 'welcome-back', node });
  if (stage === 'searching' && watch) return watch;
  if (!enabled) return { result: UNGATED };
  if (heartbeat && heartbeat !== 'open') return { result: heartbeat };
  return (launch.intoPool ? intoPool : intoService)(launch, seen, now, watch);
}

/** Keeps pods off a warming instance. An answer at once would stop it in mid-bootstrap. */
function intoPool(launch: Launch, seen: LaunchSnapshot, now: number, watch?: LaunchDecision): LaunchDecision {
  const { node, drained } = seen;
  const isUnfinished = drained && (!('outcome' in drained) || drained.outcome === 'stale');
  if (isUnfinished) return { result: atDeadline(drained, launch, now) };
  if (node && launch.state.cordonedAt !== undefined) {
    if (node.ready) return end('warmed', `Node ${node.name} is Ready, cordoned and empty.`);
    if (watch) return watch;
  }
  const endsAt = warmupEndsAt(launch);
  if (now >= endsAt) return end('warmed', `Instance ${launch.instanceId} has had its warm-up.`);
  return { result: atDeadline(waitingUntil('the instance to warm up', endsAt), launch, now) };
}

/** An instance that is drawn from the pool may still be shown as stopped. A pool has no Spot instances. */
function isDestroyed({ instance }: LaunchSnapshot): boolean {
  return instance?.power === 'terminated' || (instance?.power === 'off' && instance.isSpot === true);
}

/** A Node's pods, and the DaemonSet pods that wait to be bound to it. One that has just been bound is in both lists. */
function podsFor(node: Node, { pods = [], unscheduled = [] }: LaunchSnapshot): Pod[] {
  const waiting = unscheduled.filter((pod) => isMeantFor(pod, node) && !pods.some(({ uid }) => uid === pod.uid));
  return [...pods, ...waiting];
}

/** The gate for an instance that is about to serve. */
function intoService(launch: Launch, seen: LaunchSnapshot, now: number, watch?: LaunchDecision): LaunchDecision {
  const { node, launchCheck, completeSince = now } = seen;
  const lacking = (lack: Lack): LaunchDecision => whileLacking(lack, launch, seen, now);
  if (node && isBeingReclaimed(node, now)) {
    return end('node-lost', `EC2 is taking Spot instance ${launch.instanceId} back, so its Node will not serve.`);
  }
  const { notDone } = launchCheck ?? {};
  if (notDone) return lacking({ what: `the step launchCheck (${notDone})`, nodeIsReady: true, polled: true });
  if (launchCheck) return end('ready', `Node ${launch.state.node?.name} is Ready.`);
  if (!node) return lacking({ what: 'its Node to register' });
  const bootedAt = launch.state.bootedAt ?? launch.startedAt;
  if (!isReadySince(node, bootedAt)) return watch ?? lacking({ what: `node ${node.name} to report Ready` });
  if (node.unschedulable) {
    // The cordon may be our own drain's, if the instance has been terminated meanwhile.
    if (!seen.heartbeat) return act({ do: 'heartbeat' });
    // A Spot warning's drain says so just after its cordon. The next pass undoes one that no drain needs.
    const isOurs = ANNOTATIONS.cordoned in node.annotations;
    if (isOurs) return watch ?? lacking({ what: `our own cordon of node ${node.name} to go`, nodeIsReady: true });
    const remedy = 'Uncordon it when it should serve.';
    return end('degraded', `Node ${node.name} is Ready, but someone else has cordoned it. ${remedy}`);
  }
  const what = whatItLacks(node, podsFor(node, seen), launch.settings.launch);
  if (what) return watch ?? lacking({ what, nodeIsReady: true });
  const settledAt = completeSince + SETTLE_MS;
  if (now < settledAt && !seen.watchBroke) return { watchUntil: settledAt, completeSince };
  // A watch may have broken or stalled, and none shows a pod that is not bound.
  if ((seen.confirmedAfter ?? 0) < settledAt)
    return { ...act({ do: 'confirm', node, after: settledAt }), completeSince };
  return act({ do: 'ask-step', node, by: Math.max(Math.min(seen.returnBy, cutoffOf(launch)), now + POLL_MS) });
}
