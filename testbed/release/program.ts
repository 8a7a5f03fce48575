import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

/** How a program ended, and what it printed. */
export interface Ending {
  readonly succeeded: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

/** Where and how a program runs. It gets this process's environment unless `env` is given. */
export interface ProgramOptions {
  readonly cwd: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly signal?: AbortSignal;
}

function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid !== undefined) process.kill(-pid, 'SIGKILL');
  } catch {
    // It has just ended by itself.
  }
}

/** Runs a program to its end. Rejects only if it cannot be started, or with the signal's reason once it has stopped. */
export async function runProgram(
  program: string,
  args: string[],
  { signal, ...options }: ProgramOptions,
): Promise<Ending> {
  signal?.throwIfAborted();
  // In a process group of its own, because to stop npm alone would leave its scripts running.
  const child = spawn(program, args, { ...options, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const stop = (): void => killGroup(child);
  signal?.addEventListener('abort', stop);
  try {
    const [[status], stdout, stderr] = await Promise.all([
      once(child, 'close'),
      text(child.stdout),
      text(child.stderr),
    ]);
    return { succeeded: status === 0, stdout: stdout.trim(), stderr: stderr.trim() };
  } catch (error) {
    throw new Error(`Could not run ${program}, which a release needs: ${(error as Error).message}`);
  } finally {
    signal?.removeEventListener('abort', stop);
    signal?.throwIfAborted();
  }
}
