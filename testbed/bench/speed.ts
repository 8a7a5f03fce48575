// The product against `kubectl drain`, in turn, at real speed.
import type { RunOptions } from '../run.ts';
import { Workspace } from '../workspace.ts';
import { downtime } from './downtime.ts';
import { type Benchmark, drainSeconds, median, requestsTo, runCleanly } from './figures.ts';
import { kubectlDrain } from './kubectl.ts';
import { budget, nodeName, oneNode, owner, singles, template } from './workloads.ts';

const ROUNDS = 3;

/** A node's workload, and the time that its pods themselves need. */
export interface Case {
  readonly manifests: object[];
  readonly pods: number;
  readonly floorSeconds: number;
}

/** The cases, by name. */
export const CASES = {
  'pods-30': { manifests: singles(30, 2), pods: 30, floorSeconds: 2 },
  'pods-110': { manifests: singles(110, 2), pods: 110, floorSeconds: 2 },
  'budget-6': {
    manifests: [owner('Deployment', 'web', 6, template('web', 1)), budget('web', 1)],
    pods: 6,
    floorSeconds: 6,
  },
  'slow-30': { manifests: singles(30, 30), pods: 30, floorSeconds: 30 },
} satisfies Record<string, Case>;

interface Result {
  readonly seconds: number;
  readonly requests: number;
}

const emptied = ({ pods }: Case): object => ({
  pods: [{ where: { node: nodeName(0) }, count: pods, each: { signalledBy: 'eviction', ended: 'exited' } }],
});

async function byProduct(workload: Case, options: RunOptions): Promise<Result> {
  const scenario = oneNode(workload.manifests, { expect: emptied(workload) });
  const report = await runCleanly(scenario, { ...options, realSpeed: true });
  return { seconds: drainSeconds(report), requests: requestsTo(report, 'kubernetes').length };
}

async function byKubectl(workload: Case, options: RunOptions): Promise<Result> {
  await using home = new Workspace();
  let seconds = Number.NaN;
  const report = await runCleanly(oneNode(workload.manifests, { timeline: [], expect: emptied(workload) }), {
    ...options,
    realSpeed: true,
    async alongside(cluster) {
      seconds = await kubectlDrain(nodeName(0), cluster, home.directory, options.signal);
    },
  });
  return { seconds, requests: requestsTo(report, 'kubernetes', 'unknown').length };
}

/** `npm run bench`. */
export const speed: Benchmark = async function* (options) {
  for (const [name, workload] of Object.entries(CASES)) {
    const [product, kubectl]: [Result[], Result[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      product.push(await byProduct(workload, options));
      kubectl.push(await byKubectl(workload, options));
    }
    const middle = (results: Result[], key: keyof Result): number => median(results.map((result) => result[key]));
    yield [
      'cases',
      {
        name,
        productSeconds: Number(middle(product, 'seconds').toFixed(2)),
        kubectlSeconds: Number(middle(kubectl, 'seconds').toFixed(2)),
        ratio: Number((middle(product, 'seconds') / middle(kubectl, 'seconds')).toFixed(3)),
        floorSeconds: workload.floorSeconds,
        productRequests: middle(product, 'requests'),
        kubectlRequests: middle(kubectl, 'requests'),
      },
    ];
  }
  yield* downtime(options);
};
