import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT, runNode } from './command.ts';

export const COMMAND = join(ROOT, 'dist/cli.js');

/** Runs the built command. CDK's own checks of a template take seconds, and other tests make them. */
export function runCommand(args, { env, ...options } = {}) {
  return runNode([COMMAND, ...args], { ...options, env: { CDK_VALIDATION: 'false', ...env } });
}

/** Runs `export` in a folder, from a config file there to its subfolder `lifecycle`. */
export function tryExport(cwd, config, { args = [], env } = {}) {
  writeFileSync(join(cwd, 'lifecycle.yaml'), typeof config === 'string' ? config : JSON.stringify(config));
  return runCommand(['export', '--config', 'lifecycle.yaml', '--out', 'lifecycle', ...args], { cwd, env });
}

/** The same, where it must succeed. */
export async function exportIn(cwd, config, options) {
  const { status, stderr, stdout } = await tryExport(cwd, config, options);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const folder = join(cwd, 'lifecycle');
  return { folder, stdout, template: JSON.parse(readFileSync(join(folder, 'template.json'), 'utf8')) };
}

/** All that is under a folder, by path. */
export function contentsOf(folder) {
  const read = (path) => (statSync(path).isFile() ? readFileSync(path, 'latin1') : 'a folder');
  return Object.fromEntries(readdirSync(folder, { recursive: true }).map((name) => [name, read(join(folder, name))]));
}

/** The first block of code in a language on the manual's page about exports. */
export function exampleIn(language) {
  return new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 's').exec(
    readFileSync(join(ROOT, 'docs/terraform.md'), 'utf8'),
  )[1];
}
