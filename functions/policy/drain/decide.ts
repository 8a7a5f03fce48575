// The order of a drain.
import { counted, type Decision, type Result, waitingForAll } from '../../model/index.ts';
import type { WaitState } from '../../state/wait.ts';
import { announceBlocks } from './announce.ts';
import { annotateClocks, keepClock } from './clock.ts';
import { trackRunning } from './closure.ts';
import { askGate, awaitCordon, awaitGroup, awaitUserStep, heedPause } from './gates.ts';
import {
  cordonNode,
  endIfUnreachable,
  heedSpotWarning,
  lostAt,
  requireCordon,
  returnAfterCordon,
  withoutNode,
} from './node-steps.ts';
import { capGrace, checkOwners, closeEvictions, evictPods, sortPods } from './pod-steps.ts';
import { trackRefusals } from './recovery.ts';
import { recoverOverrides, settleRemovals } from './removals.ts';
import { watchFor } from './timing.ts';
import type { Drain, DrainAction, PodVerdict, Situation, Snapshot, StepResult } from './types.ts';
import { awaitBindings, awaitPods, awaitVolumes, leaveLoadBalancers } from './waits.ts';
import { advanceWave } from './waves.ts';

/** Every decision runs these from the top, and stops at the first that has actions or a result. */
const STEPS: readonly ((situation: Situation) => StepResult)[] = [
  cordonNode,
  heedSpotWarning,
  keepClock,
  // What is on the node, and what has become of our earlier work.
  sortPods,
  settleRemovals,
  recoverOverrides,
  trackRunning,
  requireCordon,
  returnAfterCordon,
  endIfUnreachable,
  // What holds back the whole node.
  heedPause,
  awaitCordon,
  awaitGroup,
  awaitUserStep('beforeDrain'),
  // The pods. Behind a gate, only those go that the deadline calls for.
  advanceWave,
  trackRefusals,
  evictPods,
  capGrace,
  announceBlocks,
  closeEvictions,
  annotateClocks,
  askGate,
  leaveLoadBalancers,
  checkOwners,
  awaitPods,
  // The empty node.
  awaitBindings,
  awaitVolumes,
  awaitUserStep('afterDrain'),
  askGate,
  announceBlocks,
  awaitPods,
];

/** What a drain does next, why each pod is treated as it is, and the state to keep. */
type DrainDecision = Decision<DrainAction> & { readonly verdicts: readonly PodVerdict[]; readonly state: WaitState };

function decisionFor(found: Result | undefined, situation: Situation): Decision<DrainAction> {
  const { drain, node, meanwhile, announceAt = Infinity, unvouched } = situation;
  if (unvouched && (found || meanwhile)) return { actions: [{ do: 'heartbeat' }] };
  if (found && 'outcome' in found) return { result: found };
  const waiting = waitingForAll([found, meanwhile]);
  const message = `Node ${node.name} was drained: ${counted(drain.state.evicted, 'pod')} evicted.`;
  if (!waiting) return { result: { outcome: 'drained', message } };
  return watchFor({ ...waiting, recheckAt: Math.min(waiting.recheckAt, lostAt(node), announceAt) }, situation);
}

/** Decides what a drain does now. Every kind of drain goes through here. */
export function decideDrain(drain: Drain, seen: Snapshot, now: number): DrainDecision {
  const { node, fault } = seen;
  if (fault?.halts) return { error: fault.error, verdicts: [], state: drain.state };
  if (!node) {
    const state = drain.state.node ? drain.state : { ...drain.state, running: '' };
    return { result: withoutNode(drain, seen, now), verdicts: [], state };
  }

  // The steps' results are gathered in place, since a pass decides anew at each change that it sees.
  const situation: Situation = {
    drain: { ...drain, state: { ...drain.state } },
    seen,
    now,
    node,
    remaining: [],
    verdicts: [],
  };
  const known = () => ({ verdicts: situation.verdicts, state: situation.drain.state });
  for (const step of STEPS) {
    const { state, actions = [], result, fault, ...learned } = step(situation);
    Object.assign(situation, learned);
    Object.assign(situation.drain.state, state);
    if (actions.length > 0) return { actions, ...known() };
    if (fault) return { error: fault.error, ...known() };
    if (result) return { ...decisionFor(result, situation), ...known() };
  }
  return { ...decisionFor(undefined, situation), ...known() };
}
