// Every later release must pass these as they stand. test/testbed/upgrade.test.ts runs the stored machines.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App } from 'aws-cdk-lib';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { readDrain } from '../../functions/drain/pass.ts';
import { readLaunch } from '../../functions/launch/pass.ts';
import { ANNOTATIONS, GROUP_TAG, GUARDS, hookName, INSTANCE_TAG, ROTATION_TAGS } from '../../functions/model/index.ts';
import { concludeDrain, outageLimit } from '../../functions/policy/drain/index.ts';
import { concludeLaunch } from '../../functions/policy/launch/launch.ts';
import { annotatedTime, isAskedTo, undoDrain } from '../../functions/policy/node-changes.ts';
import {
  batchOf,
  fingerprintOf,
  goOn,
  moved,
  ongoingRotation,
  reasonToPause,
  undoRotation,
} from '../../functions/policy/rotation/index.ts';
import { digest } from '../../functions/state/execution-names.ts';
import { readRotation } from '../../functions/state/rotation-input.ts';
import { formatSurge, parseSurge } from '../../functions/state/surge.ts';
import { configFromContext } from '../../infra/config/context.ts';
import { NodeLifecycleStack } from '../../infra/stack.ts';
import { quickTemplate } from '../support/full-stack.ts';
import { aNode, rotating, version } from '../support/policy.ts';
import { resourcesOf } from '../support/template.ts';

const pathOf = (file) => join(import.meta.dirname, '..', 'fixtures', 'stored', file);
const read = (file) => JSON.parse(readFileSync(pathOf(file), 'utf8'));

function stateOf(release, machine) {
  const { at, request } = read(`${release}/states/${machine}.json`);
  return { state: request.state, now: Date.parse(at) };
}

const READERS = {
  drain: readDrain,
  interruption: readDrain,
  launch: readLaunch,
  rotate: ({ memory }, now) => readRotation({ resume: memory }, 'next', 'us-east-1', now),
};

/** What is stored under `memory` after a pass that reads the state and only waits. */
function rewritten(machine, state, now) {
  const found = READERS[machine](state, now);
  const waiting = { waitingFor: 'nothing', recheckAt: now };
  const conclude = {
    launch: () => concludeLaunch(state, found, waiting, now),
    rotate: () => ongoingRotation({ execution: 'next', machine: 'arn' }, found, goOn(''), { passAt: now, now }),
  }[machine];
  return JSON.parse(JSON.stringify(conclude?.() ?? concludeDrain(state, found, waiting, now, 0))).memory;
}

// With no settings of the stack's own to fall back on, metadata that cannot be read is an error.
beforeAll(() => void vi.stubEnv('DEFAULT_HOOK_METADATA', ''));

