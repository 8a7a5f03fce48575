import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unmetExpectations } from '../../testbed/report/check.ts';
import { runScenario } from '../../testbed/run.ts';
import { parseScenario } from '../../testbed/scenario/scenario.ts';
import { ROOT } from '../support/command.ts';

const ZONES = ['a', 'b', 'c'];

function workload(_, n) {
  const labels = { app: `service-${n}` };
  const annotations = { 'testbed/later-startup': ['5s', '20s', '45s', '90s', '5m'][n % 5] };
  const template = { metadata: { labels, annotations }, spec: { containers: [{ name: 'main', image: 'app' }] } };
  const spec = { replicas: 2 + (n % 3), selector: { matchLabels: labels }, template };
  return {
    apiVersion: 'apps/v1',
    kind: n % 4 === 0 ? 'StatefulSet' : 'Deployment',
    metadata: { name: labels.app },
    spec,
  };
}

test('60 nodes in three zones go a quarter at a time, with no budget, no outage, and even zones at the end', async () => {
  const scenario = parseScenario(
    {
      instances: ZONES.map((zone) => ({
        id: `i-0${zone}01`,
        node: zone,
        zone: `us-east-1${zone}`,
        count: 20,
        stale: true,
      })),
      groups: [{ name: 'workers', joinsAfter: '5s', readyAfter: '1s' }],
      manifests: Array.from({ length: 30 }, workload),
      timeline: [{ at: 0, rotate: { batch: '25%' } }],
      expect: {
        executions: [
          { where: { machine: 'rotate' }, count: 1, each: { output: { outcome: 'rotated', replaced: 60 } } },
        ],
        outages: [{ count: 0 }],
        pods: [{ where: { readyAt: { not: null }, endedAt: null }, count: 90 }],
        instances: ZONES.map((zone) => ({
          where: { zone: `us-east-1${zone}`, state: 'InService' },
          count: 20,
          each: { stale: false },
        })),
        groups: [{ count: 1, each: { desired: 60, max: 120, tags: { keys: [] } } }],
      },
    },
    join(ROOT, 'test/scenarios/inline.yaml'),
  );
  expect(unmetExpectations(scenario.expect, await runScenario(scenario))).toEqual([]);
});
