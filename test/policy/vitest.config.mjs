// For the mutation run, which must not see the other tests. They are otherwise part of the project `unit`.
import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['test/policy/*.test.ts'], testTimeout: 120_000 } });
