import { describe, expect, test } from 'vitest';
import { formatSummary } from '../../testbed/report/format.ts';
import { outagesOf } from '../../testbed/report/outages.ts';
import { runScenario } from '../../testbed/run.ts';
import { parseScenario } from '../../testbed/scenario/scenario.ts';

describe('outages, from the records of pods', () => {
  const pod = (readyAt, more) => ({ readyAt, signalledAt: null, endedAt: null, ended: null, ...more });
  const gone = pod(-1, { signalledAt: 10, endedAt: 40 });
  const done = pod(-1, { endedAt: 10, ended: 'succeeded' });
  const sizedAt = (...changes) => [[-9, 2], ...changes].map(([at, replicas]) => ({ at, replicas }));

  test.each([
    ['last from SIGTERM to the next Ready pod', { pods: [gone, pod(15)] }, ['10 to 15']],
    ['are none while another pod serves', { pods: [gone, pod(10)] }, []],
    ['are one when two pods go together', { pods: [gone, gone] }, ['10 to null']],
    ['are none for an owner that never served', { pods: [pod(null, { signalledAt: 10 })] }, []],
    ['cover a time without the Ready condition', { pods: [pod(-1, { unready: [{ from: 5, to: 9 }] })] }, ['5 to 9']],
    ['are none after a scale to 0', { pods: [gone, pod(90)], sizes: sizedAt([9, 0], [80, 2]) }, []],
    ['are none when that is seen a moment late', { pods: [gone], sizes: sizedAt([10.01, 0]) }, []],
    ['end when the owner wants no pod', { pods: [gone], sizes: sizedAt([30, 0]) }, ['10 to 30']],
    ['are none for a Job that has finished', { pods: [done], owner: 'Job/j' }, []],
    ['count for a server that exits', { pods: [done] }, ['10 to null']],
    ['are none if they were over by time zero', { pods: [pod(-5, { signalledAt: -4 }), pod(-2)] }, []],
  ])('%s', (_title, workload, spans) => {
    const outages = outagesOf([{ namespace: 'default', owner: 'Deployment/web', sizes: sizedAt(), ...workload }]);
    expect(outages.map(({ from, to }) => `${from} to ${to}`)).toEqual(spans);
  });
});

test('a run reports the outages of a drain, a dead instance and a silent kubelet, and none that was meant', async () => {
  const workload = (kind, name, node, replicas) => ({
    apiVersion: 'apps/v1',
    kind,
    metadata: { name },
    spec: {
      replicas,
      selector: { matchLabels: { app: name } },
      template: {
        metadata: { labels: { app: name }, annotations: { 'testbed/startup': '20s' } },
        spec: { nodeSelector: { pool: node }, containers: [{ name: 'main', image: 'app' }] },
      },
    },
  });
  const scenario = {
    instances: [
      ...['a', 'b', 'c', 'd'].map((node) => ({ id: `i-0${node}`, node, labels: { pool: node } })),
      { id: 'i-0e', node: 'e', labels: { pool: 'a' }, spare: true },
    ],
    manifests: [
      workload('Deployment', 'drained', 'a', 1),
      workload('StatefulSet', 'killed', 'b', 2),
      workload('Deployment', 'silenced', 'c', 1),
      workload('Deployment', 'deleted', 'd', 1),
      workload('StatefulSet', 'scaled', 'd', 1),
    ],
    timeline: [
      { at: 0, terminate: 'i-0a' },
      { at: 30, kill: 'i-0b' },
      { at: 30, kubeletDown: 'c' },
      { at: 30, delete: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'deleted' } },
      { at: 30, apply: [workload('StatefulSet', 'scaled', 'd', 0)] },
      { at: 100, kubeletUp: 'c' },
    ],
    until: 110,
  };
  const report = await runScenario(parseScenario(scenario, 'inline'));
  const near = (seconds) => expect.closeTo(seconds, -1.3);
  expect(report.outages).toEqual([
    { namespace: 'default', owner: 'Deployment/drained', replicas: 1, from: near(0), to: near(20) },
    { namespace: 'default', owner: 'StatefulSet/killed', replicas: 2, from: near(30), to: null },
    { namespace: 'default', owner: 'Deployment/silenced', replicas: 1, from: near(80), to: near(100) },
  ]);
  expect(formatSummary(report)).toMatch(/outage +StatefulSet\/killed in default had 0 of 2 pods .* to the end/);
});
