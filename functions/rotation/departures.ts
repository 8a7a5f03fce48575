// Instances leave a group at any moment, and not only by our doing.
import { isCapacity } from '../aws/lifecycle-states.ts';
import { reconcile } from './ledger.ts';
import type { Work } from './memory.ts';
import { enteredAt, type Host, unlaunched, type View } from './view.ts';

/** Who has left since the last look. */
export interface Departures {
  /** Of the instances that we meant to remove. */
  readonly leavers: readonly string[];
  /** New instances that were never seen to work, and whose going no scale-in explains. */
  readonly failed: readonly string[];
}

/** The instances that have started since capacity was added, and are not themselves being removed. */
export function newcomersOf({ ledger, leaving }: Work, { hosts }: View): Host[] {
  const leavers = new Set(leaving.map(({ id }) => id));
  return hosts.filter((host) => isCapacity(host) && enteredAt(host) >= ledger.since && !leavers.has(host.id));
}

/** Takes whoever has left off the work's lists, and brings its ledger up to date. */
export function noteDepartures(work: Work, view: View): Departures {
  const present = new Set(view.hosts.filter(isCapacity).map(({ id }) => id));
  const leavers = work.leaving.map(({ id }) => id).filter((id) => !present.has(id));
  const unproven = work.awaited.filter((id) => !present.has(id) && !work.vetted.includes(id));
  const fall = Math.max(0, work.ledger.desired - view.group.desired);
  // A scale-in may take a new instance, even one that we never saw. While enough remain, it took the autoscaler's own.
  const uncovered = Math.max(0, work.ledger.extra - leavers.length - newcomersOf(work, view).length - unlaunched(view));

  work.ledger = reconcile(work.ledger, view.group.desired, leavers.length + uncovered);
  work.gone = work.gone.filter((id) => !view.hosts.some((host) => host.id === id));
  work.leaving = work.leaving.filter(({ id }) => present.has(id));
  work.awaited = work.awaited.filter((id) => present.has(id));
  work.vetted = work.vetted.filter((id) => present.has(id));
  return { leavers, failed: unproven.slice(Math.max(0, fall - leavers.length)) };
}
