// What the construct, the machines and the handlers must agree on. It has no dependency, so that all three can use it.
import type { Transition } from './hooks.ts';

export * from './cluster-rules.ts';
export * from './hooks.ts';
export * from './settings.ts';
export * from './tag-entries.ts';

/** Our annotations on Nodes. A stored format. Each value is a time, unless it says otherwise. */
export const ANNOTATIONS = {
  /** The Node's cordon is ours. */
  cordoned: 'eks-node-lifecycle/cordoned',
  /** The Node's load balancer exclusion label is ours. */
  excluded: 'eks-node-lifecycle/excluded',
  /** The value that the label had before, where it had one. */
  exclusionWas: 'eks-node-lifecycle/exclusion-was',
  /** The Node's protection from Cluster Autoscaler is ours. Its value is the one that we replaced, or empty. */
  scaleDownWas: 'eks-node-lifecycle/scale-down-was',
  /** The number of the wave that met a refusal, a space, and its start, for an execution that takes the drain over. */
  wave: 'eks-node-lifecycle/wave',
  /** This Node's drain is about to override a PodDisruptionBudget. */
  overriding: 'eks-node-lifecycle/overriding',
  /** The latest override, as JSON, written just before it is made. The drain for a Spot warning has a key of its own. */
  overrode: 'eks-node-lifecycle/overrode',
  overrodeForSpot: 'eks-node-lifecycle/overrode-for-spot',
  /** The drain's start plus its pauses and, while it is paused, a space and since when. */
  clock: 'eks-node-lifecycle/clock',
  /** When EC2 takes the Spot instance back. */
  reclaimedAt: 'eks-node-lifecycle/reclaimed-at',
  /** What a drain has learnt for the others, as JSON. Each comes with a label of the same key, by which they find it. */
  groupNote: 'eks-node-lifecycle/group-note',
  searchNote: 'eks-node-lifecycle/search-note',
  /** An operator sets these two to "true". */
  pause: 'eks-node-lifecycle/pause',
  force: 'eks-node-lifecycle/force',
} as const;

/** A stored format: our annotation on a pod that we have released from its ReplicaSet, so that another starts first. */
export const RELEASED = 'eks-node-lifecycle/released';

/** The label by which a Deployment's ReplicaSet selects its pods. Its value ends the ReplicaSet's name. */
export const TEMPLATE_HASH = 'pod-template-hash';

/** The tag by which a group that the app defines is known. Its value is the cluster's name. */
export const GROUP_TAG = 'eks-node-lifecycle/cluster';

/** The tag by which such a group finds settings of its own, in SETTINGS_FILE. */
export const SETTINGS_TAG = 'eks-node-lifecycle/settings';

/** An operator sets this tag on a group to "true", to pause its rotations. */
export const PAUSE_TAG = 'eks-node-lifecycle/pause';

/** The same as GROUP_TAG, on that group's instances. Where instance metadata shows tags, a key with a slash fails every launch. */
export const INSTANCE_TAG = 'eks-node-lifecycle:cluster';

/** What a rotation puts on Nodes. A stored format. They are apart from ANNOTATIONS, which the launch gate clears. */
export const ROTATION_KEYS = {
  /** An annotation on each Node that a rotation has changed. Its value is the group's name. */
  group: 'eks-node-lifecycle/rotation',
  /** An annotation: the Node's shield against Cluster Autoscaler is ours. */
  shielded: 'eks-node-lifecycle/shielded',
  /** The key of the PreferNoSchedule taint on old nodes. */
  taint: 'eks-node-lifecycle/outgoing',
} as const;

/** What a rotation puts on its group, and so what outlives its execution. A stored format. */
export const ROTATION_TAGS = {
  /** The name of the execution whose turn it is. */
  owner: 'eks-node-lifecycle/rotation',
  /** What it has added to desired capacity and to the maximum. */
  surge: 'eks-node-lifecycle/surge',
  /** The fingerprint of a template to which a rotation set out, and has not arrived. With `maxAge`, also a space and when. */
  tried: 'eks-node-lifecycle/tried-template',
  /** The time at which the last grace period ends that its drains have begun, for a hook's drain that cannot see the pods. */
  graceEndsAt: 'eks-node-lifecycle/grace-ends-at',
} as const;

