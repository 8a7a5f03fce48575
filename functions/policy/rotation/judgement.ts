// Weighs the workloads of a batch's nodes together: which pods may go, and whether an emptied node may.
import {
  ANNOTATIONS,
  formatTime,
  listSome,
  PASS_TIMEOUT_SECONDS,
  type Pod,
  ROTATION_KEYS,
  type Settings,
} from '../../model/index.ts';
import type { Leaver, Moved, Work } from '../../state/rotation.ts';
import type { Clearance, Kept } from '../drain/index.ts';
import { isAskedTo } from '../node-changes.ts';
import { type GroupSnapshot, type Host, isPastKeeping } from './hosts.ts';
import { keeperOf, type Outlook } from './keepers.ts';
import { type Progress, poll } from './phases.ts';
import { type Shortfall, shortfallOf } from './shortfall.ts';
import { type Census, isReplica, serves, type Workload, workloadsIn } from './workloads.ts';

/** At about 500 characters each, and up to 1,500 with many owners, their states fit in the execution's state. */
const MOST_OPEN_DRAINS = 100;
/** What the state has room for beside those. The pods of further workloads wait until these have moved. */
const MOST_STORED_CHARACTERS = 40_000;
const CHARACTERS_BESIDE_NAME = 60;
/** A replica elsewhere that was Ready longer ago than this is no reason to evict one here. */
const CENSUS_LASTS_MS = 15_000;

/** The instances whose drains go on now. The rest of a larger batch wait, cordoned. */
export const openLeavers = ({ leaving }: Work): Leaver[] => leaving.slice(0, MOST_OPEN_DRAINS);

/** How the workloads of a batch stand. */
export interface Judgement {
  /** What to store. */
  readonly moved: Work['moved'];
  readonly clearance: Clearance;
  /** Those that are waited for, the most urgent first. */
  readonly shortfalls: readonly Shortfall[];
  /** Every workload is back, as far as it can be while the emptied nodes are there. */
  readonly areBack: boolean;
  /** Why the rotation must stop, with the remedy, if it must. */
  readonly overdue?: string;
}

/** A census, when it was taken, and the pods on the nodes that are being drained. */
export type Counted = Census & { readonly at: number; readonly onLeavers: readonly Pod[] };

/** How many Ready pods a workload must have again. */
export const neededBy = ({ wants = Infinity }: Workload, { had }: Moved): number => Math.min(had, wants);

function outlookOf(work: Work, { hosts, nodes, at }: GroupSnapshot): Outlook {
  const nodeOf = new Map(hosts.map(({ id, node }) => [id, node?.name]));
  const namesOf = (leavers: readonly Leaver[]) => new Set(leavers.flatMap(({ id }) => nodeOf.get(id) ?? []));
  const open = openLeavers(work);
  const cordonedAt = Math.max(...open.map(({ drain }) => drain?.startedAt ?? at));
  return {
    ...{ group: work.group, now: at, nodes: new Map(nodes.map((node) => [node.name, node])) },
    ...{ draining: namesOf(open), queued: namesOf(work.leaving) },
    rivalsMayLag: at < cordonedAt + 2 * PASS_TIMEOUT_SECONDS * 1000,
  };
}

/** The stored workloads, and as many new ones as fit. To make room, those that have moved and are back are forgotten. */
function tracking(known: Map<string, Moved>, present: readonly Workload[], isBack: (name: string) => boolean) {
  const sizeOf = (names: Iterable<string>): number =>
    [...names].reduce((sum, { length }) => sum + length + CHARACTERS_BESIDE_NAME, 0);
  const names = new Set(present.map(({ name }) => name));
  const isTight = sizeOf(new Set([...known.keys(), ...names])) > MOST_STORED_CHARACTERS;
  const tracked = new Map([...known].filter(([name]) => !isTight || names.has(name) || !isBack(name)));
  let room = MOST_STORED_CHARACTERS - sizeOf(tracked.keys());
  for (const { name, pods } of present.filter(({ name }) => !known.has(name))) {
    room -= sizeOf([name]);
    if (room >= 0) tracked.set(name, { had: pods.filter(serves).length });
  }
  return tracked;
}

