// What drains that run at once take from one another's notes, to spare the account's rate limits. A note stands in for
// a read only if the drain could have made that read itself, at that time. Without one, each does its own work.
import { ANNOTATIONS, type Node, PASS_TIMEOUT_SECONDS } from '../../model/index.ts';
import { parseJson } from '../../state/fields.ts';
import { type GroupNote, groupNoteSchema, type SearchNote, searchNoteSchema } from '../../state/notes.ts';
import { cutoffOf, isSinceStart } from '../deadlines.ts';
import { modeOf } from './mode.ts';
import type { Drain } from './types.ts';

/** With so many other nodes leaving its group, a drain is in a crowd. */
export const CROWD = 5;
/** A node that begins to leave after a note is not cordoned by it, so a note soon expires. */
const GROUP_NOTE_MS = 5_000;
/** A large crowd's takes long to renew, so it lasts longer by chance, and the crowd does not renew it all at once. */
const LONGER_MS = { each: 40, most: 20_000 };
/** How long a drain that says it is cordoning the others is left to it. */
const CORDONING_MS = 15_000;
/** Up to this many target groups, to ask them all is as quick as to share a search. */
const FEW_TARGET_GROUPS = 10;
/** What a search takes for each, unless it is throttled. */
const SEARCH_MS_EACH = 250;
/** A search that has made no progress for longer than a pass has been given up. */
const STALLED_MS = 60_000;
/** AWS's default deregistration delay, which begins only after the search. */
const USUAL_DELAY_MS = 300_000;
const LEAST_PATIENCE_MS = 5 * 60_000;
/** In a crowd, the pauses between polls of a load balancer grow with the wait, from and to these. */
const CROWD_POLL_MS = { least: 10_000, most: 45_000 };
/** In the last of a drain's time they are not paced, or the answer could come too late. */
const LAST_POLLS_MS = 60_000;
/** A note may be written while a pass is under way. One from further ahead is no note. */
const AHEAD_MS = PASS_TIMEOUT_SECONDS * 1000;

const isWithin = (at: number, ms: number, now: number): boolean => at > now - ms && at <= now + AHEAD_MS;

/** The note that stands in for a drain's own read of its group, if one does. `jitter` is a random number below 1. */
export function groupNoteFor(drain: Drain, nodes: readonly Node[], now: number, jitter: number): GroupNote | undefined {
  const isCordoning = ({ lacks }: GroupNote): boolean => lacks?.is === 'siblings';
  const lifeOf = (note: GroupNote): number =>
    (isCordoning(note) ? CORDONING_MS : GROUP_NOTE_MS) +
    jitter * Math.min(note.leaving * LONGER_MS.each, LONGER_MS.most);
  const notes = nodes
    .flatMap(({ annotations }) => parseJson(groupNoteSchema, annotations[ANNOTATIONS.groupNote]) ?? [])
    .filter(
      ({ group, withPool, at }) => group === drain.group && (withPool || !drain.comesBack) && isSinceStart(at, drain),
    )
    .filter((note) => isWithin(note.at, lifeOf(note), now))
    .sort((a, b) => b.at - a.at);
  return notes.find((note) => !isCordoning(note)) ?? notes[0];
}

/** Whether a drain that began to leave its load balancers at a time may still share the search of that many. */
export function sharesSearch(drain: Drain, targetGroups: number, since: number, now: number): boolean {
  const hasBegunAlone = Boolean(drain.state.balancers?.searchedTo);
  if (hasBegunAlone || targetGroups <= FEW_TARGET_GROUPS || modeOf(drain).loadBalancers === 'at-once') return false;
  // It may sit out one search that began too soon for it, and then the next.
  const neededMs = 3 * targetGroups * SEARCH_MS_EACH;
  const spareMs = (cutoffOf(drain) - since - USUAL_DELAY_MS) / 2;
  return neededMs <= spareMs && now < since + Math.min(Math.max(neededMs, LEAST_PATIENCE_MS), spareMs);
}

/** The soonest that a drain asks again whether its targets have drained. One that comes back waits on its controller. */
export function nextPollAt(drain: Drain, since: number, now: number): number {
  if (!drain.state.crowded || drain.comesBack) return now;
  const pauseMs = Math.min(Math.max(now - since, CROWD_POLL_MS.least), CROWD_POLL_MS.most);
  return Math.min(now + pauseMs, cutoffOf(drain) - LAST_POLLS_MS);
}

/** What a drain does about the shared search. */
type SearchStep =
  | { readonly do: 'use'; readonly found: readonly string[] }
  | { readonly do: 'wait'; readonly withdraws: boolean }
  | { readonly do: 'search'; readonly note: SearchNote }
  | { readonly do: 'claim' };

/** Decides that from the Nodes that have a note. A search from before `since` could miss a late registration. */
export function decideSearch(
  { instanceId, state }: Drain,
  nodes: readonly Node[],
  since: number,
  now: number,
): SearchStep {
  const notes = nodes.flatMap(({ uid, annotations }) => {
    const note = parseJson(searchNoteSchema, annotations[ANNOTATIONS.searchNote]);
    const isRelevant = note && (!note.vpcId || note.vpcId === state.vpcId) && note.at <= now + AHEAD_MS;
    return isRelevant ? { note, uid } : [];
  });
  const isForUs = ({ covers }: SearchNote): boolean =>
    covers !== undefined && covers.since >= since && covers.instances.includes(instanceId);
  const done = notes.find(({ note }) => note.searched && isForUs(note));
  if (done) return { do: 'use', found: done.note.found };

  const open = notes.filter(({ note }) => !note.searched);
  const own = open.find(({ uid, note }) => uid === state.node?.uid && note.claimedAt >= since);
  if (own?.note.covers) return { do: 'search', note: own.note };
  const [first] = open
    .filter((it) => it === own || (it.uid !== state.node?.uid && isWithin(it.note.at, STALLED_MS, now)))
    .sort(
      (a, b) =>
        Number(!a.note.covers) - Number(!b.note.covers) ||
        a.note.claimedAt - b.note.claimedAt ||
        a.uid.localeCompare(b.uid),
    );
  if (!first) return { do: 'claim' };
  return first === own ? { do: 'search', note: own.note } : { do: 'wait', withdraws: own !== undefined };
}
