// The benchmarks' figures that do not depend on how fast the machine is.
import { afterAll, expect, test } from 'vitest';
import { fullNode, massTermination } from '../../testbed/bench/crowds.ts';
import { requestsTo, runCleanly } from '../../testbed/bench/figures.ts';
import { Meter } from '../../testbed/bench/meter.ts';
import { CASES } from '../../testbed/bench/speed.ts';
import { oneNode } from '../../testbed/bench/workloads.ts';
import { Rig } from '../../testbed/rig.ts';
import { runScenario } from '../../testbed/run.ts';

const rig = new Rig();
afterAll(() => rig[Symbol.asyncDispose]());

test.for([
  ['pods-30', 50],
  ['budget-6', 35],
])('%s takes fewer than %d Kubernetes requests, and none lists the Nodes', async ([name, bound], { signal }) => {
  const report = await runCleanly(oneNode(CASES[name].manifests), { rig, signal });
  const operations = requestsTo(report, 'kubernetes').map(({ operation }) => operation);
  expect(operations.length).toBeLessThan(bound);
  expect(operations).not.toContain('list nodes');
});

test('a function reuses its connections', async ({ signal }) => {
  const meter = new Meter();
  await runCleanly(oneNode(CASES['budget-6'].manifests), { rig, signal, ...meter.options });
  expect(meter.most('connections')).toBeLessThan(meter.most('requests') / 2);
});

test('no pod moves twice when nodes terminate at once while Auto Scaling throttles', async ({ signal }) => {
  const { pods } = await runCleanly(massTermination(6, 8), { rig, signal });
  expect(pods.filter(({ signalledAt }) => signalledAt !== null)).toHaveLength(60);
});

test('20 nodes at once under a limit of 10 calls a second are throttled a few times each, and no more', async ({
  signal,
}) => {
  const report = await runCleanly(massTermination(20, 24, 1), { rig, signal });
  const calls = requestsTo(report, 'autoscaling');
  expect(calls.filter(({ status }) => status === 400).length).toBeLessThanOrEqual(5 * 20);
  expect(report.pods.filter(({ signalledAt }) => signalledAt !== null)).toHaveLength(20);
});

test('250 pods with long names, of 125 owners and under 25 budgets, keep the state under 16 KB', async ({ signal }) => {
  const { executions, pods } = await runScenario(fullNode(25), { rig, signal });
  expect(pods.filter(({ ended }) => ended === 'exited')).toHaveLength(250);
  const drain = executions.find(({ machine }) => machine === 'drain');
  expect(drain.error).toBe('forced');
  expect(drain.stateBytes).toBeLessThan(16_000);
});
