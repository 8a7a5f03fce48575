// The steps that hold back every pod of the node. The first to set a gate wins.
import { type Group, isLaunching, isServing, noted } from '../../model/index.ts';
import type { GroupNote } from '../../state/notes.ts';
import type { WaitState } from '../../state/wait.ts';
import { cutoffOf } from '../deadlines.ts';
import { modeOf } from './mode.ts';
import { describeLimit, describeReason, type Reason } from './reasons.ts';
import { withOverride } from './removals.ts';
import { evictBy, lastStart, slowWorkLimit, timeoutFrom, unlessForced } from './timing.ts';
import type { Block, Drain, DrainAction, Hold, Situation, StepResult } from './types.ts';

const LONGEST_GROUP_WAIT_MS = 5 * 60_000;
/** What an empty node keeps of its time, for leaving its load balancers. */
const LEAVING_SECONDS = 30;
/** Above this, a group's Nodes are not read one by one, and the launch gate is taken to have seen them Ready. */
export const LARGE_GROUP = 10;

/** A gate that is yet to be asked about. That may be slow, so a pod that the deadline calls for goes first. */
const unchecked = (needs: DrainAction): Hold => ({ reason: { is: 'unchecked' }, until: Infinity, needs });

/** Holds a drain that an operator has paused. */
export function heedPause({ drain }: Situation): StepResult {
  const until = cutoffOf(drain);
  if (drain.state.pausedAt === undefined) return {};
  return { gate: { reason: { is: 'paused' }, until }, state: { holdEndsAt: until } };
}

/** What refuses the whole drain, as of when, and what an override of it adds to the state. */
type Refuser = { name: string; message: string; at: number; over: Partial<WaitState> };

/** Honours such a refusal. It ends in an override or in a stop. */
function honour(block: Block, { name, message, at, over }: Refuser, drain: Drain): StepResult {
  const hold = { reason: block.reason, until: block.at };
  if (at < unlessForced(block.at, drain)) return { gate: { ...hold, block } };
  const limit = describeLimit(drain.state.hurried ? 'force' : block.limit);
  const why = `The ${name} was not done ${limit} (${message}).`;
  const ending = { outcome: 'retained', message: why, limit: block.limit } as const;
  if (!modeOf(drain).mayOverride) return { gate: { ...hold, ending } };
  return { state: { ...withOverride(drain.state, `the ${name}, passed over ${limit} (${message})`), ...over } };
}

/** A refusal that began at a time, and lasts for drain.timeout or until `last`. */
function blockFrom(since: number, last: number, reason: Reason, drain: Drain): Block {
  const timeoutAt = timeoutFrom(since, drain);
  return { reason, since, at: Math.min(timeoutAt, last), limit: timeoutAt <= last ? 'timeout' : 'deadline' };
}

/** Holds a drain whose cordon is refused. Its pods may come back, but in the end that is better than no SIGTERM at all. */
export function awaitCordon({ drain, seen, node, gate, remaining, now }: Situation): StepResult {
  const { cordonedAt = now, pausedMs = 0, uncordoned } = drain.state;
  const message = seen.answers.cordon?.refused;
  if (gate || !message || node.unschedulable || uncordoned || remaining.length === 0) return {};
  const last = Math.min(...remaining.map((pod) => evictBy(pod, drain)));
  const block = blockFrom(cordonedAt + pausedMs, last, { is: 'cordon-refused', message }, drain);
  return honour(block, { name: 'cordon', message, at: now, over: { uncordoned: true } }, drain);
}

/**
 * Holds a drain until the group's other terminating nodes are cordoned and a replacement is Ready, so that pods move once.
 * A Ready node with nothing to evict waits too, since it may serve through a DaemonSet or pass on a load balancer's traffic.
 * Nothing replaces one that is on its way to the warm pool or out of it.
 */
export function awaitGroup({ drain, seen, node, gate, remaining, now }: Situation): StepResult {
  const { state } = drain;
  if (gate || !modeOf(drain).readsGroup || state.groupReady) return {};
  const serves = node.ready && !drain.leavesPool && !drain.comesBack && now < lastStart(LEAVING_SECONDS, drain);
  const wantsReplacement = !drain.renews && !state.hurried && (remaining.length > 0 || serves);
  if (!seen.answers.group) return { gate: unchecked({ do: 'check-group', wantsReplacement }) };
  const { lacks, at, ...learned } = seen.answers.group;
  if (!lacks || !wantsReplacement) return { state: { ...learned, groupReady: true } };
  const limit = (state.cordonedAt ?? drain.startedAt) + (state.pausedMs ?? 0) + LONGEST_GROUP_WAIT_MS;
  const until = remaining.length > 0 ? limit : Math.min(limit, lastStart(LEAVING_SECONDS, drain));
  if (at < limit) return { state: learned, gate: { reason: lacks, until } };
  const warnings = noted(state.warnings, [`Went on after waiting 5 minutes for ${describeReason(lacks)}.`]);
  return { state: { ...learned, groupReady: true, warnings } };
}

/** The instances of a group whose Nodes must be read to tell whether it is short of working ones. */
export function instancesToCheck(group: Group, { launchesAreGated }: Drain): string[] {
  const ids = group.instances.filter(isServing).map(({ id }) => id);
  const isPlain = group.weighted || group.desired === 0 || ids.length < group.desired;
  return isPlain || (launchesAreGated && ids.length > LARGE_GROUP) ? [] : ids;
}

/** Why a group is short of working nodes, if it is. `notReady` of the instances that were checked have no Ready Node. */
export function shortfallOf({ weighted, instances, desired }: Group, notReady: number): GroupNote['lacks'] {
  // Desired capacity then counts weights or vCPUs, not instances.
  if (weighted) return instances.some(isLaunching) ? { is: 'launching' } : undefined;
  const ready = instances.filter(isServing).length - notReady;
  return ready < desired ? { is: 'capacity', ready, desired } : undefined;
}

/** Holds a drain for one of the user's steps. It is waited for as a refusal is: for `drain.timeout`. */
export function awaitUserStep(step: 'beforeDrain' | 'afterDrain'): (situation: Situation) => StepResult {
  return (situation) => {
    const { drain, seen, gate, now } = situation;
    const { state } = drain;
    const progress = state[step] ?? { askedAt: now, over: false };
    if (gate || !modeOf(drain).runsUserSteps || !drain.userSteps[step] || progress.over) return {};
    const [answer, by] = [seen.answers[step], slowWorkLimit(situation)];
    if (!answer) return { gate: unchecked({ do: 'ask-step', step, by }), state: { [step]: progress } };
    const over = { [step]: { ...progress, over: true } };
    if (!answer.notDone) return { state: over };
    const { notDone: message, at } = answer;
    const block = blockFrom(progress.askedAt, cutoffOf(drain), { is: 'user-step', step, message }, drain);
    return honour(block, { name: `step ${step}`, message, at, over }, drain);
  };
}

/** Asks what the gate needs to know. */
export const askGate = ({ gate }: Situation): StepResult => ({ actions: gate?.needs && [gate.needs] });
