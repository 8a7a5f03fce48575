// Many nodes at once, one node among many, many load balancers, and many pods.
import { join } from 'node:path';
import type { Report, RequestRecord } from '../report/report.ts';
import { type RunOptions, runScenario } from '../run.ts';
import { loadScenario } from '../scenario/scenario.ts';
import { fullNode, massTermination, oneOfMany, RATE } from './crowds.ts';
import { type Benchmark, drainSeconds, type Row, requestsTo, rounded, runCleanly } from './figures.ts';
import { DRAINER, Meter } from './meter.ts';

const NODES = 1000;
const METERED = 10;
const BALANCERS = join(import.meta.dirname, '../../test/scenarios/long/shares-the-load-balancer-api.yaml');

const wasThrottled = ({ status }: RequestRecord): boolean => status === 400;
const nodeLists = (report: Report): number =>
  requestsTo(report, 'kubernetes').filter(({ operation }) => operation === 'list nodes').length;

/** Terminates some of a cluster's nodes at once, while Auto Scaling throttles. */
async function atOnce(leaving: number, nodes: number, options: RunOptions): Promise<Row> {
  const meter = new Meter(Math.ceil(leaving / METERED));
  // In Lambda each cold start has a CPU of its own. Here hundreds would share a few, and time out.
  const warm = { name: DRAINER, count: leaving };
  const report = await runCleanly(massTermination(leaving, nodes), { ...options, ...meter.options, warm });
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
    autoScalingEach: each(autoScaling.filter((request) => !wasThrottled(request)).length),
    throttledEach: each(autoScaling.filter(wasThrottled).length),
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

/** How much of the load balancer API's limit a run's drains took. */
function balancerLoad(report: Report): Row {
  const calls = requestsTo(report, 'elb');
  const accepted = calls.filter((call) => !wasThrottled(call));
  const searchSeconds = accepted.findLast(({ target }) => target?.includes('other'))?.at ?? Number.NaN;
  const searching = accepted.filter(({ at }) => at <= searchSeconds);
  const bySecond = Map.groupBy(searching, ({ at }) => Math.floor(at));
  return {
    seconds: rounded(drainSeconds(report)),
    searchSeconds: rounded(searchSeconds),
    calls: calls.length,
    throttledShare: rounded(1 - accepted.length / calls.length),
    limitShareSearching: rounded(searching.length / (RATE * searchSeconds)),
    limitShareOverall: rounded(accepted.length / (RATE * drainSeconds(report))),
    secondsAtLimit: [...bySecond.values()].filter(({ length }) => length >= RATE).length,
  };
}

/** `npm run bench:scale`. */
export const scale: Benchmark = async function* ({ signal }) {
  // Each run has a control plane of its own: a rig cannot read back this much from etcd to reset it.
  const options = { signal };
  for (const names of ['eks', 'custom'] as const) {
    for (const nodes of [100, NODES]) yield ['alone', await alone(nodes, names, options)];
  }
  for (const budgeted of [25, 125]) {
    const { executions } = await runScenario(fullNode(budgeted), options);
    yield ['state', { pods: 250, budgeted, bytes: Math.max(...executions.map(({ stateBytes }) => stateBytes)) }];
  }
  yield ['loadBalancers', balancerLoad(await runCleanly(loadScenario(BALANCERS), options))];
  for (const leaving of [20, 200]) yield ['atOnce', await atOnce(leaving, NODES, options)];
};
