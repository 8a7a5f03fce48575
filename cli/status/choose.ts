// Which executions are worth a call, and a place on the screen.
import type { Listed } from '../account/executions.ts';
import { MACHINES } from '../account/stacks.ts';
import { DRY_RUN_PREFIX } from '../rotate/names.ts';
import type { Entry } from './entries.ts';

/** How many of what is open get their details. */
export const MOST_SHOWN = 6;
const MOST_LATEST = 3;
/** A Spot warning for another cluster's instance, and two ends of a rotation that are none. */
const UNEVENTFUL = ['ignored', 'planned', 'continued'];

const isRed = ({ status }: { status?: string }): boolean => status !== 'SUCCEEDED';

/** Those that run: rotations and Spot drains first, and then the oldest, which is likeliest to be stuck. */
export function runningIn(executions: readonly Listed[]): Listed[] {
  const rank = ({ machine }: Listed): number => Math.min(MACHINES.indexOf(machine), MACHINES.indexOf('drain'));
  return executions
    .filter(({ status }) => status === 'RUNNING')
    .sort((a, b) => rank(a) - rank(b) || a.startedAt - b.startedAt);
}

/** Those that have ended, the latest first. */
export function endedIn(executions: readonly Listed[]): Listed[] {
  return executions
    .filter(({ status, name }) => status !== 'RUNNING' && !name.startsWith(DRY_RUN_PREFIX))
    .sort((a, b) => (b.endedAt ?? 0) - (a.endedAt ?? 0));
}

/** The latest few of each machine, since any may prove uneventful, and the latest failure. */
export function worthReading(ended: readonly Listed[]): Listed[] {
  const few = MACHINES.flatMap((machine) => ended.filter((it) => it.machine === machine).slice(0, MOST_LATEST));
  const failure = ended.find(isRed);
  return ended.filter((it) => it === failure || few.includes(it));
}

/** The rotations whose failure may concern an instance: the latest few, and any that ran when one of its executions began. */
export function failedRotations(ended: readonly Listed[], own: readonly Listed[]): Listed[] {
  const rotations = ended.filter(({ machine }) => machine === 'rotate');
  const ranThen = ({ startedAt, endedAt = 0 }: Listed): boolean =>
    own.some((it) => startedAt <= it.startedAt && it.startedAt <= endedAt);
  return rotations.filter((it, at) => isRed(it) && (at < MOST_LATEST || ranThen(it))).slice(0, MOST_LATEST);
}

/** Of ended executions, the latest few. The latest failure is kept, so that successes cannot hide it. */
export function latestOf(entries: readonly Entry[]): Entry[] {
  const eventful = entries.filter(({ outcome = '' }) => !UNEVENTFUL.includes(outcome));
  const failure = eventful.find(isRed);
  return eventful.filter((it, at) => at < MOST_LATEST || it === failure);
}
