// What a drain's decision is given, and what it gives. Times are epoch milliseconds.
import type { DrainSettings, Instance, UserSteps, WorkloadSettings } from '../../model/index.ts';
import type {
  Attachment,
  Controller,
  Deployment,
  EvictionReply,
  Node,
  Owner,
  PatchReply,
  Pdb,
  Pod,
  Refusal,
  Setback,
} from '../../model/objects.ts';
import type { Ending, Result, Waiting } from '../../model/result.ts';
import type { WaitState } from '../../state/wait.ts';
import type { Wait } from '../deadlines.ts';
import type { Limit, Reason } from './reasons.ts';

/** One drain: what is asked for, the settings, and the state that lasts from pass to pass. */
export interface Drain extends Wait {
  /** Why the node is drained. `warming` is a new instance that joined on its way to the warm pool. */
  readonly kind: 'hook' | 'spot' | 'warming' | 'rotation';
  readonly settings: DrainSettings;
  readonly userSteps: UserSteps;
  /** The instance is leaving the warm pool. */
  readonly leavesPool?: boolean;
  /** It gets a new root volume, so no other instance replaces it. */
  readonly renews?: boolean;
  /** There is a topic for the message before an override. */
  readonly notifies?: boolean;
  /** The group's instances enter service only through the launch gate. */
  readonly launchesAreGated?: boolean;
}

/** What a pass knows when it hands a drain to the driver. */
export interface Start {
  /** Absent when the instance has none. */
  readonly node?: Node;
  /** The machine fails the execution if its completion finds the action closed, where a pass asks it to. */
  readonly machineVouches?: boolean;
  /** Absent when EC2 was not asked, failed, or does not know it. */
  readonly instance?: Instance;
  readonly ec2Failed?: boolean;
  /** The pass is to return after the cordon. */
  readonly cordonOnly?: boolean;
  /** The pass has too many nodes to stay with any one of them. */
  readonly cannotWatch?: boolean;
  readonly clearance?: Clearance;
}

/** What a rotation, which weighs all its nodes together, has decided about their pods, by UID. It stands `until` a time. */
export interface Clearance {
  readonly cleared: ReadonlySet<string>;
  readonly kept: ReadonlyMap<string, Kept>;
  readonly until: number;
}

/** A Ready replica that its workload cannot spare. The `wait` for another has a limit once the workload is short. */
export interface Kept {
  readonly workload: string;
  readonly wait?: { readonly since: number; readonly until: number; readonly limit: Limit };
}

/** What this pass has seen. A list that is absent has not been read: a decision asks for it when it needs it. */
export interface Snapshot extends Start, Replies {
  /** When the driver began, and when it must stop watching. */
  readonly startedAt: number;
  readonly returnBy: number;
  readonly watchBroke?: boolean;
  readonly pods?: readonly Pod[];
  /** The PodDisruptionBudgets that cover a pod. */
  readonly pdbsOf?: (pod: Pod) => readonly Pdb[];
  /** By owner or Deployment, the pods on any node that may be its replicas. */
  readonly replicas: ReadonlyMap<string, readonly Pod[]>;
  readonly attachments?: readonly Attachment[];
}

/** What this pass's own actions came to. */
export interface Replies {
  readonly answers: { readonly [Question in keyof Answers]?: Answers[Question] & { readonly at: number } };
  /** By pod UID. */
  readonly attempts: ReadonlyMap<string, Attempt>;
  /** By `namespace/name`. */
  readonly deployments?: ReadonlyMap<string, DeploymentRead>;
  /** By pod UID. A pass releases a pod once at most, and restores it once, so two drains of one node cannot fight. */
  readonly patches?: ReadonlyMap<string, { readonly release?: PatchReply; readonly restore?: PatchReply }>;
  readonly lastEvictionAt?: number;
  /** The Node says that this drain is about to override a PodDisruptionBudget. */
  readonly claimed?: boolean;
  /** A fault about one pod or the cordon lets the pass go on for now. Any other halts it, as throttling does. */
  readonly fault?: { readonly error: unknown; readonly halts: boolean };
}

