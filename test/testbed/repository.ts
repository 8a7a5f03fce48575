import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { scratch } from '../support/command.ts';

const PACKAGE = { name: 'release', version: '1.0.0', scripts: { prepare: 'node build.mjs' } };
const LOCK = { name: 'release', version: '1.0.0', lockfileVersion: 3, packages: {} };

/**
 * An empty repository and an empty cache, which take the place of the real ones for one test. Its commits have no
 * dependencies, so they build in a moment.
 */
export function openRepository() {
  const home = scratch();
  const folder = join(home, 'repository');
  mkdirSync(folder);
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  git('init');
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv('GIT_DIR', join(folder, '.git'));
  vi.stubEnv('XDG_CACHE_HOME', home);
  return {
    home,
    folder,
    git,
    cache: join(home, 'eks-node-lifecycle', 'releases'),
    /** Commits a package that this script builds, and gives the commit's full id. */
    commit(script, files = {}) {
      const json = { 'package.json': JSON.stringify(PACKAGE), 'package-lock.json': JSON.stringify(LOCK) };
      for (const [name, text] of Object.entries({ ...json, 'build.mjs': script, ...files })) {
        writeFileSync(join(folder, name), text);
      }
      git('add', '.');
      git('commit', '--allow-empty', '--message', 'A release');
      return git('rev-parse', 'HEAD');
    },
  };
}
