import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// A process has one clock, so it runs one scenario at a time. The scenarios are dealt out to this many.
const lanes = Math.min(availableParallelism(), 4);
const withControlPlane = { testTimeout: 240_000, isolate: false };
const scenarios = { include: ['test/scenarios.test.ts'], ...withControlPlane };
const args = process.argv.slice(3);
// Vitest runs every project that it is given, so these exist only when they are asked for by name.
const wants = (name) => new RegExp(`--project[= ]${name}\\b`).test(args.join(' '));
/** Whoever picks tests by project, title or file picks from all but the longest. */
const isPicking = args.some((arg) => /^(--project|-t|--testNamePattern|[^-])/.test(arg));
const long = {
  ...scenarios,
  include: [...scenarios.include, 'test/long/*.test.ts'],
  name: 'long',
  provide: { lane: 0, lanes: 1, long: true },
  testTimeout: 1200_000,
};

/** The files that stand for the rest. Vitest would pass over one that has gone, so each is looked for. */
function sample() {
  const inTests = (file) => new URL(`test/${file}`, import.meta.url);
  const files = readFileSync(inTests('sample.txt'), 'utf8').match(/^[^#\s]\S*/gm) ?? [];
  const missing = files.filter((file) => !existsSync(inTests(file)));
  if (missing.length > 0) throw new Error(`test/sample.txt names what does not exist: ${missing.join(', ')}`);
  const only = files.filter((file) => file.startsWith('scenarios/')).map((file) => file.replace('scenarios/', ''));
  const tests = files.filter((file) => file.endsWith('.test.ts')).map((file) => `test/${file}`);
  return { only, tests };
}

/** The projects that share some scenarios. The first also runs `tests`. */
function dealt(name, count, { only, tests = [] } = {}) {
  return Array.from({ length: count }, (_, lane) => ({
    ...scenarios,
    include: [...scenarios.include, ...(lane === 0 ? tests : [])],
    name: `${name}-${lane + 1}`,
    provide: { lane, lanes: count, long: false, ...(only && { only }) },
  }));
}

const unit = { name: 'unit', include: ['test/{unit,policy,template}/*.test.ts'], testTimeout: 120_000 };
const testbed = { name: 'testbed', include: ['test/testbed/*.test.ts'], ...withControlPlane };
/** These synthesize many stacks or start many processes, so a plain `npm test` leaves them to `test:long`. */
const SLOW = ['test/template/{limits,app,outage,export,layouts}.test.ts', 'test/unit/plan-command.test.ts'];
const drains = sample().only.filter((file) => /^(drain|crowds|spot)\//.test(file));
const projects = [
  ...(isPicking
    ? [unit, testbed, ...dealt('scenarios', lanes)]
    : [{ ...unit, exclude: SLOW }, ...dealt('drains', lanes, { only: drains })]),
  ...(wants('long') ? [long, { ...unit, name: 'slow', include: SLOW }] : []),
  ...(wants('sample') ? [{ ...dealt('sample', 1, sample())[0], name: 'sample' }] : []),
];

export default defineConfig({
  test: { maxWorkers: lanes, env: { POWERTOOLS_LOG_LEVEL: 'SILENT' }, projects: projects.map((test) => ({ test })) },
});
