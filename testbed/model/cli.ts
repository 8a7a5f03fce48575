// `npm run model`: searches the model for a plan that breaks a promise.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { stringify } from 'yaml';
import { scenarioFor } from '../chaos/scenario.ts';
import { runCommand, STATUS, wholeNumber, withUsage } from '../command.ts';
import type { Found } from './search.ts';
import type { Batch } from './worker.ts';

const USAGE = `Usage: npm run model -- [--runs N] [--seed S]

Plays N (10000) random plans on the model, from the seed S (1). It stops at the first that breaks a promise, shrinks it,
and prints it as a scenario, for npm start.`;

/** Each batch has a seed of its own, so the result does not depend on the number of cores. */
const BATCH = 250;

async function searchOnEveryCore(seed: number, runs: number, signal: AbortSignal): Promise<Found | undefined> {
  const batches = Array.from({ length: Math.ceil(runs / BATCH) }, (_, index): Batch => {
    const before = index * BATCH;
    return { seed: (seed * 100_003 + index) | 0, before, runs: Math.min(BATCH, runs - before) };
  });
  const lanes = Map.groupBy(batches, (_, index) => index % availableParallelism());
  const workers = [...lanes.values()].map(
    (workerData) => new Worker(new URL('worker.ts', import.meta.url), { workerData }),
  );
  try {
    const answers = await Promise.all(workers.map((worker) => once(worker, 'message', { signal })));
    return answers.flatMap(([found]): Found[] => found ?? []).sort((a, b) => a.runs - b.runs)[0];
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}

await runCommand(async (signal) => {
  const { runs, seed, help } = withUsage(USAGE, () => {
    const { values } = parseArgs({
      options: { runs: { type: 'string' }, seed: { type: 'string' }, help: { type: 'boolean' } },
    });
    return {
      ...values,
      runs: wholeNumber('runs', values.runs ?? '10000', 1),
      seed: wholeNumber('seed', values.seed ?? '1', 0),
    };
  });
  if (help) {
    console.log(USAGE);
    return STATUS.held;
  }
  const found = await searchOnEveryCore(seed, runs, signal);
  if (!found) {
    console.error(`${runs} runs kept the promises.`);
    return STATUS.held;
  }
  console.error(`Run ${found.runs} broke a promise. At its smallest:\n  ${found.broken.join('\n  ')}`);
  console.log(stringify(scenarioFor(found.plan), { aliasDuplicateObjects: false }));
  return STATUS.unmet;
});
