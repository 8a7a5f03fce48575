// The run that the schedule starts each minute, and how it tells of what is wrong.
import { startExecution } from '../aws/index.ts';
import { clip, describeError, ENV, formatTime, listSome, type SetupNotice } from '../model/index.ts';
import type { Selection } from '../policy/by-tag/visits.ts';
import {
  abortAt,
  abortWithin,
  environment,
  type Invocation,
  logger,
  measure,
  notifies,
  ourSelection,
  warnOf,
} from '../runtime/index.ts';
import { digest, executionName } from '../state/execution-names.ts';
import { reconcile } from './reconcile.ts';

/** It begins nothing after the first, and is over by the second, so that two runs never overlap. */
const [STOP_MS, END_MS] = [48_000, 57_000];
const NOTICE_MS = 2_000;
/** A fault that has lasted so many runs is no blip. */
const LASTING_RUNS = 5;

/** The groups that had our tag when this function last looked. A cold one finds them by looking at each in turn. */
const suspects = new Set<string>();
/** By group, for how many runs in a row something has been wrong. */
let streaks = new Map<string, number>();

/** An alarm's text is fixed, so a message names the groups. The execution's name makes that once a day. */
async function tell(problems: ReadonlyMap<string, string>, now: number, signal: AbortSignal): Promise<void> {
  const names = [...problems.keys()].sort();
  const input: SetupNotice = {
    setup: { about: clip(listSome(names), 120), text: clip(listSome([...problems.values()]), 1500) },
  };
  const name = executionName('setup', digest([names, formatTime(now).slice(0, 10)]));
  const start = startExecution(environment(ENV.notifyMachine), name, input, abortWithin(NOTICE_MS, signal));
  await start.catch((error: unknown) => warnOf('Could not send the message about the set-up', error));
}

async function run(
  selection: Selection,
  startedAt: number,
): Promise<Record<'problems' | 'faults', Map<string, string>>> {
  const [stop, signal] = [abortAt(startedAt + STOP_MS), abortAt(startedAt + END_MS)];
  try {
    const { problems, faults, uncleared, waits, unvisited } = await reconcile(
      { ...selection, haste: 'none', suspects },
      startedAt,
      stop,
      signal,
    );
    for (const wait of waits.values()) logger.info(wait);
    if (unvisited.length > 0) logger.info(`The next run goes on with ${unvisited.length} more groups`);
    return { problems, faults: new Map([...faults, ...uncleared]) };
  } catch (error) {
    const fault = `The groups that match could not be looked after: ${describeError(error)}`;
    return { problems: new Map(), faults: new Map([['groups by tag', fault]]) };
  }
}

/** One run. It raises the alarm for a group that matches and lacks our hooks. */
export async function keepHooks({ startedAt, endsAt }: Invocation): Promise<void> {
  const { problems, faults } = await run(ourSelection(), startedAt);
  const all = new Map([...faults, ...problems]);
  for (const [group, problem] of all) logger.error('The set-up is broken', { group, problem });
  if (all.size > 0) measure('SetupProblems', all.size);
  streaks = new Map([...all.keys()].map((group) => [group, (streaks.get(group) ?? 0) + 1]));
  const lasting = [...all].filter(([group]) => problems.has(group) || (streaks.get(group) ?? 0) >= LASTING_RUNS);
  if (lasting.length > 0 && notifies()) await tell(new Map(lasting), startedAt, abortAt(endsAt));
}
