// Which workloads a rotation remembers, and the Ready count that each must come back to.
import type { Moved, Work } from '../../state/rotation.ts';
import { isLookedUp, isPlaced, serves, type Workload } from './workloads.ts';

/** What the state has room for beside the drains. The pods of further workloads wait until these have moved. */
const MOST_STORED_CHARACTERS = 40_000;
const CHARACTERS_BESIDE_NAME = 75;

/** How many Ready pods a workload must have again. */
export const neededBy = ({ wants = Infinity }: Workload, { had }: Moved): number => Math.min(had, wants);

/** Whether a workload has those. */
export const isBack = (workload: Workload, moved: Moved): boolean =>
  workload.pods.filter(serves).length >= neededBy(workload, moved);

/** Whether a rollback has taken a pod from its node, Ready or not, and it has found no other. */
export function isStranded({ pods, wants = Infinity }: Workload, { placed = 0 }: Moved): boolean {
  return pods.some((pod) => pod.unschedulable !== undefined) && pods.filter(isPlaced).length < Math.min(placed, wants);
}

/** A workload's record before more of its pods go. The count follows it up, as a pod that has turned Ready is one to lose. */
export function beforeMoving(workload: Workload, moved: Moved): Moved {
  if (!isBack(workload, moved)) return moved;
  const ready = Math.min(workload.pods.filter(serves).length, workload.wants ?? Infinity);
  return { ...moved, had: Math.max(moved.had, ready), earlier: undefined };
}

/** The stored workloads, and as many new ones as fit. To make room, those that have moved and are back are forgotten. */
export function tracking(
  known: ReadonlyMap<string, Moved>,
  present: readonly Workload[],
  named: (name: string) => Workload,
  isRollback: boolean,
): Map<string, Moved> {
  const sizeOf = (names: Iterable<string>): number =>
    [...names].reduce((sum, { length }) => sum + length + CHARACTERS_BESIDE_NAME, 0);
  const names = new Set(present.map(({ name }) => name));
  const isTight = sizeOf(new Set([...known.keys(), ...names])) > MOST_STORED_CHARACTERS;
  const tracked = new Map(
    [...known].filter(([name, moved]) => !isTight || names.has(name) || !isBack(named(name), moved)),
  );
  let room = MOST_STORED_CHARACTERS - sizeOf(tracked.keys());
  for (const { name, pods } of present.filter(({ name }) => !known.has(name))) {
    room -= sizeOf([name]);
    const placed = isRollback ? pods.filter(isPlaced).length : undefined;
    if (room >= 0) tracked.set(name, { had: pods.filter(serves).length, placed });
  }
  return tracked;
}

/** What the next batch goes on watching. An owner that we cannot look up may have been scaled down or deleted meanwhile. */
export function carriedOver(moved: Work['moved']): Work['moved'] {
  const kept = Object.entries(moved ?? {}).filter(([name, { had }]) => had > 0 && isLookedUp(name));
  return kept.length > 0
    ? Object.fromEntries(kept.map(([name, { had }]) => [name, { had, earlier: true }]))
    : undefined;
}
