import type { Report } from '../report/report.ts';
import { type RunOptions, runScenario } from '../run.ts';
import { parseScenario } from '../scenario/scenario.ts';
import { type Plan, planFor } from './plan.ts';
import { brokenPromises } from './promises.ts';
import { scenarioFor } from './scenario.ts';

/** Runs one seed's plan, on the working tree or on a `release`, and checks the promises. */
export async function runChaos(
  seed: number,
  { release, ...options }: RunOptions & { readonly release?: string },
): Promise<{ plan: Plan; report: Report; broken: string[] }> {
  const plan = await planFor(seed);
  const report = await runScenario(parseScenario(scenarioFor(plan, release), `the scenario of seed ${seed}`), options);
  // A plan may wait to strike a write that its drain has no need to make.
  const problems = report.problems.filter((problem) => !problem.endsWith('was never taken'));
  return { plan, report, broken: brokenPromises(plan, { ...report, problems }) };
}
