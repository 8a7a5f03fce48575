// A user's app with cdk-nag 2, which must report the user's own queue, and nothing of the construct's.
const assert = require('node:assert/strict');
const { App, Aspects, Stack } = require('aws-cdk-lib');
const { Topic } = require('aws-cdk-lib/aws-sns');
const { Queue } = require('aws-cdk-lib/aws-sqs');
const { AwsSolutionsChecks } = require('cdk-nag');
const { NodeLifecycle } = require('eks-node-lifecycle');

const app = new App({ outdir: 'out-nag' });
const stack = new Stack(app, 'Nodes');
const lifecycle = new NodeLifecycle(stack, 'Lifecycle', {
  clusterName: 'prod',
  // So many that CDK moves some rights to policies which it makes at synth.
  groups: Array.from({ length: 80 }, (_, index) => ({ name: `workers-${index}` })),
  notifications: Topic.fromTopicArn(stack, 'Topic', 'arn:aws:sns:us-east-1:123456789012:alerts'),
});
new Queue(lifecycle, 'Theirs', { enforceSSL: true });
Aspects.of(app).add(new AwsSolutionsChecks());

const findings = app.synth().stacks[0].messages.map(({ id, entry }) => `${id} ${String(entry.data).split(':')[0]}`);
assert.deepEqual(findings, ['/Nodes/Lifecycle/Theirs/Resource AwsSolutions-SQS3']);
