// Builds a commit with its own lock file and its own scripts, once for each machine.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { InputError } from '../../infra/config/input-error.ts';
import { runProgram } from './program.ts';
import { exportCommit } from './repository.ts';

const APP = join('dist', 'app.js');
const UNFINISHED = 'unfinished-';
/** No build takes this long, so its process was killed. */
const ABANDONED_MS = 3600_000;
const NPM_COMMANDS = [
  // `npm start --silent` passes its log level down, which would hide why an install failed.
  ['ci', '--include=dev', '--ignore-scripts', '--prefer-offline', '--loglevel=error'],
  // What npm itself runs to build the package from git, so it holds whatever the commit's layout.
  ['run', 'prepare', '--if-present'],
];

/** How to follow or end a build. */
export interface BuildOptions {
  onProgress?(text: string): void;
  readonly signal?: AbortSignal;
}

/** Beside the programs that scripts/programs.mjs installs. */
function cacheFolder(): string {
  return resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'eks-node-lifecycle', 'releases');
}

const remove = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 5 });

async function removeAbandoned(cache: string): Promise<void> {
  for (const name of readdirSync(cache).filter((entry) => entry.startsWith(UNFINISHED))) {
    const changedAt = statSync(join(cache, name), { throwIfNoEntry: false })?.mtimeMs;
    if (changedAt !== undefined && Date.now() - changedAt > ABANDONED_MS) await remove(join(cache, name));
  }
}

async function buildIn(folder: string, commit: string, signal?: AbortSignal): Promise<void> {
  await exportCommit(commit, folder);
  for (const args of NPM_COMMANDS) {
    const { succeeded, stdout, stderr } = await runProgram('npm', args, { cwd: folder, signal });
    if (!succeeded) throw new Error(`Could not build ${commit}. \`npm ${args.join(' ')}\` said:\n${stdout}\n${stderr}`);
  }
  if (!existsSync(join(folder, APP))) {
    throw new InputError(`Cannot use release ${commit}: its \`npm run prepare\` builds no ${APP}.`);
  }
}

/**
 * The path of a commit's built app. `commit` is a full id. Each process builds in a folder of its own, which takes the
 * commit's name only when it is whole. So there is no lock to go stale, and nobody finds half a build.
 */
export async function builtApp(commit: string, { onProgress, signal }: BuildOptions = {}): Promise<string> {
  const cache = cacheFolder();
  const finished = join(cache, commit);
  const app = join(finished, APP);
  if (existsSync(app)) return app;

  onProgress?.(`Building release ${commit} into ${cache}`);
  mkdirSync(cache, { recursive: true });
  await removeAbandoned(cache);
  const folder = mkdtempSync(join(cache, UNFINISHED));
  try {
    await buildIn(folder, commit, signal);
    renameSync(folder, finished);
  } catch (error) {
    // Another process may have finished first, and then its build serves.
    if (signal?.aborted || !existsSync(app)) throw error;
  } finally {
    await remove(folder);
  }
  return app;
}
