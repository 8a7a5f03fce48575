import { accessSync, constants as files, statSync } from 'node:fs';
import { constants } from 'node:os';
import { dirname } from 'node:path';
import { InputError } from '../infra/config/input-error.ts';
import { plain } from './report/format.ts';

/** The exit statuses of the testbed's commands. */
export const STATUS = { held: 0, unmet: 1, refused: 2, broken: 3 } as const;

/** Refuses a report that cannot be written. Call it before the run, so that its result is not lost at the end. */
export function checkReportPath(path: string, scenarioFile?: string): void {
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    const scenario = scenarioFile && statSync(scenarioFile);
    if (existing?.isDirectory()) throw new Error('it is a folder');
    if (scenario && existing?.ino === scenario.ino && existing.dev === scenario.dev)
      throw new Error('it is the scenario itself');
    accessSync(existing ? path : dirname(path), files.W_OK);
  } catch (error) {
    throw new InputError(`Cannot write the report to ${path}: ${(error as Error).message}`);
  }
}

/** An option's value as a whole number. */
export function wholeNumber(option: string, value: string, least: number): number {
  if (/^\d{1,9}$/.test(value) && Number(value) >= least) return Number(value);
  throw new Error(`--${option} must be a whole number from ${least} to 999999999, and is "${value}"`);
}

/** Reads a command's arguments. Whatever is wrong with them is refused with the usage. */
export function withUsage<T>(usage: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new InputError(`${(error as Error).message}\n\n${usage}`);
  }
}

/** Runs a command to its exit status. Its signal aborts on an interruption, so that it can clean up. */
export async function runCommand(main: (signal: AbortSignal) => Promise<number>): Promise<void> {
  const interruption = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => interruption.abort(128 + constants.signals[name]));
  }
  // A reader such as `head` has gone.
  process.stdout.on('error', () => interruption.abort(128 + constants.signals.SIGPIPE));

  try {
    process.exitCode = await main(interruption.signal);
  } catch (error) {
    if (interruption.signal.aborted) process.exitCode = interruption.signal.reason;
    else {
      console.error(error instanceof InputError ? error.message.split('\n').map(plain).join('\n') : error);
      process.exitCode = error instanceof InputError ? STATUS.refused : STATUS.broken;
    }
  }
}
