import { operate } from '../operator.ts';
import type { Report } from '../report/report.ts';
import { type ClusterAccess, type RunOptions, runScenario } from '../run.ts';
import { parseScenario } from '../scenario/scenario.ts';
import { type Comparison, compare, type Forecast } from './forecast/compare.ts';
import { forecastScenarioFor } from './forecast/scenario.ts';
import { type Plan, planFor } from './plan.ts';
import { brokenPromises } from './promises.ts';
import { rotationPlanFor } from './rotation/plan.ts';
import { brokenByRotation } from './rotation/promises.ts';
import { rotationScenarioFor } from './rotation/scenario.ts';
import { scenarioFor } from './scenario.ts';

type ChaosOptions = RunOptions & { readonly release?: string };

/** Runs one seed's plan, on the working tree or on a `release`, and checks the promises. */
export async function runChaos(
  seed: number,
  { release, ...options }: ChaosOptions,
): Promise<{ plan: Plan; report: Report; broken: string[] }> {
  const plan = await planFor(seed, release);
  const report = await runScenario(parseScenario(scenarioFor(plan, release), `the scenario of seed ${seed}`), options);
  // A plan may wait to strike a write that its drain has no need to make.
  const problems = report.problems.filter((problem) => !problem.endsWith('was never taken'));
  return { plan, report, broken: brokenPromises(plan, { ...report, problems }) };
}

/** The same, for a seed of rotations and launches. */
export async function runRotationChaos(
  seed: number,
  { release, ...options }: ChaosOptions,
): Promise<{ report: Report; broken: string[] }> {
  const plan = await rotationPlanFor(seed, release);
  const scenario = parseScenario(rotationScenarioFor(plan, release), `the scenario of seed ${seed}`);
  const report = await runScenario(scenario, options);
  return { report, broken: brokenByRotation(plan, report) };
}

/** Asks `plan` about a seed's cluster, drains it with no fault, and compares. */
export async function runForecast(seed: number, options: RunOptions): Promise<Comparison & { report: Report }> {
  const written = await forecastScenarioFor(seed);
  const args = ['plan', ...written.timeline.map(({ terminate }) => terminate), '--config', 'config.json', '--json'];
  let forecast: Forecast = { nodes: [] };
  const beforehand = async (cluster: ClusterAccess): Promise<void> => {
    const { stdout, stderr } = await operate(args, cluster, {
      files: { 'config.json': JSON.stringify(written.config) },
    });
    if (stderr) throw new Error(`plan failed: ${stderr}`);
    forecast = JSON.parse(stdout);
  };
  const report = await runScenario(parseScenario(written, `the scenario of seed ${seed}`), { ...options, beforehand });
  return { report, ...compare(forecast, report) };
}

/** One kind of chaos. Each has its own seeds. */
export interface Kind {
  readonly name: string;
  /** The machines whose outcomes sum a run up. */
  readonly machines: readonly string[];
  scenario(seed: number, release?: string): Promise<object>;
  run(seed: number, options: ChaosOptions): Promise<{ report: Report; broken: string[] } & Partial<Comparison>>;
}

/** The kinds of chaos. */
export const KINDS: readonly Kind[] = [
  {
    name: 'drain',
    machines: ['drain', 'interruption'],
    scenario: async (seed, release) => scenarioFor(await planFor(seed, release), release),
    run: runChaos,
  },
  {
    name: 'rotation',
    machines: ['rotate'],
    scenario: async (seed, release) => rotationScenarioFor(await rotationPlanFor(seed, release), release),
    run: runRotationChaos,
  },
  { name: 'plan', machines: ['drain'], scenario: forecastScenarioFor, run: runForecast },
];
