import { createRequire } from 'node:module';
import { join } from 'node:path';
import { InputError } from '../infra/config/input-error.ts';
import { ownPackage, PACKAGE_FOLDER } from './package.ts';

function installedVersionOf(name: string): string | undefined {
  try {
    return createRequire(join(PACKAGE_FOLDER, 'package.json'))(`${name}/package.json`).version;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'MODULE_NOT_FOUND') return undefined;
    throw error;
  }
}

function problemWith(name: string, range: string): string[] {
  const [version, oldest] = [installedVersionOf(name), range.slice('^'.length)];
  if (!version) return [`${name} is not installed`];
  const isOlder = version.localeCompare(oldest, 'en', { numeric: true }) < 0;
  return isOlder ? [`${name} is ${version}, and must be ${oldest} or later`] : [];
}

/** Refuses to go on without CDK. Yarn installs no peer by itself, and nor does npm with `--legacy-peer-deps`. */
export function requirePeers(): void {
  const peers = Object.entries(ownPackage().peerDependencies);
  const problems = peers.flatMap(([name, range]) => problemWith(name, range));
  if (problems.length === 0) return;
  const wanted = peers.map(([name, range]) => `${name}@${Number.parseInt(range.slice('^'.length), 10)}`);
  throw new InputError(
    `This command builds the stack with CDK's library, but ${problems.join(', and ')}. ` +
      `Where eks-node-lifecycle is installed, run:\n  npm install ${wanted.join(' ')}`,
  );
}
