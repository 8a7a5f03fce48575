import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { InputError } from '../../infra/config/input-error.ts';
import { builtApp } from '../../testbed/release/build.ts';
import { resolveCommit } from '../../testbed/release/repository.ts';
import { openRepository } from './repository.ts';

/** A build script that writes some text as the app, and then runs `more`. */
const building = (text, more = '') => `
  import * as fs from 'node:fs';
  fs.mkdirSync('dist');
  fs.writeFileSync('dist/app.js', '${text}');
  ${more}`;

const appOf = async (commit, options) => readFileSync(await builtApp(commit, options), 'utf8');

test('each commit is built from its own files, and only once', async () => {
  const { commit, folder, cache } = openRepository();
  const [one, two] = [commit(building('one')), commit(building('two'))];
  writeFileSync(join(folder, 'build.mjs'), building('not committed'));
  const onProgress = vi.fn();
  const apps = [];
  for (const id of [one, two, one]) apps.push(await appOf(id, { onProgress }));
  expect(apps).toEqual(['one', 'two', 'one']);
  expect(onProgress).toHaveBeenCalledTimes(2);
  expect(readdirSync(cache).sort()).toEqual([one, two].sort());
});

test('builds that run at once leave one whole copy', async () => {
  const { commit, cache } = openRepository();
  const id = commit(building('whole'));
  const onProgress = vi.fn();
  expect(await Promise.all([appOf(id, { onProgress }), appOf(id, { onProgress })])).toEqual(['whole', 'whole']);
  expect([onProgress.mock.calls.length, readdirSync(cache)]).toEqual([2, [id]]);
});

test('a build that is interrupted after it has written the app does not count', async () => {
  const { commit, cache, home } = openRepository();
  const flag = join(home, 'has-run');
  const hangsOnce = `
    if (!fs.existsSync(${JSON.stringify(flag)})) {
      fs.writeFileSync(${JSON.stringify(flag)}, '');
      await new Promise((resolve) => setTimeout(resolve, 300_000));
    }
    fs.appendFileSync('dist/app.js', ' and the rest');`;
  const id = commit(building('half', hangsOnce));
  const interruption = new AbortController();
  const interrupted = builtApp(id, { signal: interruption.signal });
  await vi.waitFor(() => expect(existsSync(flag)).toBe(true), { timeout: 60_000 });
  // This is also all that a killed process leaves.
  expect(readdirSync(cache)).toEqual([expect.stringMatching(/^unfinished-/)]);
  interruption.abort('interrupted');
  await expect(interrupted).rejects.toBe('interrupted');
  expect(readdirSync(cache)).toEqual([]);
  expect(await appOf(id)).toBe('half and the rest');
});

test('a build clears away what a killed one left, and spares one that may still run', async () => {
  const { commit, cache } = openRepository();
  for (const name of ['unfinished-killed', 'unfinished-running']) mkdirSync(join(cache, name), { recursive: true });
  const yesterday = new Date(Date.now() - 86_400_000);
  utimesSync(join(cache, 'unfinished-killed'), yesterday, yesterday);
  const id = commit(building('app'));
  await builtApp(id);
  expect(readdirSync(cache).sort()).toEqual([id, 'unfinished-running']);
});

test('a build that fails gives its output, and leaves nothing', async () => {
  const { commit, cache } = openRepository();
  await expect(builtApp(commit(building('half', "throw new Error('out of ink')")))).rejects.toThrow('out of ink');
  await expect(builtApp(commit(''))).rejects.toThrow('builds no dist/app.js');
  expect(readdirSync(cache)).toEqual([]);
});

test("a commit is installed from its own lock file, and not with the checkout's dependencies", async () => {
  const { commit, folder } = openRepository();
  mkdirSync(join(folder, 'own-yaml'));
  const id = commit(building('', "fs.writeFileSync('dist/app.js', (await import('yaml')).default);"), {
    'own-yaml/package.json': JSON.stringify({ name: 'yaml', version: '0.0.1' }),
    'own-yaml/index.js': "module.exports = 'its own yaml';",
    'package.json': JSON.stringify({
      scripts: { prepare: 'node build.mjs' },
      devDependencies: { yaml: 'file:own-yaml' },
    }),
    'package-lock.json': JSON.stringify({
      lockfileVersion: 3,
      packages: {
        '': { devDependencies: { yaml: 'file:own-yaml' } },
        'node_modules/yaml': { resolved: 'own-yaml', link: true },
        'own-yaml': { name: 'yaml', version: '0.0.1', dev: true },
      },
    }),
  });
  expect(await appOf(id)).toBe('its own yaml');
});

test('a short id, a tag and a full id name the same commit', async () => {
  const { commit, git } = openRepository();
  const id = commit('');
  git('tag', '--annotate', '--message', 'First', 'v1');
  commit('');
  expect(await Promise.all([id.slice(0, 7), 'v1', id].map(resolveCommit))).toEqual([id, id, id]);
});

test('a commit that cannot be found is refused with the cause', async () => {
  const { commit, git, folder, home } = openRepository();
  const [first, last] = [commit(''), commit('')];
  const refusal = (text) => expect.objectContaining({ name: InputError.name, message: expect.stringMatching(text) });
  await expect(resolveCommit('0000001')).rejects.toEqual(refusal(/release 0000001: it names no commit/));
  await expect(resolveCommit('--all')).rejects.toEqual(refusal(/release --all: it names no commit/));

  git('clone', '--depth=1', pathToFileURL(folder).href, join(home, 'shallow'));
  vi.stubEnv('GIT_DIR', join(home, 'shallow', '.git'));
  await expect(resolveCommit(first)).rejects.toEqual(refusal(/shallow clone.*git fetch --unshallow/));
  expect(await resolveCommit(last)).toBe(last);

  vi.stubEnv('GIT_DIR', home);
  await expect(resolveCommit(last)).rejects.toEqual(refusal(/is in no git repository/));
});
