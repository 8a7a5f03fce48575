// AWS's limits, at the largest configs that synth accepts. Each size is measured on the template that would be sent.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, Stack } from 'aws-cdk-lib';
import { describe, expect, test, vi } from 'vitest';
import { parseConfig } from '../../infra/config/schema.ts';
import { NodeLifecycle } from '../../infra/index.ts';
import { NodeLifecycleStack } from '../../infra/stack.ts';
import { resolveIntrinsics } from '../../testbed/stack/intrinsics.ts';
import { ROOT, runNode, scratch } from '../support/command.ts';
import { quickTemplate } from '../support/full-stack.ts';
import { newGroup } from '../support/groups.ts';

const arn = (service, resource) => `arn:aws-us-gov:${service}:us-gov-west-1:111122223333:${resource}`;
const step = (letter, alias = '') => arn('lambda', `function:${letter.repeat(64)}${alias}`);
const steps = (alias) => ({
  beforeDrain: step('b', alias),
  afterDrain: step('a', alias),
  launchCheck: step('l', alias),
});
const EVERY_OPTION = {
  clusterName: 'c'.repeat(100),
  interruptions: { scheduledMaintenance: true },
  rotation: { onDrift: true },
  notifications: arn('sns', 't'.repeat(256)),
  runbookUrl: `https://${'r'.repeat(500)}`,
  network: { vpcId: 'vpc-0a', subnetIds: ['subnet-0a', 'subnet-0b', 'subnet-0c'] },
};
/** As many as a hook carries, and as short as can be, so that they have the most quotes to escape. */
const MOST_LABELS = {
  requiredLabels: Object.fromEntries(Array.from({ length: 92 }, (_, n) => [(n + 36).toString(36), ''])),
};

function configOf(count, { nameLength = 0, group, ...rest }) {
  const groups = Array.from({ length: count }, (_, n) => ({ name: `g${n}`.padEnd(nameLength, 'x'), ...group }));
  return { clusterName: 'prod', groups, ...rest };
}

/** The template as `cdk deploy` writes it, with the CLI's own metadata. */
function synthesize(config) {
  vi.stubEnv('CDK_VALIDATION', 'false');
  const context = { 'aws:cdk:enable-path-metadata': true, 'aws:cdk:enable-asset-metadata': true };
  const app = new App({ outdir: scratch(), analyticsReporting: true, context });
  const stack = new NodeLifecycleStack(app, parseConfig(config, 'the config'));
  return readFileSync(app.synth().getStackArtifact(stack.artifactId).templateFullPath, 'utf8');
}

/** Each resource's properties once it is deployed, in the partition with the longest ARNs and under the longest names. */
function deployed({ Resources }, type) {
  const lookUp = (id, attribute) =>
    ({
      'AWS::StepFunctions::StateMachine':
        attribute === 'Name' ? 'm'.repeat(80) : arn('states', `stateMachine:${'m'.repeat(80)}`),
      'AWS::Lambda::Function': step('f'),
      'AWS::Logs::LogGroup': arn('logs', `log-group:${'s'.repeat(128)}-${id}-0123456789ab:*`),
    })[Resources[id].Type] ?? id;
  const inGovCloud = (properties) =>
    JSON.stringify(properties)
      .replaceAll('{"Ref":"AWS::Partition"}', '"aws-us-gov"')
      .replaceAll('{"Ref":"AWS::Region"}', '"us-gov-west-1"');
  return Object.entries(Resources)
    .filter(([, { Type }]) => Type === type)
    .map(([id, { Properties }]) => ({ id, ...resolveIntrinsics(JSON.parse(inGovCloud(Properties)), lookUp) }));
}

const sizeOf = (value) => JSON.stringify(value).length;

