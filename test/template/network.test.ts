import { describe, expect, test } from 'vitest';
import { NodeLifecycle } from '../../infra/index.ts';
import { quickTemplate } from '../support/full-stack.ts';
import { importedVpc, newStacks } from '../support/groups.ts';
import { resourcesOf } from '../support/template.ts';

const LEAVING = ['ec2:DeleteNetworkInterface', 'ec2:DescribeNetworkInterfaces', 'ec2:UnassignPrivateIpAddresses'];
const JOINING = ['ec2:AssignPrivateIpAddresses', 'ec2:CreateNetworkInterface'];

describe.each([
  ['in a VPC', true],
  ['that has left its VPC', false],
])('the role of a function %s', (_where, inVpc) => {
  const [stack] = newStacks('Test');
  new NodeLifecycle(stack, 'Lifecycle', { clusterName: 'prod', vpc: inVpc ? importedVpc(stack) : undefined });
  const template = quickTemplate(stack);
  const roles = new Set(resourcesOf(template, 'AWS::Lambda::Function').map(({ Role }) => Role));
  const statementsOf = (role, effect) =>
    resourcesOf(template, 'AWS::IAM::Policy')
      .filter(({ Roles }) => Roles.includes(role))
      .flatMap(({ PolicyDocument }) => PolicyDocument.Statement)
      .filter(({ Effect, Resource }) => Effect === effect && Resource === '*');

  test('lets Lambda delete its interfaces, and create them only in a VPC', () => {
    expect(roles.size).toBe(3);
    for (const role of roles) {
      const allowed = statementsOf(role, 'Allow').flatMap(({ Action, Condition }) => (Condition ? [] : Action));
      expect(allowed).toEqual(expect.arrayContaining(LEAVING));
      expect(JOINING.filter((action) => allowed.includes(action))).toEqual(inVpc ? JOINING : []);
    }
  });

  test("denies each of those writes to the function's own code, and to nothing else", () => {
    for (const role of roles) {
      const writes = statementsOf(role, 'Allow')
        .flatMap(({ Action }) => Action)
        .filter((action) => !action.includes(':Describe'));
      expect(statementsOf(role, 'Deny')).toMatchObject([
        { Action: writes, Condition: { Null: { 'lambda:SourceFunctionArn': 'false' } } },
      ]);
    }
  });
});
