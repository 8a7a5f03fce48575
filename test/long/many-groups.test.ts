import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unmetExpectations } from '../../testbed/report/check.ts';
import { runScenario } from '../../testbed/run.ts';
import { parseScenario } from '../../testbed/scenario/scenario.ts';
import { ROOT } from '../support/command.ts';

test('300 groups that come to match at once get their hooks at 10 calls a second, and hold up no drain', async () => {
  const names = Array.from({ length: 300 }, (_, n) => `team-${n + 1}`);
  const ours = { keys: { contains: 'eks-node-lifecycle:hooks' } };
  const scenario = parseScenario(
    {
      config: { clusterName: 'demo', groups: ['workers', { tags: { team: 'a' } }] },
      groups: [{ name: 'team', count: 300 }],
      instances: [
        { id: 'i-0a', node: 'a' },
        { id: 'i-0b', node: 'b', group: 'team-300' },
      ],
      manifests: ['manifests/quick.yaml'],
      timeline: [
        { at: 0, fault: 'autoscaling', mode: 'throttle', rate: 10 },
        ...names.map((tag) => ({ at: 1, tag, tags: { team: 'a' } })),
        { at: '80s', terminate: 'i-0a' },
        { at: '80s', terminate: 'i-0b' },
        { at: '10m', destroy: true },
      ],
      expect: {
        executions: [{ where: { machine: 'drain' }, count: 2, each: { status: 'SUCCEEDED', endedAt: { max: 95 } } }],
        requests: [
          // A run that overlaps the deletion may put hooks back, which the deletion then takes away again.
          {
            where: { operation: 'PutLifecycleHook', status: 200, at: { max: 599 } },
            count: 600,
            each: { at: { max: 240 } },
          },
          { where: { service: 'autoscaling', at: { min: 299, max: 599 } }, count: { max: 200 } },
        ],
        metrics: [
          { where: { name: 'Sweeps', at: { max: 599 } }, count: 9 },
          { where: { name: 'SetupProblems', value: { min: 1 }, at: { max: 599 } }, count: 0 },
        ],
        deployments: [{ count: 1, each: { status: 'DELETE_COMPLETE' } }],
        groups: [{ count: 301, each: { hooks: [], tags: { not: ours } } }],
      },
    },
    join(ROOT, 'test/scenarios/inline.yaml'),
  );
  expect(unmetExpectations(scenario.expect, await runScenario(scenario))).toEqual([]);
});

test('100 groups with warm pools are drained, swept, dropped and removed at 10 calls a second', async () => {
  const groups = Array.from({ length: 100 }, (_, n) => ({ name: `workers-${n}`, warmPool: { minSize: 0 } }));
  const scenario = parseScenario(
    {
      config: { clusterName: 'demo', groups },
      instances: [{ id: 'i-0a', node: 'a', group: 'workers-99' }],
      manifests: ['manifests/quick.yaml'],
      timeline: [
        { at: 0, fault: 'autoscaling', mode: 'throttle', rate: 10 },
        { at: 0, terminate: 'i-0a' },
        { at: '7m', deploy: { clusterName: 'demo', groups: groups.slice(0, 50) } },
        { at: '10m', destroy: true },
      ],
      expect: {
        executions: [{ where: { machine: 'drain' }, count: 1, each: { output: { outcome: 'drained' } } }],
        metrics: [{ where: { name: 'Sweeps', at: { max: 420 } } }],
        deployments: [{ count: 2, each: { reason: null } }],
        groups: [{ count: 100, each: { hooks: [] } }],
      },
    },
    join(ROOT, 'test/scenarios/inline.yaml'),
  );
  expect(unmetExpectations(scenario.expect, await runScenario(scenario))).toEqual([]);
});
