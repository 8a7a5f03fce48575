import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { OFFLINE } from './offline.mjs';

/**
 * Runs a program of the conda environment in this folder, and resolves with its exit status and its output. It inherits
 * nothing, so the user's profile, Python packages and lint settings have no say.
 */
export async function runProgram(name, args, input = '', more = {}) {
  const environment = process.env.TASK_ENVIRONMENT;
  if (!environment) throw new Error('Run these tests with `npm run test:aws-rules`, which installs what they need.');
  const env = { ...OFFLINE, HOME: environment, PYTHONUTF8: '1', ...more };
  const child = spawn(join(environment, 'bin', name), args, { cwd: import.meta.dirname, env });
  // A program that dies before it has read its input says why on standard error.
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { status, stdout, stderr };
}
