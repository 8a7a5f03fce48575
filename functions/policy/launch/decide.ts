// Whether a new instance may serve, or be stopped in the warm pool.
import type { Decision, Ending, Node, Outcome, Pod, Result } from '../../model/index.ts';
import { liveliest, POLL_MS, waitingUntil } from '../../model/index.ts';
import { atDeadline, cutoffOf, watchLimit } from '../deadlines.ts';
import { type Launch, UNGATED, unverified, WATCHED_MS, warmupEndsAt } from './launch.ts';
import { isReadySince, whatItLacks } from './readiness.ts';

/** A DaemonSet creates its pod only once the taints have gone, so a node must look complete for this long. */
const SETTLE_MS = 2_000;

/** What this pass has seen of a launch. Each field is absent until the action that gives it has been carried out. */
export interface LaunchSnapshot {
  readonly returnBy: number;
  readonly watchBroke?: boolean;
  /** `searching` watches all Nodes for the instance's own. `following` has found it, or has stopped searching. */
  readonly stage?: 'searching' | 'following';
  readonly node?: Node;
  readonly pods?: readonly Pod[];
  /** Since when the Node has lacked nothing, as the last decision gave it. */
  readonly completeSince?: number;
  /** What a heartbeat has just shown. */
  readonly heartbeat?: Ending | 'open';
  readonly drained?: Result;
  readonly launchCheck?: { readonly notDone?: string };
  /** Every Node, read afresh at the timeout, and what was lacking until then. */
  readonly recheck?: { readonly nodes: readonly Node[]; readonly lacked: string };
  /** The instances of every managed group. */
  readonly managed?: readonly string[];
}

/** What the driver is to do. `welcome-back` clears a Node of what its last departure left on it. */
export type LaunchAction =
  | { readonly do: 'find-node' | 'heartbeat' | 'read-managed' }
  | { readonly do: 'welcome-back' | 'drain'; readonly node: Node }
  | { readonly do: 'ask-step'; readonly node: Node; readonly by: number }
  | { readonly do: 'recheck'; readonly lacked: string };

type LaunchDecision = Decision<LaunchAction> & Pick<LaunchSnapshot, 'completeSince'>;

/** What a launch still lacks. */
type Lack = { readonly what: string; readonly nodeIsReady?: boolean; readonly polled?: boolean };

const act = (action: LaunchAction): LaunchDecision => ({ actions: [action] });
const end = (outcome: Outcome, message: string): LaunchDecision => ({ result: { outcome, message } });

/** Decides what a launch does now. */
export function decideLaunch(launch: Launch, seen: LaunchSnapshot, now: number): LaunchDecision {
  const { stage, node, heartbeat } = seen;
  const { enabled } = launch.settings.launch;
  const isWatched = enabled && now < launch.startedAt + WATCHED_MS && !seen.watchBroke && !seen.recheck;
  const limit = Math.min(seen.returnBy, watchLimit(launch), launch.intoPool ? warmupEndsAt(launch) : Infinity);
  const watch = isWatched && now < limit ? { watchUntil: limit } : undefined;

  if (!stage) return act({ do: 'find-node' });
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

/** The gate for an instance that is about to serve. */
function intoService(launch: Launch, seen: LaunchSnapshot, now: number, watch?: LaunchDecision): LaunchDecision {
  const { node, pods = [], launchCheck, completeSince = now } = seen;
  const lacking = (lack: Lack): LaunchDecision => whileLacking(lack, launch, seen, now);
  const { notDone } = launchCheck ?? {};
  if (notDone) return lacking({ what: `the step launchCheck (${notDone})`, nodeIsReady: true, polled: true });
  if (launchCheck) return end('ready', `Node ${launch.state.node?.name} is Ready.`);
  if (!node) return lacking({ what: 'its Node to register' });
  const bootedAt = launch.state.bootedAt ?? launch.startedAt;
  if (!isReadySince(node, bootedAt)) return watch ?? lacking({ what: `node ${node.name} to report Ready` });
  if (node.unschedulable) {
    // The cordon may be our own drain's, if the instance has been terminated meanwhile.
    if (!seen.heartbeat) return act({ do: 'heartbeat' });
    const remedy = 'Uncordon it when it should serve.';
    return end('degraded', `Node ${node.name} is Ready, but someone else has cordoned it. ${remedy}`);
  }
  const what = whatItLacks(node, pods, launch.settings.launch);
  if (what) return watch ?? lacking({ what, nodeIsReady: true });
  const settledAt = completeSince + SETTLE_MS;
  if (now < settledAt && !seen.watchBroke) return { watchUntil: settledAt, completeSince };
  return act({ do: 'ask-step', node, by: Math.max(Math.min(seen.returnBy, cutoffOf(launch)), now + POLL_MS) });
}

/** Waits for what is lacking until launch.timeout. Then it abandons only an instance that is shown to be at fault. */
function whileLacking(lack: Lack, launch: Launch, { recheck, managed }: LaunchSnapshot, now: number): LaunchDecision {
  const { what, nodeIsReady, polled } = lack;
  if (now < cutoffOf(launch)) return { result: waitingUntil(what, cutoffOf(launch), { polled }) };
  const timedOut = (what: string): string => `launch.timeout passed while waiting for ${what}`;
  if (nodeIsReady) return end('degraded', `${timedOut(what)}. The Node is Ready, so it enters service.`);
  // A watch can stall without an error, so nothing is abandoned on its word.
  if (!recheck) return act({ do: 'recheck', lacked: what });

  const why = timedOut(recheck.lacked);
  const looksReady = liveliest(recheck.nodes, launch.instanceId)?.ready;
  const doubt = looksReady ? 'its Ready condition may be an old one' : launch.state.gap;
  if (doubt) return { result: unverified(`${why}, and ${doubt}`) };
  if (!managed) return act({ do: 'read-managed' });
  const others = new Set<string | undefined>(managed.filter((id) => id !== launch.instanceId));
  const clusterWorks = recheck.nodes.some(({ ready, instanceId }) => ready && others.has(instanceId));
  if (!clusterWorks) return { result: unverified(`${why}, and no other managed instance is a Ready Node`) };
  return end('not-ready', `${why}, so the instance is abandoned. Check its image, user data and console output.`);
}
