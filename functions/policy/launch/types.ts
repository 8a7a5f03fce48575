// What a launch's policy and its driver say to each other.
import type { Activity, Decision, Ending, Instance, Node, Pod, Result } from '../../model/index.ts';
import type { Extension } from './extension.ts';

/** What this pass has seen of a launch. Each field is absent until the action that gives it has been carried out. */
export interface LaunchSnapshot {
  readonly returnBy: number;
  readonly watchBroke?: boolean;
  /** `searching` watches all Nodes for the instance's own. `following` has found it, or has stopped searching. */
  readonly stage?: 'searching' | 'following';
  readonly instance?: Instance;
  readonly node?: Node;
  readonly pods?: readonly Pod[];
  /** The pods that are bound to no Node, whichever they are meant for. */
  readonly unscheduled?: readonly Pod[];
  /** Since when the Node has lacked nothing, as the last decision gave it. */
  readonly completeSince?: number;
  /** The Node and the pods have been read afresh since this time. */
  readonly confirmedAfter?: number;
  /** What a heartbeat has just shown. */
  readonly heartbeat?: Ending | 'open';
  readonly drained?: Result;
  readonly launchCheck?: { readonly notDone?: string };
  /** The group's recent activities, read at the timeout, or why they could not be. */
  readonly history?: { readonly activities: readonly Activity[]; readonly fault?: string };
  /** Every Node, read afresh at the timeout, and what was lacking until then. */
  readonly recheck?: { readonly nodes: readonly Node[]; readonly lacked: string };
  /** The instances of every managed group. */
  readonly managed?: readonly string[];
  /** The instances of its own group, if only tags have selected that and they do not show it to be this cluster's. */
  readonly doubted?: readonly string[];
}

/**
 * What the driver is to do. `welcome-back` clears a Node of what its last departure left on it. `confirm` waits until
 * `after`, and then reads the Node, its pods and the unscheduled ones.
 */
export type LaunchAction =
  | { readonly do: 'find-node' | 'heartbeat' | 'read-managed' }
  | { readonly do: 'welcome-back' | 'drain'; readonly node: Node }
  | { readonly do: 'confirm'; readonly node: Node; readonly after: number }
  | { readonly do: 'ask-step'; readonly node: Node; readonly by: number }
  | { readonly do: 'read-history'; readonly since: number }
  | { readonly do: 'extend'; readonly extension: Extension }
  | { readonly do: 'recheck'; readonly lacked: string };

/** What a launch does next. */
export type LaunchDecision = Decision<LaunchAction> & Pick<LaunchSnapshot, 'completeSince'>;

/** What a launch still lacks. */
export type Lack = { readonly what: string; readonly nodeIsReady?: boolean; readonly polled?: boolean };
