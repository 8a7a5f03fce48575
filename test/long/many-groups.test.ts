import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unmetExpectations } from '../../testbed/report/check.ts';
import { runScenario } from '../../testbed/run.ts';
import { parseScenario } from '../../testbed/scenario/scenario.ts';
import { ROOT } from '../support/command.ts';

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
