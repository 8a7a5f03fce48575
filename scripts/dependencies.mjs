import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROGRESS, ROOT, run, SetupError } from './process.mjs';

const packagesIn = (file) => JSON.parse(readFileSync(file, 'utf8')).packages;

/** npm writes its record of node_modules last, so an interrupted install does not count. */
function isInstalled() {
  const record = join(ROOT, 'node_modules/.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(join(ROOT, 'package-lock.json'))).every(
    ([path, wanted]) => path === '' || wanted.optional || installed[path]?.version === wanted.version,
  );
}

/** Runs `npm ci` unless node_modules already matches the lock file. */
export async function installDependencies(env) {
  if (isInstalled()) return;
  console.error('set-up: installing the npm dependencies');
  // `npm pack --dry-run` passes its flag down through the environment.
  const status = await run('npm', ['ci', '--include=dev', '--no-dry-run'], { env, stdio: PROGRESS });
  if (status !== 0) throw new SetupError('`npm ci` failed. Its output is above.');
}
