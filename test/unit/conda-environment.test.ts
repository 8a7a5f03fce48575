import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, runNode, scratch } from '../support/command.ts';

/** A machine whose conda notes its arguments, and ends with this status. */
function machine(status) {
  const home = scratch();
  mkdirSync(join(home, 'bin'));
  const conda = `#!/bin/sh\necho "$@" >> "$HOME/calls"; /bin/mkdir -p "$4"; exit ${status}\n`;
  writeFileSync(join(home, 'bin/conda'), conda, { mode: 0o755 });
  const find = (...pins) => {
    const file = join(home, 'tools.yml');
    writeFileSync(file, `dependencies:\n${pins.map((pin) => `  - ${pin}\n`).join('')}`);
    const code = `import { findEnvironment } from './scripts/programs.mjs'; process.stdout.write(await findEnvironment('${relative(ROOT, file)}'))`;
    return runNode(['--input-type=module', '--eval', code], { env: { HOME: home, PATH: join(home, 'bin') } });
  };
  return { find, calls: () => readFileSync(join(home, 'calls'), 'utf8').trim().split('\n') };
}

test("an environment's packages are installed together from conda-forge, and again only for a new pin", async () => {
  const { find, calls } = machine(0);
  const [first, again, newer] = [await find('a=1', 'b=1'), await find('a=1', 'b=1'), await find('a=1', 'b=2')];
  expect(again.stdout).toBe(first.stdout);
  expect(calls()).toEqual([
    `create --yes --prefix ${first.stdout} --override-channels --channel conda-forge a=1 b=1`,
    `create --yes --prefix ${newer.stdout} --override-channels --channel conda-forge a=1 b=2`,
  ]);
});

test('an environment whose install failed half-way is not used', async () => {
  const { find } = machine(1);
  await find('a=1');
  expect((await find('a=1')).stderr).toContain('could not install a=1');
});
