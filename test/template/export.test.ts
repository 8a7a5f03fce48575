import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App, Stack } from 'aws-cdk-lib';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { BucketDeployment, Source } from 'aws-cdk-lib/aws-s3-deployment';
import { CfnInclude } from 'aws-cdk-lib/cloudformation-include';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseConfig } from '../../infra/config/schema.ts';
import { readConfigFile } from '../../infra/config/yaml-file.ts';
import { synthesize } from '../../testbed/stack/synthesize.ts';
import { ROOT, scratch } from '../support/command.ts';
import { contentsOf, exportIn, tryExport } from '../support/export.ts';
import { quickTemplate } from '../support/full-stack.ts';

const FULL = readConfigFile(join(ROOT, 'test/fixtures/full-config.yaml'));
const home = mkdtempSync(join(tmpdir(), 'lifecycle-export-'));
let exported;
let app;
beforeAll(async () => {
  exported = await exportIn(home, FULL, { args: ['--json'], env: { TZ: 'Pacific/Auckland' } });
  app = synthesize(parseConfig(FULL, 'the config'), join(home, 'cdk.out'));
}, 120_000);
afterAll(() => rmSync(home, { recursive: true }));

const functionsOf = ({ Resources }) =>
  Object.entries(Resources).filter(([, it]) => it.Type === 'AWS::Lambda::Function');
const zipNameOf = ({ Properties }) => Properties.Code.S3Key['Fn::Join'][1][1];

function withoutCode({ Parameters: _parameters, ...template }) {
  const copy = structuredClone(template);
  delete copy.Rules.CheckBootstrapVersion;
  for (const [, { Properties }] of functionsOf(copy)) delete Properties.Code;
  return copy;
}

test("the template is the app's, but for where the code is", () => {
  expect(withoutCode(exported.template)).toEqual(withoutCode(app.template));
  for (const [, resource] of functionsOf(exported.template)) {
    expect(resource.Properties.Code).toEqual({
      S3Bucket: { Ref: 'CodeBucket' },
      S3Key: { 'Fn::Join': ['', [{ Ref: 'CodePrefix' }, expect.stringMatching(/^\w+\.zip$/)]] },
    });
  }
});

test("it needs nothing of CDK's bootstrap, and no capability but CAPABILITY_IAM", () => {
  expect(Object.keys(exported.template.Parameters)).toEqual(['CodeBucket', 'CodePrefix']);
  const named = /bootstrap|hnb659fds|"(Transform|RoleName|ManagedPolicyName)":/i;
  expect(JSON.stringify(exported.template).match(named)).toBeNull();
});

test('it names no account, region or partition of its own, whatever the environment says', async () => {
  const env = { AWS_REGION: 'eu-south-2', CDK_DEFAULT_REGION: 'eu-south-2', CDK_DEFAULT_ACCOUNT: '210987654321' };
  const { template } = await exportIn(scratch(), { clusterName: 'prod', groups: ['workers'] }, { env });
  expect(JSON.stringify(template).match(/eu-south-2|210987654321|arn:aws:/)).toBeNull();
});

test("each function's zip is named by its bytes, and holds what CDK would deploy, settings included", () => {
  const settings = [];
  for (const [id, resource] of functionsOf(exported.template)) {
    const zip = readFileSync(join(exported.folder, 'functions', zipNameOf(resource)));
    expect(zipNameOf(resource)).toBe(`${createHash('sha256').update(zip).digest('hex').slice(0, 32)}.zip`);
    const files = Object.entries(unzipSync(zip)).map(([name, bytes]) => [name, Buffer.from(bytes).toString('latin1')]);
    const asset = `asset.${app.template.Resources[id].Properties.Code.S3Key.replace('.zip', '')}`;
    expect(Object.fromEntries(files)).toEqual(contentsOf(join(app.directory, asset)));
    settings.push(Object.fromEntries(files)['settings.json']);
  }
  expect(settings).toContainEqual(expect.stringContaining('"ml"'));
});

test('an export in another folder and time zone has the same bytes', async () => {
  const { folder } = await exportIn(scratch(), FULL, { env: { TZ: 'America/Los_Angeles' } });
  expect(contentsOf(folder)).toEqual(contentsOf(exported.folder));
});

test('--json lists the files', () => {
  const files = Object.keys(contentsOf(exported.folder)).filter((name) => name !== 'functions');
  expect(JSON.parse(exported.stdout)).toEqual({
    directory: exported.folder,
    stackName: 'eks-node-lifecycle-prod',
    files: files.sort(),
    warnings: [],
  });
});

test("synth's warnings reach the user", async () => {
  const { status, stdout, stderr } = await tryExport(scratch(), { clusterName: 'prod' }, { args: ['--json'] });
  expect([status, stderr]).toEqual([0, expect.stringContaining('Warning: No group is managed')]);
  expect(JSON.parse(stdout).warnings).toEqual([expect.stringContaining('No group is managed')]);
});

test.each([
  ['the config', { clusterName: 'prod', group: ['a'] }, 'Did you mean groups?'],
  ['synth', { clusterName: 'prod', groups: Array.from({ length: 260 }, (_, n) => `g${n}`) }, 'fewer groups'],
])('what %s refuses ends with 2 and no stack trace, and leaves nothing behind', async (_by, config, message) => {
  const [cwd, TMPDIR] = [scratch(), scratch()];
  const { status, stdout, stderr } = await tryExport(cwd, config, { env: { TMPDIR } });
  expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(stderr).not.toMatch(/^\s+at /m);
  expect([existsSync(join(cwd, 'lifecycle')), readdirSync(TMPDIR)]).toEqual([false, []]);
});

test('a CDK app can include the template, and upload the zips before its functions', () => {
  const stack = new Stack(new App({ outdir: scratch() }), 'Including');
  const code = new BucketDeployment(stack, 'Upload', {
    sources: [Source.asset(join(exported.folder, 'functions'))],
    destinationBucket: new Bucket(stack, 'Code'),
    prune: false,
  });
  const included = new CfnInclude(stack, 'Lifecycle', {
    templateFile: join(exported.folder, 'template.json'),
    parameters: { CodeBucket: code.deployedBucket.bucketName, CodePrefix: '' },
  });
  included.node.addDependency(code);

  const { Resources, Outputs, Parameters } = quickTemplate(stack);
  const [upload] = Object.entries(Resources).find(([, { Type }]) => Type === 'Custom::CDKBucketDeployment');
  expect(Object.keys(Parameters)).toEqual(['BootstrapVersion']);
  expect(Outputs).toEqual(exported.template.Outputs);
  for (const [id, resource] of Object.entries(exported.template.Resources)) {
    const { Code, ...properties } = resource.Properties;
    expect(Resources[id], id).toMatchObject({ Type: resource.Type, Properties: properties });
    expect(Resources[id].DependsOn, id).toEqual(expect.arrayContaining([upload, ...(resource.DependsOn ?? [])]));
    if (Code) expect(Resources[id].Properties.Code.S3Key).toEqual({ 'Fn::Join': ['', ['', zipNameOf(resource)]] });
  }
});
