import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// A process has one clock, so it runs one scenario at a time. The scenarios are dealt out to this many.
const lanes = Math.min(availableParallelism(), 4);
const withControlPlane = { testTimeout: 240_000, isolate: false };

export default defineConfig({
  test: {
    maxWorkers: lanes,
    env: { POWERTOOLS_LOG_LEVEL: 'SILENT' },
    projects: [
      { test: { name: 'unit', include: ['test/{unit,template}/*.test.ts'], testTimeout: 120_000 } },
      { test: { name: 'testbed', include: ['test/testbed/*.test.ts'], ...withControlPlane } },
      ...Array.from({ length: lanes }, (_, lane) => ({
        test: {
          name: `scenarios-${lane + 1}`,
          include: ['test/scenarios.test.ts'],
          provide: { lane, lanes },
          ...withControlPlane,
        },
      })),
    ],
  },
});
