// The command, as a user with no clone runs it.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { OFFLINE } from '../../test/aws-rules/offline.mjs';
import { ROOT } from '../process.mjs';
import { NODE, outputOf, own, readJson, run } from './project.mjs';

const CONFIG = join(ROOT, 'test/fixtures/full-config.yaml');
// npx must find the installed command, and never fetch one by that name.
const ENV = { ...OFFLINE, AWS_REGION: 'us-east-1', CDK_DISABLE_VERSION_CHECK: 'true', npm_config_offline: 'true' };

/** Runs `app` through the CDK CLI, `plan` and `export`, below the project's own folder. Gives the export's folder. */
export function runCommands(project) {
  const cwd = join(project, 'clusters');
  mkdirSync(cwd);
  cpSync(CONFIG, join(cwd, 'prod.yaml'));

  const app = ['--app', 'npx eks-node-lifecycle app', '-c', 'config=prod.yaml'];
  const quiet = ['--quiet', '--no-notices', '--no-lookups', '--no-version-reporting'];
  run(cwd, NODE, [own('aws-cdk/bin/cdk'), 'synth', ...app, ...quiet], { ...ENV, CDK_HOME: join(project, '.cdk') });

  run(cwd, NODE, [join(import.meta.dirname, 'plan.mjs')], ENV);

  const args = ['eks-node-lifecycle', 'export', '--config', 'prod.yaml', '--out', 'export', '--json'];
  const { directory, stackName } = JSON.parse(outputOf(cwd, 'npx', args, ENV));
  assert.deepEqual(
    Object.keys(readJson(directory, 'template.json').Resources),
    Object.keys(readJson(cwd, 'cdk.out', `${stackName}.template.json`).Resources),
    'The app and the export must have the same logical ids',
  );
  return directory;
}

/** The checkout's export is the one that `npm run test:aws-rules` validates. */
export function compareWithCheckout(directory, scratch) {
  outputOf(ROOT, NODE, ['dist/cli.js', 'export', '--config', CONFIG, '--out', scratch], ENV);
  assert.deepEqual(readJson(directory, 'export.json'), readJson(scratch, 'export.json'));
}

function comparable(directory) {
  const template = readJson(directory, 'template.json');
  for (const { Type, Properties } of Object.values(template.Resources)) {
    // Versions of CDK draw a text's background differently.
    if (Type === 'AWS::CloudWatch::Dashboard') delete Properties.DashboardBody;
  }
  return template;
}

/** Two versions of CDK give the same logical ids, rights, machines and code. */
export function compareExports(one, other) {
  assert.deepEqual(comparable(one), comparable(other));
}
