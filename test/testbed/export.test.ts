// What `export` writes is deployed as it is: its template, and its zips from a bucket.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { afterAll, expect, test } from 'vitest';
import { Rig } from '../../testbed/rig.ts';
import { runScenario } from '../../testbed/run.ts';
import { parseScenario } from '../../testbed/scenario/scenario.ts';
import { ROOT, scratch } from '../support/command.ts';
import { exportIn } from '../support/export.ts';

const rig = new Rig();
afterAll(() => rig[Symbol.asyncDispose]());

const POD = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'slow', annotations: { 'testbed/shutdown': 'never' } },
  spec: { nodeName: 'a', containers: [{ name: 'main', image: 'app' }], terminationGracePeriodSeconds: 600 },
};

async function drainOnExport(entry, parameters) {
  const config = { clusterName: 'demo', groups: [entry] };
  // Only the export has this rule, and only in its zips' settings.json.
  const workloads = [{ namespace: 'default', maxGrace: '20s' }];
  const { folder, template } = await exportIn(scratch(), { ...config, workloads });
  const directory = scratch();
  for (const zip of readdirSync(join(folder, 'functions'))) {
    const object = join(directory, 'code-bucket', 'some/prefix', zip);
    mkdirSync(object, { recursive: true });
    const files = unzipSync(readFileSync(join(folder, 'functions', zip)));
    for (const [name, bytes] of Object.entries(files)) writeFileSync(join(object, name), bytes);
  }
  const scenario = {
    config,
    groups: [{ name: 'workers', tags: { team: 'a' } }],
    instances: [{ id: 'i-0a', node: 'a' }],
    manifests: [POD],
    timeline: [{ at: 0, terminate: 'i-0a' }],
  };
  const tamper = (assembly) => Object.assign(assembly, { template, directory, parameters });
  return runScenario(parseScenario(scenario, join(ROOT, 'test/scenarios/inline.yaml')), { rig, tamper });
}

test.each([
  ['name', 'workers'],
  ['tag', { tags: { team: 'a' } }],
])('the exported stack drains a group that it selects by %s, with the settings in its zips', async (_by, entry) => {
  const report = await drainOnExport(entry, { CodeBucket: 'code-bucket', CodePrefix: 'some/prefix/' });
  expect(report.problems).toEqual([]);
  const drains = report.executions.filter(({ machine }) => machine === 'drain');
  expect(drains).toMatchObject([{ status: 'SUCCEEDED', output: { outcome: 'drained' } }]);
  expect(report.pods).toMatchObject([{ name: 'slow', graceSeconds: 20 }]);
  expect(report.instances.find(({ id }) => id === 'i-0a').state).toBe('Terminated');
});

test('it does not deploy if the zips are not where its parameters say', async () => {
  await expect(drainOnExport('workers', { CodeBucket: 'code-bucket' })).rejects.toThrow(
    /there is no s3:\/\/code-bucket\/\w+\.zip/,
  );
});
