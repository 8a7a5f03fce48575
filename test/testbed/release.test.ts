// Which build runs when. The releases here are the working tree's build with a change that shows from the outside.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { Rig } from '../../testbed/rig.ts';
import { runScenario } from '../../testbed/run.ts';
import { parseScenario } from '../../testbed/scenario/scenario.ts';
import { ROOT, runNode } from '../support/command.ts';
import { openRepository } from './repository.ts';

const rig = new Rig();
afterAll(() => rig[Symbol.asyncDispose]());

const config = { clusterName: 'demo', groups: ['workers'] };
const parse = (scenario) => parseScenario(scenario, join(ROOT, 'test/scenarios/inline.yaml'));

const COPY_BUILD = `
  import * as fs from 'node:fs';
  fs.cpSync(${JSON.stringify(join(ROOT, 'dist'))}, 'dist', { recursive: true });
  fs.symlinkSync(${JSON.stringify(join(ROOT, 'node_modules'))}, 'dist/node_modules');`;

/** A release whose functions log its name at every invocation. */
const signedAs = (name) => `${COPY_BUILD}
  for (const bundle of fs.readdirSync('dist/functions')) {
    const folder = 'dist/functions/' + bundle;
    fs.renameSync(folder + '/index.mjs', folder + '/inner.mjs');
    fs.writeFileSync(folder + '/index.mjs', \`
      import * as inner from './inner.mjs';
      export function handler(event, context) {
        console.log('release ${name} runs \${bundle}');
        return inner.handler(event, context);
      }\`);
  }`;

/** A release whose app runs some code on the config file's text before it reads it. */
const editingConfig = (code) => `${COPY_BUILD}
  fs.renameSync('dist/app.js', 'dist/inner.js');
  fs.writeFileSync('dist/app.js', ${JSON.stringify(`
    const fs = require('node:fs');
    const { config } = JSON.parse(process.env.CDK_CONTEXT_JSON);
    fs.writeFileSync(config, (${code})(fs.readFileSync(config, 'utf8')));
    require('./inner.js');`)});`;

/** Runs a scenario, and gives what the releases logged in its set-up, at time zero, and after each deployment. */
async function signaturesIn(scenario) {
  const periods = [new Set()];
  let deploying = false;
  const report = await runScenario(parse(scenario), {
    rig,
    onProgress(text) {
      if (text.startsWith('Joining')) periods.push(new Set());
    },
    onEntry({ who, text }) {
      if (who !== 'CloudFormation') return;
      deploying = text.startsWith('begins');
      if (!deploying) periods.push(new Set());
    },
    onLog(line) {
      if (line.startsWith('release ') && !deploying) periods.at(-1).add(line);
    },
  });
  const [setUp, ...rest] = periods.map((lines) => [...lines].sort());
  return { setUp, periods: rest, report };
}

const longDrain = {
  instances: [{ id: 'i-0a', node: 'a' }],
  manifests: ['manifests/slow.yaml'],
  until: '10m',
};

test('each deployment replaces the code of the last, warm or not, and the report says whose it is', async () => {
  const { commit } = openRepository();
  const [one, two] = [commit(signedAs('one')), commit(signedAs('two'))];
  const { periods, report } = await signaturesIn({
    ...longDrain,
    release: one.slice(0, 8),
    timeline: [
      { at: 0, terminate: 'i-0a' },
      { at: '150s', deploy: { config } },
      { at: '290s', deploy: { config }, release: two },
      { at: '440s', deploy: { config }, release: one },
    ],
  });
  const runs = (name) => [`release ${name} runs drain`, `release ${name} runs sweep`];
  expect(periods).toEqual([runs('one'), [], runs('two'), runs('one')]);
  expect(report.deployments.map(({ status }) => status)).toEqual(Array(3).fill('UPDATE_COMPLETE'));
  expect(report.handovers).toMatchObject([
    { machine: 'drain', from: one, to: 'working tree' },
    { machine: 'drain', from: 'working tree', to: two },
    { machine: 'drain', from: two, to: one },
  ]);
});

test("a release is built off the testbed's clock, and is handed over even if its bundles are the working tree's", async () => {
  const id = openRepository().commit(COPY_BUILD);
  const timeline = [
    { at: 0, terminate: 'i-0a' },
    { at: '90s', deploy: { config } },
  ];
  const RealDate = Date;
  const onBuild = vi.fn();
  const onProgress = (text) => text.startsWith('Building') && onBuild({ inRealTime: Date === RealDate });
  const scenario = parse({ ...longDrain, release: id, timeline, until: '4m' });
  const { handovers } = await runScenario(scenario, { rig, onProgress });
  expect(onBuild.mock.calls).toEqual([[{ inRealTime: true }]]);
  expect(handovers).toMatchObject([{ from: id, to: 'working tree', input: { state: { memory: { evicted: 1 } } } }]);
});

test("a rig replays a release's custom resources for that release alone", async () => {
  const { commit } = openRepository();
  const [one, two] = [commit(signedAs('first')), commit(signedAs('second'))];
  const setUps = [];
  for (const release of [one, two, one]) setUps.push((await signaturesIn({ release })).setUp);
  const runs = (name) => [`release ${name} runs guard`, `release ${name} runs install-rbac`];
  expect(setUps).toEqual([runs('first'), runs('second'), []]);
});

test("a release's app gets the config as it was written, with keys that the working tree does not know", async () => {
  const id = openRepository().commit(editingConfig("(text) => text.replace('evacuation:', 'drain:')"));
  const written = { clusterName: 'demo', groups: [{ name: 'workers', evacuation: { timeout: '20s' } }] };
  const { pods } = await runScenario(
    parse({
      release: id,
      config: written,
      instances: [{ id: 'i-0a', node: 'a' }],
      manifests: ['manifests/blocked.yaml'],
      timeline: [{ at: 0, terminate: 'i-0a' }],
    }),
    { rig },
  );
  expect(pods[0].signalledBy).toBe('delete');
  expect(pods[0].signalledAt).toBeLessThan(120);
});

test("a config that a step's release refuses ends the command with status 2, before anything starts", async () => {
  const { commit, git, home } = openRepository();
  git('tag', '0012', commit(COPY_BUILD));
  const file = join(home, 'scenario.yaml');
  writeFileSync(file, 'timeline: [{ at: 1h, release: 0012, deploy: { config: { clusterName: demo, colour: red } } }]');
  const { status, stdout, stderr } = await runNode(['testbed/cli.ts', file]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/Release 0012 refuses the config.*colour: unknown key/s)]);
  expect(stdout).not.toContain('Starting');
});
