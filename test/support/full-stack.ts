import { Template } from 'aws-cdk-lib/assertions';
import { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { vi } from 'vitest';
import { NodeLifecycle } from '../../infra/index.ts';
import { importedVpc, newGroup } from './groups.ts';

/** A NodeLifecycle with every option that adds a resource or a right. */
export function fullLifecycle(stack, id = 'Lifecycle', clusterName = 'prod') {
  const arn = (service, resource) => `arn:${stack.partition}:${service}:${stack.region}:${stack.account}:${resource}`;
  const lifecycle = new NodeLifecycle(stack, id, {
    clusterName,
    groups: [
      { name: `${clusterName}-workers`, warmPool: { minSize: 1 } },
      { tags: { [`kubernetes.io/cluster/${clusterName}`]: 'owned', team: '*' } },
    ],
    interruptions: { scheduledMaintenance: true },
    rotation: { onDrift: true },
    drain: { replaceFirst: true },
    beforeDrain: LambdaFunction.fromFunctionArn(stack, `${id}Step`, arn('lambda', 'function:step')),
    notifications: Topic.fromTopicAttributes(stack, `${id}Topic`, {
      topicArn: arn('sns', 'alerts'),
      keyArn: arn('kms', 'key/1234abcd-12ab-34cd-56ef-1234567890ab'),
    }),
    vpc: importedVpc(stack, `${id}Vpc`),
  });
  lifecycle.addAutoScalingGroup(newGroup(stack, `Group${id}`));
  return lifecycle;
}

/** A stack's template without CDK's own checks, which take seconds and which other tests make. */
export function quickTemplate(stack) {
  vi.stubEnv('CDK_VALIDATION', 'false');
  const template = Template.fromStack(stack).toJSON();
  vi.unstubAllEnvs();
  return template;
}
