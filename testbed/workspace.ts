import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';

/** Reads the ids of the live processes, a line at a time. Its input ends only when we do, however that happens. */
const JANITOR = 'while read -r line; do ids=$line; done; [ -z "$ids" ] || { kill -9 $ids; sleep 1; }; rm -rf "$1"';

/** A run's temporary folder and its processes. Both go when it ends, even if it is killed. */
export class Workspace implements AsyncDisposable {
  readonly directory: string = mkdtempSync(join(tmpdir(), 'eks-node-lifecycle-'));
  readonly #children = new Set<ChildProcess>();
  readonly #janitor = spawn('/bin/sh', ['-c', JANITOR, 'janitor', this.directory], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });

  /** Starts a program with none of the user's environment. `onExit` gets the end of its log, unless we stopped it. */
  start(program: string, args: string[], onExit: (error: Error) => void): void {
    const name = basename(program);
    const logFile = join(this.directory, `${name}.log`);
    const log = openSync(logFile, 'w');
    // Detached, so that Ctrl-C reaches us alone and we decide the order of the clean-up.
    const child = spawn(program, args, {
      cwd: this.directory,
      env: { HOME: this.directory, ...(process.arch === 'arm64' && { ETCD_UNSUPPORTED_ARCH: 'arm64' }) },
      stdio: ['ignore', log, log],
      detached: true,
    });
    closeSync(log);
    child.on('error', (error) => onExit(new Error(`Could not start ${program}: ${error.message}`)));
    if (child.pid === undefined) return;

    this.#children.add(child);
    this.#tellJanitor();
    child.on('exit', () => {
      this.#children.delete(child);
      this.#tellJanitor();
      if (!child.killed)
        onExit(new Error(`${name} stopped. Its log ends:\n${readFileSync(logFile, 'utf8').slice(-1500)}`));
    });
  }

  /** Stops every program. Their data is thrown away, so there is nothing to gain from a graceful stop. */
  async stopAll(): Promise<void> {
    await Promise.all([...this.#children].map((child) => child.kill('SIGKILL') && once(child, 'exit')));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.stopAll();
    rmSync(this.directory, { recursive: true, force: true });
    this.#janitor.stdin.end();
    await once(this.#janitor, 'exit');
  }

  #tellJanitor(): void {
    this.#janitor.stdin.write(`${[...this.#children].map((child) => child.pid).join(' ')}\n`);
  }
}
