// The rules for the config file and for the construct's props. They differ only in how they refer to other resources.
import type { ISecurityGroup, IVpc, SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { z } from 'zod';
import type { GroupOptions } from '../options.ts';
import type { GroupEntry, IEksCluster, NodeLifecycleOptions } from '../props.ts';
import { type Contradiction, inConfig, inOptions } from './contradictions.ts';
import { drain, launch, warmPool } from './group-settings.ts';
import { InputError, parseInput } from './input-error.ts';
import { monitoring } from './monitoring.ts';
import { clusterName, ec2Id, functionArn, groupName, pageUrl, policy, topicArn } from './names.ts';
import { disagreements } from './places.ts';
import { rotation } from './rotation.ts';
import { groupTags } from './tag-entries.ts';
import { tags } from './tags.ts';
import { block, boolean, list, optional, Problem, quote, value } from './values.ts';
import { workloads } from './workloads.ts';
import { claimsOfConfig, type WrittenArns, writtenArns } from './written-arns.ts';

type Reference = 'beforeDrain' | 'afterDrain' | 'launchCheck' | 'notifications';

/** A construct's props, once the cluster's name is known. */
export type CheckedProps = NodeLifecycleOptions & { readonly clusterName: string };

/** Where the functions run, by id. */
export interface NetworkConfig {
  readonly vpcId: string;
  readonly subnetIds: string[];
  readonly securityGroupIds?: string[];
}

/** A config file once it is checked: the construct's props, with ARNs and ids in place of CDK's interfaces. */
export interface Config
  extends Omit<CheckedProps, 'cluster' | Reference | 'vpc' | 'vpcSubnets' | 'securityGroups'>,
    Readonly<Partial<Record<Reference, string>>> {
  readonly network?: NetworkConfig;
  /** No key of the file. `clusterName` and `groups` hold names, and this the ARNs that were written for any. */
  readonly arns?: WrittenArns;
}

const isBlock = (input: unknown): input is object => typeof input === 'object' && input !== null;

/** Adds rules between keys. They run even when single keys have failed, so that one message holds every problem. */
function refusing<T>(schema: z.ZodType<T>, find: (parsed: T) => Contradiction[]): z.ZodType<T> {
  return schema.superRefine(
    (parsed, context) => {
      for (const contradiction of find(parsed)) context.addIssue({ code: 'custom', ...contradiction });
    },
    { when: (payload) => isBlock(payload.value) },
  );
}

const groupKeys = {
  drain: optional(drain.meta({ id: 'drain' }), 'How nodes are drained'),
  launch: optional(launch.meta({ id: 'launch' }), 'When an instance may enter service'),
  rotation: optional(rotation.meta({ id: 'rotation' }), 'When and how nodes are replaced'),
  warmPool: optional(warmPool, 'A warm pool, which is created after the hooks'),
};

/** A group: its name alone, or a block with its name or with the tags that select it. */
export const group: z.ZodType<GroupEntry> = z.preprocess(
  (input) => (isBlock(input) ? input : { name: input }),
  block({
    name: optional(groupName),
    tags: optional(groupTags, 'Selects every group that has all these tags. "*" is any value'),
    ...groupKeys,
  }),
);

const sharedKeys = {
  clusterName: clusterName.meta({ description: "The EKS cluster, in the stack's account and region" }),
  groups: optional(list(group, '[workers, batch]'), 'Existing Auto Scaling groups, by name or by tags'),
  drain: groupKeys.drain,
  workloads: optional(workloads, 'Rules that give some pods their own drain settings. The first match wins'),
  launch: groupKeys.launch,
  interruptions: optional(
    block({
      spot: optional(boolean, 'Drain on a Spot interruption warning. Default: true'),
      scheduledMaintenance: optional(boolean, 'Rotate instances that are due for maintenance. Default: false'),
    }),
    "Which of EC2's notices are answered",
  ),
  rotation: groupKeys.rotation,
  runbookUrl: optional(pageUrl, 'Where your team reads a copy of docs/runbook.md. Alarms and messages link to it'),
  installRbac: optional(boolean, 'The deployment installs the ClusterRole and its binding. Default: true'),
  monitoring: optional(monitoring, 'The alarms, the dashboard and the logs'),
  permissionsBoundary: optional(policy, "A managed policy's name or ARN, as the boundary of every role"),
  tags: optional(tags, 'Tags for every resource that takes them, but not for your groups'),
};

const ids = (prefix: string): z.ZodType<string[]> =>
  list(ec2Id(prefix), `[${prefix}-0123456789abcdef0]`).transform((all) => [...new Set(all)]);

const network = block({
  vpcId: ec2Id('vpc'),
  subnetIds: ids('subnet')
    .refine((all) => all.length > 0, 'must name at least one subnet')
    .meta({ minItems: 1 }),
  securityGroupIds: optional(ids('sg'), 'Default: one new group, which the cluster must admit'),
}).meta({ required: ['vpcId', 'subnetIds'] });

/** The config file. */
export const configSchema: z.ZodType<Config> = refusing(
  block({
    $schema: optional(z.string(), 'For editors'),
    ...sharedKeys,
    beforeDrain: optional(functionArn, 'Your function, asked before pods are evicted'),
    afterDrain: optional(functionArn, 'Your function, asked once the node is empty'),
    launchCheck: optional(functionArn, 'Your function, asked before an instance enters service'),
    notifications: optional(topicArn, 'An SNS topic for the outcomes that need attention'),
    network: optional(network, 'Runs the functions in a VPC, for a private endpoint'),
  }),
  inConfig,
).transform(({ $schema: _forEditors, ...config }) => config);

/** One of CDK's interfaces, known by some of its members. */
function construct<T>(members: (keyof T & string)[], type: string): z.ZodType<T> {
  return value({}, (input) =>
    isBlock(input) && members.every((member) => member in input)
      ? (input as T)
      : new Problem(`must be an ${type}, and is ${quote(input)}`),
  );
}

const step = optional(construct<IFunction>(['functionArn'], 'IFunction'));

/** The type says a string, as jsii allows no union. Untyped code may well give the policy itself, as CDK's Role takes it. */
const policyOrArn = z.preprocess(
  (input) => (input as { managedPolicyArn?: unknown }).managedPolicyArn ?? input,
  policy,
);

const propsSchema = refusing(
  block({
    ...sharedKeys,
    clusterName: optional(clusterName),
    cluster: optional(construct<IEksCluster>(['clusterName', 'node'], 'ICluster')),
    permissionsBoundary: optional(policyOrArn),
    beforeDrain: step,
    afterDrain: step,
    launchCheck: step,
    notifications: optional(construct<ITopic>(['topicArn'], 'ITopic')),
    vpc: optional(construct<IVpc>(['vpcId'], 'IVpc')),
    vpcSubnets: optional(z.custom<SubnetSelection>(isBlock, 'must be a SubnetSelection')),
    securityGroups: optional(z.array(construct<ISecurityGroup>(['securityGroupId'], 'ISecurityGroup'))),
  }),
  (props) => [
    ...(props.clusterName === undefined && props.cluster === undefined
      ? [{ path: ['clusterName'], message: 'is required, unless cluster is set' }]
      : []),
    ...inConfig(props),
    ...(props.notifications?.fifo
      ? [{ path: ['notifications'], message: 'must be a standard topic, since alarms cannot publish to a FIFO one' }]
      : []),
    ...(['vpcSubnets', 'securityGroups'] as const)
      .filter((key) => props[key] && !props.vpc)
      .map((key) => ({ path: [key], message: 'has no effect without vpc. Set vpc too, or leave this out' })),
  ],
);

/** Checks a config file's contents. `subject` names them in the message. */
export function parseConfig(input: unknown, subject: string): Config {
  const parsed = parseInput(configSchema, input, subject);
  const arns = writtenArns(input);
  const config = arns ? { ...parsed, arns } : parsed;
  const problems = disagreements(claimsOfConfig(config));
  if (problems.length > 0) throw InputError.listing(subject, problems);
  return config;
}

/** Checks a construct's props. */
export function parseProps(input: unknown, subject: string): NodeLifecycleOptions {
  return parseInput(propsSchema, input, subject);
}

/** Checks one group's options, which override the construct's. */
export function parseGroupOptions(input: unknown, inherited: GroupOptions, subject: string): GroupOptions {
  const schema = refusing(block(groupKeys), (options) => inOptions(options, inherited));
  return parseInput(schema, input, subject);
}
