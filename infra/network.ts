import {
  type CfnSecurityGroupEgress,
  type CfnSecurityGroupIngress,
  type ISecurityGroup,
  SecurityGroup,
} from 'aws-cdk-lib/aws-ec2';
import type { Construct } from 'constructs';
import type { CheckedProps } from './config/schema.ts';
import { resourcesAround } from './tree.ts';

type Rule = CfnSecurityGroupIngress | CfnSecurityGroupEgress;

/** Where the functions run. Without a `vpc`, that is outside any. */
export type Network = Pick<CheckedProps, 'vpc' | 'vpcSubnets' | 'securityGroups'>;

/** Settles where the functions run: in the user's security groups, or in one new one that they share. */
export function setUpNetwork(scope: Construct, { vpc, vpcSubnets, securityGroups }: Network): Network {
  if (!vpc || securityGroups?.length) return { vpc, vpcSubnets, securityGroups };
  const description = 'The functions of eks-node-lifecycle';
  return { vpc, vpcSubnets, securityGroups: [new SecurityGroup(scope, 'SecurityGroup', { vpc, description })] };
}

/**
 * The rules that have one of these groups at either end. CDK puts a rule under either group, so the app is searched.
 * One that the user has ordered after `scope` is left out, since waiting for it would make a cycle.
 */
export function rulesOf(scope: Construct, securityGroups: readonly ISecurityGroup[]): Rule[] {
  const ids: unknown[] = securityGroups.map((group) => group.securityGroupId);
  return resourcesAround<Rule>(scope, 'AWS::EC2::SecurityGroupIngress', 'AWS::EC2::SecurityGroupEgress')
    .filter((rule) => !rule.node.scopes.some(({ node }) => node.dependencies.includes(scope)))
    .filter(
      (rule) =>
        ids.includes(rule.groupId) ||
        ids.includes((rule as CfnSecurityGroupIngress).sourceSecurityGroupId) ||
        ids.includes((rule as CfnSecurityGroupEgress).destinationSecurityGroupId),
    );
}
