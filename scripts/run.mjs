// The entry point of every npm script: sets up what the task needs, then runs it on Node 24.
// Everything in scripts/ also runs on Node 20, and this file runs before any dependency is installed.
import { delimiter, dirname, join } from 'node:path';
import { installDependencies } from './dependencies.mjs';
import { ROOT, run, SetupError } from './process.mjs';
import { CONTROL_PLANE, findEnvironment, findPrograms } from './programs.mjs';

const tool = (path, ...args) => [join(ROOT, 'node_modules', path), ...args];
const biome = (...args) => tool('@biomejs/biome/bin/biome', ...args);
const tsc = (...args) => tool('typescript/bin/tsc', ...args);
const vitest = (...args) => tool('vitest/vitest.mjs', 'run', ...args);
const bench = (name) => ({
  controlPlane: true,
  build: true,
  command: [join(ROOT, 'testbed/bench/cli.ts'), name],
  cwd: process.env.INIT_CWD,
});

const TASKS = {
  setup: { controlPlane: true, build: true },
  // npm moves to the package's folder, but the user's paths are relative to where they typed the command.
  start: { controlPlane: true, build: true, command: [join(ROOT, 'testbed/cli.ts')], cwd: process.env.INIT_CWD },
  node: { controlPlane: true, build: true, command: [], cwd: process.env.INIT_CWD },
  test: { controlPlane: true, build: true, command: vitest() },
  'test:long': {
    controlPlane: true,
    build: true,
    command: vitest('--project=long', '--project=slow', '--project=scenarios-*', '--project=testbed'),
  },
  chaos: { controlPlane: true, build: true, command: [join(ROOT, 'testbed/chaos/cli.ts')] },
  model: { command: [join(ROOT, 'testbed/model/cli.ts')] },
  bench: { ...bench('speed'), programs: ['kubectl'] },
  'bench:cost': bench('cost'),
  'bench:functions': bench('functions'),
  'bench:plan': bench('plan'),
  'bench:scale': bench('scale'),
  'test:unit': { build: true, command: vitest('--project', 'unit') },
  'test:mutation': { command: tool('@stryker-mutator/core/bin/stryker.js', 'run', 'test/policy/stryker.config.mjs') },
  'test:aws-rules': {
    build: true,
    environment: 'test/aws-rules/environment.yml',
    command: vitest('--config', 'test/aws-rules/vitest.config.mjs'),
  },
  lint: { command: biome('ci', '--error-on-warnings'), followedBy: tool('knip/bin/knip.js', '--no-progress') },
  format: { command: biome('check', '--write') },
  typecheck: { command: tsc() },
  // Someone who only wants the construct needs no conda.
  package: { anyNode: true, build: true, command: tsc('--project', 'tsconfig.types.json') },
  // npm runs this one after an install, its own or a git dependency's, so it must not start another.
  prepare: { anyNode: true, installed: true, build: true, command: tsc('--project', 'tsconfig.types.json') },
  'test:package': { anyNode: true, command: [join(ROOT, 'scripts/check-package.mjs')] },
  generate: { build: true, command: vitest('--project', 'unit', 'diagrams', 'config-schema', '--update') },
};

async function main([name, ...args]) {
  const task = TASKS[name];
  if (!task) throw new SetupError(`Unknown task "${name}". The tasks are ${Object.keys(TASKS).join(', ')}.`);

  const needed = task.anyNode ? [] : ['node', ...(task.controlPlane ? CONTROL_PLANE : []), ...(task.programs ?? [])];
  const { node = process.execPath, ...programs } = await findPrograms(needed);
  const env = {
    ...process.env,
    PATH: `${dirname(node)}${delimiter}${process.env.PATH}`,
    TESTBED_PROGRAMS: JSON.stringify(programs),
    ...(task.environment && { TASK_ENVIRONMENT: await findEnvironment(task.environment) }),
  };
  if (!task.installed) await installDependencies(env);
  if (task.build && (await run(node, [join(ROOT, 'scripts/build.mjs')], { env })) !== 0) {
    throw new SetupError('The build failed.');
  }
  const options = { env, cwd: task.cwd ?? ROOT };
  const status = task.command ? await run(node, [...task.command, ...args], options) : 0;
  return status === 0 && task.followedBy ? run(node, task.followedBy, options) : status;
}

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  console.error(error instanceof SetupError ? error.message : error);
  // 1 and 2 are the testbed's verdicts on a scenario.
  process.exitCode = 3;
}
