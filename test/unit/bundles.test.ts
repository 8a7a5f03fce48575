import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { shake } from '../../scripts/shake.mjs';
import { ROOT, scratch } from '../support/command.ts';

/** A cold start takes longer with each byte. These leave about a tenth to spare. */
const BUDGET_KB = {
  drain: 1900,
  guard: 1650,
  hooks: 1700,
  'install-rbac': 1000,
  launch: 1900,
  rotate: 1970,
  sweep: 1670,
};

test.each(readdirSync(join(ROOT, 'dist/functions')))('the bundle of %s is within its size budget', (name) => {
  const { size } = statSync(join(ROOT, 'dist/functions', name, 'index.mjs'));
  expect(size / 1000).toBeLessThanOrEqual(BUDGET_KB[name] ?? 0);
});

describe('the rewrites of dependencies', () => {
  const KUBERNETES = 'node_modules/@kubernetes/client-node/index.js';
  const EC2 = 'node_modules/@aws-sdk/client-ec2/index.js';
  const SCHEMAS = 'node_modules/@aws-sdk/client-ec2/dist-es/schemas/schemas_0.js';
  const FILES = {
    'handler.js': "export { fetch } from '@kubernetes/client-node'; export { Used$ } from '@aws-sdk/client-ec2';",
    [KUBERNETES]: "export { fetch } from 'undici'; export * from './watch.js';",
    'node_modules/@kubernetes/client-node/watch.js': "export const watch = start('unused module');",
    [EC2]: "export * from './dist-es/schemas/schemas_0.js';",
    [SCHEMAS]: "export var Used$ = ['used schema'];\nexport var Unused$ = [{ [key]: 'unused schema' }];\n",
  };

  async function bundle(changes) {
    const folder = scratch();
    for (const [path, text] of Object.entries({ ...FILES, ...changes })) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    const options = { bundle: true, format: 'esm', write: false, logLevel: 'silent', plugins: [shake] };
    return (await build({ ...options, entryPoints: [join(folder, 'handler.js')] })).outputFiles[0].text;
  }

  test('drop what a handler does not use', async () => {
    expect((await bundle({})).match(/\w*used \w+/g)).toEqual(['used schema']);
  });

  test.each([
    ['nothing imports undici', { [KUBERNETES]: "export { watch as fetch } from './watch.js';" }, 'dropUndici matched'],
    ['the Kubernetes client imports nothing', { [KUBERNETES]: 'export let fetch;' }, 'markKubernetesPure matched'],
    ["the SDK's schemas have moved", { [EC2]: 'export var Used$ = [];' }, 'markSchemasPure matched'],
    ["the SDK's schemas have another form", { [SCHEMAS]: 'export const Used$ = [];' }, 'found no schema in'],
  ])('fail the build when %s', (_when, changes, message) => expect(bundle(changes)).rejects.toThrow(message));
});