/** Names of the functions' environment variables. */
export const ENV = {
  clusterName: 'CLUSTER_NAME',
  /** The stack's own settings as hook metadata, for an event that carries none. */
  defaultMetadata: 'DEFAULT_HOOK_METADATA',
  /** The ClusterRole, its binding and, with `replaceFirst`, the admission policy and its binding, as a JSON array. */
  rbacManifest: 'RBAC_MANIFEST',
  /** The managed groups that are known by name, as a JSON array. The others carry GROUP_TAG. */
  groupNames: 'GROUP_NAMES',
  /** Set when any entry selects groups by tag. */
  byTag: 'BY_TAG',
  /** UserSteps, as JSON. */
  userSteps: 'USER_STEPS',
  drainMachine: 'DRAIN_MACHINE_ARN',
  launchMachine: 'LAUNCH_MACHINE_ARN',
  rotateMachine: 'ROTATE_MACHINE_ARN',
  interruptionMachine: 'INTERRUPTION_MACHINE_ARN',
  /** Set when there is a topic for `notifications`. */
  notifyMachine: 'NOTIFY_MACHINE_ARN',
  /** Set when any group has `rotation.onDrift` or `rotation.maxAge`. */
  onDrift: 'ROTATE_ON_DRIFT',
  /** As JSON, the keys in SETTINGS_FILE of the existing groups whose names only the deployment knows. */
  settingsKeys: 'SETTINGS_KEYS',
  /** Set on the sweeper when there is neither an alarm nor a dashboard. It is short, as the 4 KB may be nearly full. */
  quiet: 'QUIET',
} as const;

/** The ARNs of the user's own functions. */
export interface UserSteps {
  readonly beforeDrain?: string;
  readonly afterDrain?: string;
  readonly launchCheck?: string;
}

/**
 * However short `drain.timeout` is, a drain's machine outlasts Lambda for this long, up to the deadline. One invocation
 * that times out takes a minute, and a Spot warning's drain may have begun grace periods.
 */
export const LEAST_OUTAGE_SECONDS = 8 * 60;

/** How Auto Scaling's message starts when an action has been completed, has expired or never was. */
export const NO_ACTIVE_ACTION = 'No active Lifecycle Action found';

/** How `next.unvouched` starts. No function has counted an execution that fails with it. */
export const FOUND_CLOSED = 'The completion found the action closed';

/** Whether each outcome ends its execution as succeeded. */
export const OUTCOME_SUCCEEDS = {
  drained: true,
  'no-node': true,
  'node-lost': true,
  stale: true,
  ignored: true,
  forced: false,
  deadline: false,
  retained: false,
  'released-early': false,
  'cluster-unreachable': false,
  failed: false,
  ready: true,
  warmed: true,
  ungated: true,
  degraded: false,
  'not-ready': false,
  unverified: false,
} as const;

/** How a drain or a launch ended. */
export type Outcome = keyof typeof OUTCOME_SUCCEEDS;

/** What an operator reads: the latest pass's account, and in the end the execution's output. */
export interface Report {
  readonly outcome: Outcome | 'draining' | 'checking';
  readonly message: string;
  readonly instance?: string;
  readonly node?: string;
  readonly evictedPods?: number;
  readonly deletedPods?: number;
  readonly notes?: readonly string[];
}

/** The state of a `drain`, `launch` or `interruption` execution. A stored format: add fields, never change one. */
export interface State {
  readonly version: 1;
  /** The execution's name, for the log. */
  readonly execution?: string;
  /** The event, whole. While Lambda fails, the machine counts its rounds in it. */
  readonly event: unknown;
  readonly report: Report;
  /** What the Choices and the Wait read. */
  readonly next: {
    readonly done: boolean;
    readonly succeeded: boolean;
    readonly waitSeconds: number;
    /** The outcome if the action is found closed while Lambda is down. Absent until a pass has seen the pods. */
    readonly ifClosed?: 'stale' | 'released-early' | 'forced';
    /** The cause to fail with if the completion finds the action closed, where no heartbeat has followed the last pod. */
    readonly unvouched?: string;
  };
  /** What the completion sends, and how often it has been tried. */
  readonly completion: { readonly result: 'CONTINUE' | 'ABANDON'; readonly attempts: number };
  /**
   * How long the machine goes on trying while Lambda fails. `giveUpAt` is a timestamp, or `unknown` until a pass has run,
   * because a machine cannot add to a time. Until then it counts `secondsLeft` down.
   */
  readonly outage: { readonly giveUpAt: string; readonly secondsLeft: number };
  /** What one pass hands to the next, as `state/` defines it. The machine reads only `heartbeatAt` and `hook` in it. */
  readonly memory: unknown;
}

