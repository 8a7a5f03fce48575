import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { InputError } from '../../infra/config/input-error.ts';
import type { Release } from '../scenario/release.ts';
import type { Assembly } from '../stack/synthesize.ts';
import { type BuildOptions, builtApp } from './build.ts';
import { runProgram } from './program.ts';

const CONFIG_FILE = 'config.yaml';

interface Manifest {
  readonly artifacts: Record<string, { readonly type: string; readonly properties: { readonly templateFile: string } }>;
}

function templateIn(directory: string): Assembly['template'] {
  const read = (file: string) => JSON.parse(readFileSync(join(directory, file), 'utf8'));
  const { artifacts }: Manifest = read('manifest.json');
  const [stack, ...others] = Object.values(artifacts).filter(({ type }) => type === 'aws:cloudformation:stack');
  if (!stack || others.length > 0) throw new Error("The testbed needs a release's app to make exactly one stack");
  return read(stack.properties.templateFile);
}

/** Synthesizes a release's stack into a folder, by running its own app as the CDK CLI would. `commit` is its full id. */
export async function synthesizeRelease(
  { name, config }: Release,
  commit: string,
  directory: string,
  options: BuildOptions,
): Promise<Assembly> {
  const app = await builtApp(commit, options);
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, CONFIG_FILE), stringify(config));
  // Nothing of the user's environment. CDK's checks of the template are slow, and the release's own tests made them.
  const env = {
    CDK_OUTDIR: directory,
    CDK_CONTEXT_JSON: JSON.stringify({ config: CONFIG_FILE }),
    CDK_VALIDATION: 'false',
  };
  const { signal } = options;
  const { succeeded, stderr } = await runProgram(process.execPath, [app], { cwd: directory, env, signal });
  if (!succeeded) throw new InputError(`Release ${name} refuses the config that the scenario gives it.\n${stderr}`);
  return { template: templateIn(directory), directory, commit };
}
