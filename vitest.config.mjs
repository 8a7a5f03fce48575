import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// A process has one clock, so it runs one scenario at a time. The scenarios are dealt out to this many.
const lanes = Math.min(availableParallelism(), 4);
const withControlPlane = { testTimeout: 240_000, isolate: false };
const scenarios = { include: ['test/scenarios.test.ts'], ...withControlPlane };
// Vitest runs every project that it is given, so this one exists only when it is asked for by name.
const wantsLong = /--project[= ]long\b/.test(process.argv.join(' '));
const long = {
  ...scenarios,
  include: [...scenarios.include, 'test/long/*.test.ts'],
  name: 'long',
  provide: { lane: 0, lanes: 1, long: true },
  testTimeout: 1200_000,
};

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
      ...(wantsLong ? [{ test: long }] : []),
    ],
  },
});
