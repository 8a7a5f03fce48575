// Every later release must pass these as they stand. test/testbed/upgrade.test.ts runs the stored machines.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App } from 'aws-cdk-lib';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { GROUP_TAG, GUARDS, hookName, INSTANCE_TAG, MARKS, ROTATION_TAGS } from '../../functions/contract.ts';
import { outageLimit } from '../../functions/drain/conclude.ts';
import { readDrain } from '../../functions/drain/read-drain.ts';
import { isPaused, markedTime, undoDrain } from '../../functions/kubernetes/marks.ts';
import { readLaunch } from '../../functions/launch/launch.ts';
import { parseLedger } from '../../functions/rotation/ledger.ts';
import { unmark } from '../../functions/rotation/marks.ts';
import { readRotation } from '../../functions/rotation/read-rotation.ts';
import { configFromContext } from '../../infra/config/context.ts';
import { NodeLifecycleStack } from '../../infra/stack.ts';
import { aNode } from '../support/drain.ts';
import { quickTemplate } from '../support/full-stack.ts';
import { resourcesOf } from '../support/template.ts';

const pathOf = (file) => join(import.meta.dirname, '..', 'fixtures', 'stored', file);
const read = (file) => JSON.parse(readFileSync(pathOf(file), 'utf8'));

function stateOf(release, machine) {
  const { at, request } = read(`${release}/states/${machine}.json`);
  return { state: request.state, now: Date.parse(at) };
}

// With no settings of the stack's own to fall back on, metadata that cannot be read is an error.
beforeAll(() => void vi.stubEnv('DEFAULT_HOOK_METADATA', ''));

describe('an execution in flight', () => {
  const settings = { timeoutSeconds: 20, maxHoldSeconds: 7200, deadlineSeconds: 86_400, onTimeout: 'delete' };

  test.each([
    ['first-drain', true],
    ['0.1.0', false],
  ])('a drain of %s keeps its action, clock, settings, memory and 12 hours of grace', (release, waitForVolumes) => {
    const { state, now } = stateOf(release, 'drain');
    const drain = readDrain(state, now);
    // Without first-drain's list, a pod that has come back despite the cordon is only evicted once more.
    const { returningOwners: _dropped, ...memory } = state.memory;
    const { EC2InstanceId: instanceId, LifecycleActionToken: token } = state.event.detail;
    expect(drain).toMatchObject({
      action: { group: 'workers', hook: hookName('demo', 'terminate'), instanceId, token },
      startedAt: Date.parse(state.event.time),
      settings: { ...settings, waitForVolumes, waitForLoadBalancers: true },
      memory,
    });
    expect(outageLimit(drain, now)).toBe(state.memory.graceEndsAt);
  });

  test('an interruption keeps its group, settings and memory', () => {
    const { state, now } = stateOf('0.1.0', 'interruption');
    const expected = { kind: 'spot', instanceId: 'i-0b', group: 'spot', settings, memory: state.memory };
    expect(readDrain(state, now)).toMatchObject(expected);
  });

  test('a launch keeps its action, gate and memory', () => {
    const { state, now } = stateOf('0.1.0', 'launch');
    expect(readLaunch(state, now)).toMatchObject({
      action: { hook: hookName('demo', 'launch'), instanceId: 'i-0c' },
      gate: { enabled: true, timeoutSeconds: 1200, warmupSeconds: 240, startupTaints: ['example.com/starting'] },
      memory: state.memory,
    });
  });

  test('a rotation keeps its order, ledger and drains', () => {
    const { state, now } = stateOf('0.1.0', 'rotate');
    expect(readRotation({ resume: state.memory }, 'next', 'us-east-1', now)).toMatchObject(state.memory);
  });
});

