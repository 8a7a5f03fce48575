import type { Duration, IResource } from 'aws-cdk-lib';
import type { ISecurityGroup, IVpc, SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { DrainOptions, GroupOptions, LaunchOptions } from './options.ts';
import type { WorkloadRule } from './workload-rule.ts';

/** An Auto Scaling group that exists already. */
export interface ExistingGroup extends GroupOptions {
  /** The group's name. */
  readonly name: string;
}

/** An entry of `groups`: one group by its name, or every group that has some tags. */
export interface GroupEntry extends GroupOptions {
  /**
   * The group's name.
   *
   * @default - the groups that have `tags`, which are then required
   */
  readonly name?: string;

  /**
   * The tags that a group must all have, with `*` for any value. It gets the hooks whenever it comes to match, with no
   * deployment. An entry with a name wins, and then the first match. It cannot go with `warmPool`.
   *
   * @default - the group that has `name`, which is then required
   */
  readonly tags?: Record<string, string>;
}

/** Which of EC2's notices are answered. */
export interface InterruptionOptions {
  /**
   * Whether a Spot interruption warning starts a drain.
   *
   * @default true
   */
  readonly spot?: boolean;

  /**
   * Whether a notice of scheduled maintenance starts a rotation of the instances that it names.
   *
   * @default false
   */
  readonly scheduledMaintenance?: boolean;
}

/** A time that recurs, in which rotations may start by themselves. */
export interface RotationWindow {
  /** When it opens, as a cron expression of five fields: `0 2 * * SAT`. */
  readonly schedule: string;

  /** How long it stays open, in time that has passed and not by the wall clock. */
  readonly duration: Duration;

  /**
   * The schedule's time zone, such as `Europe/Berlin`.
   *
   * @default "UTC"
   */
  readonly timeZone?: string;
}

/** When and how nodes are replaced. */
export interface RotationOptions {
  /**
   * Whether instances that were launched from an older template version are rotated.
   *
   * @default false
   */
  readonly onDrift?: boolean;

  /**
   * Instances that are older than this are rotated too. For one group, `NodeLifecycle.UNLIMITED` switches that off.
   *
   * @default - no limit
   */
  readonly maxAge?: Duration;

  /**
   * How many nodes go at once, unless a rotation's input says otherwise: a count such as `3`, or a share such as `25%`.
   *
   * @default "1"
   */
  readonly batch?: string;

  /**
   * A wait between batches, in which the moved workloads must stay Ready.
   *
   * @default - none
   */
  readonly soak?: Duration;

  /**
   * When rotations for drift and age may run. They bind neither an operator nor a maintenance notice.
   *
   * @default - at any time
   */
  readonly windows?: RotationWindow[];
}

/** What shows an operator what happened. With both switches off, a stack with nothing to do publishes no metric. */
export interface MonitoringOptions {
  /**
   * Whether the alarms are created. Without them, `notifications` still tells of each execution that ends red.
   *
   * @default true
   */
  readonly alarms?: boolean;

  /**
   * Whether the dashboard is created.
   *
   * @default true
   */
  readonly dashboard?: boolean;

  /**
   * How long the functions' logs are kept: a number of days that CloudWatch Logs offers, or `NodeLifecycle.UNLIMITED`.
   *
   * @default Duration.days(90)
   */
  readonly logRetention?: Duration;
}

/** Properties of a NodeLifecycle. The config file has the same keys, with `network` for the three about the VPC. */
export interface NodeLifecycleProps {
  /** The name or the ARN of the EKS cluster, in this account and region. */
  readonly clusterName: string;

  /**
   * Existing groups to manage. For a group that this app defines, call `addAutoScalingGroup`.
   *
   * @default - none
   */
  readonly groups?: ExistingGroup[];

  /**
   * How nodes are drained.
   *
   * @default - the defaults of DrainOptions
   */
  readonly drain?: DrainOptions;

  /**
   * Rules that give some pods their own drain settings, in every group. The first that matches a pod wins.
   *
   * @default - none
   */
  readonly workloads?: WorkloadRule[];

  /**
   * When an instance may enter service.
   *
   * @default - the defaults of LaunchOptions
   */
  readonly launch?: LaunchOptions;

  /**
   * Which of EC2's notices are answered.
   *
   * @default - Spot warnings only
   */
  readonly interruptions?: InterruptionOptions;

  /**
   * When and how nodes are replaced.
   *
   * @default - only when an operator asks, and one at a time
   */
  readonly rotation?: RotationOptions;

  /**
   * Your step before pods are evicted. It answers `{ done, reason }`, and is asked until it is done or time is up.
   *
   * @default - none
   */
  readonly beforeDrain?: IFunction;

  /**
   * Your step once the node is empty. It answers as `beforeDrain` does.
   *
   * @default - none
   */
  readonly afterDrain?: IFunction;

  /**
   * Your check before an instance enters service. It answers as `beforeDrain` does.
   *
   * @default - none
   */
  readonly launchCheck?: IFunction;

  /**
   * Gets a message for each outcome that needs attention.
   *
   * @default - none
   */
  readonly notifications?: ITopic;

  /**
   * Where your team reads a copy of `docs/runbook.md`. Alarms and messages link to its headings.
   *
   * @default - they give the runbook's path in the package
   */
  readonly runbookUrl?: string;

  /**
   * The VPC to run the functions in, for a cluster whose endpoint is private.
   *
   * @default - the functions run outside any VPC
   */
  readonly vpc?: IVpc;

  /**
   * The functions' subnets. They need a NAT gateway or VPC endpoints.
   *
   * @default - the VPC's private subnets
   */
  readonly vpcSubnets?: SubnetSelection;

  /**
   * The functions' security groups.
   *
   * @default - with a VPC, one new group that all the functions share
   */
  readonly securityGroups?: ISecurityGroup[];

  /**
   * Whether the deployment installs the ClusterRole and its binding. If not, apply `rbacManifest` yourself.
   *
   * @default true
   */
  readonly installRbac?: boolean;

  /**
   * The alarms, the dashboard and the logs.
   *
   * @default - alarms, a dashboard, and logs that are kept for 90 days
   */
  readonly monitoring?: MonitoringOptions;

  /**
   * Tags for every resource of the construct that takes them. Your groups do not get them.
   *
   * @default - none
   */
  readonly tags?: Record<string, string>;
}

/** An EKS cluster, defined or imported. The `ICluster` of aws-eks is one, and so is that of aws-eks-v2. */
export interface IEksCluster extends IResource {
  /** The cluster's name. */
  readonly clusterName: string;
}

/**
 * All that a NodeLifecycle takes. These keys would narrow what a program may read from NodeLifecycleProps, or clash in
 * an interface that extends both that and StackProps.
 */
export interface NodeLifecycleOptions extends Omit<NodeLifecycleProps, 'clusterName' | 'groups'> {
  /**
   * Existing groups to manage, by name or by their tags. For a group that this app defines, call `addAutoScalingGroup`.
   *
   * @default - none
   */
  readonly groups?: GroupEntry[];

  /**
   * The name or the ARN of the EKS cluster, in this account and region.
   *
   * @default - the name of `cluster`, which is then required
   */
  readonly clusterName?: string;

  /**
   * The cluster. The construct is deployed after it, and synth refuses one that the functions could not use.
   *
   * @default - the cluster of `clusterName`, which is then required
   */
  readonly cluster?: IEksCluster;

  /**
   * The permissions boundary of every role that the construct makes: a managed policy's name, with its path if it has
   * one, or its ARN. For an `IManagedPolicy`, give its `managedPolicyArn`.
   *
   * @default - the stack's boundary, if it has one
   */
  readonly permissionsBoundary?: string;
}
