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

/** How long the machine goes on trying while Lambda fails. It gives up at whichever limit comes first. */
export interface OutageLimit {
  /** Rounds of retries to make after the first. */
  readonly roundsLeft: number;
  readonly giveUpAt: string;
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

/**
 * One round of retries of a Lambda task. Its pauses are 3, 9, 27, 81, 180 and 180 s. When all seven attempts time out
 * as well, a round takes 865 s, so the machine looks at its limit and sends a heartbeat at least every 15 minutes.
 * A round adds 32 history events, so 48 hours of failures add about 11,500.
 */
export const LAMBDA_RETRY = { intervalSeconds: 3, backoffRate: 3, maxDelaySeconds: 180, maxAttempts: 6 } as const;

const SHORTEST_ROUND_SECONDS = Array.from({ length: LAMBDA_RETRY.maxAttempts }, (_, retry) =>
  Math.min(LAMBDA_RETRY.intervalSeconds * LAMBDA_RETRY.backoffRate ** retry, LAMBDA_RETRY.maxDelaySeconds),
).reduce((sum, pause) => sum + pause);

/** How many rounds must follow the first to outlast a span, however fast the attempts fail. */
export function roundsToOutlast(seconds: number): number {
  return Math.max(0, Math.ceil(seconds / SHORTEST_ROUND_SECONDS) - 1);
}
