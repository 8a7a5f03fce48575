import { Duration } from 'aws-cdk-lib';
import { type CfnRule, Rule } from 'aws-cdk-lib/aws-events';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { type Construct, Dependable, type IConstruct } from 'constructs';

function rulesUnder(scope: Construct): Rule[] {
  return scope.node.findAll().filter((node) => node instanceof Rule);
}

/** A queue that keeps events for as long as SQS can. EventBridge cannot use the key that KMS manages for SQS. */
export function eventQueue(scope: Construct, id: string): Queue {
  return new Queue(scope, id, {
    retentionPeriod: Duration.days(14),
    encryption: QueueEncryption.SQS_MANAGED,
    enforceSSL: true,
  });
}

/** Lets the rules under `scope`, and no others, send to a queue. Returns the queue's policy. */
export function admitRules(queue: Queue, scope: Construct): IConstruct[] {
  const { policyDependable } = queue.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal('events.amazonaws.com')],
      actions: ['sqs:SendMessage'],
      resources: [queue.queueArn],
      conditions: { ArnEquals: { 'aws:SourceArn': rulesUnder(scope).map(({ ruleArn }) => ruleArn) } },
    }),
  );
  return policyDependable ? Dependable.of(policyDependable).dependencyRoots : [];
}

/** Makes a queue the dead-letter queue of every rule under `scope`. Each has one target. Returns the queue's policy. */
export function catchUndelivered(queue: Queue, scope: Construct): IConstruct[] {
  for (const rule of rulesUnder(scope)) {
    (rule.node.defaultChild as CfnRule).addPropertyOverride('Targets.0.DeadLetterConfig.Arn', queue.queueArn);
  }
  return admitRules(queue, scope);
}
