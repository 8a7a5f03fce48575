// `plan --all` on a large cluster and on one a tenth of its size, and how soon `--help` starts.
import { operate, type Ran } from '../operator.ts';
import type { Report } from '../report/report.ts';
import { type ClusterAccess, type RunOptions, runScenario } from '../run.ts';
import { type Benchmark, median, requestsTo, rounded } from './figures.ts';
import { budget, instances, owner, scenarioOf, template } from './workloads.ts';

const PODS_ON_A_NODE = 25;
const REPLICAS = 10;
const RUNS = 3;
/** Has the command say what it has used. On Linux, `maxRSS` starts at the parent's. */
const METER = `
  import { readFileSync } from 'node:fs';
  process.on('exit', () => {
    const { user, system } = process.cpuUsage();
    const peakKb = Number(/VmHWM:\\s*(\\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]);
    console.error(JSON.stringify({ seconds: performance.now() / 1000, cpuMs: (user + system) / 1000, peakMb: peakKb / 1024 }));
  });`;

type Used = Record<'seconds' | 'cpuMs' | 'peakMb', number>;

/** Every other Deployment has a budget, and one in fifty has one that never clears. */
function workloadsFor(nodes: number): object[] {
  return Array.from({ length: (nodes * PODS_ON_A_NODE) / REPLICAS }, (_, index) => {
    const app = `app-${index}`;
    const budgets = index % 2 === 0 ? [budget(app, index % 50 === 0 ? 0 : 1)] : [];
    return [owner('Deployment', app, REPLICAS, template(app, 1)), ...budgets];
  }).flat();
}

/** Runs some work against a cluster of some size, which nothing drains. */
function withCrowd(
  nodes: number,
  work: (cluster: ClusterAccess) => Promise<unknown>,
  options: RunOptions,
): Promise<Report> {
  const scenario = scenarioOf({ instances: instances(nodes, nodes), manifests: workloadsFor(nodes) });
  return runScenario(scenario, { ...options, realSpeed: true, alongside: work });
}

async function measure(args: string[], cluster: ClusterAccess): Promise<Used & Pick<Ran, 'stdout'>> {
  const runs: Ran[] = [];
  while (runs.length < RUNS) {
    runs.push(await operate(args, cluster, { files: { 'meter.mjs': METER }, node: ['--import=./meter.mjs'] }));
  }
  const failed = runs.find(({ stderr }) => !stderr.startsWith('{'));
  if (failed) throw new Error(`The command failed: ${failed.stderr}`);
  const middle = (key: keyof Used): number => rounded(median(runs.map(({ stderr }) => JSON.parse(stderr)[key])));
  return {
    seconds: middle('seconds'),
    cpuMs: middle('cpuMs'),
    peakMb: middle('peakMb'),
    stdout: runs[0]?.stdout ?? '',
  };
}

/** `npm run bench:plan`. */
export const plan: Benchmark = async function* (options) {
  for (const size of [20, 200]) {
    const used: Awaited<ReturnType<typeof measure>>[] = [];
    const work = async (cluster: ClusterAccess): Promise<void> => {
      used.push(await measure(['plan', '--all', '--json'], cluster), await measure(['--help'], cluster));
    };
    const requests = requestsTo(await withCrowd(size, work, options), 'kubernetes', 'unknown');
    const [all, help] = used;
    if (!all || !help) throw new Error('The command did not run');
    const { stdout, ...figures } = all;
    const { nodes } = JSON.parse(stdout) as { nodes: { pods: unknown[] }[] };
    const count = (verb: string): number =>
      requests.filter(({ operation }) => operation.startsWith(verb)).length / RUNS;
    const planned = { nodes: nodes.length, pods: nodes.flatMap(({ pods }) => pods).length };
    yield ['plan --all', { ...planned, lists: count('list'), dryRuns: count('create'), ...figures }];
    if (size === 20) yield ['--help', { cpuMs: help.cpuMs }];
  }
};