describe('an execution in flight', () => {
  const settings = { timeoutSeconds: 20, maxHoldSeconds: 7200, deadlineSeconds: 86_400, onTimeout: 'delete' };

  test.each([
    ['first-drain', true],
    ['0.1.0', false],
  ])('a drain of %s keeps its action, clock, settings, state and 12 hours of grace', (release, waitForVolumes) => {
    const { state, now } = stateOf(release, 'drain');
    const drain = readDrain(state, now);
    // Without first-drain's list, a pod that has come back despite the cordon is only evicted once more.
    const { returningOwners: _dropped, ...memory } = state.memory;
    const { EC2InstanceId: instanceId, LifecycleActionToken: token } = state.event.detail;
    expect(drain).toMatchObject({
      action: { group: 'workers', hook: hookName('demo', 'terminate'), instanceId, token },
      startedAt: Date.parse(state.event.time),
      settings: { ...settings, waitForVolumes, waitForLoadBalancers: true },
      state: memory,
    });
    // The API rounds the end of a grace period down to the second.
    expect(outageLimit(drain, now)).toBe(state.memory.graceEndsAt + 1000);
  });

  test('an interruption keeps its group, settings and state', () => {
    const { state, now } = stateOf('0.1.0', 'interruption');
    const expected = { kind: 'spot', instanceId: 'i-0b', group: 'spot', settings, state: state.memory };
    expect(readDrain(state, now)).toMatchObject(expected);
  });

  test('a launch keeps its action, gate and state', () => {
    const { state, now } = stateOf('0.1.0', 'launch');
    expect(readLaunch(state, now)).toMatchObject({
      action: { hook: hookName('demo', 'launch'), instanceId: 'i-0c' },
      settings: {
        launch: { enabled: true, timeoutSeconds: 1200, warmupSeconds: 240, startupTaints: ['example.com/starting'] },
      },
      state: state.memory,
    });
  });

  test('a rotation keeps its order, surge record and drains', () => {
    const { state, now } = stateOf('0.1.0', 'rotate');
    const { dueAt: _dueAt, events: _events, ...lasting } = state.memory;
    const { ledger: surge, leaving, ...work } = state.memory.work;
    const {
      memory: { nextSignalBy: nextEvictionBy, ...drainState },
      ...drain
    } = leaving[0].drain;
    expect(READERS.rotate(state, now)).toMatchObject({
      ...state.memory,
      work: {
        ...work,
        surge,
        leaving: [{ id: 'i-0d', drain: { ...drain, state: { ...drainState, nextEvictionBy } } }],
      },
    });
    expect(rewritten('rotate', state, now)).toMatchObject(lasting);
  });

  test('a rotation of 0.1.0 keeps its own batch, and heeds no window, whatever has been configured since', () => {
    const { state, now } = stateOf('0.1.0', 'rotate');
    const { order, work } = READERS.rotate(state, now);
    const windows = [{ schedule: '0 0 1 6 *', durationSeconds: 60, timeZone: 'UTC' }];
    const settings = rotating({ batch: { size: 50, percent: true }, windows });
    expect(batchOf(order, settings)).toEqual(state.memory.order.batch);
    expect(reasonToPause(order, { name: work.group, tags: {} }, settings, now)).toBeUndefined();
    // A zero would say that nothing was cordoned, or that the zones began even.
    expect([work.surge.draining, work.spread, work.moved, work.soak]).toEqual(Array(4).fill(undefined));
  });
});

describe('a key that a later release adds', () => {
  // The fixtures lack some optional objects, so these are added.
  const step = { askedAt: 1, over: true };
  const steps = { beforeDrain: step, afterDrain: step };
  const dryRun = {
    plan: [{ group: 'batch', batches: [['i-0d']], warm: [], total: 1 }],
    blockers: [{ by: 'a PDB', reason: 'No room.' }],
  };
  const selector = [{ key: 'team', operator: 'Exists', values: [] }];
  const more = (machine, { order }) => (machine === 'rotate' ? { ...dryRun, order: { ...order, selector } } : steps);
  const levels = (machine, ...paths) => paths.map((path) => [machine, path]);
  const objectAt = (state, path) => path.split('.').reduce((object, key) => object[key], state);
  const drain = 'memory.work.leaving.0.drain';

  test.each([
    ...levels('drain', 'memory', 'memory.hook', 'memory.node', 'memory.wave', 'memory.balancers'),
    ...levels('drain', 'memory.beforeDrain', 'memory.afterDrain'),
    ...levels('interruption', 'memory', 'memory.spot'),
    ...levels('launch', 'memory', 'memory.hook', 'memory.node'),
    ...levels('rotate', 'memory', 'memory.order', 'memory.order.batch', 'memory.order.selector.0'),
    ...levels('rotate', 'memory.plan.0', 'memory.blockers.0', 'memory.work', 'memory.work.ledger'),
    ...levels('rotate', 'memory.work.leaving.0', drain, `${drain}.memory`, `${drain}.memory.wave`),
  ])('survives a read and a write in the state of %s, under %s', (machine, path) => {
    const { state, now } = stateOf('0.1.0', machine);
    Object.assign(state.memory, structuredClone(more(machine, state.memory)));
    objectAt(state, path).later = { list: [1, 'two'] };
    expect(objectAt({ memory: rewritten(machine, state, now) }, path).later).toEqual({ list: [1, 'two'] });
  });

  test('survives a read, a change and a write in the surge tag', () => {
    const surge = moved(parseSurge('seq=3 extra=1 desired=2 pending=0 since=5 later=-7'), -1);
    expect(formatSurge(surge)).toBe('seq=4 extra=0 desired=1 pending=0 since=5 later=-7');
  });
});

