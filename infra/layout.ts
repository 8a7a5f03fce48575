// Which stack may hold what. Groups come after the construct, and the construct after the cluster and the VPC.
import { type CfnResource, Stack, Stage, Token } from 'aws-cdk-lib';
import type { CfnCluster } from 'aws-cdk-lib/aws-eks';
import type { IConstruct } from 'constructs';
import { InputError } from './config/input-error.ts';
import type { NodeLifecycleProps } from './props.ts';
import { mayShareEnvironment, referencesIn, resourcesAround } from './tree.ts';

/** The stack of a construct, then the stacks in which that is nested. */
function stacksOf(construct: IConstruct): Stack[] {
  const stack = Stack.of(construct);
  return stack.nestedStackParent ? [stack, ...stacksOf(stack.nestedStackParent)] : [stack];
}

/**
 * aws-eks makes its cluster with a custom resource, whose name only the enclosing Cluster knows. That is read from the
 * protected `physicalName`, because the public `clusterName` is a reference to the resource, and never the literal.
 */
function literalNameOf(cluster: CfnResource): unknown {
  if (cluster.cfnResourceType === 'AWS::EKS::Cluster') return (cluster as CfnCluster).name;
  const owner = cluster.node.scopes.findLast((scope) => 'addAutoScalingGroupCapacity' in scope);
  return (owner as { physicalName?: string } | undefined)?.physicalName;
}

/** The cluster, where the app defines it but the props give its name as a literal, which CDK cannot follow. */
export function clusterNamedLiterally(lifecycle: IConstruct, clusterName: string): CfnResource[] {
  if (Token.isUnresolved(clusterName)) return [];
  return resourcesAround(lifecycle, 'AWS::EKS::Cluster', 'Custom::AWSCDK-EKS-Cluster').filter(
    (cluster) => literalNameOf(cluster) === clusterName,
  );
}

/** What must be deployed before the construct, each with the words for it. */
function prerequisites(lifecycle: IConstruct, config: NodeLifecycleProps): [string, IConstruct][] {
  const values = {
    'the cluster': config.clusterName,
    'the VPC': [config.vpc?.vpcId, config.securityGroups?.map((group) => group.securityGroupId)],
    'a function in its props': [config.beforeDrain, config.afterDrain, config.launchCheck].map((f) => f?.functionArn),
    'the topic': config.notifications?.topicArn,
  };
  return [
    ...Object.entries(values).flatMap(([what, value]) =>
      referencesIn(lifecycle, value).map((target): [string, IConstruct] => [what, target]),
    ),
    ...clusterNamedLiterally(lifecycle, config.clusterName).map((it): [string, IConstruct] => ['the cluster', it]),
  ];
}

function dependsOn(stack: Stack, earlier: Stack): boolean {
  return stack === earlier || stack.dependencies.some((dependency) => dependsOn(dependency, earlier));
}

/** Refuses a group or a warm pool that cannot be deployed after the construct. */
export function requireAfter(lifecycle: IConstruct, config: NodeLifecycleProps, resource: IConstruct): void {
  const [theirs, ours] = [resource.node.path, lifecycle.node.path];
  if (Stage.of(resource) !== Stage.of(lifecycle) || !mayShareEnvironment(resource, lifecycle)) {
    throw new InputError(
      `${theirs} and ${ours} are in different stages, accounts or regions. Create a NodeLifecycle beside the group.`,
    );
  }
  const ourStacks = stacksOf(lifecycle);
  const apart = stacksOf(resource).findLast((stack) => !ourStacks.includes(stack));
  if (!apart) return;

  const needs = (construct: IConstruct): boolean => stacksOf(construct).some((stack) => dependsOn(stack, apart));
  const [what] = prerequisites(lifecycle, config).find(([, target]) => needs(target)) ?? [];
  if (!what && !needs(lifecycle)) return;
  throw new InputError(
    `${theirs} must be deployed after ${ours}, which answers its hooks. But its stack, ${apart.node.path}, comes ` +
      `first${what ? `, because ${ours} needs ${what}` : ''}. Create the NodeLifecycle in the stack ` +
      `${apart.node.path}, or move the group to the stack ${Stack.of(lifecycle).node.path} or a later one.`,
  );
}
