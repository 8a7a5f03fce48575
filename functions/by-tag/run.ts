// What the parts of one run share.
import { membersOf } from '../aws/index.ts';
import type { Group, Member } from '../model/index.ts';
import type { Candidate, Selection } from '../policy/by-tag/visits.ts';
import { abortWithin, type Visit } from '../runtime/index.ts';
import type { Paced } from './pace.ts';

/** A cluster that hangs must leave time for the groups that do not need it. */
const CLUSTER_MS = 20_000;

/** One run over the groups. */
export interface Run extends Visit {
  readonly paced: Paced;
}

/**
 * What may be cut short. `launches` lets them into service past the rest of the gate. `all` releases drains too, and is
 * for when nothing could answer them any more.
 */
export type Haste = 'none' | 'launches' | 'all';

/** What a run found. Each text is a sentence that names its group. */
export class Findings {
  /** The groups that match, and have our hooks or are getting them. */
  readonly selected: Candidate[] = [];
  /** By group, what will stay wrong until someone acts. */
  readonly problems: Map<string, string> = new Map();
  /** By group, what keeps hooks in place that are to go. */
  readonly waits: Map<string, string> = new Map();
  /** By group, a call that failed. */
  readonly faults: Map<string, string> = new Map();
  /** The groups that have lost our hooks, and whose Nodes could not be cleared. */
  readonly uncleared: Map<string, string> = new Map();
  /** Other tools' terminate hooks, on the groups that got ours. */
  readonly otherDrainers: string[] = [];
  /** The instances whose drains were open when their hooks were deleted. */
  readonly cutShort: Set<string> = new Set();
  /** The groups for which there was no time. */
  readonly unvisited: string[] = [];
}

/** What a run is to do. */
export interface Task extends Selection {
  readonly haste: Haste;
  /** The groups that may have our hooks, though their tags do not say so. */
  readonly suspects: Set<string>;
}

/** A group's instances, warm ones too. Only a pool costs a call, and so a turn. */
export async function pacedMembersOf(group: Group, { paced, signal }: Run): Promise<readonly Member[]> {
  return group.hasWarmPool ? paced(() => membersOf(group, signal)) : group.instances;
}

/** The run's visit to the cluster. */
export const toCluster = (run: Run): Visit => ({ ...run, signal: abortWithin(CLUSTER_MS, run.signal) });
