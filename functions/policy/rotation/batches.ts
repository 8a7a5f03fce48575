// Which instances a rotation replaces, and in what order.
import { DEFAULT_ROTATION, isResting, type RotationSettings, selects, type Template } from '../../model/index.ts';
import type { Order, Rotation } from '../../state/rotation.ts';
import { type Host, isBroken } from './hosts.ts';
import { isAged } from './schedule.ts';
import { isStale } from './template.ts';

/** A batch's lists travel in the execution's state, which holds 256 KB. */
const LARGEST_BATCH = 500;

/** A time as EC2 would give it for an instance that starts then. */
export const toTheSecond = (time: number): number => Math.floor(time / 1000) * 1000;

/** Whether an instance is yet to be replaced. Age and `all` are as of the start, or it would never end. */
export function isTarget(
  host: Host,
  rotation: Rotation,
  template: Template,
  settings: RotationSettings = DEFAULT_ROTATION,
): boolean {
  const { order, startedAt } = rotation;
  const { kind, select, instances, named, selector, unattended } = order;
  if (kind === 'heal' || (isResting(host) && host.power === 'terminated')) return false;
  if (instances && !instances.includes(host.id)) return false;
  if (selector && !(host.node && selects({ matchExpressions: selector }, host.node.labels))) return false;
  if (named?.includes(host.id) || isAged(host, settings, startedAt)) return true;
  if (isStale(host, template)) return !unattended || settings.onDrift;
  return select === 'all' && (instances !== undefined || host.launchedAt < toTheSecond(startedAt));
}

/** How many instances go at once from a group of some size. A percentage is rounded up. */
export function batchSize({ size, percent }: Order['batch'], groupSize: number): number {
  return Math.min(Math.max(1, percent ? Math.ceil((groupSize * size) / 100) : size), LARGEST_BATCH);
}

/** The batch that an order means on a group. */
export const batchOf = (order: Order, settings: RotationSettings): Order['batch'] =>
  order.usualBatch ? settings.batch : order.batch;

/** The next batch. Broken nodes go first. Zones take turns, the one with the most left first, and in each the oldest goes first. */
export function nextBatch(targets: readonly Host[], size: number, now: number): Host[] {
  const oldestFirst = targets.toSorted((a, b) => a.launchedAt - b.launchedAt || a.id.localeCompare(b.id));
  const zones = [...Map.groupBy(oldestFirst, ({ zone }) => zone).values()].sort((a, b) => b.length - a.length);
  const inTurns = zones.flatMap((hosts) => hosts.map((host, turn) => ({ host, turn }))).sort((a, b) => a.turn - b.turn);
  const rank = (host: Host): number => Number(isResting(host) || !isBroken(host, now));
  return inTurns
    .map(({ host }) => host)
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, size);
}

/** Every batch, if nothing changes on the way. The first is one node, so that a bad image costs little. */
export function allBatches(targets: readonly Host[], size: number, now: number): Host[][] {
  const batches: Host[][] = [];
  for (let left = targets; left.length > 0; ) {
    const batch = nextBatch(left, batches.length === 0 ? 1 : size, now);
    batches.push(batch);
    left = left.filter((host) => !batch.includes(host));
  }
  return batches;
}

/** Whether an order leaves out instances that its `select` would take. */
export function isNarrowed({ kind, instances, selector }: Order): boolean {
  return kind === 'heal' || instances !== undefined || selector !== undefined;
}
