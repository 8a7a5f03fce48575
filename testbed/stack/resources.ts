// Creates each type of resource in the stand-in, from its resolved properties.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ACCOUNT, arn } from '../aws/account.ts';
import type { Cloud } from '../aws/cloud.ts';
import type { AccessEntry } from '../aws/eks.ts';
import type { Rule } from '../aws/event-bus.ts';
import type { PolicyDocument } from '../aws/iam.ts';
import type { Hook } from '../aws/lifecycle-action.ts';

/** A resource's Ref and attributes. Its logical id serves as its name. */
export type Attributes = Readonly<Record<string, string>>;

/** Where a resource is created. */
export interface Site {
  readonly id: string;
  readonly cloud: Cloud;
  /** The folder with the assets. */
  readonly directory: string;
}

interface FunctionProperties {
  readonly Runtime: string;
  readonly Role: string;
  readonly Handler: string;
  readonly Code: { readonly S3Key: string };
  readonly Timeout?: number;
  readonly MemorySize?: number;
  readonly Environment?: { readonly Variables: Record<string, string> };
}

const roleArn = (name: string): string => `arn:aws:iam::${ACCOUNT}:role/${name}`;

function createPolicy(policy: { PolicyDocument: PolicyDocument; Roles: string[] }, { id, cloud }: Site): Attributes {
  for (const role of policy.Roles) cloud.iam.attach(roleArn(role), policy.PolicyDocument);
  return { Ref: id };
}

function createFunction(properties: FunctionProperties, { id, cloud, directory }: Site): Attributes {
  if (properties.Runtime !== 'nodejs24.x') throw new Error(`The testbed cannot run ${properties.Runtime}`);
  const [file, exportName = ''] = properties.Handler.split('.');
  const asset = `asset.${properties.Code.S3Key.replace(/\.zip$/, '')}`;
  const Arn = arn('lambda', `function:${id}`);
  cloud.lambda.createFunction({
    name: id,
    arn: Arn,
    roleArn: properties.Role,
    moduleUrl: pathToFileURL(join(directory, asset, `${file}.mjs`)).href,
    exportName,
    timeoutSeconds: properties.Timeout ?? 3,
    memoryMb: properties.MemorySize ?? 128,
    environment: properties.Environment?.Variables ?? {},
  });
  return { Ref: id, Arn };
}

/** By resource type. */
export const CREATORS: Readonly<Record<string, (properties: never, site: Site) => Attributes>> = {
  'AWS::IAM::Role'({ AssumeRolePolicyDocument }: { AssumeRolePolicyDocument: PolicyDocument }, { id, cloud }) {
    cloud.iam.createRole(roleArn(id), AssumeRolePolicyDocument);
    return { Ref: id, Arn: roleArn(id) };
  },
  'AWS::IAM::Policy': createPolicy,
  'AWS::IAM::ManagedPolicy': createPolicy,
  'AWS::Logs::LogGroup': (_properties, { id }) => ({ Ref: id, Arn: arn('logs', `log-group:${id}:*`) }),
  'AWS::Lambda::Function': createFunction,
  'AWS::EKS::AccessEntry'(entry: AccessEntry, { id, cloud }) {
    cloud.eks.createAccessEntry(entry);
    return { Ref: id };
  },
  'AWS::StepFunctions::StateMachine'(machine: { RoleArn: string; DefinitionString: string }, { id, cloud }) {
    const Arn = arn('states', `stateMachine:${id}`);
    cloud.iam.requireTrust(machine.RoleArn, 'states');
    cloud.stepFunctions.createMachine(Arn, machine.RoleArn, machine.DefinitionString);
    return { Ref: Arn, Arn };
  },
  'AWS::Events::Rule'(rule: Rule, { id, cloud }) {
    cloud.bus.addRule(rule);
    return { Ref: id, Arn: arn('events', `rule/${id}`) };
  },
  'AWS::AutoScaling::LifecycleHook'(hook: Hook, { cloud }) {
    cloud.autoScaling.putHook(hook);
    return { Ref: hook.LifecycleHookName };
  },
};
