// `npm run chaos`: runs random workloads under random faults, and checks the promises from each report.
import { parseArgs } from 'node:util';
import { stringify } from 'yaml';
import { runCommand, STATUS, wholeNumber, withUsage } from '../command.ts';
import { Rig } from '../rig.ts';
import { KINDS, type Kind } from './run.ts';

const USAGE = `Usage: npm run chaos -- [--kind KIND] [--runs N] [--seed S] [--release COMMIT] [--print]

Runs the seeds from S (1) on, N (20) in all. A seed fixes the scenario, but not the timing of the control plane.
  --kind KIND       drain (the default), rotation for rotations and launches, or plan to hold the command
                    against drains with no fault
  --release COMMIT  run that commit's build, in place of the working tree's, with no replaceFirst and no rules
  --print           print the scenario of seed S, for npm start, and run nothing`;

function readArguments(): {
  kind: Kind;
  runs: number;
  seed: number;
  release?: string;
  print?: boolean;
  help?: boolean;
} {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
  const { values } = parseArgs({
    options: { kind: text, runs: text, seed: text, release: text, print: flag, help: flag },
  });
  const { kind: name = 'drain', runs = '20', seed = '1' } = values;
  const kind = KINDS.find((it) => it.name === name);
  if (!kind) throw new Error(`--kind must be ${KINDS.map((it) => it.name).join(' or ')}, and is "${name}"`);
  if (name === 'plan' && values.release) throw new Error('--kind plan takes no --release');
  return { ...values, kind, runs: wholeNumber('runs', runs, 1), seed: wholeNumber('seed', seed, 0) };
}

await runCommand(async (signal) => {
  const { kind, runs, seed: first, release, print, help } = withUsage(USAGE, readArguments);
  if (help || print) {
    console.log(help ? USAGE : stringify(await kind.scenario(first, release), { aliasDuplicateObjects: false }));
    return STATUS.held;
  }

  await using rig = new Rig();
  const failed: number[] = [];
  const warned = { given: 0, unfounded: 0 };
  for (let seed = first; seed < first + runs; seed++) {
    const { report, broken, warnings } = await kind.run(seed, { rig, signal, release });
    const outcomes = report.executions
      .filter(({ machine }) => kind.machines.includes(machine))
      .map(({ output, error, status }) => error ?? (output as { outcome?: string } | null)?.outcome ?? status);
    console.log(`seed ${seed}: ${broken.length > 0 ? 'BROKEN' : 'kept'} (${outcomes.join(', ') || 'no execution'})`);
    for (const line of broken) console.log(`  ${line}`);
    for (const what of warnings?.unfounded ?? []) console.log(`  a false warning of ${what}`);
    warned.given += warnings?.given ?? 0;
    warned.unfounded += warnings?.unfounded.length ?? 0;
    if (broken.length > 0) failed.push(seed);
  }
  console.log(`\n${runs - failed.length} of ${runs} runs kept the promises.`);
  if (warned.given > 0) console.log(`${warned.unfounded} of ${warned.given} warnings were false.`);
  if (failed.length === 0) return STATUS.held;
  const which = `--kind ${kind.name} --seed ${failed[0]}${release === undefined ? '' : ` --release ${release}`}`;
  console.log(`Broken: ${failed.join(', ')}`);
  console.log(`To look at one: npm run -s chaos -- ${which} --print > chaos.yaml; npm start -- chaos.yaml`);
  return STATUS.unmet;
});
