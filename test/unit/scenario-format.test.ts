import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { unmetExpectations } from '../../testbed/report/check.ts';
import { expectations } from '../../testbed/scenario/expectations.ts';
import { loadScenario, parseScenario } from '../../testbed/scenario/scenario.ts';
import { scratch } from '../support/command.ts';

const id = 'i-0000000000000000a';
const parse = (scenario) => parseScenario({ instances: [{ id, node: 'a' }], ...scenario }, 'test.yaml');
const pod = (annotations) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'p', annotations } });

test('a scenario has the default config, and its steps in the order of their times', () => {
  const fault = (at, mode) => ({ at, fault: 'lambda', mode });
  const { config, timeline } = parse({ timeline: [fault('1m', 'hang'), fault(5, 'error'), fault('5s', 'throttle')] });
  expect(config).toEqual({ clusterName: 'demo', groups: [{ name: 'workers' }] });
  expect(timeline.map(({ at, mode }) => `${at} ${mode}`)).toEqual(['5000 error', '5000 throttle', '60000 hang']);
});

test('count stands for many instances, terminations and target groups', () => {
  const { instances, timeline, targetGroups } = parse({
    instances: [{ id: 'i-009', node: 'n', count: 2 }],
    targetGroups: [{ name: 'web', count: 2, instances: { id: 'i-009', count: 2 } }],
    timeline: [{ at: 0, terminate: 'i-009', count: 2 }],
  });
  const ids = ['i-009', 'i-010'];
  expect(instances).toMatchObject(ids.map((id, index) => ({ id, node: `n-${index + 1}` })));
  expect(timeline).toMatchObject(ids.map((terminate) => ({ terminate })));
  expect(targetGroups).toMatchObject(['web-1', 'web-2'].map((name) => ({ name, instances: ids })));
});

test.each([
  [{ timeline: [{ at: 0, on: { operation: 'patch nodes' }, kill: id }] }, 'at: cannot go with on'],
  [{ timeline: [{ at: 0, fault: 'ec2', mode: 'conflict' }] }, 'mode: is only for kubernetes'],
  [{ timeline: [{ at: 0, resize: 'batch', desired: 1 }] }, 'no group batch'],
  [{ timeline: [{ at: 0, deleteTargetGroup: 'web' }] }, 'no target group web'],
  [{ timeline: [{ at: 0, deploy: { config: { groups: [] } } }] }, 'clusterName'],
  [{ instances: [{ id, count: 2 }] }, 'count needs an id'],
  [{ manifests: [pod({ 'testbed/detach': '1s' })] }, 'testbed/detach: unknown key'],
  [{ timeline: [{ at: 0, tag: 'batch', tags: {} }] }, 'no group batch'],
  [{ timeline: [{ at: 0, tag: 'workers' }] }, 'tags: is required'],
  [{ instances: [{ id, image: 'new' }] }, 'image: must be an image id'],
  [{ instances: [{ id, allocatable: { memory: 'lots' } }] }, 'memory: must be a quantity'],
  [{ startsAt: '2027-03-28T00:30:00' }, 'startsAt: must be a time with a zone'],
  [{ timeline: [{ at: 0, resize: 'workers', desired: 1, by: 1 }] }, 'takes desired or by, not both'],
  [{ groups: [{ name: 'workers', suspended: ['Lunch'] }] }, 'suspended[0]'],
  [{ release: 129088 }, 'release: must name a commit'],
  [{ release: '' }, 'release: must name a commit'],
  [{ release: 'v1', config: { groups: ['workers'] } }, 'clusterName'],
  [{ timeline: [{ at: 0, terminate: id, release: 'v1' }] }, 'timeline[0].release: goes only with a deploy step'],
  [{ timeline: [{ at: 0, release: 'v1' }] }, 'timeline[0].release: goes only with a deploy step'],
  [{ timeline: [{ at: 0, deploy: { config: { clusterName: 'demo' }, release: 'v1' } }] }, 'goes beside deploy'],
  [{ colour: 'red' }, 'colour: unknown key'],
  [{ instances: [{ id, size: 'large' }] }, 'instances[0].size: unknown key'],
  [{ instances: [{ id }, { id }] }, `${id} is listed twice`],
  [{ timeline: [{ at: 0, explode: id }] }, 'timeline[0]: unknown step "explode"'],
  [{ timeline: [{ at: 0, terminate: id, gently: true }] }, 'timeline[0].gently: unknown key'],
  [{ timeline: [{ at: 0, terminate: id, event: {} }] }, 'timeline[0].event: unknown key'],
  [{ timeline: [{ terminate: id }] }, 'timeline[0].at: is required'],
  [{ timeline: [{ at: 'soon', terminate: id }] }, '"soon" is not a duration'],
  [{ timeline: [{ at: 0, terminate: 'i-0b' }] }, 'no instance i-0b'],
  [{ timeline: [{ at: '2h', terminate: id }], until: '1h' }, 'comes after until'],
  [{ timeline: [{ at: 0, apply: [pod({ 'testbed/shutdwon': '1s' })] }] }, 'testbed/shutdwon: unknown key'],
  [{ manifests: [{ ...pod(), spec: { template: pod({ 'testbed/startup': 'slow' }) } }] }, '"slow" is not a duration'],
  [{ manifests: ['missing.yaml'] }, 'missing.yaml'],
  [{ manifests: [{ kind: 'Pod' }] }, 'apiVersion: is required'],
  [{ targetGroups: [{ name: 'web', instances: ['i-0b'] }] }, 'no instance i-0b'],
  [{ config: { clusterName: 'demo', drain: { timeout: 0 } } }, 'drain.timeout'],
  [{ expect: { pods: [{ where: { nmae: 'p' }, count: 0 }] } }, 'expect.pods[0].where.nmae: unknown key'],
])('%j is refused by name', (scenario, message) => expect(() => parse(scenario)).toThrow(message));

