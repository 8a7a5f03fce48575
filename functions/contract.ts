// What the construct, the machines and the handlers must agree on. It imports nothing, so that all three can use it.

/** The annotation that says a Node's cordon is ours. Its value is the time of the cordon. */
export const CORDON_MARK = 'eks-node-lifecycle/cordoned';

/** Names of the functions' environment variables. */
export const ENV = {
  clusterName: 'CLUSTER_NAME',
  /** The stack's own settings as hook metadata, for an event that carries none. */
  defaultMetadata: 'DEFAULT_HOOK_METADATA',
  /** The ClusterRole and its binding, as a JSON array. */
  rbacManifest: 'RBAC_MANIFEST',
} as const;

/** Our hooks' heartbeat timeout. AWS holds an instance for 100 times this, up to 48 hours. */
export const HEARTBEAT_TIMEOUT_SECONDS = 1800;

/** The longest that AWS holds an instance. */
export const LONGEST_HOLD_SECONDS = 48 * 3600;

/** How Auto Scaling's message starts when an action has been completed, has expired or never was. */
export const NO_ACTIVE_ACTION = 'No active Lifecycle Action found';

/** How a group's nodes are drained. */
export interface DrainSettings {
  /** How long a refusal is honoured. Null means until the deadline. */
  readonly timeoutSeconds: number | null;
  readonly maxHoldSeconds: number;
  readonly deadlineSeconds: number;
}

/** A hook's NotificationMetadata, as JSON. A stored format: add fields, never change one. */
export interface HookMetadata {
  readonly version: 1;
  readonly drain: DrainSettings;
}

/** Whether each outcome of a drain ends its execution as succeeded. */
export const OUTCOME_SUCCEEDS = {
  drained: true,
  'no-node': true,
  'node-lost': true,
  stale: true,
  forced: false,
  deadline: false,
  'cluster-unreachable': false,
  failed: false,
} as const;

/** How a drain ended. */
export type Outcome = keyof typeof OUTCOME_SUCCEEDS;

/** What an operator reads: the latest pass's account of the drain, and in the end the execution's output. */
export interface DrainReport {
  readonly outcome: Outcome | 'draining';
  readonly message: string;
  readonly instance?: string;
  readonly node?: string;
  readonly evictedPods?: number;
  readonly deletedPods?: number;
  readonly notes?: readonly string[];
}

/** How long the machine goes on trying while Lambda fails. */
export interface OutageLimit {
  /** A timestamp. It is `unknown` until a pass has run, because a machine cannot add to a time. */
  readonly giveUpAt: string;
  /** The same limit as a span, which the machine counts down when it has no time to go by. */
  readonly secondsLeft: number;
}

/** The state of a `drain` execution. A stored format: add fields, never change one. */
export interface DrainState {
  readonly version: 1;
  /** The lifecycle event, whole. */
  readonly event: unknown;
  readonly report: DrainReport;
  /** What the Choices and the Wait read. */
  readonly next: { readonly done: boolean; readonly succeeded: boolean; readonly waitSeconds: number };
  /** What the completion sends, and how often it has been tried. */
  readonly completion: { readonly result: 'CONTINUE'; readonly attempts: number };
  readonly outage: OutageLimit;
  /** What one pass hands to the next. The machine never reads it. */
  readonly memory: unknown;
}

/** The input of the drain function. `cordon` stops short of the pods; `evict` is a whole pass. */
export interface DrainRequest {
  readonly step: 'cordon' | 'evict';
  readonly state: DrainState;
}

/** The timeout of the drain function. */
export const PASS_TIMEOUT_SECONDS = 50;
