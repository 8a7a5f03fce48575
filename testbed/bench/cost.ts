// What drains and the sweeper cost, and how soon the end of the last pod is noticed.
import type { Report } from '../report/report.ts';
import type { RunOptions } from '../run.ts';
import { type Benchmark, type Row, requestsTo, rounded, runCleanly } from './figures.ts';
import { CASES } from './speed.ts';
import { instanceId, instances, nodeName, oneNode, pod, scenarioOf, template, terminate } from './workloads.ts';

const MINUTES_A_MONTH = 730 * 60;
/** How long the sweeper is watched. */
const MINUTES = 60;
const GROUPS = 10;
/** On both sides of each change of pace. */
const STOP_SECONDS = [4, 15, 29, 42, 61, 75, 100, 300, 1000, 3000];

/** How long after a pod's end, at some age of its drain, the action may be completed. */
export function noticeLimitSeconds(ageSeconds: number): number {
  return ageSeconds < 30 ? 2 : Math.min(Math.max(ageSeconds / 20, 5), 120);
}

function bill(name: string, { usage }: Report): Row {
  const { transitions, lambdaRequests, lambdaGbSeconds, dollars } = usage;
  return { name, transitions, lambdaRequests, lambdaGbSeconds: rounded(lambdaGbSeconds), dollars: rounded(dollars) };
}

/** The longest that a pod's end could have gone unseen, as a share of its limit. A pass that watches has no such gap. */
function worstGap(report: Report): Row {
  const looks = requestsTo(report, 'kubernetes').filter(({ operation }) => /^(list|watch) pods$/.test(operation));
  const gaps = looks.flatMap(({ at, operation }, index) => {
    const next = looks[index + 1];
    return next && operation === 'list pods' ? { at, seconds: next.at - at, limit: noticeLimitSeconds(at) } : [];
  });
  const [worst] = gaps.sort((a, b) => b.seconds / b.limit - a.seconds / a.limit);
  const { at = Number.NaN, seconds = Number.NaN, limit = Number.NaN } = worst ?? {};
  return {
    looks: looks.length,
    worstAtSeconds: Math.round(at),
    gapSeconds: rounded(seconds),
    limitSeconds: rounded(limit),
  };
}

/** What runs each minute, with the groups known by name or by tag. */
async function sweeper(by: 'name' | 'tag', monitored: boolean, options: RunOptions): Promise<Row> {
  const groups = Array.from({ length: GROUPS }, (_, index) => `group-${index}`);
  const tags = { team: 'a' };
  const monitoring = { alarms: monitored, dashboard: monitored };
  const scenario = scenarioOf({
    config: { clusterName: 'demo', groups: by === 'name' ? groups : [{ tags }], monitoring },
    groups: groups.map((name) => ({ name, tags })),
    instances: instances(10 * GROUPS, 0).map((instance, index) => ({ ...instance, group: groups[index % GROUPS] })),
    until: MINUTES * 60 + 30,
  });
  let logBytes = 0;
  const onLog = (line: string): void => {
    logBytes += Buffer.byteLength(line);
  };
  const { usage, metrics } = await runCleanly(scenario, { ...options, onLog });
  const { count, dollars, lambdaGbSeconds } = usage.sweeps;
  return {
    groups: `${GROUPS} by ${by}`,
    monitoring: monitored ? 'on' : 'off',
    runs: count,
    gbSecondsEach: rounded(lambdaGbSeconds / count),
    dollarsAMonth: rounded((dollars / MINUTES) * MINUTES_A_MONTH),
    logMbAMonth: rounded(((logBytes / MINUTES) * MINUTES_A_MONTH) / 2 ** 20),
    metrics: new Set(metrics.map(({ name }) => name)).size,
  };
}

async function noticing(options: RunOptions): Promise<Row[]> {
  const { length } = STOP_SECONDS;
  const scenario = scenarioOf({
    instances: instances(length, length),
    manifests: STOP_SECONDS.map((seconds, index) => pod(`pod-${index}`, nodeName(index), template('app', seconds))),
    timeline: [terminate(length)],
  });
  const { pods, actions } = await runCleanly(scenario, options);
  return STOP_SECONDS.map((_, index) => {
    const endedAt = pods.find(({ node }) => node === nodeName(index))?.endedAt ?? Number.NaN;
    const closedAt = actions.find(({ instance }) => instance === instanceId(index))?.closedAt ?? Number.NaN;
    return {
      endedAtSeconds: Math.round(endedAt),
      noticedAfterSeconds: rounded(closedAt - endedAt),
      limitSeconds: rounded(noticeLimitSeconds(endedAt)),
    };
  });
}

/** `npm run bench:cost`. */
export const cost: Benchmark = async function* (options) {
  yield [
    'drains',
    bill('slow-30', await runCleanly(oneNode(CASES['slow-30'].manifests), { ...options, realSpeed: true })),
  ];
  const halfDay = await runCleanly(oneNode([pod('slow', nodeName(0), template('slow', 12 * 3600))]), options);
  yield ['drains', bill('12-hours', halfDay)];
  yield ['gaps', worstGap(halfDay)];
  yield ['sweeper', await sweeper('name', true, options)];
  for (const by of ['name', 'tag'] as const) yield ['sweeper', await sweeper(by, false, options)];
  for (const row of await noticing(options)) yield ['noticing', row];
};