/** An update that changes the list of groups holds the old list's policies beside the new one's. */
function expectPoliciesToFit(template) {
  const duringUpdate = (type) => [
    ...deployed(template, type),
    ...deployed(template, type).filter(({ id }) => /RoleGroups/.test(id)),
  ];
  for (const policies of Map.groupBy(duringUpdate('AWS::IAM::Policy'), ({ Roles }) => Roles[0]).values())
    expect(policies.reduce((sum, { PolicyDocument }) => sum + sizeOf(PolicyDocument), 0)).toBeLessThanOrEqual(10_240);
  for (const policies of Map.groupBy(duringUpdate('AWS::IAM::ManagedPolicy'), ({ Roles }) => Roles[0]).values()) {
    expect(policies.length).toBeLessThanOrEqual(10);
    for (const { PolicyDocument } of policies) expect(sizeOf(PolicyDocument)).toBeLessThanOrEqual(6144);
  }
}

function expectToFit(config) {
  const text = synthesize(config);
  const template = JSON.parse(text);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(1_000_000);
  expect(Object.keys(template.Resources).length).toBeLessThanOrEqual(500);
  expectPoliciesToFit(template);
  const environments = deployed(template, 'AWS::Lambda::Function').map(({ Environment }) => Environment.Variables);
  expect(environments).toHaveLength(config.groups.some(({ tags }) => tags) ? 7 : 6);
  for (const variables of environments) expect(sizeOf(variables)).toBeLessThanOrEqual(4096);
}

const warmPool = { minSize: 1, maxPrepared: 10, state: 'hibernated', reuseOnScaleIn: true };
const SIZE = /CloudFormation allows a template 1 MB/;
const RESOURCES = /would have 50\d resources, and CloudFormation allows 500/;

// A config that was accepted stays accepted, so these counts may rise and never fall.
describe('the largest config that synth accepts fits every limit, and one more group is refused', () => {
  test.each([
    ['by default', 178, {}, SIZE],
    ['with warm pools', 137, { group: { warmPool } }, RESOURCES],
    ['with warm pools and every option', 131, { ...EVERY_OPTION, ...steps(), group: { warmPool } }, RESOURCES],
    [
      'with warm pools, every option and long names',
      104,
      { ...EVERY_OPTION, nameLength: 21, group: { warmPool } },
      /4 KB/,
    ],
    ['with the most labels', 119, { ...EVERY_OPTION, group: { launch: MOST_LABELS } }, SIZE],
    [
      'with the most labels, warm pools and long names',
      103,
      { ...EVERY_OPTION, ...steps(), nameLength: 15, group: { warmPool, launch: MOST_LABELS } },
      SIZE,
    ],
    ['with the longest names', 9, { ...EVERY_OPTION, nameLength: 255 }, /4 KB/],
    [
      'with short names and the longest steps',
      167,
      { ...EVERY_OPTION, ...steps(`:${'a'.repeat(128)}`), nameLength: 8 },
      /4 KB/,
    ],
    ['with the most labels for all, and steps', 119, { ...EVERY_OPTION, ...steps(), launch: MOST_LABELS }, SIZE],
  ])('%s: %i groups', (_what, count, options, limit) => {
    expectToFit(configOf(count, options));
    const tooMany = () => synthesize(configOf(count + 1, options));
    expect(tooMany).toThrow(expect.objectContaining({ name: 'InputError', message: expect.stringMatching(limit) }));
  });
});

describe('entries with tags fit every limit, up to the number that synth refuses', () => {
  const withEntries = (config, count, more) => {
    const entryOf = (_, n) => ({
      tags: { [`kubernetes.io/cluster/${config.clusterName}`]: 'owned', team: `team-${n}` },
      ...more,
    });
    return { ...config, groups: [...config.groups, ...Array.from({ length: count }, entryOf)] };
  };
  const everyOption = { ...EVERY_OPTION, ...steps() };

  test.each([
    ['alone', configOf(0, {}), 60, {}, /IAM policies/],
    ['with the most names that are inline', configOf(22, everyOption), 50, {}, /IAM policies/],
    ['with a full environment', configOf(104, { ...EVERY_OPTION, nameLength: 21 }), 20, {}, /IAM policies/],
    ['with many short names', configOf(150, {}), 6, { launch: { startupTaints: ['t'.repeat(63)] } }, SIZE],
  ])('%s', (_what, config, count, more, limit) => {
    expectToFit(withEntries(config, count, more));
    expect(() => synthesize(withEntries(config, count + 1, more))).toThrow(limit);
  });
});

