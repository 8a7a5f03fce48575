// The git repository that this checkout belongs to.
import { join } from 'node:path';
import { InputError } from '../../infra/config/input-error.ts';
import { type Ending, runProgram } from './program.ts';

const CHECKOUT = join(import.meta.dirname, '..', '..');

const git = (...args: string[]): Promise<Ending> => runProgram('git', args, { cwd: CHECKOUT });

/** The full id of the commit that a scenario names. */
export async function resolveCommit(name: string): Promise<string> {
  const refuse = (why: string): InputError => new InputError(`Cannot use release ${name}: ${why}`);
  const shallow = await git('rev-parse', '--is-shallow-repository');
  if (!shallow.succeeded) {
    throw refuse(`${CHECKOUT} is in no git repository that can be read. Run it from a clone.\n${shallow.stderr}`);
  }
  const commit = await git('rev-parse', '--verify', '--end-of-options', `${name}^{commit}`);
  if (commit.succeeded) return commit.stdout;
  if (shallow.stdout === 'true') {
    throw refuse('this is a shallow clone, which lacks that commit. Run `git fetch --unshallow`.');
  }
  throw refuse(`it names no commit of this repository. Check it, or run \`git fetch\`.\n${commit.stderr}`);
}

/** Writes a commit's files into a folder. The checkout, its index and its list of worktrees stay as they are. */
export async function exportCommit(commit: string, folder: string): Promise<void> {
  const archive = join(folder, '.source.tar');
  const packed = await git('archive', '--output', archive, commit);
  const { succeeded, stderr } = packed.succeeded ? await runProgram('tar', ['-xf', archive], { cwd: folder }) : packed;
  if (!succeeded) throw new Error(`Could not export commit ${commit}:\n${stderr}`);
}
