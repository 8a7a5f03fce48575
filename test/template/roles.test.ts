import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { describe, expect, test } from 'vitest';
import { NodeLifecycle } from '../../infra/index.ts';
import { quickTemplate } from '../support/full-stack.ts';
import { createdBefore, idsOf, newStacks } from '../support/groups.ts';
import { resourcesOf } from '../support/template.ts';

const KEY_ACTIONS = ['kms:Decrypt', 'kms:GenerateDataKey*'];
const topicArn = 'arn:aws:sns:us-east-1:111122223333:alerts';
const keyArn = 'arn:aws:kms:us-east-1:111122223333:key/1234abcd';
const notifying = (stack, notifications) =>
  new NodeLifecycle(stack, 'Lifecycle', { clusterName: 'prod', notifications });
const encrypted = (stack) => new Topic(stack, 'Topic', { masterKey: new Key(stack, 'Key') });

/** Each statement about a key in a role's policy, with that role. */
const keyRightsIn = (template) =>
  Object.values(template.Resources)
    .filter(({ Type }) => Type === 'AWS::IAM::Policy')
    .flatMap(({ Properties: { Roles, PolicyDocument } }) => PolicyDocument.Statement.map((it) => ({ ...it, Roles })))
    .filter(({ Action }) => String(Action).includes('kms:'));
const onlyNotify = (Resource) => [
  { Action: KEY_ACTIONS, Effect: 'Allow', Resource, Roles: [{ Ref: expect.stringContaining('NotifyRole') }] },
];

describe("a topic's key", () => {
  test.each([
    ['in the same stack', 0, { 'Fn::GetAtt': [expect.stringMatching(/^Key/), 'Arn'] }],
    ['in an earlier stack', 1, { 'Fn::ImportValue': expect.stringContaining('Key') }],
  ])('%s may be used by notify, and by the alarms', (_where, index, arn) => {
    const stacks = newStacks('First', 'Second');
    notifying(stacks[index], encrypted(stacks[0]));
    expect(keyRightsIn(quickTemplate(stacks[index]))).toEqual(onlyNotify(arn));
    expect(resourcesOf(quickTemplate(stacks[0]), 'AWS::KMS::Key')[0].KeyPolicy.Statement).toContainEqual({
      Effect: 'Allow',
      Principal: { Service: 'cloudwatch.amazonaws.com' },
      Action: KEY_ACTIONS,
      Resource: '*',
      Condition: { StringEqualsIfExists: { 'aws:SourceAccount': '111122223333' } },
    });
  });

  test.each([
    ['may be used by notify when it is imported with the topic', keyArn, onlyNotify(keyArn)],
    ['is granted to nobody when it is not known', undefined, []],
  ])('%s', (_title, keyArn, rights) => {
    const [stack] = newStacks('Test');
    notifying(stack, Topic.fromTopicAttributes(stack, 'Topic', { topicArn, keyArn }));
    expect(keyRightsIn(quickTemplate(stack))).toEqual(rights);
  });

  test("may name notify's role in its own policy, with no cycle", () => {
    const [stack] = newStacks('Test');
    const topic = encrypted(stack);
    const principals = [notifying(stack, topic).notifyRole];
    topic.masterKey.addToResourcePolicy(new PolicyStatement({ principals, actions: KEY_ACTIONS, resources: ['*'] }));
    const template = quickTemplate(stack);
    const [key] = idsOf(template, 'AWS::KMS::Key');
    expect(createdBefore(template, key)).toEqual([expect.stringContaining('NotifyRole')]);
  });
});

test.each([
  [
    'every option',
    (stack) => ({ notifications: new Topic(stack, 'Topic') }),
    ['Drainer', 'Rotator', 'Installer', 'Notify'],
  ],
  ['no topic and no installer', () => ({ installRbac: false }), ['Drainer', 'Rotator']],
])('with %s, each role that a policy of the user may name is a member and an output', (_what, props, names) => {
  const [stack] = newStacks('Test');
  const lifecycle = new NodeLifecycle(stack, 'Lifecycle', { clusterName: 'prod', ...props(stack) });
  const { drainerRole, rotatorRole, installerRole, notifyRole } = lifecycle;
  const arns = [drainerRole, rotatorRole, installerRole, notifyRole].flatMap(
    (role) => stack.resolve(role?.roleArn) ?? [],
  );
  expect(arns).toEqual(names.map((name) => ({ 'Fn::GetAtt': [expect.stringContaining(`${name}Role`), 'Arn'] })));
  const outputs = Object.entries(quickTemplate(stack).Outputs).filter(([id]) => id.includes('RoleArn'));
  expect(outputs.map(([, { Value }]) => Value)).toEqual(arns);
});
