// An empty project of a user's, on the oldest Node that the package supports.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ROOT } from '../process.mjs';
import { findEnvironment } from '../programs.mjs';

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

/** A path in this checkout's node_modules. */
export const own = (...path) => join(ROOT, 'node_modules', ...path);

/** Node 20. */
export const NODE = process.version.startsWith('v20.')
  ? process.execPath
  : join(await findEnvironment('scripts/package/environment.yml'), 'bin', 'node');

// Without npm's own settings for this checkout, or its programs.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([key]) => !/^npm_(package|lifecycle|config_local)/.test(key)),
);
env.PATH = [dirname(NODE), ...env.PATH.split(delimiter).filter((it) => !it.includes('node_modules'))].join(delimiter);

/** Runs a program, which must succeed. */
export function run(cwd, program, args, more = {}) {
  execFileSync(program, args, { cwd, env: { ...env, ...more }, stdio: ['ignore', 'inherit', 'inherit'] });
}

/** The same, and gives its standard output. */
export function outputOf(cwd, program, args, more = {}) {
  return execFileSync(program, args, { cwd, env: { ...env, ...more }, stdio: ['ignore', 'pipe', 2], encoding: 'utf8' });
}

/** Installs packages in a project. */
export function install(project, ...args) {
  run(project, 'npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error', ...args]);
}

const peers = Object.entries(readJson(ROOT, 'package.json').peerDependencies);

/** The peers at the floor of their ranges, and as the lock file has them. */
export const PEERS = {
  oldest: peers.map(([name, range]) => `${name}@${range.replace('^', '')}`),
  newest: peers.map(([name]) => `${name}@${readJson(own(name), 'package.json').version}`),
};

/** Makes a project that has only the package and its peers. */
export function createProject(project, source, pinnedPeers) {
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true }');
  install(project, source, ...pinnedPeers);
  assert(!existsSync(join(project, 'node_modules/esbuild')), 'The package must not need esbuild');
}
