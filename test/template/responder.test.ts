import { describe, expect, test } from 'vitest';
import { resourcesOf, templateOf } from '../support/template.ts';

const template = templateOf({ groups: [{ name: 'workers' }, { name: 'batch' }] });
const groupArn = (name) => `arn:aws:autoscaling:us-east-1:111122223333:autoScalingGroup:*:autoScalingGroupName/${name}`;
const patternsOf = (source) =>
  resourcesOf(source, 'AWS::Events::Rule').flatMap(({ EventPattern }) => EventPattern ?? []);

const statementsOf = (role) =>
  resourcesOf(template, 'AWS::IAM::Policy')
    .filter(({ Roles }) => Roles.some((name) => name.includes(role)))
    .flatMap(({ PolicyDocument }) => PolicyDocument.Statement);

const HOOK_CALLS = ['autoscaling:CompleteLifecycleAction', 'autoscaling:RecordLifecycleActionHeartbeat'];
const LOGS = ['logs:CreateLogStream', 'logs:PutLogEvents'];

describe.each([
  [
    'DrainerRole',
    [
      ...HOOK_CALLS,
      ...LOGS,
      'elasticloadbalancing:DeregisterInstancesFromLoadBalancer',
      'elasticloadbalancing:DeregisterTargets',
      'states:StartExecution',
    ],
  ],
  ['InstallerRole', LOGS],
  ['DrainRole', [...HOOK_CALLS, 'lambda:InvokeFunction']],
  ['LaunchRole', [...HOOK_CALLS, 'lambda:InvokeFunction']],
  ['InterruptionRole', ['lambda:InvokeFunction']],
  ['IntakeRole', ['states:StartExecution']],
  ['IntakeEventsRole', ['states:StartExecution']],
])('%s', (role, writes) => {
  // What is denied to a function's code is there for Lambda itself, and has its tests in network.test.ts.
  const denied = statementsOf(role).flatMap(({ Effect, Action }) => (Effect === 'Deny' ? Action : []));
  const isWrite = (action) => !/:(Describe|List)/.test(action) && !denied.includes(action);
  const writing = statementsOf(role).filter(({ Action }) => [Action].flat().some(isWrite));

  test('has only the writes that it makes', () => {
    expect(new Set(writing.flatMap(({ Action }) => Action).filter(isWrite))).toEqual(new Set(writes));
  });

  test('writes to no group but ours, and nothing to everything', () => {
    for (const { Action, Resource } of writing) {
      if (String(Action).startsWith('autoscaling')) expect(Resource).toEqual([groupArn('workers'), groupArn('batch')]);
      expect([Resource].flat()).not.toContain('*');
    }
  });
});

test("the rules for Auto Scaling match our hooks' names alone", () => {
  expect(patternsOf(template).filter(({ source }) => source.includes('aws.autoscaling'))).toEqual(
    ['terminate', 'launch'].map((transition) => ({
      source: ['aws.autoscaling'],
      'detail-type': [`EC2 Instance-${transition} Lifecycle Action`],
      detail: { LifecycleHookName: [`eks-node-lifecycle-prod-${transition}`] },
    })),
  );
});

test('Spot warnings are heard unless that is turned off', () => {
  const hears = (source) => patternsOf(source).some((pattern) => pattern.source.includes('aws.ec2'));
  expect([hears(template), hears(templateOf({ interruptions: { spot: false } }))]).toEqual([true, false]);
});

test('the sweeper runs each minute', () => {
  const rule = resourcesOf(template, 'AWS::Events::Rule').find(({ id }) => id.includes('Sweeper'));
  expect(rule).toMatchObject({
    ScheduleExpression: 'rate(1 minute)',
    Targets: [{ Arn: expect.stringContaining('Sweeper') }],
  });
});

test('every function runs Node 24 on arm64', () => {
  const kinds = resourcesOf(template, 'AWS::Lambda::Function').map(
    ({ Runtime, Architectures }) => `${Runtime} ${Architectures}`,
  );
  expect(new Set(kinds)).toEqual(new Set(['nodejs24.x arm64']));
});

test("only the installer's role is a cluster administrator", () => {
  const administrators = resourcesOf(template, 'AWS::EKS::AccessEntry').filter(({ AccessPolicies }) => AccessPolicies);
  expect(administrators.map(({ PrincipalArn }) => PrincipalArn)).toEqual([expect.stringContaining('InstallerRole')]);
});
