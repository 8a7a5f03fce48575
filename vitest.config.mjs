import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// A process has one clock, so it runs one scenario at a time. The scenarios are dealt out to this many.
const lanes = Math.min(availableParallelism(), 4);
const withControlPlane = { testTimeout: 240_000, isolate: false };
const scenarios = { include: ['test/scenarios.test.ts'], ...withControlPlane };
// Vitest runs every project that it is given, so these exist only when they are asked for by name.
const wants = (name) => new RegExp(`--project[= ]${name}\\b`).test(process.argv.join(' '));
const long = {
  ...scenarios,
  include: [...scenarios.include, 'test/long/*.test.ts'],
  name: 'long',
  provide: { lane: 0, lanes: 1, long: true },
  testTimeout: 1200_000,
};

/** What is run on other versions of Kubernetes. Vitest would pass over a file that has gone, so each is looked for. */
function sample() {
  const inTests = (file) => new URL(`test/${file}`, import.meta.url);
  const files = readFileSync(inTests('sample.txt'), 'utf8').match(/^[^#\s]\S*/gm) ?? [];
  const missing = files.filter((file) => !existsSync(inTests(file)));
  if (missing.length > 0) throw new Error(`test/sample.txt names what does not exist: ${missing.join(', ')}`);
  const only = files.filter((file) => file.startsWith('scenarios/')).map((file) => file.replace('scenarios/', ''));
  const tests = files.filter((file) => file.endsWith('.test.ts')).map((file) => `test/${file}`);
  return {
    ...scenarios,
    include: [...scenarios.include, ...tests],
    name: 'sample',
    provide: { lane: 0, lanes: 1, only },
  };
}

export default defineConfig({
  test: {
    maxWorkers: lanes,
    env: { POWERTOOLS_LOG_LEVEL: 'SILENT' },
    projects: [
      { test: { name: 'unit', include: ['test/{unit,policy,template}/*.test.ts'], testTimeout: 120_000 } },
      { test: { name: 'testbed', include: ['test/testbed/*.test.ts'], ...withControlPlane } },
      ...Array.from({ length: lanes }, (_, lane) => ({
        test: { ...scenarios, name: `scenarios-${lane + 1}`, provide: { lane, lanes, long: false } },
      })),
      ...(wants('long') ? [{ test: long }] : []),
      ...(wants('sample') ? [{ test: sample() }] : []),
    ],
  },
});
