import { createHash } from 'node:crypto';
import { type CfnResource, CustomResource, Duration, Lazy, Stack } from 'aws-cdk-lib';
import { Policy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { CfnFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { CLUSTER_RULES, ENV, GUARDS, type GuardProperties } from '../functions/contract.ts';
import { keepRightToDescribe } from './cluster-access.ts';
import { Handler, SITS_OUT_THROTTLING } from './handler.ts';
import type { Network } from './network.ts';
import { type ManagedGroup, type Responder, sortedNames } from './responder.ts';

/** Properties of the Guards. */
export interface GuardsProps {
  readonly clusterName: string;
  readonly network: Network;
  /** They run under its role, so that the preflight proves the very rights that a drain uses. */
  readonly responder: Responder;
  /** Whether any entry selects groups by tag. */
  readonly byTag: boolean;
  /** Called at synth, when every group has been added. */
  groups(): readonly ManagedGroup[];
}

/** Checks that fail a deployment before it can do harm. The caller puts each in its place in the order. */
export class Guards extends Construct {
  /** Before the access entries: the cluster exists, and can have them. */
  readonly cluster: CustomResource;
  /** Before the hooks, and so deleted after them, when it tidies up. It also refuses to drop a group that is busy. */
  readonly preflight: CustomResource;
  /** Between the hooks and the warm pools. Deleting a pool waits for its drains, and new work may begin meanwhile. */
  readonly lastCheck: CustomResource;
  /** After the hooks and the pools, and so deleted first. */
  readonly removal: CustomResource;

  constructor(
    scope: Construct,
    id: string,
    { clusterName: ClusterName, network, responder, groups, byTag }: GuardsProps,
  ) {
    super(scope, id);
    const { role, rotateMachine, interruptionMachine } = responder;
    const names = (): string[] => sortedNames(groups());
    const Groups = Lazy.list({ produce: names });
    const handler = new Handler(this, 'Handler', {
      bundle: 'guard',
      description: 'Checks during a deployment that the hooks of eks-node-lifecycle can be added or removed',
      clusterName: ClusterName,
      role,
      network,
      // Within the resources' own timeout. Only an update's clean-up uses it all.
      timeout: Duration.minutes(14),
      environment: {
        [ENV.groupNames]: Lazy.string({ produce: () => Stack.of(this).toJsonString(names()) }),
        [ENV.rotateMachine]: rotateMachine.stateMachineArn,
        [ENV.interruptionMachine]: interruptionMachine.stateMachineArn,
        ...(byTag && { [ENV.byTag]: '1' }),
        ...SITS_OUT_THROTTLING,
      },
    });
    keepRightToDescribe(role, ClusterName);
    // The role has its rights on the other machines for the sweeper's sake.
    const statement = new PolicyStatement({
      actions: ['states:ListExecutions'],
      resources: [interruptionMachine.stateMachineArn],
    });
    const spotDrains = new Policy(this, 'SpotDrains', { roles: [role], statements: [statement] });
    const guard = (name: string, resourceType: string, properties: GuardProperties): CustomResource =>
      new CustomResource(this, name, {
        resourceType,
        serviceToken: handler.function.functionArn,
        serviceTimeout: Duration.minutes(15),
        properties: { ...properties },
      });

    const ByTag = byTag ? 'true' : undefined;
    this.cluster = guard('Cluster', GUARDS.cluster, { ClusterName });
    this.preflight = guard('Preflight', GUARDS.preflight, {
      ClusterName,
      Groups,
      ByTag,
      AppGroups: Lazy.string({ produce: () => String(groups().length - names().length) }),
      Access: [
        createHash('sha256').update(JSON.stringify(CLUSTER_RULES)).digest('hex').slice(0, 16),
        ...networkIds(handler.function.node.defaultChild as CfnFunction),
      ],
    });
    this.preflight.node.addDependency(spotDrains);
    // A preflight that an earlier release created has no such attribute until a change of properties runs it again.
    (this.preflight.node.defaultChild as CfnResource).addPropertyOverride('Attributes', ['Warnings']);
    this.lastCheck = guard('LastCheck', GUARDS.lastCheck, { ClusterName, Groups, ByTag });
    this.lastCheck.node.addDependency(this.preflight);
    this.removal = guard('Removal', GUARDS.removal, { ClusterName, Groups, ByTag });
    this.removal.node.addDependency(this.lastCheck);
  }
}

function networkIds({ vpcConfig }: CfnFunction): unknown[] {
  const { subnetIds, securityGroupIds } = (vpcConfig ?? {}) as CfnFunction.VpcConfigProperty;
  return vpcConfig ? [subnetIds, securityGroupIds] : [];
}
