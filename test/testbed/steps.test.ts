// Steps and faults whose effect no scenario of the product's would miss if they did nothing.
import { afterAll, expect, test } from 'vitest';
import { Rig } from '../../testbed/rig.ts';
import { runScenario } from '../../testbed/run.ts';
import { parseScenario } from '../../testbed/scenario/scenario.ts';

const rig = new Rig();
afterAll(() => rig[Symbol.asyncDispose]());

const run = (scenario) =>
  runScenario(parseScenario({ instances: [{ id: 'i-0a', node: 'a' }], ...scenario }, 'inline'), { rig });
const pod = (name, annotations) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name, labels: { app: name }, annotations },
  spec: { containers: [{ name: 'main', image: 'app' }] },
});

test("another tool's eviction respects a budget, and its delete does not", async () => {
  const spec = { minAvailable: 1, selector: { matchLabels: { app: 'guarded' } } };
  const budget = { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata: { name: 'guarded' }, spec };
  const { pods } = await run({
    manifests: [pod('free'), pod('guarded'), budget],
    timeline: [
      { at: 0, evictPods: { node: 'a' } },
      { at: 30, deletePods: { node: 'a', labels: { app: 'guarded' } } },
    ],
  });
  expect(Object.fromEntries(pods.map((it) => [it.name, [it.signalledBy, it.signalledAt >= 30]]))).toEqual({
    free: ['other', false],
    guarded: ['other', true],
  });
});

test('testbed/later-startup applies only after time zero', async () => {
  const annotations = { 'testbed/later-startup': 'never' };
  const { pods } = await run({
    manifests: [pod('first', annotations)],
    timeline: [{ at: 0, apply: [pod('later', annotations)] }],
    until: 30,
  });
  expect(pods.map(({ readyAt }) => readyAt !== null)).toEqual([true, false]);
});

test('Lambda and Auto Scaling carry out a call whose reply they lose, and the caller waits in vain', async () => {
  const lost = { at: 0, mode: 'lost-reply', times: 1 };
  const { requests, actions, executions } = await run({
    timeline: [
      { ...lost, fault: 'lambda', caller: 'drain' },
      { ...lost, fault: 'autoscaling', operation: 'CompleteLifecycleAction' },
      { at: 0, terminate: 'i-0a' },
    ],
  });
  const { closedAt, closedBy } = actions[0];
  const completions = requests.filter(({ operation }) => operation === 'CompleteLifecycleAction');
  expect(requests.find(({ caller }) => caller === 'drain').at).toBeLessThan(30);
  expect(closedAt).toBeGreaterThan(30);
  expect([closedBy, ...completions.map(({ status }) => status)]).toEqual(['product', 200, 400]);
  expect(executions.find(({ machine }) => machine === 'drain').endedAt).toBeGreaterThan(closedAt + 10);
});
