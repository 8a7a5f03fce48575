// Many nodes at once, a large rotation, one node among many, many load balancers, and many pods.
import { join } from 'node:path';
import type { Report, RequestRecord } from '../report/report.ts';
import { type RunOptions, runScenario } from '../run.ts';
import { loadScenario } from '../scenario/scenario.ts';
import { fullNode, massTermination, oneOfMany, RATE, rotation, ungated } from './crowds.ts';
import { type Benchmark, drainSeconds, type Row, requestsTo, rounded, runCleanly } from './figures.ts';
import { DRAINER, Meter } from './meter.ts';

const NODES = 1000;
/** With more, two cores move pods more slowly than Auto Scaling answers, and the run measures those. */
const PODS_EACH = 2;
const METERED = 10;
/** A sandbox takes 45 MB here. More than these are started as they are needed. */
const MOST_WARM = 50;
const BALANCERS = join(import.meta.dirname, '../../test/scenarios/long/shares-the-load-balancer-api.yaml');

const wasThrottled = ({ status }: RequestRecord): boolean => status === 400;
const nodeLists = (report: Report): number =>
  requestsTo(report, 'kubernetes').filter(({ operation }) => operation === 'list nodes').length;

/** Terminates some of a cluster's nodes at once, while Auto Scaling throttles. */
async function atOnce(leaving: number, nodes: number, options: RunOptions): Promise<Row> {
  // In Lambda each cold start has a CPU of its own. Here hundreds would share a few, and time out.
  const warm = { name: DRAINER, count: Math.min(leaving, MOST_WARM) };
  const meter = new Meter(Math.ceil(warm.count / METERED));
  const report = await runCleanly(massTermination(leaving, nodes, PODS_EACH), { ...options, ...meter.options, warm });
  const autoScaling = requestsTo(report, 'autoscaling');
  const moved = report.pods.filter(({ signalledAt }) => signalledAt !== null);
  const each = (count: number): number => rounded(count / leaving);
  return {
    leaving,
    nodes,
    seconds: rounded(drainSeconds(report)),
    completed: report.actions.filter(({ closedBy }) => closedBy === 'product').length,
    moved: moved.length,
    movedTwice: moved.filter(({ boundAt }) => boundAt > 0).length,
    kubernetesEach: each(requestsTo(report, 'kubernetes').length),
    nodeListPagesEach: each(nodeLists(report)),
    autoScalingAcceptedEach: each(autoScaling.filter((request) => !wasThrottled(request)).length),
    autoScalingInAllEach: each(autoScaling.length),
    dollarsEach: each(report.usage.dollars),
    peakMb: meter.most('peakMb'),
  };
}

/** Drains one node of a cluster. */
async function alone(nodes: number, names: 'eks' | 'custom', options: RunOptions): Promise<Row> {
  const meter = new Meter();
  const report = await runCleanly(oneOfMany(nodes, names), { ...options, ...meter.options });
  const [cpuMs, peakMb] = [meter.most('cpuMs'), meter.most('peakMb')];
  return { nodes, names, seconds: rounded(drainSeconds(report)), cpuMs, peakMb, nodeListPages: nodeLists(report) };
}

/** What one drain asks in a group that has no launch gate. */
async function withoutGate(nodes: number, options: RunOptions): Promise<Row> {
  const report = await runCleanly(ungated(nodes), options);
  return { nodes, ec2: requestsTo(report, 'ec2').length, kubernetes: requestsTo(report, 'kubernetes').length };
}

/** What a rotation asks for each node, with the launches and the drains that it causes. */
async function rotating(nodes: number, options: RunOptions): Promise<Row> {
  const report = await runCleanly(rotation(nodes), options);
  const each = (service: string): number =>
    rounded(['rotate', 'launch', 'drain'].flatMap((caller) => requestsTo(report, service, caller)).length / nodes);
  const { endedAt, stateBytes } = report.executions.find(({ machine }) => machine === 'rotate') ?? {};
  return {
    nodes,
    seconds: Math.round(endedAt ?? Number.NaN),
    stateBytes: stateBytes ?? Number.NaN,
    ...{ kubernetesEach: each('kubernetes'), autoScalingEach: each('autoscaling'), ec2Each: each('ec2') },
  };
}

/** How much of the load balancer API's limit a run's drains took. */
function balancerLoad(report: Report): Row {
  const calls = requestsTo(report, 'elb');
  const accepted = calls.filter((call) => !wasThrottled(call));
  const searchSeconds = accepted.findLast(({ target }) => target?.includes('other'))?.at ?? Number.NaN;
  const searching = accepted.filter(({ at }) => at <= searchSeconds);
  return {
    seconds: rounded(drainSeconds(report)),
    searchSeconds: rounded(searchSeconds),
    lastDeregisteredSeconds: rounded(Math.max(...report.targets.map(({ deregisteredAt }) => deregisteredAt ?? 0))),
    calls: calls.length,
    throttledShare: rounded(1 - accepted.length / calls.length),
    limitShareSearching: rounded(searching.length / (RATE * searchSeconds)),
  };
}

/** `npm run bench:scale`. */
export const scale: Benchmark = async function* ({ signal }) {
  // Each run has a control plane of its own: a rig cannot read back this much from etcd to reset it.
  const options = { signal };
  for (const nodes of [15, 151]) yield ['ungated', await withoutGate(nodes, options)];
  yield ['loadBalancers', balancerLoad(await runCleanly(loadScenario(BALANCERS), options))];
  for (const leaving of [20, 200, 500]) yield ['atOnce', await atOnce(leaving, NODES, options)];
  for (const nodes of [20, 200]) yield ['rotation', await rotating(nodes, options)];
  for (const names of ['eks', 'custom'] as const) yield ['alone', await alone(NODES, names, options)];
  const { executions } = await runScenario(fullNode(125), options);
  yield ['state', { pods: 250, bytes: Math.max(...executions.map(({ stateBytes }) => stateBytes)) }];
};
