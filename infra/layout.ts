// Which stack may hold what. Groups come after the construct, and the construct after the cluster and the VPC.
import { Stack, Stage } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { clusterResources } from './cluster.ts';
import { InputError } from './config/input-error.ts';
import type { NodeLifecycleOptions } from './props.ts';
import { mayShareEnvironment, referencesIn } from './tree.ts';

/** The stack of a construct, then the stacks in which that is nested. */
function stacksOf(construct: IConstruct): Stack[] {
  const stack = Stack.of(construct);
  return stack.nestedStackParent ? [stack, ...stacksOf(stack.nestedStackParent)] : [stack];
}

/** What must be deployed before the construct, each with the words for it. */
function prerequisites(lifecycle: IConstruct, config: NodeLifecycleOptions): [string, IConstruct][] {
  const values = {
    'the cluster': config.clusterName,
    'the VPC': [config.vpc?.vpcId, config.securityGroups?.map((group) => group.securityGroupId)],
    'a function in its props': [config.beforeDrain, config.afterDrain, config.launchCheck].map((f) => f?.functionArn),
    'the topic': config.notifications?.topicArn,
    'the permissions boundary': config.permissionsBoundary,
    "a tag's value": config.tags,
  };
  return [
    ...Object.entries(values).flatMap(([what, value]) =>
      referencesIn(lifecycle, value).map((target): [string, IConstruct] => [what, target]),
    ),
    ...clusterResources(lifecycle, config).map((it): [string, IConstruct] => ['the cluster', it]),
  ];
}

function dependsOn(stack: Stack, earlier: Stack): boolean {
  return stack === earlier || stack.dependencies.some((dependency) => dependsOn(dependency, earlier));
}

/** Refuses a group or a warm pool that cannot be deployed after the construct. */
export function requireAfter(lifecycle: IConstruct, config: NodeLifecycleOptions, resource: IConstruct): void {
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