describe('a release', () => {
  function load(text) {
    const file = join(scratch(), 'scenario.yaml');
    writeFileSync(file, text);
    return loadScenario(file);
  }
  const namesIn = (scenario) => [scenario, ...scenario.timeline].map(({ release }) => release?.name);

  test.each(['0129088', '1234e56', '1234e567', '0000000', '12345678901234567890', '1.10', 'a25f780'])(
    'that is written as %s, unquoted, means what was typed',
    (name) => {
      const step = `{ at: 0, deploy: { clusterName: demo }, release: ${name} }`;
      expect(namesIn(load(`release: ${name}\ntimeline: [${step}]`))).toEqual([name, name]);
    },
  );

  test('may come through an alias or a merge key, and other numbers stay numbers', () => {
    const scenario = load(`
      release: &old 0129088
      instances: [{ id: i-01, count: 2 }]
      timeline:
        - &back { at: 1, deploy: { clusterName: demo }, release: *old }
        - { <<: *back, at: 2 }
        - { at: 3, apply: [{ apiVersion: v1, kind: Chart, metadata: { name: c }, release: 007 }] }`);
    expect(namesIn(scenario)).toEqual(['0129088', '0129088', '0129088', undefined]);
    expect([scenario.instances.length, scenario.timeline[2].apply[0].release]).toEqual([2, 7]);
  });

  test("keeps its config as written, and gives the testbed the groups' names", () => {
    const config = { clusterName: 'demo', groups: ['a', { name: 'b', retired: true }], drain: { timeout: '1m' } };
    const scenario = parse({ release: 'v1', config, timeline: [{ at: 0, deploy: { config }, release: 'v2' }] });
    expect([scenario.release.config, scenario.timeline[0].release.config]).toEqual([config, config]);
    expect(scenario.config).toEqual({ clusterName: 'demo', groups: [{ name: 'a' }, { name: 'b' }] });
  });
});

