// Reads figures from a run's report.
import { unmetExpectations } from '../report/check.ts';
import type { Report, RequestRecord } from '../report/report.ts';
import { type RunOptions, runScenario } from '../run.ts';
import type { Scenario } from '../scenario/schema.ts';

/** One line of a table of results. */
export type Row = Record<string, string | number>;

/** A benchmark. It yields each row as it is measured, with the name of its table. */
export type Benchmark = (options: RunOptions) => AsyncIterable<[table: string, row: Row]>;

/** The middle value, or the greater of the two in the middle. */
export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** A figure to three significant digits. */
export function rounded(value: number): number {
  return Number(value.toPrecision(3));
}

/** From the first event to the last completed action. */
export function drainSeconds({ actions }: Report): number {
  const closed = actions.map(({ closedAt }) => closedAt ?? Number.NaN);
  return Math.max(...closed) - Math.min(...actions.map(({ openedAt }) => openedAt));
}

/** What one caller asked of one service. */
export function requestsTo({ requests }: Report, service: string, caller = 'drain'): RequestRecord[] {
  return requests.filter((request) => request.service === service && request.caller === caller);
}

function flawsOf(scenario: Scenario, report: Report): string[] {
  const clean = {
    completedAfterPods: (scenario.manifests.length > 0 && report.actions.length > 0) || undefined,
    actions: [{ where: {}, count: { min: 0 }, each: { closedBy: 'product', result: 'CONTINUE' } }],
    executions: [{ where: { machine: 'drain' }, count: { min: 0 }, each: { output: { outcome: 'drained' } } }],
  };
  return [...unmetExpectations(clean, report), ...unmetExpectations(scenario.expect, report)];
}

/** Runs a scenario, and throws unless its drains were clean: the time of one that was not means nothing. */
export async function runCleanly(scenario: Scenario, options: RunOptions): Promise<Report> {
  const report = await runScenario(scenario, options);
  const flaws = flawsOf(scenario, report);
  if (flaws.length > 0) throw new Error(`The run cannot be measured:\n${flaws.slice(0, 10).join('\n')}`);
  return report;
}
