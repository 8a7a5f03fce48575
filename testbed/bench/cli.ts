// `npm run bench` and its kin: runs one benchmark, and prints its figures as they come.
import { writeFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { InputError } from '../../infra/config/input-error.ts';
import { checkReportPath, runCommand, STATUS } from '../command.ts';
import { Rig } from '../rig.ts';
import { cost } from './cost.ts';
import type { Benchmark, Row } from './figures.ts';
import { functions } from './functions.ts';
import { plan } from './plan.ts';
import { scale } from './scale.ts';
import { speed } from './speed.ts';

const BENCHMARKS: Record<string, Benchmark> = { speed, cost, functions, plan, scale };

const USAGE = `Usage: npm run bench[:cost|:functions|:plan|:scale] -- [--report OUT.json]

Runs a benchmark. docs/performance.md has the method.
  --report OUT.json  write its figures there`;

function readArguments(): { benchmark: Benchmark; report?: string; help?: boolean } {
  try {
    const [name = '', ...args] = process.argv.slice(2);
    const benchmark = BENCHMARKS[name];
    if (!benchmark) throw new Error(`There is no benchmark "${name}"`);
    const options = { report: { type: 'string' }, help: { type: 'boolean', short: 'h' } } as const;
    return { benchmark, ...parseArgs({ args, options }).values };
  } catch (error) {
    throw new InputError(`${(error as Error).message}\n\n${USAGE}`);
  }
}

await runCommand(async (signal) => {
  const { benchmark, report, help } = readArguments();
  if (help) {
    console.log(USAGE);
    return STATUS.held;
  }
  if (report !== undefined) checkReportPath(report);

  console.log(
    `${cpus().length} cores of ${cpus()[0]?.model}, load average ${loadavg()[0]?.toFixed(1)}. This takes minutes.`,
  );
  await using rig = new Rig();
  const tables: Record<string, Row[]> = {};
  for await (const [table, row] of benchmark({ rig, signal })) {
    tables[table] = [...(tables[table] ?? []), row];
    const figures = Object.entries(row).map(([key, value]) => `${key} ${value}`);
    console.log(`${table}: ${figures.join(', ')}`);
  }
  if (report !== undefined) writeFileSync(report, `${JSON.stringify(tables, null, 2)}\n`);
  return STATUS.held;
});
