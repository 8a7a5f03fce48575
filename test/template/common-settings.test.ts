import { App, Aws, Duration, PermissionsBoundary, Stack, Tags } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { ManagedPolicy, PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { describe, expect, test } from 'vitest';
import { NodeLifecycle } from '../../infra/index.ts';
import { atSynth } from '../../infra/tree.ts';
import { quickTemplate } from '../support/full-stack.ts';
import { idsOf, importedVpc, newGroup } from '../support/groups.ts';
import { resourcesOf } from '../support/template.ts';

const ROLE = 'AWS::IAM::Role';
const newRole = (scope, id) => new Role(scope, id, { assumedBy: new ServicePrincipal('ec2.amazonaws.com') });

/** A construct with every kind of resource, among some of the user's. `props` may be a function of the stack. */
function build(props, stackProps) {
  const stack = new Stack(new App(), 'Test', stackProps);
  const lifecycle = new NodeLifecycle(stack, 'Lifecycle', {
    clusterName: 'prod',
    groups: [{ name: 'a', warmPool: {} }],
    notifications: new Topic(stack, 'TheirTopic', { masterKey: new Key(stack, 'TheirKey') }),
    vpc: importedVpc(stack),
    ...(typeof props === 'function' ? props(stack) : props),
  });
  lifecycle.addAutoScalingGroup(newGroup(stack, 'TheirGroup'));
  newRole(stack, 'TheirRole');
  newRole(lifecycle, 'TheirRole');
  return { stack, lifecycle };
}

const templateWith = (...args) => quickTemplate(build(...args).stack);
const partsOf = ({ Resources }, isOurs) => Object.entries(Resources).filter(([id]) => id.includes('Their') !== isOurs);

describe('monitoring', () => {
  const counts = (template) =>
    ['CloudWatch::Alarm', 'CloudWatch::Dashboard', 'SQS::Queue'].map((type) => idsOf(template, `AWS::${type}`).length);
  const isQuiet = (template) => JSON.stringify(template).includes('"QUIET"');

  test('the defaults, written out, change nothing', () => {
    const monitoring = { alarms: true, dashboard: true, logRetention: Duration.days(90) };
    expect(templateWith({ monitoring, tags: {} })).toEqual(templateWith({}));
  });

  test('without alarms the dashboard has no widget for them, and the key does not admit CloudWatch', () => {
    const { stack, lifecycle } = build({ monitoring: { alarms: false } });
    const template = quickTemplate(stack);
    expect([lifecycle.alarms, counts(template), isQuiet(template)]).toEqual([[], [0, 1, 2], false]);
    const { widgets } = JSON.parse(resourcesOf(template, 'AWS::CloudWatch::Dashboard')[0].DashboardBody);
    expect(new Set(widgets.map(({ type }) => type))).toEqual(new Set(['text', 'metric', 'log']));
    expect(JSON.stringify(template)).not.toContain('cloudwatch.amazonaws.com');
  });

  test('without the dashboard its output goes, and the alarms stay', () => {
    const template = templateWith({ monitoring: { dashboard: false } });
    expect([counts(template), isQuiet(template)]).toEqual([[11, 0, 2], false]);
    expect(Object.keys(template.Outputs).join()).not.toContain('Dashboard');
  });

  test('with both off the counting rules go too, and messages stay', () => {
    const template = Template.fromStack(build({ monitoring: { alarms: false, dashboard: false } }).stack).toJSON();
    expect([counts(template), isQuiet(template)]).toEqual([[0, 0, 1], true]);
    const ids = Object.keys(template.Resources).join();
    expect(ids).not.toContain('Failures');
    expect(ids).toContain('NotifierEndings');
    expect(JSON.stringify(resourcesOf(template, 'AWS::IAM::Policy'))).toContain('kms:GenerateDataKey*');
  });

  test.each([
    [Duration.days(7), 7],
    [NodeLifecycle.UNLIMITED, undefined],
  ])('every log group gets retention %#', (logRetention, days) => {
    const logs = resourcesOf(templateWith({ monitoring: { logRetention } }), 'AWS::Logs::LogGroup');
    expect(logs.map(({ RetentionInDays }) => RetentionInDays)).toEqual(Array(6).fill(days));
  });
});

describe('a permissions boundary', () => {
  const boundaries = (template, isOurs) => [
    ...new Set(
      partsOf(template, isOurs)
        .filter(([, { Type }]) => Type === ROLE)
        .map(([, { Properties }]) => JSON.stringify(Properties.PermissionsBoundary)),
    ),
  ];
  const inAccount = (...name) => ({
    'Fn::Join': ['', ['arn:', { Ref: 'AWS::Partition' }, ':iam::', { Ref: 'AWS::AccountId' }, ...name]],
  });
  const policyIn = (stack) =>
    new ManagedPolicy(stack, 'TheirPolicy', {
      statements: [new PolicyStatement({ actions: ['*'], resources: ['*'] })],
    });

  test.each([
    ['a name', () => 'limit', inAccount(':policy/limit')],
    ['a name with a path', () => '/team/a/limit', inAccount(':policy/team/a/limit')],
    ['a name with a token', () => `limit-${Aws.REGION}`, inAccount(':policy/limit-', { Ref: 'AWS::Region' })],
    ["AWS's own", () => 'arn:aws:iam::aws:policy/job-function/A', 'arn:aws:iam::aws:policy/job-function/A'],
    ["a policy's ARN", (stack) => policyIn(stack).managedPolicyArn, { Ref: expect.stringMatching(/^TheirPolicy/) }],
    ['a policy', policyIn, { Ref: expect.stringMatching(/^TheirPolicy/) }],
  ])("as %s is on every role of ours, and on none of the user's", (_what, given, expected) => {
    const template = templateWith((stack) => ({ permissionsBoundary: given(stack) }));
    expect(idsOf(template, ROLE).filter((id) => id.includes('EventsRole'))).toHaveLength(2);
    expect(boundaries(template, true).map((text) => text && JSON.parse(text))).toEqual([expected]);
    expect(boundaries(template, false)).toEqual([undefined]);
  });

  test("replaces the stack's on our roles alone", () => {
    const [ours, theirs] = ['ours', 'theirs'].map((name) => `arn:aws:iam::aws:policy/${name}`);
    const stackProps = { permissionsBoundary: PermissionsBoundary.fromArn(theirs) };
    const template = templateWith({ permissionsBoundary: ours }, stackProps);
    expect([boundaries(template, true), boundaries(template, false)]).toEqual([[`"${ours}"`], [`"${theirs}"`]]);
  });

  test('reaches a role that is made at synth', () => {
    const { stack, lifecycle } = build({ permissionsBoundary: 'limit' });
    atSynth(lifecycle, () => newRole(lifecycle, 'Late'));
    const late = resourcesOf(quickTemplate(stack), ROLE).find(({ id }) => id.startsWith('LifecycleLate'));
    expect(late.PermissionsBoundary).toMatch(/:policy\/limit$/);
  });
});

describe('tags', () => {
  test("are on all that CloudFormation can tag, and on nothing of the user's", () => {
    const template = Template.fromStack(build({ tags: { team: 'platform' } }).stack).toJSON();
    const isTagged = ([, resource]) => JSON.stringify(resource).includes('{"Key":"team",');
    const bare = partsOf(template, true).filter((part) => !isTagged(part));
    expect(new Set(bare.map(([, { Type }]) => Type).filter((type) => !type.startsWith('Custom::')))).toEqual(
      new Set([
        'AWS::AutoScaling::LifecycleHook',
        'AWS::AutoScaling::WarmPool',
        'AWS::IAM::Policy',
        'AWS::Lambda::EventInvokeConfig',
        'AWS::Lambda::Permission',
        'AWS::SQS::QueuePolicy',
      ]),
    );
    expect(partsOf(template, false).filter(isTagged)).toEqual([]);
  });

  test("join the app's own, and win for the same key", () => {
    const { stack } = build({ tags: { team: 'platform' } });
    Tags.of(stack).add('team', 'other');
    Tags.of(stack).add('app', 'shop');
    const [entry] = resourcesOf(quickTemplate(stack), 'AWS::EKS::AccessEntry');
    expect(entry.Tags).toEqual([
      { Key: 'app', Value: 'shop' },
      { Key: 'team', Value: 'platform' },
    ]);
  });
});
