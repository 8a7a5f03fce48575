import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';

/** The checkout. */
export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Standard streams for a set-up step: its progress is shown, and standard output stays the task's own. */
export const PROGRESS = ['ignore', 2, 2];

/** A failure whose message tells the user all that they need. */
export class SetupError extends Error {}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Runs a program in the foreground, passes signals on to it, and resolves with its exit status. */
export function run(program, args, options) {
  const child = spawn(program, args, { stdio: 'inherit', cwd: ROOT, ...options });
  const forward = (signal) => child.kill(signal);
  for (const signal of SIGNALS) process.on(signal, forward);
  return new Promise((resolve, reject) => {
    child.on('error', (error) => reject(new SetupError(`Could not run ${program}: ${error.message}`)));
    child.on('exit', (status, signal) => resolve(status ?? 128 + constants.signals[signal]));
  }).finally(() => {
    for (const signal of SIGNALS) process.off(signal, forward);
  });
}
