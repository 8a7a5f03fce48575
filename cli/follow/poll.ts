// Asks again and again, through faults that pass, until the operator interrupts.
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { PassingFault } from '../account/errors.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const LONGEST_BACK_OFF_MS = 30_000;
/** So that a pipeline does not hang for good. */
const PATIENCE_MS = 15 * 60_000;

/** Aborts on Ctrl-C and its like, with the exit status that a shell would report as its reason. A second one kills. */
export function interruption(): AbortSignal {
  const interrupted = new AbortController();
  for (const name of SIGNALS) process.once(name, () => interrupted.abort(128 + constants.signals[name]));
  return interrupted.signal;
}

/** What some work comes to, or undefined as soon as it is interrupted. */
async function unlessInterrupted<T>(work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  const { promise, resolve } = Promise.withResolvers<undefined>();
  const giveUp = (): void => resolve(undefined);
  if (signal.aborted) giveUp();
  signal.addEventListener('abort', giveUp);
  return Promise.race([promise, work]).finally(() => signal.removeEventListener('abort', giveUp));
}

/** Ends the process once its output is written, since a request that is under way would keep it. */
export function exitSoon(status: number): void {
  process.exitCode = status;
  process.stderr.write('', () => process.stdout.write('', () => process.exit()));
}

/** How to poll. */
export interface Pace {
  readonly signal: AbortSignal;
  /** The pause after so many answers. */
  pauseMs(answers: number): number;
  onFault(message: string): void;
}

/** Each answer, until the signal. It throws a fault that will not pass, or has not in a quarter of an hour. */
export async function* poll<T>(ask: () => Promise<T>, { signal, pauseMs, onFault }: Pace): AsyncGenerator<T> {
  let [answers, faults, answeredAt] = [0, 0, Date.now()];
  while (!signal.aborted) {
    try {
      const answer = await unlessInterrupted(ask(), signal);
      if (answer === undefined) return;
      [answers, faults, answeredAt] = [answers + 1, 0, Date.now()];
      yield answer;
    } catch (error) {
      // A laptop that wakes has had no answer for long, and no network for a moment.
      const isHopeless = faults++ > 5 && Date.now() - answeredAt > PATIENCE_MS;
      if (!(error instanceof PassingFault) || isHopeless) throw error;
      onFault(`${error.message.replace(/ Try again.*$/, '')} Still trying.`);
    }
    const backOffMs = faults > 0 ? Math.min(1000 * 2 ** (faults - 1), LONGEST_BACK_OFF_MS) : 0;
    await sleep(Math.max(pauseMs(answers), backOffMs), undefined, { signal }).catch(() => {});
  }
}
