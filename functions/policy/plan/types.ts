// What a plan is given, and what it gives.
import type { Node, Outcome, Overview, Pod, Refusal, Setback } from '../../model/index.ts';
import type { PodVerdict } from '../drain/index.ts';

/** What the API server said to dry runs. Whatever was not asked is taken to be allowed, as far as the budgets allow it. */
export interface DryRuns {
  /** These three are by pod UID. */
  readonly evictions: ReadonlyMap<string, Refusal>;
  readonly deletes: ReadonlyMap<string, Refusal>;
  readonly releases: ReadonlyMap<string, Setback>;
  /** By Node name. */
  readonly cordons: ReadonlyMap<string, string>;
}

/** All that a plan goes by. */
export type Facts = Overview & { readonly dryRuns: DryRuns };

/** What became of a pod in a drain that was played out. */
export interface Fate {
  /** The latest verdict that kept it on the node. */
  held?: PodVerdict;
  /** Why it was never a candidate, if it was not. */
  standing?: PodVerdict;
  removal?: Extract<PodVerdict, { do: 'evict' | 'delete' }> & { readonly at: number; readonly graceSeconds: number };
  /** Its delete was refused too. */
  undeletable?: Refusal;
  /** It is the fate of a pod on another node, which may as well be this one's. */
  inRace?: boolean;
  replacedFirst?: boolean;
  /** Why it is not, where a setting asks for it. */
  notReplacedFirst?: string;
}

/** A drain that was played out. */
export interface Played {
  readonly node: Node;
  readonly pods: readonly Pod[];
  readonly outcome: Outcome;
  readonly deadlineAt: number;
  /** When its last pod had gone or, if one is left, when it ended. */
  readonly emptyAt: number;
  /** By pod UID. */
  readonly fates: ReadonlyMap<string, Fate>;
}

/** What a pod may suffer. */
export type Risk = 'goes-down' | 'no-owner' | 'loses-emptydir' | 'cut-short';

/** A pod in the command's JSON, which is public. */
export interface PodPlan {
  readonly namespace: string;
  readonly name: string;
  /** Such as `Deployment/web`. */
  readonly workload?: string;
  readonly action: 'evict' | 'ignore' | 'wait' | 'replace-first' | 'override';
  readonly risks: readonly Risk[];
  readonly reason: string;
  /** Present where the operator can do something about it. */
  readonly remedy?: string;
  /** It is left running, on an instance that is retained. */
  readonly stays?: true;
}

/** A Node in the command's JSON. */
export interface NodePlan {
  readonly name: string;
  readonly outcome: Outcome;
  readonly latestSeconds: number;
  /** Present where something other than its pods decides the outcome. */
  readonly reason?: string;
  readonly pods: readonly PodPlan[];
}
