// The clock by which a drain times refusals and holds. A pause stops it, and the annotation `force` runs it out.
import { ANNOTATIONS, formatTime } from '../../model/index.ts';
import type { WaitState } from '../../state/wait.ts';
import { isAskedTo } from '../node-changes.ts';
import { isAdopted, modeOf } from './mode.ts';
import type { Drain, DrainAction, Situation, StepResult } from './types.ts';

type Moment = { readonly drain: Drain; readonly now: number };

/** The time at which the drain's clock shows a second, if no pause comes between. */
export function timeOfSecond(second: number, { drain: { startedAt, state }, now }: Moment): number {
  return startedAt + (state.pausedMs ?? 0) + (now - (state.pausedAt ?? now)) + second * 1000;
}

/** The second that the drain's clock shows at a time since the last pause. */
export const secondAt = (time: number, moment: Moment): number => Math.ceil((time - timeOfSecond(0, moment)) / 1000);

const formatUp = (time: number): string => formatTime(Math.ceil(time / 1000) * 1000);

/** The clocks that an earlier execution of this drain has left on the Node. */
function inherited({ drain, node, now }: Situation): Partial<WaitState> {
  const { startedAt, state } = drain;
  if (!isAdopted(drain) || state.unpausedAt !== undefined) return {};
  const ofThisDrain = (text = ''): number | undefined => [Date.parse(text)].find((it) => it >= startedAt && it <= now);
  const [number, time] = node.annotations[ANNOTATIONS.wave]?.split(' ') ?? [];
  const waveAt = Number(number) >= 1 ? ofThisDrain(time) : undefined;
  const [zero = startedAt, pausedAt] = node.annotations[ANNOTATIONS.clock]?.split(' ').map(ofThisDrain) ?? [];
  const wave = state.wave ?? (waveAt === undefined ? undefined : { number: Number(number), startedAt: waveAt });
  return { wave, pausedMs: zero - startedAt, pausedAt, unpausedAt: Math.max(zero, wave?.startedAt ?? 0) };
}

/** Puts off what is timed from a moment, by the length of a pause that has ended. */
function resumed({ pausedMs = 0, wave, beforeDrain, afterDrain }: WaitState, ms: number, now: number) {
  const later = (time: number): number => Math.min(time + ms, now);
  return {
    ...{ pausedAt: undefined, pausedMs: pausedMs + ms },
    wave: wave && { ...wave, startedAt: later(wave.startedAt) },
    beforeDrain: beforeDrain && { ...beforeDrain, askedAt: later(beforeDrain.askedAt) },
    afterDrain: afterDrain && { ...afterDrain, askedAt: later(afterDrain.askedAt) },
  };
}

/** Follows the operator's annotations. A pause counts from the last time that we saw none, and outranks `force`. */
export function keepClock(situation: Situation): StepResult {
  const { drain, node, now } = situation;
  const taken = inherited(situation);
  const state = { ...drain.state, ...taken };
  const { pausedAt, unpausedAt = drain.startedAt } = state;
  const paused = { pausedAt: pausedAt ?? unpausedAt, unpausedAt, hurried: undefined };
  if (isAskedTo(node, 'pause')) return { state: { ...taken, ...paused } };
  const running = pausedAt === undefined ? undefined : resumed(state, now - pausedAt, now);
  return { state: { ...taken, ...running, unpausedAt: now, hurried: isAskedTo(node, 'force') || undefined } };
}

/** Writes pauses, and a wave that meets a refusal, on the Node, so that an execution which takes over does not time them afresh. */
export function annotateClocks({ drain, seen }: Situation): StepResult {
  const { wave, pausedAt, pausedMs = 0 } = drain.state;
  if (!modeOf(drain).mayBeAdopted) return {};
  const write = (key: 'wave' | 'clock', value: string): DrainAction[] =>
    seen.answers[key]?.value === value ? [] : [{ do: 'annotate', key, value }];
  const times = [drain.startedAt + pausedMs, pausedAt ?? []].flat();
  const refused = wave && [...seen.attempts.values()].some(({ refusal, at }) => refusal && at >= wave.startedAt);
  const actions = [
    ...(refused ? write('wave', `${wave.number} ${formatUp(wave.startedAt)}`) : []),
    ...(pausedMs > 0 || pausedAt !== undefined ? write('clock', times.map(formatUp).join(' ')) : []),
  ];
  // Two patches of one Node at once would conflict.
  return { actions: actions.slice(0, 1) };
}
