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

test('testbed/later-unready-after takes down a pod that started after time zero, in the cluster too', async () => {
  const annotations = { 'testbed/later-unready-after': '20s' };
  const spec = { minAvailable: 1, selector: { matchLabels: { tier: 'web' } } };
  const budget = { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata: { name: 'web' }, spec };
  const web = (name) => ({ ...pod(name), metadata: { name, labels: { app: name, tier: 'web' }, annotations } });
  const { pods } = await run({
    manifests: [web('first'), budget],
    timeline: [
      { at: 0, apply: [web('later')] },
      { at: 40, evictPods: { node: 'a', labels: { app: 'first' } } },
    ],
    until: 50,
  });
  expect(pods[0]).toMatchObject({ unreadyAt: null, signalledAt: null });
  expect(pods[1].unreadyAt - pods[1].readyAt).toBeCloseTo(20, -1);
});

test("a group's tags, template and room are what the scenario says", async () => {
  const { groups, instances, nodes, pods } = await run({
    instances: [{ id: 'i-0a', node: 'a', zone: 'us-east-1c', allocatable: { pods: 1 } }],
    groups: [{ name: 'workers', tags: { old: 'x', kept: 'x' }, allocatable: { pods: 2 } }],
    manifests: ['p', 'q', 'r', 's'].map((name) => pod(name)),
    timeline: [
      { at: 0, tag: 'workers', tags: { old: null, new: 'y' } },
      { at: 0, newTemplate: 'workers', labels: { image: 'new' }, joinsAfter: 1 },
      { at: 0, resize: 'workers', desired: 2 },
    ],
  });
  expect(groups[0].tags).toEqual({ kept: 'x', new: 'y' });
  expect(instances.map(({ zone, stale }) => `${zone} ${stale}`)).toEqual(['us-east-1c true', 'us-east-1c false']);
  expect(nodes.map(({ labels }) => labels.image)).toEqual([undefined, 'new']);
  expect(pods.map(({ node }) => node === 'a')).toEqual([true, false, false]);
});

test.each(['2021-03-28T00:30:00Z', '2041-10-27T02:30:00+02:00'])('startsAt %s is time zero', async (startsAt) => {
  let zero;
  const timeline = [{ at: 0, terminate: 'i-0a' }];
  const scenario = parseScenario(
    { startsAt, instances: [{ id: 'i-0a', node: 'a' }], manifests: [pod('p')], timeline },
    'inline',
  );
  const onEntry = ({ seconds }) => {
    zero ??= Date.now() - seconds * 1000;
  };
  const { executions, pods } = await runScenario(scenario, { rig, onEntry });
  expect(Math.abs(zero - Date.parse(startsAt))).toBeLessThan(1000);
  expect([executions[0].status, pods[0].signalledBy]).toEqual(['SUCCEEDED', 'eviction']);
});

test('resize goes by a difference, and a run that outlasts its patience is cut off', async () => {
  const { groups, instances, problems } = await run({
    groups: [{ name: 'workers', joinsAfter: 'never', suspended: ['AZRebalance'] }],
    timeline: [{ at: 0, resize: 'workers', by: 2 }],
    patience: '20s',
  });
  expect(groups).toMatchObject([{ desired: 3, max: 3, suspended: ['AZRebalance'] }]);
  expect(instances.map(({ version }) => version)).toEqual([2, 2, 2]);
  expect(problems).toEqual([expect.stringMatching(/had not ended 20 ?s after its last step/)]);
});
