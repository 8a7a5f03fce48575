// The steps that hold back every pod of the node. The first to set a gate wins.
import { type Group, isLaunching, isServing, noted } from '../../model/index.ts';
import { cutoffOf } from '../deadlines.ts';
import { isPaused } from '../node-changes.ts';
import { modeOf } from './mode.ts';
import { describeReason, type Reason } from './reasons.ts';
import { withOverride } from './record.ts';
import { slowWorkLimit, timeoutFrom } from './timing.ts';
import type { Drain, DrainAction, Hold, Situation, StepResult } from './types.ts';

const LONGEST_GROUP_WAIT_MS = 5 * 60_000;
/** Above this, the launch gate is taken to have seen the group's nodes Ready, which spares a read of each. */
const LARGE_GROUP = 10;

/** A gate that is yet to be asked about. That may be slow, so a pod that the deadline calls for goes first. */
const unchecked = (needs: DrainAction): Hold => ({ reason: { is: 'unchecked' }, until: Infinity, needs });

/** Holds a drain that an operator has paused. */
export function heedPause({ drain, node }: Situation): StepResult {
  const until = cutoffOf(drain);
  return isPaused(node) ? { gate: { reason: { is: 'paused' }, until }, state: { holdEndsAt: until } } : {};
}

/** Holds a drain until the group's other terminating nodes are cordoned and a replacement is Ready, so that pods move once. */
export function awaitGroup({ drain, seen, gate, remaining }: Situation): StepResult {
  const { state } = drain;
  if (gate || !modeOf(drain).readsGroup || state.groupReady) return {};
  if (!seen.answers.group) return { gate: unchecked({ do: 'check-group', hasPods: remaining.length > 0 }) };
  const { siblingsCordoned, lacks, at } = seen.answers.group;
  if (!lacks || remaining.length === 0) return { state: { siblingsCordoned, groupReady: true } };
  const until = (state.cordonedAt ?? drain.startedAt) + LONGEST_GROUP_WAIT_MS;
  if (at < until) return { state: { siblingsCordoned }, gate: { reason: lacks, until } };
  const warnings = noted(state.warnings, [`Went on after waiting 5 minutes for ${describeReason(lacks)}.`]);
  return { state: { siblingsCordoned, groupReady: true, warnings } };
}

/** The instances of a group whose Nodes must be read to tell whether it is short of working ones. */
export function instancesToCheck(group: Group, { launchesAreGated }: Drain): string[] {
  const ids = group.instances.filter(isServing).map(({ id }) => id);
  const isPlain = group.weighted || group.desired === 0 || ids.length < group.desired;
  return isPlain || (launchesAreGated && ids.length > LARGE_GROUP) ? [] : ids;
}

/** Why a group is short of working nodes, if it is. `notReady` of the instances that were checked have no Ready Node. */
export function shortfallOf({ weighted, instances, desired }: Group, notReady: number): Reason | undefined {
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

    const timeout = timeoutFrom(progress.askedAt, drain);
    const reason: Reason = { is: 'user-step', step, message: answer.notDone };
    const hold: Hold = { reason, until: Math.min(timeout, cutoffOf(drain)) };
    if (answer.at < timeout) return { gate: hold };
    if (!modeOf(drain).mayForce) {
      const message = `The step ${step} was not done at drain.timeout (${answer.notDone}).`;
      return { gate: { ...hold, ending: { outcome: 'retained', message } } };
    }
    const overrides = withOverride(state, `the step ${step}, passed over at drain.timeout (${answer.notDone})`);
    return { state: { ...over, overrides, overridden: state.overridden + 1 } };
  };
}

/** Asks what the gate needs to know. */
export const askGate = ({ gate }: Situation): StepResult => ({ actions: gate?.needs && [gate.needs] });
