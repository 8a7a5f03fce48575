import { type IRole, Policy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { GROUP_TAG, INSTANCE_TAG } from '../functions/contract.ts';
import { rotateDefinition } from '../statemachines/rotate.ts';
import { executionsArn, instancesArn } from './arns.ts';
import { ClusterAccess } from './cluster-access.ts';
import type { CheckedProps } from './config/schema.ts';
import type { GroupRight } from './group-rights.ts';
import { Handler, type HandlerProps, SITS_OUT_THROTTLING } from './handler.ts';
import { machine } from './machine.ts';
import { atSynth } from './tree.ts';

/** IAM cannot limit these to a resource. */
const READS = [
  'autoscaling:DescribeAutoScalingGroups',
  'autoscaling:DescribeInstanceRefreshes',
  'autoscaling:DescribeLifecycleHooks',
  'autoscaling:DescribeScalingActivities',
  'autoscaling:DescribeWarmPool',
  'ec2:DescribeInstances',
  'ec2:DescribeLaunchTemplates',
];

const GROUP_WRITES = [
  // A launching instance may refuse termination until its hook has let it into service.
  'autoscaling:CompleteLifecycleAction',
  'autoscaling:CreateOrUpdateTags',
  'autoscaling:DeleteTags',
  'autoscaling:SetDesiredCapacity',
  'autoscaling:TerminateInstanceInAutoScalingGroup',
  'autoscaling:UpdateAutoScalingGroup',
];

/** Properties of a Rotation. */
export interface RotationProps {
  readonly handler: Omit<HandlerProps, 'bundle' | 'description' | 'role'>;
  readonly config: CheckedProps;
  /** Called at synth. A group without a name is known by its tag. */
  groups(): readonly { readonly name?: string }[];
}

/** The `rotate` machine and its function, whose role is the only one that may resize a group or terminate an instance. */
export class Rotation extends Construct {
  readonly machine: StateMachine;
  readonly handler: Handler;
  readonly role: IRole;
  /** What its role needs on every managed group. */
  readonly groupRight: GroupRight;

  constructor(scope: Construct, id: string, { handler: shared, config, groups }: RotationProps) {
    super(scope, id);
    const { clusterName } = config;
    const handler = new Handler(this, 'Rotator', {
      ...shared,
      environment: { ...shared.environment, ...SITS_OUT_THROTTLING },
      bundle: 'rotate',
      description: 'Replaces the nodes of a group, one pass at a time',
    });
    this.handler = handler;
    this.role = handler.role;
    handler.allow(READS, '*');
    handler.allowUserSteps(config);
    // The ClusterRole is the drain's, and is installed with the drain's entry.
    new ClusterAccess(this, 'Access', { clusterName, role: handler.role, installRbac: false, network: shared.network });

    this.machine = machine(this, 'Rotate', 'rotate: replaces nodes, with new capacity first', (states) =>
      rotateDefinition(states, handler.function),
    );
    this.groupRight = { grantee: handler.role, actions: GROUP_WRITES, onInstances: ['ec2:TerminateInstances'] };
    this.#grantOnExecutions();
    atSynth(this, () => this.#grantOnInstances(clusterName, groups()));
  }

  /** The machine depends on both roles' own policies, so those cannot name it. */
  #grantOnExecutions(): void {
    const { role, stateMachineArn } = this.machine;
    new Policy(this, 'Executions', {
      roles: [this.role],
      statements: [
        new PolicyStatement({ actions: ['states:DescribeExecution'], resources: [executionsArn(this.machine)] }),
      ],
    });
    new Policy(this, 'Continuation', {
      roles: [role],
      statements: [new PolicyStatement({ actions: ['states:StartExecution'], resources: [stateMachineArn] })],
    });
  }

  /** Auto Scaling's own call refuses warm instances, so they go through EC2, where only a tag tells whose they are. */
  #grantOnInstances(clusterName: string, groups: readonly { readonly name?: string }[]): void {
    const instances = instancesArn(this);
    const allowTagged = (key: string, values: string[]): void => {
      const conditions = { StringEquals: { [`ec2:ResourceTag/${key}`]: values } };
      this.role.addToPrincipalPolicy(
        new PolicyStatement({ actions: ['ec2:TerminateInstances'], resources: [instances], conditions }),
      );
    };
    const names = groups.flatMap(({ name }) => name ?? []);
    if (names.length > 0) allowTagged('aws:autoscaling:groupName', names.toSorted());
    // An instance that was launched under version 1 of the formats has the group's own tag.
    if (names.length < groups.length) for (const key of [INSTANCE_TAG, GROUP_TAG]) allowTagged(key, [clusterName]);
  }
}
