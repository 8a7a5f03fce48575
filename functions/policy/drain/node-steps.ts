// The steps of a drain that are about the Node and its instance.
import type { Ending, Instance, Node, Result } from '../../model/index.ts';
import { ANNOTATIONS, formatTime, waitingUntil } from '../../model/index.ts';
import { cutoffOf, FRESH_HEARTBEAT_MS, LAST_REQUEST_MS } from '../deadlines.ts';
import { annotatedTime } from '../node-changes.ts';
import { isAdopted, modeOf } from './mode.ts';
import { recoverOverrides } from './removals.ts';
import type { Drain, Situation, Start, StepResult } from './types.ts';

/** An instance this young may still join, and be given pods, while it waits. EC2 rounds its age to the second. */
const JOINING_MS = 5 * 60_000 + 1000;
/** A first cordon that follows its heartbeat this closely needs no second one, which spares a throttled API. */
const FIRST_CORDON_MS = 15_000;
/** A kubelet may be silent this long for a restart or a brief partition, while its pods go on shutting down. */
const UNREACHABLE_MS = 5 * 60_000;

/** The end of a drain whose instance has died, if it has. */
export function endIfDead({ instanceId }: Drain, instance: Instance | undefined): Ending | undefined {
  if (!instance || instance.power === 'on') return undefined;
  return { outcome: 'node-lost', message: `Instance ${instanceId} is not running, so no pod is left to wait for.` };
}

/** What a drain comes to while it has no Node. */
export function withoutNode(drain: Drain, { instance, ec2Failed }: Start, now: number): Result {
  const { instanceId, startedAt, state } = drain;
  const name = state.node?.name;
  if (name) return { outcome: 'node-lost', message: `Node ${name} was deleted or replaced during its drain.` };
  // Without its age, the instance is at least as old as its event.
  const launchedAt = ec2Failed ? startedAt : instance?.power === 'on' ? instance.launchedAt : 0;
  const until = drain.leavesPool ? 0 : Math.min(launchedAt + JOINING_MS, cutoffOf(drain));
  if (now < until) return waitingUntil(`new instance ${instanceId} to join`, until);
  return { outcome: 'no-node', message: `Instance ${instanceId} has no Node, so there was nothing to drain.` };
}

/** Sees to it, once in each pass, that the server shows the Node as cordoned. */
export function cordonNode(situation: Situation): StepResult {
  const { drain, seen, node, now } = situation;
  const { startedAt, state } = drain;
  const { cordon } = seen.answers;
  // The pods are read first, so that a drain which cannot cordon still knows of their grace periods.
  if (!cordon && seen.fault) return {};
  if (!cordon) {
    const dead = endIfDead(drain, seen.instance);
    if (dead) return { ...recoverOverrides(situation), result: dead };
    // The action may have closed since the last heartbeat, and the instance be on its way back into service.
    const heartbeatWithinMs = state.cordonedAt === undefined ? FIRST_CORDON_MS : FRESH_HEARTBEAT_MS;
    const isNews = (annotatedTime(node, ANNOTATIONS.reclaimedAt) ?? 0) < startedAt;
    const reclaimedAt = modeOf(drain).spotWarning === 'writes' && isNews ? state.reclaimedAt : undefined;
    const { name, uid } = node;
    return { state: { node: { name, uid } }, actions: [{ do: 'cordon', heartbeatWithinMs, reclaimedAt }] };
  }
  if (cordon.closed) return { result: cordon.closed };
  const isUndone = !node.unschedulable && !cordon.refused;
  if (isUndone) return { result: { waitingFor: `node ${node.name} to be cordoned again`, recheckAt: now } };
  if (state.cordonedAt === undefined) {
    const earlier = isAdopted(drain) && !cordon.changed ? annotatedTime(node, ANNOTATIONS.cordoned) : undefined;
    // Another drain has been here first, so there may be many.
    const company = drain.comesInCrowds &&
      !cordon.changed &&
      ANNOTATIONS.cordoned in node.annotations && { crowded: true };
    return { state: { cordonedAt: Math.min(Math.max(earlier ?? now, startedAt), now), ...company } };
  }
  // The pods that landed while someone had uncordoned it did not come in spite of a cordon.
  return cordon.changed && state.cordonedAt < cordon.at ? { state: { cordonedAt: cordon.at, returningSince: {} } } : {};
}

/** Ends a pass whose cordon met a fault. */
export const requireCordon = ({ seen }: Situation): StepResult => (seen.answers.cordon ? {} : { fault: seen.fault });

/** Takes on the deadline that the drain for a Spot warning has left on the Node. */
export function heedSpotWarning({ drain, node }: Situation): StepResult {
  const reclaimedAt = annotatedTime(node, ANNOTATIONS.reclaimedAt) ?? 0;
  // An instance that still runs after that time was only stopped, and has been started again.
  return modeOf(drain).spotWarning === 'heeds' && reclaimedAt > drain.startedAt ? { state: { reclaimedAt } } : {};
}

/** Tells the machine what is on the node before any eviction, in case Lambda then fails. A late drain has no time for that. */
export function returnAfterCordon({ drain, seen, node }: Situation): StepResult {
  const at = seen.answers.cordon?.at ?? 0;
  if (!seen.cordonOnly || at >= cutoffOf(drain) - LAST_REQUEST_MS) return {};
  return { result: { waitingFor: `the pods on node ${node.name} to be evicted`, recheckAt: at } };
}

/** When a Node counts as lost, unless its kubelet reports again first. */
export const lostAt = ({ unreachableSince = Infinity }: Node): number => unreachableSince + UNREACHABLE_MS;

/** Ends a drain whose Node has been unreachable for too long. */
export function endIfUnreachable({ node, now }: Situation): StepResult {
  if (now < lostAt(node)) return {};
  const since = formatTime(lostAt(node) - UNREACHABLE_MS);
  const message = `Node ${node.name} has been unreachable since ${since}, so no pod can confirm its end.`;
  return { result: { outcome: 'node-lost', message } };
}