/**
 * Everything but the event that a machine reads before a pass has succeeded. A path to a missing field would fail the
 * execution with nothing able to catch it.
 */
export function seedState(transition: Transition, outageSeconds: number): Omit<State, 'event'> {
  return {
    version: 1,
    report: { outcome: transition === 'launch' ? 'checking' : 'draining', message: 'No pass has succeeded yet.' },
    next: { done: false, succeeded: false, waitSeconds: 1 },
    completion: { result: 'CONTINUE', attempts: 0 },
    outage: { giveUpAt: 'unknown', secondsLeft: outageSeconds },
    memory: {},
  };
}

/** The input of the drain and launch functions. `cordon` stops short of the pods; the others are whole passes. */
export interface PassRequest {
  readonly step: 'cordon' | 'evict' | 'check';
  readonly state: State;
  /** The machine heeds `next.unvouched`, which one of an earlier release does not. */
  readonly vouches?: boolean;
}

/** The input with which a function has the `notify` machine warn of an override. Its text is safe to quote. */
export interface Notice {
  readonly notice: { readonly instance: string; readonly text: string };
}

/** The input with which one has it tell of groups that match and lack our hooks. Its text is safe to quote too. */
export interface SetupNotice {
  readonly setup: { readonly about: string; readonly text: string };
}

/** Whether each outcome of a rotation ends its execution as succeeded. */
export const ROTATION_SUCCEEDS = {
  rotated: true,
  paused: true,
  planned: true,
  healed: true,
  ignored: true,
  continued: true,
  'invalid-input': false,
  refused: false,
  stopped: false,
  forced: false,
  failed: false,
} as const;

/** The tasks of the `rotate` machine, by the `next.step` that leads to each. */
export const ROTATION_TASKS = {
  admit: 'Check input',
  preview: 'Dry run',
  queue: 'Take a turn',
  choose: 'Choose a batch',
  surge: 'Add capacity',
  retire: 'Drain and terminate',
  heal: 'Put things back',
} as const;

/** The input on which every function does nothing. It keeps one in a VPC from going inactive. */
export const KEEP_ACTIVE = { keepActive: true } as const;

/** The timeout of the drain, launch and sweep functions. */
export const PASS_TIMEOUT_SECONDS = 50;

/** The metrics' namespace, and the value of their `service` dimension. Their other dimension is `cluster`. */
export const METRIC_NAMESPACE = 'EksNodeLifecycle';
export const SERVICE_NAME = 'eks-node-lifecycle';

/** The metrics that the functions emit. An outcome's own metric counts the drains and launches that end in it. */
export type MetricName =
  | `Outcome:${Outcome}`
  | 'DrainSeconds'
  | 'LaunchSeconds'
  /** The age of a drain that is still open, on each pass. */
  | 'DrainAgeSeconds'
  | 'EvictedPods'
  | 'ForcedPods'
  /** 1 for each sweep that ran to its end. */
  | 'Sweeps'
  | 'Adoptions'
  /** Actions that three adoptions have not ended, or that the sweeper had to complete itself. */
  | 'StuckActions'
  /** Instances in a retained state, on each sweep. */
  | 'RetainedInstances'
  /** Missing groups, hooks and rights, and a cluster that does not answer, on each check of the set-up. */
  | 'SetupProblems'
  /** Rotations that were refused, stopped, failed or had to be rolled back by the sweeper. */
  | 'RotationsStopped'
  | 'ReplacedNodes';

/** The types of the custom resources that guard a deployment. */
export const GUARDS = {
  cluster: 'Custom::EksNodeLifecycleCluster',
  preflight: 'Custom::EksNodeLifecyclePreflight',
  removal: 'Custom::EksNodeLifecycleRemoval',
  /** It does what `removal` does. As a type of its own, it is ignored by an earlier release that a rollback restores. */
  lastCheck: 'Custom::EksNodeLifecycleLastCheck',
} as const;

/** Their properties. A stored format: a later release is sent these as the old properties. */
export interface GuardProperties {
  readonly ClusterName: string;
  /** The managed groups that are known by name. */
  readonly Groups?: readonly string[];
  /** How many groups the app defines. CloudFormation sends numbers as text. */
  readonly AppGroups?: string;
  /** Present when any entry selects groups by tag. */
  readonly ByTag?: string;
  /** Changes with the rights that a drain needs, and with its way to the cluster. */
  readonly Access?: unknown;
}
