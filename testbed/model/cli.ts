// `npm run model`: searches the model for a plan that breaks a promise.
import { setImmediate as turn } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { stringify } from 'yaml';
import { scenarioFor } from '../chaos/scenario.ts';
import { runCommand, STATUS, wholeNumber, withUsage } from '../command.ts';
import { search } from './search.ts';

const USAGE = `Usage: npm run model -- [--runs N] [--seed S]

Plays N (10000) random plans on the model, from the seed S (1). It stops at the first that breaks a promise, shrinks it,
and prints it as a scenario, for npm start.`;

/** Between batches, an interruption gets its turn. */
const BATCH = 250;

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
  if (help) console.log(USAGE);
  for (let done = 0; !help && done < runs; done += BATCH) {
    await turn(undefined, { signal });
    const found = await search(seed * 100_003 + done, Math.min(BATCH, runs - done));
    if (!found) continue;
    console.error(`Run ${done + found.runs} broke a promise. At its smallest:\n  ${found.broken.join('\n  ')}`);
    console.log(stringify(scenarioFor(found.plan), { aliasDuplicateObjects: false }));
    return STATUS.unmet;
  }
  if (!help) console.error(`${runs} runs kept the promises.`);
  return STATUS.held;
});
