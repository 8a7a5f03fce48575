import type { Duration } from 'aws-cdk-lib';

/** How nodes are drained. */
export interface DrainOptions {
  /**
   * How long a refused eviction is retried before the pod is deleted, with its full grace period.
   * `NodeLifecycle.UNLIMITED` means until the deadline. It never limits a grace period.
   *
   * @default Duration.minutes(15)
   */
  readonly timeout?: Duration;

  /**
   * How long a pod that is starting keeps its budget from being overridden.
   *
   * @default Duration.hours(1)
   */
  readonly maxHold?: Duration;

  /**
   * The lifecycle action is completed this long after the event, at the latest. From 30 seconds to 48 hours.
   *
   * @default Duration.hours(48)
   */
  readonly deadline?: Duration;
}

/** One group's own settings. */
export interface GroupOptions {
  /**
   * Overrides the construct's drain settings, key by key.
   *
   * @default - the construct's settings
   */
  readonly drain?: DrainOptions;
}

/** An Auto Scaling group that exists already. */
export interface ExistingGroup extends GroupOptions {
  /** The group's name. */
  readonly name: string;
}

/** Properties of a NodeLifecycle. The config file has the same keys. */
export interface NodeLifecycleProps {
  /** The name of the EKS cluster, in this account and region. */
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
   * Whether the deployment installs the ClusterRole and its binding. If not, apply `rbacManifest` yourself.
   *
   * @default true
   */
  readonly installRbac?: boolean;
}
