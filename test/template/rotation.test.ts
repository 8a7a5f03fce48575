import validate from 'asl-validator';
import { AutoScalingGroup } from 'aws-cdk-lib/aws-autoscaling';
import { InstanceType, MachineImage, Vpc } from 'aws-cdk-lib/aws-ec2';
import { expect, test } from 'vitest';
import { machinesOf, resourcesOf, templateOf } from '../support/template.ts';

const plain = templateOf({ groups: [{ name: 'workers' }] });
const full = templateOf(
  { groups: [{ name: 'workers' }], interruptions: { scheduledMaintenance: true }, rotation: { onDrift: true } },
  (lifecycle, stack) => {
    const image = { instanceType: new InstanceType('m7g.large'), machineImage: MachineImage.latestAmazonLinux2023() };
    lifecycle.addAutoScalingGroup(new AutoScalingGroup(stack, 'Own', { vpc: new Vpc(stack, 'Vpc'), ...image }));
  },
);
const WRITES = /Terminate|SetDesiredCapacity|UpdateAutoScalingGroup|(Create|Update|Delete)Tags$/;

const writes = Object.values(full.Resources)
  .filter(({ Type }) => /^AWS::IAM::(Managed)?Policy$/.test(Type))
  .flatMap(({ Properties: { Roles, PolicyDocument } }) => PolicyDocument.Statement.map((it) => ({ Roles, ...it })))
  .filter(({ Action }) => [Action].flat().some((action) => WRITES.test(action)));

test("only the rotation's role may terminate, resize or tag, and it has one function and its own access entry", () => {
  const roles = new Set(writes.flatMap(({ Roles }) => Roles.map(({ Ref }) => Ref)));
  expect([...roles]).toEqual([expect.stringContaining('Rotator')]);
  const using = (type) =>
    Object.values(full.Resources).filter(
      (it) => it.Type === type && JSON.stringify(it.Properties).includes([...roles][0]),
    );
  expect(using('AWS::Lambda::Function')).toHaveLength(1);
  expect(using('AWS::EKS::AccessEntry')).toHaveLength(1);
});

test('each of those rights is limited to managed groups, by name or by tag', () => {
  const limits = writes.map(({ Resource, Condition }) => Condition?.StringEquals ?? JSON.stringify(Resource));
  expect(limits).toHaveLength(5);
  expect(limits).toEqual(
    expect.arrayContaining([
      expect.stringContaining('autoScalingGroupName/workers"'),
      { 'autoscaling:ResourceTag/eks-node-lifecycle/cluster': 'prod' },
      { 'ec2:ResourceTag/aws:autoscaling:groupName': ['workers'] },
      { 'ec2:ResourceTag/eks-node-lifecycle:cluster': ['prod'] },
      { 'ec2:ResourceTag/eks-node-lifecycle/cluster': ['prod'] },
    ]),
  );
});

test('the machine is valid and small, and each of its tasks has a Catch', () => {
  const { rotate } = machinesOf(plain);
  expect(validate(rotate).errors).toEqual([]);
  const states = Object.values(rotate.States);
  expect(states.length).toBeLessThanOrEqual(15);
  for (const { Catch } of states.filter(({ Type }) => Type === 'Task')) {
    expect(Catch.flatMap(({ ErrorEquals }) => ErrorEquals)).toContain('States.ALL');
  }
});

test('an output gives the one line that starts a rotation', () => {
  expect(JSON.stringify(plain.Outputs)).toMatch(/aws stepfunctions start-execution .*Rotate.* --input '\{\}'/);
});

test('maintenance notices are heard, and drift is looked for, only when that is turned on', () => {
  expect(JSON.stringify(plain)).not.toMatch(/aws\.health|ROTATE_ON_DRIFT/);
  expect(JSON.stringify(full)).toContain('ROTATE_ON_DRIFT');
  expect(resourcesOf(full, 'AWS::Events::Rule').map(({ EventPattern }) => EventPattern)).toContainEqual({
    source: ['aws.health'],
    'detail-type': ['AWS Health Event'],
    detail: { service: ['EC2'], eventTypeCategory: ['scheduledChange'] },
  });
});
