// Which instances a rotation replaces, and in what order.
import { isCapacity, isResting, isServing, selects, type Template } from '../../model/index.ts';
import type { Leaver, Order, Rotation, Work } from '../../state/rotation.ts';
import type { GroupSnapshot, Host } from './hosts.ts';
import { isOutgoing } from './node-changes.ts';
import { isStale } from './template.ts';

/** A batch's lists travel in the execution's state, which holds 256 KB. */
const LARGEST_BATCH = 500;

/** A time as EC2 would give it for an instance that starts then. */
export const toTheSecond = (time: number): number => Math.floor(time / 1000) * 1000;

/** Whether an instance is yet to be replaced. `all` means those that were there at the start, or it would never end. */
export function isTarget(host: Host, { order, startedAt }: Rotation, template: Template): boolean {
  const { kind, select, instances, selector } = order;
  if (kind === 'heal' || (isResting(host) && host.power === 'terminated')) return false;
  if (instances && !instances.includes(host.id)) return false;
  if (selector && !(host.node && selects({ matchExpressions: selector }, host.node.labels))) return false;
  if (isStale(host, template)) return true;
  return select === 'all' && (instances !== undefined || host.launchedAt < toTheSecond(startedAt));
}

/** How many instances go at once from a group of some size. A percentage is rounded up. */
export function batchSize({ size, percent }: Order['batch'], groupSize: number): number {
  return Math.min(Math.max(1, percent ? Math.ceil((groupSize * size) / 100) : size), LARGEST_BATCH);
}

/** The next batch. Zones take turns, the one with the most left to replace first, and in each the oldest goes first. */
export function nextBatch(targets: readonly Host[], size: number): Host[] {
  const oldestFirst = targets.toSorted((a, b) => a.launchedAt - b.launchedAt || a.id.localeCompare(b.id));
  const zones = [...Map.groupBy(oldestFirst, ({ zone }) => zone).values()].sort((a, b) => b.length - a.length);
  const inTurns = zones.flatMap((hosts) => hosts.map((host, turn) => ({ host, turn }))).sort((a, b) => a.turn - b.turn);
  return inTurns.slice(0, size).map(({ host }) => host);
}

/** Every batch, if nothing changes on the way. The first is one node, so that a bad image costs little. */
export function allBatches(targets: readonly Host[], size: number): Host[][] {
  const batches: Host[][] = [];
  for (let left = targets; left.length > 0; ) {
    const batch = nextBatch(left, batches.length === 0 ? 1 : size);
    batches.push(batch);
    left = left.filter((host) => !batch.includes(host));
  }
  return batches;
}

/**
 * The batch that leaves the zones most even, now that the new instances have landed. `hosts` are all that count toward
 * capacity. The group launches into its emptiest zone, so a zone that is ahead keeps its last old node for the end: that
 * node's going is what evens it out. Otherwise Auto Scaling would do that, with a drain that overrides budgets.
 */
export function balancedBatch(targets: readonly Host[], hosts: readonly Host[], size: number): Host[] {
  const sizes = new Map([...Map.groupBy(hosts, ({ zone }) => zone)].map(([zone, { length }]) => [zone, length]));
  const waiting = Map.groupBy(targets, ({ zone }) => zone);
  const batch: Host[] = [];
  while (batch.length < Math.min(size, targets.length)) {
    const fewest = Math.min(...sizes.values());
    const rank = ([zone, left]: [Host['zone'], Host[]]): number => {
      const count = sizes.get(zone) ?? 0;
      return left.length === 1 && count > fewest ? 0 : count;
    };
    const [next] = [...waiting].filter(([, left]) => left.length > 0).sort((a, b) => rank(b) - rank(a));
    const host = next?.[1].shift();
    if (!host) break;
    batch.push(host);
    sizes.set(host.zone, (sizes.get(host.zone) ?? 1) - 1);
  }
  return batch;
}

/** The batch in the light of where its new nodes are. The taint tells which nodes are still to be replaced. */
export function chooseAgain(work: Work, { hosts }: GroupSnapshot): Leaver[] {
  const isChosen = (host: Host): boolean => work.leaving.some(({ id }) => id === host.id);
  const isOld = (host: Host): boolean =>
    isServing(host) && !isChosen(host) && host.node !== undefined && isOutgoing(host.node, work.group);
  const targets = [...hosts.filter(isChosen), ...hosts.filter(isOld).sort((a, b) => a.launchedAt - b.launchedAt)];
  return balancedBatch(targets, hosts.filter(isCapacity), work.leaving.length).map(({ id }) => ({ id }));
}

/** Whether an order leaves out instances that its `select` would take. */
export function isNarrowed({ kind, instances, selector }: Order): boolean {
  return kind === 'heal' || instances !== undefined || selector !== undefined;
}