test.each([
  ['long names', 104, { nameLength: 21 }],
  ['the longest names', 9, { nameLength: 255 }],
  ['the longest steps', 167, { ...steps(`:${'a'.repeat(128)}`), nameLength: 8 }],
  ['the most labels and steps', 119, { ...steps(), launch: MOST_LABELS }],
])("with monitoring off, the sweeper's environment still fits %s", (_what, count, options) => {
  expectToFit(configOf(count, { ...EVERY_OPTION, ...options, monitoring: { alarms: false, dashboard: false } }));
});

describe('with tags and a boundary', () => {
  const tagsOf = (count, length, letter = 'v') =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`k${n}`, letter.repeat(length)]));
  const permissionsBoundary = `${'p'.repeat(500)}/${'b'.repeat(128)}`;

  test.each([
    ['many short tags', 76, tagsOf(50, 1)],
    ['long tags of wide characters', 52, tagsOf(8, 256, '語')],
  ])('%s leave room for %i groups', (_what, count, tags) => {
    const options = { ...EVERY_OPTION, tags, permissionsBoundary, group: { launch: MOST_LABELS } };
    expectToFit(configOf(count, options));
    expect(() => synthesize(configOf(count + 1, options))).toThrow(/1 MB.*shorten tags/);
  });

  test('tags that fill the template by themselves are refused', () => {
    expect(() => synthesize(configOf(1, { tags: tagsOf(50, 256, '語') }))).toThrow(/1 MB.*shorten tags/);
  });
});

test.each([
  [20, 15],
  [6, 255],
])("%i names of %i characters, the most that go in a role's own policies, fit them", (count, nameLength) => {
  expectToFit(configOf(count, { ...EVERY_OPTION, ...steps(`:${'a'.repeat(128)}`), nameLength }));
});

test.each([
  [250, /^With 250 groups, the stack \S+ would have \d+ resources, and CloudFormation allows 500[^.]*\.\n$/],
  [1000, /^Cannot use \S+\n {2}- groups: [^.]*Lambda's 4 KB of environment[^.]*\n$/],
])('the app refuses %i groups with one sentence and no stack trace', async (count, message) => {
  const file = join(scratch(), 'lifecycle.json');
  writeFileSync(file, JSON.stringify(configOf(count, {})));
  const env = { CDK_OUTDIR: scratch(), CDK_CONTEXT_JSON: JSON.stringify({ config: file }) };
  const { status, stderr } = await runNode([join(ROOT, 'dist/app.js')], { env });
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(message) });
});

test('a group that the app defines adds under 4 KB to its stack', () => {
  const sizeWith = (count) => {
    const stack = new Stack(new App(), 'Test');
    const lifecycle = new NodeLifecycle(stack, 'Lifecycle', { clusterName: 'prod' });
    const groups = Array.from({ length: 5 }, (_, n) => newGroup(stack, `Group${n}`));
    for (const group of groups.slice(0, count)) lifecycle.addAutoScalingGroup(group, { warmPool: { minSize: 1 } });
    return JSON.stringify(quickTemplate(stack), null, 1).length;
  };
  expect((sizeWith(5) - sizeWith(1)) / 4).toBeLessThan(4000);
});

test("a stack whose owner has lifted CDK's limit on resources is not refused for them", () => {
  const stack = new Stack(new App({ context: { '@aws-cdk/core:stackResourceLimit': 0 } }), 'Test');
  new NodeLifecycle(stack, 'Lifecycle', configOf(140, { group: { warmPool: { minSize: 1 } } }));
  expect(Object.keys(quickTemplate(stack).Resources).length).toBeGreaterThan(500);
});
