// Which of an account's groups have their hooks read on one run. Each costs a call, out of the rate that drains need.
import { GROUP_TAG, type Group, isWaiting, matches, type TagEntry } from '../../model/index.ts';
import { digest } from '../../state/execution-names.ts';
import { type HooksTag, hooksTagOf } from '../../state/hooks-tag.ts';
import type { Ownership } from '../ownership.ts';

/** Of the groups that seem to need nothing, how many are looked at on each run, by how many there are. */
const IN_TURN = {
  /** Our own, from which someone may have deleted a hook. */
  settled: (all: number) => Math.min(Math.max(3, Math.ceil(all / 5)), 20),
  /** Others, of which an instance waits at some hook. */
  holding: () => 20,
  other: () => 2,
} as const;

/** Which groups a deployment wants. */
export interface Selection {
  readonly clusterName: string;
  readonly names: readonly string[];
  readonly entries: readonly TagEntry[];
}

/** What a group is to that deployment. */
export interface Candidate {
  readonly group: Group;
  readonly isNamed: boolean;
  /** The first that it matches. */
  readonly entry?: TagEntry;
  readonly tag?: HooksTag;
  /** Absent where that was not asked, or the cluster did not answer. */
  readonly ownership?: Ownership;
}

/** Whether a deployment names a group, or its app defines it. */
export function isNamedIn(group: Pick<Group, 'name' | 'tags'>, names: readonly string[], clusterName: string): boolean {
  return names.includes(group.name) || group.tags[GROUP_TAG] === clusterName;
}

/** What a group is to a deployment, as far as its name and its tags say. */
export function candidateOf(group: Group, { clusterName, names, entries }: Selection): Candidate {
  return {
    group,
    isNamed: isNamedIn(group, names, clusterName),
    entry: entries.find(({ tags }) => matches(tags, group.tags)),
    tag: hooksTagOf(group, clusterName),
  };
}

/** Whether the cluster must be asked about a group. One that has been proven stays so, whatever becomes of its Nodes. */
export function needsProof({ group, isNamed, entry, tag }: Candidate): boolean {
  return !isNamed && entry !== undefined && (!tag || (!tag.proven && group.instances.length > 0));
}

/** The entry whose hooks a group is to have. One that could not be checked keeps any that it has, and gets none. */
export function entryInForce({ entry, tag, ownership }: Candidate, hasHooks = false): TagEntry | undefined {
  return (ownership ? ownership.is !== 'foreign' : tag || hasHooks) ? entry : undefined;
}

function kindOf(candidate: Candidate, lostTag: boolean): keyof typeof IN_TURN | 'urgent' {
  const { group, isNamed, tag, ownership } = candidate;
  const entry = entryInForce(candidate);
  if (entry && !isNamed) {
    const isSettled = tag?.hooks === digest(entry.metadata) && (tag.proven || ownership?.is !== 'proven');
    return isSettled ? 'settled' : 'urgent';
  }
  if (tag || lostTag) return 'urgent';
  // Our hooks may be on a group that has lost every tag, or was created with them and does not match.
  return !isNamed && group.instances.some(isWaiting) ? 'holding' : 'other';
}

/**
 * Those that need a change, the largest first, and then a few of the rest, by the minute, so that each has its turn.
 * `suspects` are the names of groups that may have our hooks, though their tags do not say so.
 */
export function toVisit(candidates: readonly Candidate[], suspects: ReadonlySet<string>, now: number): Candidate[] {
  const kinds = Object.groupBy(candidates, (it) => kindOf(it, suspects.has(it.group.name)));
  const inTurn = (kind: keyof typeof IN_TURN): Candidate[] => {
    const all = (kinds[kind] ?? []).toSorted((a, b) => a.group.name.localeCompare(b.group.name));
    const count = IN_TURN[kind](all.length);
    const first = (Math.floor(now / 60_000) * count) % all.length;
    return [...all.slice(first), ...all.slice(0, first)].slice(0, count);
  };
  const urgent = (kinds.urgent ?? []).toSorted((a, b) => b.group.instances.length - a.group.instances.length);
  return [...urgent, ...inTurn('holding'), ...inTurn('settled'), ...inTurn('other')];
}
