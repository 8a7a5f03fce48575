import { defineConfig } from 'vitest/config';
import { OFFLINE } from './offline.mjs';

export default defineConfig({
  test: {
    include: ['test/aws-rules/*.test.ts'],
    env: OFFLINE,
    maxWorkers: 2,
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
