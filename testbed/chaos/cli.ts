// `npm run chaos`: runs random workloads under random faults, and checks the promises from each report.
import { parseArgs } from 'node:util';
import { stringify } from 'yaml';
import { runCommand, STATUS, wholeNumber, withUsage } from '../command.ts';
import { Rig } from '../rig.ts';
import { planFor } from './plan.ts';
import { runChaos } from './run.ts';
import { scenarioFor } from './scenario.ts';

const USAGE = `Usage: npm run chaos -- [--runs N] [--seed S] [--release COMMIT] [--print]

Runs the seeds from S (1) on, N (20) in all. A seed fixes the scenario, but not the timing of the control plane.
  --release COMMIT  run that commit's build, in place of the working tree's
  --print           print the scenario of seed S, for npm start, and run nothing`;

function readArguments(): { runs: number; seed: number; release?: string; print?: boolean; help?: boolean } {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
  const { values } = parseArgs({ options: { runs: text, seed: text, release: text, print: flag, help: flag } });
  const { runs = '20', seed = '1' } = values;
  return { ...values, runs: wholeNumber('runs', runs, 1), seed: wholeNumber('seed', seed, 0) };
}

await runCommand(async (signal) => {
  const { runs, seed: first, release, print, help } = withUsage(USAGE, readArguments);
  if (help || print) {
    console.log(help ? USAGE : stringify(scenarioFor(await planFor(first), release), { aliasDuplicateObjects: false }));
    return STATUS.held;
  }

  await using rig = new Rig();
  const failed: number[] = [];
  for (let seed = first; seed < first + runs; seed++) {
    const { report, broken } = await runChaos(seed, { rig, signal, release });
    const outcomes = report.executions
      .filter(({ machine }) => machine === 'drain' || machine === 'interruption')
      .map(({ output, error, status }) => error ?? (output as { outcome?: string } | null)?.outcome ?? status);
    console.log(`seed ${seed}: ${broken.length > 0 ? 'BROKEN' : 'kept'} (${outcomes.join(', ') || 'no execution'})`);
    for (const line of broken) console.log(`  ${line}`);
    if (broken.length > 0) failed.push(seed);
  }
  console.log(`\n${runs - failed.length} of ${runs} runs kept the promises.`);
  if (failed.length === 0) return STATUS.held;
  const which = `--seed ${failed[0]}${release === undefined ? '' : ` --release ${release}`}`;
  console.log(`Broken: ${failed.join(', ')}`);
  console.log(`To look at one: npm run -s chaos -- ${which} --print > chaos.yaml; npm start -- chaos.yaml`);
  return STATUS.unmet;
});
