// `npm start`: runs one scenario, prints its timeline and a summary, and checks its expectations.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { InputError } from '../infra/config/input-error.ts';
import { checkReportPath, runCommand, STATUS } from './command.ts';
import { unmetExpectations } from './report/check.ts';
import { formatEntry, formatSummary, formatWarning, plain } from './report/format.ts';
import { runScenario } from './run.ts';
import { loadScenario } from './scenario/scenario.ts';

const USAGE = `Usage: npm start -- [SCENARIO.yaml] [--report OUT.json] [--logs]

Runs a scenario, or without one the built-in demo. docs/scenarios.md has the format.
  --report OUT.json  write the report there
  --logs             also print what the handlers log, on standard error`;

function readArguments(): { file: string; report?: string; logs?: boolean; help?: boolean } {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { report: { type: 'string' }, logs: { type: 'boolean' }, help: { type: 'boolean', short: 'h' } },
    });
    if (positionals.length > 1) throw new Error(`Give one scenario, not ${positionals.join(' and ')}`);
    return { ...values, file: positionals[0] ?? join(import.meta.dirname, 'demo.yaml') };
  } catch (error) {
    throw new InputError(`${(error as Error).message}\n\n${USAGE}`);
  }
}

async function main(signal: AbortSignal): Promise<number> {
  const { file, report: reportPath, logs, help } = readArguments();
  if (help) {
    console.log(USAGE);
    return STATUS.held;
  }
  const scenario = loadScenario(file);
  if (reportPath !== undefined) checkReportPath(reportPath, file);

  console.log(`${plain(scenario.description ?? file).trim()}\n`);
  let heading = '\nTimeline (the clock jumps ahead whenever everything is idle)\n';
  const report = await runScenario(scenario, {
    signal,
    onProgress: (text) => console.log(`${text}...`),
    onWarning: (warning) => console.error(formatWarning(warning)),
    onLog: logs ? console.error : undefined,
    onEntry(entry) {
      console.log(heading + formatEntry(entry));
      heading = '';
    },
  });
  if (reportPath !== undefined) writeFileSync(reportPath, `${JSON.stringify(report, null, 2)}\n`);
  console.log(`\n${formatSummary(report)}\n`);

  const unmet = unmetExpectations(scenario.expect, report);
  for (const line of unmet) console.error(`Not as expected: ${plain(line)}`);
  if (unmet.length > 0) return STATUS.unmet;
  console.log(Object.keys(scenario.expect).length > 0 ? 'Every expectation holds.' : 'The scenario expects nothing.');
  return STATUS.held;
}

await runCommand(main);
