// The findings of cdk-nag's AwsSolutions pack that we accept. They are only recorded, so cdk-nag is no dependency.
import * as cdk from 'aws-cdk-lib';
import { AspectPriority, Aspects, CfnResource } from 'aws-cdk-lib';
import { Policy, Role } from 'aws-cdk-lib/aws-iam';
import { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { Queue } from 'aws-cdk-lib/aws-sqs';
import { StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import type { IConstruct } from 'constructs';

interface Exception {
  readonly id: string;
  readonly on: (part: IConstruct) => boolean;
  readonly reason: string;
}

const EXCEPTIONS: readonly Exception[] = [
  {
    id: 'AwsSolutions-IAM5',
    on: (part) => part instanceof Role || part instanceof Policy,
    reason:
      "No action is a wildcard but kms:GenerateDataKey* on a topic's key, as SNS asks. A resource is one only where IAM " +
      "cannot limit the call (Describe calls, and Lambda's network interfaces) or its name cannot be known: a group's " +
      'id, a group or instance that a tag condition limits, load balancers that the cluster creates, ' +
      "our machines' executions and our functions' versions.",
  },
  {
    id: 'AwsSolutions-L1',
    on: (part) => part instanceof LambdaFunction,
    reason: 'The bundles are built and tested for one supported version of Node.js, which a release changes.',
  },
  {
    id: 'AwsSolutions-SF1',
    on: (part) => part instanceof StateMachine,
    reason:
      'A Standard machine keeps its whole history for 90 days. Logging it again would need rights over every log ' +
      'delivery and log resource policy in the account.',
  },
  {
    id: 'AwsSolutions-SF2',
    on: (part) => part instanceof StateMachine,
    reason: 'An execution repeats one task for up to 48 hours. Its history shows all that a trace would.',
  },
  {
    id: 'AwsSolutions-SQS3',
    on: (part) => part instanceof Queue,
    reason: 'The queue keeps undelivered or failed events for a person to read. It has no consumer that could fail.',
  },
];

/** Where cdk-nag 3 looks for exceptions. The oldest versions of CDK that we support have no such class. */
interface WithValidations {
  readonly Validations?: { of(scope: IConstruct): { acknowledge?(rule: { id: string; reason: string }): void } };
}

/** A pack of cdk-nag 2 is an aspect, and one of cdk-nag 3 is not. */
function isCheckedByNag2(resource: IConstruct): boolean {
  return resource.node.scopes.some((scope) => Aspects.of(scope).all.some((aspect) => 'readPackName' in aspect));
}

/** cdk-nag 2 reads a resource's metadata. That is part of the template, so only an app that uses it gets any. */
function suppressForNag2(scope: IConstruct, accepted: ReadonlyMap<IConstruct, readonly Exception[]>): void {
  const visit = (resource: IConstruct): void => {
    if (!CfnResource.isCfnResource(resource)) return;
    const ours = new Set(resource.node.scopes.flatMap((part) => accepted.get(part) ?? []));
    if (ours.size === 0 || !isCheckedByNag2(resource)) return;
    const theirs: unknown[] = resource.getMetadata('cdk_nag')?.rules_to_suppress ?? [];
    const added = [...ours].map(({ id, reason }) => ({ id, reason }));
    resource.addMetadata('cdk_nag', { rules_to_suppress: [...theirs, ...added] });
  };
  Aspects.of(scope).add({ visit }, { priority: AspectPriority.MUTATING });
}

/** Acknowledges each exception on the parts that are under `scope` now, so that none covers what a user adds there. */
export function acknowledgeExceptions(scope: IConstruct): void {
  const accepted = new Map(scope.node.findAll().map((part) => [part, EXCEPTIONS.filter(({ on }) => on(part))]));
  suppressForNag2(scope, accepted);
  const { Validations } = cdk as WithValidations;
  for (const [part, exceptions] of accepted) {
    for (const { id, reason } of exceptions) Validations?.of(part).acknowledge?.({ id, reason });
  }
}
