// Creates, updates and deletes each type of resource in the stand-in, from its resolved properties.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { ACCOUNT, arn } from '../aws/account.ts';
import { groupIn } from '../aws/auto-scaling-reads.ts';
import type { AccessEntry } from '../aws/eks.ts';
import type { Rule } from '../aws/event-bus.ts';
import { isPooled, isRetained, isWarm, type WarmPool } from '../aws/group.ts';
import { type HookSpec, hookFrom } from '../aws/hooks.ts';
import type { Permission } from '../aws/lambda.ts';
import type { PolicyDocument } from '../aws/policy.ts';
import { WORKING_TREE } from '../report/handovers.ts';
import { CUSTOM_RESOURCE } from './custom-resource.ts';
import { ResourceFailure, type ResourceType } from './resource-type.ts';

interface FunctionProperties {
  readonly FunctionName?: string;
  readonly Runtime: string;
  readonly Role: string;
  readonly Handler: string;
  readonly Code: { readonly S3Bucket: string; readonly S3Key: string };
  readonly Timeout?: number;
  readonly MemorySize?: number;
  readonly ReservedConcurrentExecutions?: number;
  readonly Environment?: { readonly Variables: Record<string, string> };
}

/** How often a deletion looks whether it is done. */
const POLL_MS = 5000;
const ENVIRONMENT_LIMIT_BYTES = 4096;
/** Types that nothing in a run depends on. */
const INERT =
  /^AWS::(CDK::Metadata|CloudWatch::\w+|SQS::\w+|SNS::\w+|Logs::\w+|EC2::SecurityGroup\w*|Lambda::EventInvokeConfig)$/;

const roleArn = (name: string): string => `arn:aws:iam::${ACCOUNT}:role/${name}`;

const inert: ResourceType<unknown> = {
  put(_properties, { id, type }) {
    const service = type.split('::')[1]?.toLowerCase() ?? '';
    const Arn = arn(service, service === 'logs' ? `log-group:${id}:*` : id);
    const names = { GroupId: id, QueueName: id, QueueUrl: id, TopicName: id };
    return { Ref: service === 'sns' ? Arn : id, Arn, TopicArn: Arn, ...names };
  },
};

const role: ResourceType<{
  AssumeRolePolicyDocument: PolicyDocument;
  Policies?: { PolicyDocument: PolicyDocument }[];
}> = {
  put({ AssumeRolePolicyDocument, Policies = [] }, { id, cloud }) {
    cloud.iam.putRole(roleArn(id), AssumeRolePolicyDocument);
    const Statement = Policies.flatMap(({ PolicyDocument }) => PolicyDocument.Statement);
    cloud.iam.putPolicy(id, [roleArn(id)], { Statement });
    return { Ref: id, Arn: roleArn(id) };
  },
  remove: ({ id }, { cloud }) => cloud.iam.deleteRole(roleArn(id)),
};

const policy: ResourceType<{ PolicyDocument: PolicyDocument; Roles?: string[] }> = {
  put({ PolicyDocument, Roles = [] }, { id, cloud }) {
    cloud.iam.putPolicy(id, Roles.map(roleArn), PolicyDocument);
    return { Ref: id };
  },
  remove: ({ id }, { cloud }) => cloud.iam.deletePolicy(id),
};

const lambdaFunction: ResourceType<FunctionProperties> = {
  hasAssets: true,
  put(properties, { id, cloud, directory, commit }) {
    if (properties.Runtime !== 'nodejs24.x') throw new Error(`The testbed cannot run ${properties.Runtime}`);
    const environment = properties.Environment?.Variables ?? {};
    if (Buffer.byteLength(Object.entries(environment).flat().join('')) > ENVIRONMENT_LIMIT_BYTES) {
      throw new ResourceFailure('its environment variables exceed the 4 KB limit');
    }
    const [file, exportName = ''] = properties.Handler.split('.');
    const { S3Bucket, S3Key } = properties.Code;
    const asset = S3Bucket.startsWith('cdk-') ? `asset.${S3Key.replace(/\.zip$/, '')}` : join(S3Bucket, S3Key);
    if (!existsSync(join(directory, asset))) throw new ResourceFailure(`there is no s3://${S3Bucket}/${S3Key}`);
    const name = properties.FunctionName ?? id;
    const Arn = arn('lambda', `function:${name}`);
    cloud.lambda.putFunction({
      name,
      arn: Arn,
      roleArn: properties.Role,
      moduleUrl: pathToFileURL(join(directory, asset, `${file}.mjs`)).href,
      exportName,
      build: commit ?? WORKING_TREE,
      timeoutSeconds: properties.Timeout ?? 3,
      memoryMb: properties.MemorySize ?? 128,
      concurrency: properties.ReservedConcurrentExecutions,
      environment,
    });
    return { Ref: name, Arn };
  },
  remove: ({ attributes }, { cloud }) => cloud.lambda.deleteFunction(attributes.Arn ?? ''),
};

