// What it means when a drain's action closes under it: another tool completes it, or its hook times out or is deleted.
import {
  clip,
  type Ending,
  FOUND_CLOSED,
  type Instance,
  listSome,
  nameOf,
  type Result,
  type State,
  waitingUntil,
} from '../../model/index.ts';
import type { WaitState } from '../../state/wait.ts';
import { cutoffOf } from '../deadlines.ts';
import type { Drain, Situation, StepResult } from './types.ts';

/** A heartbeat this recent vouches for the pods' last moments, which spares most drains a call. */
const RECENT_HEARTBEAT_MS = 5_000;
const REMEDY = "Look for another tool that completes our hook's actions, and for a hook that timed out or was deleted.";

/**
 * Keeps the names of pods that run. They are dropped only once a heartbeat shows that the action has outlasted them.
 * In a crowd that waits for the rest of the decision: if the drain ends there, its completion shows the same.
 */
export function trackRunning({ drain, seen, remaining, verdicts, now }: Situation): StepResult {
  const { running, heartbeatAt = 0, crowded, groupReady } = drain.state;
  if (!drain.action) return {};
  const stopping = verdicts.filter((verdict) => verdict.do === 'await-exit').map(({ pod }) => pod);
  const names = clip(listSome([...remaining, ...stopping].map(nameOf)), 400);
  const { heartbeat } = seen.answers;
  if (heartbeat?.closed) return { result: heartbeat.closed };
  const isVouchedFor = names || !running || heartbeat || now - heartbeatAt < RECENT_HEARTBEAT_MS;
  if (isVouchedFor) return { state: { running: names } };
  return crowded && groupReady && seen.machineVouches ? { unvouched: true } : { actions: [{ do: 'heartbeat' }] };
}

/** The cause for the machine, should the completion of a drain that has ended well find its action closed. */
export function causeIfClosed({ outcome }: Ending, { instanceId, state }: Drain): string | undefined {
  if (outcome !== 'drained' || !state.running) return undefined;
  return `${FOUND_CLOSED}, so pods may still have run on ${instanceId} when it was (${state.running}). ${REMEDY}`;
}

/** Whether a result would pass for harmless, although the instance may have gone because its action was closed. */
export function needsHeartbeat(result: Result, { state }: Drain): boolean {
  return 'outcome' in result && result.outcome === 'node-lost' && state.running !== '';
}

/** Such a result, given what that heartbeat showed. The instance has gone, so nothing is lost by waiting for an answer. */
export function vouchedFor(result: Result, answer: Ending | 'open' | undefined, drain: Drain): Result {
  if (answer) return answer === 'open' ? result : answer;
  return waitingUntil("Auto Scaling to say whether a lost node's action was closed under its pods", cutoffOf(drain));
}

/** What the state gains when the action is found closed, or cannot be asked about. A stale event is about an instance that runs on, or went before it. */
export function afterClosing({ failingSince }: WaitState, instance: Instance | undefined): Partial<WaitState> {
  return failingSince !== undefined && instance && instance.power !== 'on' ? { missed: true } : {};
}

/** What it gains when another hook of ours still holds the instance. The pods that run are that drain's to report. */
export const HANDED_OVER: Partial<WaitState> = { running: '' };

/** The outcome if an action that we have held is found closed. */
export function outcomeIfClosed({ running, deleted, overridden }: WaitState): NonNullable<State['next']['ifClosed']> {
  if (running !== '') return 'released-early';
  return deleted + overridden > 0 ? 'forced' : 'stale';
}

/** An ending for an action that we have held, which is no longer `stale` if pods may have run when that closed. */
export function withClosure(ending: Ending, state: WaitState): Ending {
  if (ending.outcome !== 'stale' || outcomeIfClosed(state) !== 'released-early') return ending;
  const when = state.running ? `while pods still ran (${state.running})` : 'before we could see its pods';
  return { outcome: 'released-early', message: `${ending.message} It was closed ${when}. ${REMEDY}` };
}