/** What a pass has learnt of a Deployment. With neither of the first two, there is none of that name. */
export interface DeploymentRead {
  readonly deployment?: Deployment;
  readonly setback?: Setback;
  /** By pod UID, a claim that only one node can mount. */
  readonly claims?: ReadonlyMap<string, string | undefined>;
  /** Read only where a pod has been released. */
  readonly replicaSets?: readonly Controller[];
}

/** What no watch shows, and so a pass asks once. */
export interface Answers {
  readonly cordon: { readonly changed: boolean; readonly closed?: Ending; readonly refused?: string };
  readonly heartbeat: { readonly closed?: Ending };
  readonly group: { readonly siblingsCordoned: boolean; readonly lacks?: Reason; readonly crowded?: boolean };
  readonly beforeDrain: { readonly notDone?: string };
  readonly afterDrain: { readonly notDone?: string };
  /** Where a pod could move to. */
  readonly destination: { readonly is: 'group' | 'other-nodes' | 'none' };
  readonly cordoned: { readonly nodes: readonly Node[] };
  /** What this pass has last written: of the wave, of the clock, and about the pods that it is to override. */
  readonly wave: { readonly value: string };
  readonly clock: { readonly value: string };
  readonly overrode: { readonly uids: readonly string[] };
  readonly notice: { readonly sent: boolean };
  readonly owners: {
    readonly missing: readonly Pod[];
    readonly unknown: readonly Pod[];
    readonly found?: readonly Owner[];
  };
  readonly loadBalancers: { readonly wait?: Waiting };
  readonly volumesInUse: { readonly names: readonly (string | undefined)[] };
}

/** This pass's latest try to evict a pod. */
export interface Attempt {
  readonly pod: Pod;
  readonly at: number;
  /** Its PodDisruptionBudgets, as they were then. */
  readonly pdbs: readonly Pdb[];
  readonly refusal?: Refusal;
  /** Present once we have begun its grace period, which the watch may not show yet. */
  readonly graceEndsAt?: number;
  /** No reply says whether the request worked, so that grace period may not have begun. */
  readonly unanswered?: boolean;
  /** The pods of those budgets on all nodes, as read after the refusal. */
  readonly peers?: readonly Pod[];
  /** Present once this drain has claimed the override: the Nodes whose drains claimed one earlier. */
  readonly rivals?: readonly string[];
  /** `again` is for the try that follows a claim, and `no-more` for an override that is over or has failed. */
  readonly next?: 'again' | 'no-more';
}

/** A reason not to evict yet. `needs` is what must be done before more can be said. */
export type Hold = {
  readonly reason: Reason;
  readonly until: number;
  readonly needs?: DrainAction;
  readonly block?: Block;
};

/** A refusal or a hold that, if nothing changes, ends in an override or a stop `at` its `limit`. */
export interface Block {
  /** Absent for what holds back the whole node. */
  readonly pod?: Pod;
  readonly reason: Reason;
  readonly since: number;
  readonly at: number;
  readonly limit: Limit;
  /** Its PodDisruptionBudget's pods are still recovering, or its replacement is starting, so it may well clear. */
  readonly recovering?: boolean;
}

/** A pod that goes although something said no has the `limit` that ran out. If `forced`, that fails the drain. */
type Override = { readonly reason: Reason; readonly limit?: Limit; readonly forced?: boolean };

/** What to do about one pod, and why. `leave` is a hold that this drain, which may not force, will never lift. */
export type Verdict =
  | { readonly do: 'ignore'; readonly reason: Reason; readonly noted?: boolean }
  | { readonly do: 'await-exit'; readonly reason: Reason; readonly graceEndsAt: number; readonly until: number }
  | ({ readonly do: 'hold' } & Hold)
  | ({ readonly do: 'leave'; readonly limit: Limit } & Hold)
  | ({ readonly do: 'evict' } & Override)
  | ({ readonly do: 'delete' } & Override);

/** A pod with its verdict, and the rule that it falls under. */
export type PodVerdict = Verdict & { readonly pod: Pod; readonly rule?: WorkloadSettings };