describe('marks and tags', () => {
  const { nodes, groupTags } = read('0.1.0/marks.json');
  const removing = (keys) => Object.fromEntries(Object.keys(keys).map((key) => [key, null]));

  test.each(['drained', 'reclaimed'])('those on a %s Node are undone', (name) => {
    expect(undoDrain(aNode(nodes[name]))).toEqual({
      annotations: removing(nodes[name].annotations),
      labels: { 'node.kubernetes.io/exclude-from-external-load-balancers': null },
      unschedulable: false,
    });
  });

  test.each(['outgoing', 'shielded'])("those on a rotation's %s Node are undone", (name) => {
    const change = unmark(aNode(nodes[name]), 'batch', true, Date.now());
    expect(change).toMatchObject({ annotations: removing(nodes[name].annotations), taints: [] });
  });

  test('times, the pause and the ledger are read', () => {
    expect(markedTime(nodes.reclaimed, MARKS.reclaimedAt)).toBe(Date.parse('2026-12-25T09:23:39Z'));
    expect(isPaused(aNode({ annotations: { 'eks-node-lifecycle/pause': 'true' } }))).toBe(true);
    expect(groupTags[ROTATION_TAGS.owner]).toBe(stateOf('0.1.0', 'rotate').state.execution);
    expect(parseLedger(groupTags[ROTATION_TAGS.ledger])).toMatchObject({ seq: 3, extra: 1, desired: 2, pending: 0 });
  });

  test('the other names stay', () => {
    expect(INSTANCE_TAG).toBe('eks-node-lifecycle:cluster');
    expect([GROUP_TAG, MARKS.overriding, MARKS.exclusionWas, ROTATION_TAGS.tried, ...Object.values(GUARDS)]).toEqual(
      expect.arrayContaining([
        ...['cluster', 'overriding', 'exclusion-was', 'tried-template'].map((name) => `eks-node-lifecycle/${name}`),
        ...['Cluster', 'Preflight', 'Removal', 'LastCheck'].map((name) => `Custom::EksNodeLifecycle${name}`),
      ]),
    );
  });
});

test('a config file with every key still means the same', () => {
  const config = configFromContext((key) => (key === 'config' ? pathOf('0.1.0/config.yaml') : undefined));
  const stack = new NodeLifecycleStack(new App(), config);
  const template = quickTemplate(stack);
  const hooks = resourcesOf(template, 'AWS::AutoScaling::LifecycleHook');
  const settingsOf = (group) =>
    JSON.parse(hooks.find((hook) => hook.AutoScalingGroupName === group).NotificationMetadata);
  expect(stack.stackName).toBe('eks-node-lifecycle-prod');
  expect(settingsOf('workers')).toMatchObject({
    drain: {
      ...{ timeoutSeconds: 1200, maxHoldSeconds: 5400, deadlineSeconds: 86_400, onTimeout: 'delete' },
      ...{ waitForVolumes: false, waitForLoadBalancers: false },
    },
    launch: {
      ...{ enabled: true, timeoutSeconds: 720, warmupSeconds: 90, startupTaints: ['example.com/starting'] },
      requiredLabels: { 'example.com/ready': 'true' },
    },
  });
  expect(settingsOf('batch')).toMatchObject({
    drain: { timeoutSeconds: null, maxHoldSeconds: 5400, onTimeout: 'retain' },
    launch: { enabled: false },
  });
  expect(resourcesOf(template, 'AWS::AutoScaling::WarmPool')).toMatchObject([
    { MinSize: 2, MaxGroupPreparedCapacity: 4, PoolState: 'Running', InstanceReusePolicy: { ReuseOnScaleIn: true } },
  ]);
  const text = JSON.stringify(template);
  const present = [
    'aws.health',
    'ROTATE_ON_DRIFT',
    ':before',
    ':after',
    ':check',
    ':alerts',
    'wiki.',
    'sg-01',
    'subnet-01',
  ];
  expect([...present, 'Spot Instance Interruption Warning"]', 'Installer'].filter((it) => text.includes(it))).toEqual(
    present,
  );
});
