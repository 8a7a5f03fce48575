// One drain asks every target group for all that are leaving, and notes on its Node which of them hold any.
import { setTimeout as sleep } from 'node:timers/promises';
import { ANNOTATIONS } from '../model/index.ts';
import { type Drain, decideSearch } from '../policy/drain/index.ts';
import { EXCLUSION_LABEL, leaveNote } from '../policy/node-changes.ts';
import type { SearchNote } from '../state/notes.ts';
import type { Context } from './context.ts';

/** In a crowd, the time between a claim and the search, in which the others get their label. */
const GATHER_MS = 10_000;
/** Keeps a note small. The rest are covered by the next search. */
const MOST_COVERED = 500;

/** The way to the notes. */
export type Board = Pick<Context, 'cluster' | 'observer'>;

/** A drain's part in the search. It began to leave its load balancers at `since`, and this pass's time ends at `by`. */
interface Searcher extends Board {
  readonly drain: Drain;
  readonly since: number;
  readonly by: number;
  readonly now: number;
  /** Goes on with a search for as long as the pass allows, and updates it in place. */
  search(note: SearchNote): Promise<void>;
}

/** Resolves with the target groups that may hold the instance, or undefined until those are known. */
export async function shareSearch(searcher: Searcher): Promise<readonly string[] | undefined> {
  const { cluster, observer, drain, since, by } = searcher;
  // It may lag, which makes a note seem older than it is, and never newer.
  let { now } = searcher;
  const write = (note?: SearchNote): Promise<void> =>
    observer.change((node) => leaveNote(node, ANNOTATIONS.searchNote, note));
  const decide = async () => {
    // The list may not show our own last note yet.
    const others = (await cluster.nodes.labelled(ANNOTATIONS.searchNote)).filter(
      ({ uid }) => uid !== observer.node?.uid,
    );
    return decideSearch(drain, others.concat(observer.node ?? []), since, now);
  };

  let step = await decide();
  if (step.do === 'claim') {
    await write({ vpcId: drain.state.vpcId, claimedAt: now, at: now, searchedTo: '', searched: false, found: [] });
    const gatherMs = drain.state.crowded ? Math.max(0, Math.min(GATHER_MS, by - now)) : 0;
    await sleep(gatherMs);
    now += gatherMs;
    step = await decide();
  }
  if (step.do === 'use') return step.found;
  if (step.do === 'wait' && step.withdraws) await write();
  if (step.do !== 'search') return undefined;

  const { note } = step;
  if (!note.covers) {
    const excluded = await cluster.nodes.labelled(EXCLUSION_LABEL);
    const ids = new Set([drain.instanceId, ...excluded.flatMap(({ instanceId }) => instanceId ?? [])]);
    note.covers = { instances: [...ids].slice(0, MOST_COVERED), since: now };
    await write(note);
  }
  await searcher.search(note).finally(() => write(note));
  return note.searched ? note.found : undefined;
}