function describeOverdue(overdue: readonly Shortfall[]): string | undefined {
  const [first] = overdue;
  if (!first) return undefined;
  const remedy = first.limit === 'maxHold' ? 'See why it does not start' : 'See that the new nodes suit it';
  const words = listSome(overdue.map((shortfall) => shortfall.words));
  return `A workload was still short at drain.${first.limit}: ${words}. ${remedy}, or raise drain.${first.limit}.`;
}

/** Judges a batch. A pod is cleared to go only once an earlier pass has stored how its workload stood. */
export function judge(work: Work, snapshot: GroupSnapshot, census: Counted, { drain: settings }: Settings): Judgement {
  const { nameOf, named } = workloadsIn(census);
  const outlook = outlookOf(work, snapshot);
  const known = new Map(Object.entries(work.moved ?? {}));
  const toMove = Map.groupBy(census.onLeavers, nameOf);
  const isBack = (name: string): boolean =>
    named(name).pods.filter(serves).length >= neededBy(named(name), known.get(name) ?? { had: 0 });
  const tracked = tracking(known, [...toMove.keys()].filter((name) => name !== undefined).map(named), isBack);

  const cordoned = snapshot.nodes.filter(
    (it) => it.unschedulable && it.annotations[ROTATION_KEYS.group] === work.group,
  );
  const paused = cordoned.some((node) => outlook.draining.has(node.name) && isAskedTo(node, 'pause'));
  const timing = { now: census.at, movedSince: work.movedSince ?? census.at, settings, paused };
  const kept = new Map<string, Kept>();
  const shortfalls: Shortfall[] = [];
  let areBack = true;
  for (const [name, moved] of tracked) {
    const workload = named(name);
    const [needs, keeper] = [neededBy(workload, moved), keeperOf(workload, moved.had, outlook)];
    const left = (toMove.get(name)?.length ?? 0) + cordoned.length;
    // A replica that is kept waits for one more, even if its workload had no other.
    const sought = keeper?.alone ? Math.max(needs, workload.pods.filter(serves).length + 1) : needs;
    const shortfall = shortfallOf(workload, sought, moved, { ...timing, left });
    tracked.set(name, shortfall?.moved ?? { had: moved.had });
    if (keeper) kept.set(keeper.pod.uid, { workload: name, wait: shortfall });
    if (shortfall) shortfalls.push(shortfall);
    areBack &&= workload.pods.filter(serves).length >= needs || shortfall?.needsTermination === true;
  }

  shortfalls.sort((a, b) => a.until - b.until);
  const mayGo = [...toMove].flatMap(([name, pods]) => (name === undefined || known.has(name) ? pods : []));
  return {
    ...{ moved: tracked.size > 0 ? Object.fromEntries(tracked) : undefined, shortfalls, areBack },
    clearance: { cleared: new Set(mayGo.map(({ uid }) => uid)), kept, until: census.at + CENSUS_LASTS_MS },
    overdue: describeOverdue(shortfalls.filter(({ until }) => census.at >= until)),
  };
}

/** Whether an instance may be terminated once it is empty. A census that found a Ready replica on it cannot tell yet. */
export function mayTerminate(host: Host, { areBack }: Judgement, { onLeavers, at }: Counted): boolean {
  const served = onLeavers.some((pod) => pod.nodeName === host.node?.name && isReplica(pod) && serves(pod));
  return isPastKeeping(host, at) || (areBack && !served);
}

/** What to do about a drain that gave up at a limit. One that met its deadline says so itself. */
export function remedyFor(limit: string | undefined): string {
  const raise = limit === 'timeout' || limit === 'maxHold' || limit === 'deadline' ? ` raise drain.${limit},` : '';
  return `A rotation overrides no refusal: clear what blocks it,${raise} or annotate the Node with ${ANNOTATIONS.force}=true.`;
}

/** The wait for the workloads that are short, if any is. */
export function awaitWorkloads({ shortfalls }: Judgement): Progress | undefined {
  const [first] = shortfalls;
  if (!first) return undefined;
  const what = `workloads to recover, until ${formatTime(first.until)}: ${listSome(shortfalls.map(({ words }) => words))}`;
  return poll(what, Math.max(...shortfalls.map(({ since }) => since)), first.until);
}