/** That a pod is not to be replaced first after all. */
export type GivenBack = NonNullable<WaitState['givenBack']>[string];

/** An eviction or a delete: the verdict itself, with the pod's PodDisruptionBudgets. */
export type Removal = Extract<PodVerdict, { do: 'evict' | 'delete' }> & { readonly pdbs: readonly Pdb[] };

/** What the driver is to do. */
export type DrainAction =
  | Removal
  | { readonly do: 'cordon'; readonly heartbeatWithinMs: number; readonly reclaimedAt?: number }
  | { readonly do: 'read-pods' | 'read-pdbs' | 'read-attachments' | 'read-destination' | 'read-cordoned' }
  | { readonly do: 'heartbeat' | 'release-claim' }
  | { readonly do: 'read-replicas'; readonly owner: string; readonly pods: readonly Pod[] }
  | { readonly do: 'read-deployment'; readonly key: string; readonly pods: readonly Pod[] }
  | { readonly do: 'release'; readonly pod: Pod; readonly record: string }
  | { readonly do: 'restore'; readonly pod: Pod; readonly given: GivenBack; readonly note?: string }
  | { readonly do: 'read-peers'; readonly pod: Pod; readonly pdbs: readonly Pdb[] }
  | { readonly do: 'claim' | 'read-owners' | 'read-volumes'; readonly pods: readonly Pod[] }
  | { readonly do: 'check-group'; readonly wantsReplacement: boolean }
  | { readonly do: 'ask-step'; readonly step: 'beforeDrain' | 'afterDrain'; readonly by: number }
  | { readonly do: 'annotate'; readonly key: 'wave' | 'clock'; readonly value: string }
  | { readonly do: 'record-override'; readonly pods: readonly Pod[]; readonly key: string; readonly value: string }
  | { readonly do: 'announce'; readonly events: readonly { readonly pod?: Pod; readonly message: string }[] }
  | { readonly do: 'notify'; readonly name: string; readonly text: string }
  | { readonly do: 'leave-load-balancers'; readonly by: number };

/** What an action came to. */
export interface ActionResult {
  readonly action: DrainAction;
  readonly answers?: Partial<Answers>;
  readonly reply?: EvictionReply;
  /** When a removal was sent, and the grace period that it asked for. */
  readonly sent?: { readonly at: number; readonly graceSeconds: number };
  /** Why a pod was deleted without the condition DisruptionTarget. */
  readonly noCondition?: string;
  readonly patch?: PatchReply;
  readonly read?: DeploymentRead;
  readonly peers?: readonly Pod[];
  readonly rivals?: readonly string[];
  /** `unanswered` is a request that may have worked all the same: it got no reply, or the server's own error. */
  readonly fault?: { readonly error: unknown; readonly is: 'throttled' | 'unanswered' | 'other' };
}

/** What a step of the drain knows: the decision's input, and what the steps before it have worked out. */
export interface Situation {
  readonly drain: Drain;
  readonly seen: Snapshot;
  readonly now: number;
  readonly node: Node;
  /** The pods that are yet to be evicted. */
  readonly remaining: readonly Pod[];
  readonly verdicts: readonly PodVerdict[];
  /** What holds back every pod of the node. With an ending, it will never lift. */
  readonly gate?: Hold & { readonly ending?: Ending };
  /** When to decide again, to tell of a refusal in time. */
  readonly announceAt?: number;
  /** A wait that runs beside the others. */
  readonly meanwhile?: Waiting;
  /** The pods have gone, and no heartbeat has shown yet that the action outlasted them. */
  readonly unvouched?: boolean;
}

/** What a step adds. With actions, a result or a fault, the decision ends there. */
export type StepResult = Partial<
  Pick<Situation, 'remaining' | 'verdicts' | 'gate' | 'meanwhile' | 'announceAt' | 'unvouched'>
> & {
  readonly state?: Partial<WaitState>;
  readonly actions?: readonly DrainAction[];
  readonly result?: Result;
  readonly fault?: Replies['fault'];
};