const permission: ResourceType<Permission> = {
  put(properties, { id, cloud }) {
    cloud.lambda.permissions.set(id, properties);
    return { Ref: id };
  },
  remove: ({ id }, { cloud }) => cloud.lambda.permissions.delete(id),
};

const accessEntry: ResourceType<AccessEntry> = {
  put(entry, { cloud }, old) {
    if (old?.properties.PrincipalArn !== entry.PrincipalArn && cloud.eks.hasAccessEntry(entry.PrincipalArn)) {
      throw new ResourceFailure(`${entry.PrincipalArn} has an access entry already`);
    }
    cloud.eks.putAccessEntry(entry);
    return { Ref: entry.PrincipalArn };
  },
  remove: ({ properties }, { cloud }) => cloud.eks.deleteAccessEntry(properties.PrincipalArn),
};

const stateMachine: ResourceType<{ StateMachineName?: string; RoleArn: string; DefinitionString: string }> = {
  put({ StateMachineName, RoleArn, DefinitionString }, { id, cloud }) {
    const Name = StateMachineName ?? id;
    const Arn = arn('states', `stateMachine:${Name}`);
    cloud.iam.requireTrust(RoleArn, 'states');
    cloud.stepFunctions.putMachine(Arn, RoleArn, DefinitionString);
    return { Ref: Arn, Arn, Name };
  },
  remove: ({ attributes }, { cloud }) => cloud.stepFunctions.deleteMachine(attributes.Arn ?? ''),
};

const rule: ResourceType<Rule> = {
  put(properties, { id, cloud }) {
    const Arn = arn('events', `rule/${id}`);
    cloud.bus.putRule(Arn, properties);
    return { Ref: id, Arn };
  },
  remove: ({ attributes }, { cloud }) => cloud.bus.deleteRule(attributes.Arn ?? ''),
};

const lifecycleHook: ResourceType<HookSpec> = {
  put(spec, { cloud }, old) {
    const { name, hooks } = groupIn(cloud.autoScaling, { ...spec });
    const Id = `${name}:${spec.LifecycleHookName}`;
    if (old?.attributes.Id !== Id && hooks.has(spec.LifecycleHookName)) {
      throw new ResourceFailure(`group ${name} has a hook named ${spec.LifecycleHookName} already`);
    }
    hooks.set(spec.LifecycleHookName, hookFrom(spec));
    return { Ref: spec.LifecycleHookName, Id };
  },
  remove: ({ properties }, { cloud: { autoScaling } }) =>
    autoScaling.waits.deleteHook(groupIn(autoScaling, { ...properties }), properties.LifecycleHookName),
};

const warmPool: ResourceType<WarmPool & { AutoScalingGroupName: string }> = {
  put({ AutoScalingGroupName, ...pool }, { cloud }) {
    groupIn(cloud.autoScaling, { AutoScalingGroupName }).pool = pool;
    return { Ref: AutoScalingGroupName };
  },
  async remove({ properties }, { cloud: { autoScaling } }) {
    const group = groupIn(autoScaling, { ...properties });
    while (group.instances.some((instance) => isWarm(instance) && !isRetained(instance))) {
      for (const instance of group.instances.filter(isPooled)) autoScaling.terminate(instance, {});
      await sleep(POLL_MS);
    }
    group.pool = undefined;
  },
};

const TYPES: Readonly<Record<string, ResourceType>> = {
  'AWS::IAM::Role': role,
  'AWS::IAM::Policy': policy,
  'AWS::IAM::ManagedPolicy': policy,
  'AWS::Lambda::Function': lambdaFunction,
  'AWS::Lambda::Permission': permission,
  'AWS::EKS::AccessEntry': accessEntry,
  'AWS::StepFunctions::StateMachine': stateMachine,
  'AWS::Events::Rule': rule,
  'AWS::AutoScaling::LifecycleHook': lifecycleHook,
  'AWS::AutoScaling::WarmPool': warmPool,
  'AWS::CloudFormation::CustomResource': CUSTOM_RESOURCE,
};

/** How to handle a type of resource. Throws for one that is not simulated. */
export function resourceType(type: string): ResourceType<unknown> {
  const known = type.startsWith('Custom::') ? CUSTOM_RESOURCE : INERT.test(type) ? inert : TYPES[type];
  if (!known) throw new Error(`The testbed cannot deploy an ${type}`);
  return known as ResourceType<unknown>;
}