describe('a stored key that the code calls something else', () => {
  test.each(['drain', 'launch'])('keeps its spelling in a %s: blindSince, nextSignalBy and memory', (machine) => {
    const { state, now } = stateOf('0.1.0', machine);
    Object.assign(state.memory, { blindSince: now - 1000, nextSignalBy: now + 1000 });
    expect(READERS[machine](state, now).state).toMatchObject({ failingSince: now - 1000, nextEvictionBy: now + 1000 });
    const memory = rewritten(machine, state, now);
    expect(memory).toMatchObject({ blindSince: now - 1000, nextSignalBy: now + 1000 });
    expect(JSON.stringify(memory)).not.toMatch(/"(failingSince|nextEvictionBy)":/);
  });

  test('keeps its spelling in a rotation: blindSince, ledger, memory and nextSignalBy', () => {
    const { state, now } = stateOf('0.1.0', 'rotate');
    state.memory.blindSince = now;
    expect(READERS.rotate(state, now).failingSince).toBe(now);
    const memory = rewritten('rotate', state, now);
    expect(memory).toMatchObject({
      blindSince: now,
      work: { ledger: { extra: 1 }, leaving: [{ drain: { memory: { nextSignalBy: 1_798_277_599_561 } } }] },
    });
    expect(JSON.stringify(memory)).not.toMatch(/"(failingSince|nextEvictionBy|surge|state)":/);
  });
});

describe('annotations, taints and tags', () => {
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
    const change = undoRotation(aNode(nodes[name]), 'batch', true, Date.now());
    expect(change).toMatchObject({ annotations: removing(nodes[name].annotations), taints: [] });
  });

  test('times, the pause and the surge record are read', () => {
    expect(annotatedTime(nodes.reclaimed, ANNOTATIONS.reclaimedAt)).toBe(Date.parse('2026-12-25T09:23:39Z'));
    expect(isAskedTo(aNode({ annotations: { 'eks-node-lifecycle/pause': 'true' } }), 'pause')).toBe(true);
    expect(groupTags[ROTATION_TAGS.owner]).toBe(stateOf('0.1.0', 'rotate').state.execution);
    expect(parseSurge(groupTags[ROTATION_TAGS.surge])).toMatchObject({ seq: 3, extra: 1, desired: 2, pending: 0 });
  });

  test('a surge record that does not say how many nodes were cordoned is written back as it was', () => {
    expect(formatSurge(parseSurge(groupTags[ROTATION_TAGS.surge]))).toBe(groupTags[ROTATION_TAGS.surge]);
  });

  test('a template whose overrides name no image keeps the fingerprint under which it was tried', () => {
    const overrides = [{ type: 'm7g', source: version(5, 'lt-2') }, { type: 'c7i' }];
    expect(fingerprintOf({ source: version(2), overrides })).toBe(digest(['lt-1 2', ['m7g lt-2 5']]));
  });

  test('the other names stay', () => {
    expect(INSTANCE_TAG).toBe('eks-node-lifecycle:cluster');
    expect([
      GROUP_TAG,
      ANNOTATIONS.overriding,
      ANNOTATIONS.exclusionWas,
      ROTATION_TAGS.tried,
      ...Object.values(GUARDS),
    ]).toEqual(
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