describe('an expectation', () => {
  const web = {
    namespace: 'default',
    owner: 'ReplicaSet/web',
    instance: id,
    labels: { app: 'web' },
    signalledBy: 'eviction',
    ended: 'exited',
  };
  const report = (closedAt = 9) => ({
    actions: [
      { instance: id, closedAt: 0.5, closedBy: 'product', heartbeats: [0.2] },
      { instance: id, closedAt, closedBy: 'product', heartbeats: [1] },
    ],
    groups: [{ name: 'workers', max: 4, tags: { mark: 'left' } }],
    capacity: [3, 2, 3].map((readyNodes, at) => ({ at, readyNodes })),
    usage: { dollars: 0.5, sweeps: { count: 2 } },
    outages: [{ owner: 'Deployment/db', replicas: 2, from: 3, to: null }],
    events: [{ at: 1, reason: 'DrainStarted', kind: 'Node', name: 'a' }],
    problems: [],
    pods: [
      { ...web, name: 'one', boundAt: -2, readyAt: -1, signalledAt: 1, endedAt: 2 },
      { ...web, name: 'two', boundAt: -2, readyAt: -1, signalledAt: 5, endedAt: 8 },
      { ...web, name: 'new', boundAt: 1, readyAt: 4, signalledAt: null, endedAt: null, signalledBy: null },
    ],
  });
  const holds = (expected, closedAt) => unmetExpectations(expectations.parse(expected), report(closedAt)).length === 0;

  test.each([
    [{ pods: [{ where: { name: 'one' }, each: { endedAt: { min: 2, max: 2 } } }] }, true],
    [{ pods: [{ where: { name: 'nobody' }, each: { endedAt: 2 } }] }, false],
    [{ pods: [{ count: 2 }] }, false],
    [{ pods: [{ each: { signalledAt: { max: 9 } } }] }, false],
    [{ pods: [{ where: { signalledAt: { not: null } }, count: 2 }] }, true],
    [{ pods: [{ each: { name: { contains: 'o' } } }] }, false],
    [{ actions: [{ each: { heartbeats: [] } }] }, false],
    [{ serving: [{ labels: { app: 'web' }, atLeast: 1 }] }, true],
    [{ serving: [{ labels: { app: 'web' }, atLeast: 2 }] }, false],
    [{ serving: [{ labels: { app: 'db' }, atLeast: 1 }] }, false],
    [{ groups: [{ each: { max: 4 } }] }, true],
    [{ groups: [{ each: { tags: { keys: [] } } }] }, false],
    [{ readyNodes: { atLeast: 2 } }, true],
    [{ readyNodes: { atLeast: 3 } }, false],
    [{ usage: { dollars: { max: 0.5 }, sweeps: { count: 2 } } }, true],
    [{ usage: { dollars: { max: 0.4 } } }, false],
    [{ movesAtMost: 1 }, true],
    [{ outages: [{ count: 0 }] }, false],
    [{ outages: [{ where: { replicas: { min: 2 } }, each: { to: null } }] }, true],
    [{ events: [{ where: { reason: 'DrainStarted', kind: 'Node' }, each: { at: { max: 1 } } }] }, true],
  ])('%j holds: %s', (expected, result) => expect(holds(expected)).toBe(result));

  test('movesAtMost counts the eviction of a replacement as a second move', () => {
    const moved = report();
    Object.assign(moved.pods[2], { signalledAt: 6, signalledBy: 'eviction' });
    expect(unmetExpectations({ movesAtMost: 1 }, moved)).toEqual([expect.stringMatching(/new .* move 2/)]);
  });

  test('serving does not count a pod that has crashed', () => {
    const crashed = report();
    crashed.pods[2].unreadyAt = 6;
    const serving = [{ labels: { app: 'web' }, atLeast: 1 }];
    expect(unmetExpectations({ serving }, crashed)).toEqual([expect.stringContaining('found 0 at 6 s')]);
  });

  test('never holds when a step was not taken', () => {
    expect(unmetExpectations({}, { ...report(), problems: ['not taken'] })).toEqual(['not taken']);
  });

  test('completedAfterPods needs the completion strictly after the last pod', () => {
    expect([9, 8, null].map((closedAt) => holds({ completedAfterPods: true }, closedAt))).toEqual([true, false, false]);
  });
});
