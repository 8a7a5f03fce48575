// Auto Scaling chooses a new instance's zone. So what a batch removes is chosen once its new nodes have landed.
import { isCapacity, isServing } from '../../model/index.ts';
import type { Leaver, Work } from '../../state/rotation.ts';
import { cheapestFirst, type GroupSnapshot, type Host, isBroken, oldLeavers } from './hosts.ts';
import { isOutgoing } from './node-changes.ts';

/** How often a batch asks for one more instance in each other zone, before it makes do. */
const MOST_WIDENINGS = 2;

type Zone = Host['zone'];
type Weighed = { readonly host: Host; readonly load: number };
/** What a choice spares. Each includes those after it. */
type Care = 'volumes' | 'evenness' | 'last-nodes';
type Sizes = Map<Zone, number>;

/** What a batch does next: remove these, ask for so many instances beyond its size, or stop for a zone's last node. */
type Choice =
  | { readonly leaving: Leaver[]; readonly spread?: number }
  | { readonly wider: number }
  | { readonly stranded: readonly Host[] };

/** The instances of a group once a batch's new ones have landed, and the zones that count. */
interface Landing {
  readonly old: readonly Host[];
  readonly landed: readonly Host[];
  /** Those that are neither. */
  readonly settled: readonly Host[];
  readonly zones: readonly Zone[];
  /** The zones that must keep a node. */
  readonly held: ReadonlySet<Zone>;
}

function sizesOf(hosts: readonly Host[], zones: readonly Zone[] = hosts.map(({ zone }) => zone)): Sizes {
  const byZone = Map.groupBy(hosts, ({ zone }) => zone);
  return new Map(zones.map((zone) => [zone, byZone.get(zone)?.length ?? 0]));
}

const spreadIn = (sizes: Sizes): number => Math.max(0, ...sizes.values()) - Math.min(Infinity, ...sizes.values());

/** The zones that have an instance, less any that the group no longer launches in. */
function zonesOf({ hosts, group }: GroupSnapshot): Zone[] {
  const used = new Set(hosts.filter(isCapacity).map(({ zone }) => zone));
  return group.zones.filter((zone) => used.has(zone));
}

/** How many more instances a group's fullest zone has than its emptiest. */
export function spreadOf(snapshot: GroupSnapshot): number {
  return Math.max(0, spreadIn(sizesOf(snapshot.hosts.filter(isCapacity), zonesOf(snapshot))));
}

/** Counts one more instance, in the one of some zones that needs it most. */
function fill(sizes: Sizes, zones: readonly Zone[], held: Landing['held']): Zone {
  const need = (zone: Zone): number => sizes.get(zone) || (held.has(zone) ? -1 : 0);
  const [zone] = zones.toSorted((a, b) => need(a) - need(b));
  if (sizes.has(zone)) sizes.set(zone, (sizes.get(zone) ?? 0) + 1);
  return zone;
}

/** The new instances to do without, and the zones' sizes at the end if every later one lands where it is needed. */
function trim({ old, landed, settled, zones, held }: Landing, surplus: number, replaced: number) {
  const sizes = sizesOf(settled, zones);
  const spare = landed.toSorted((a, b) => a.launchedAt - b.launchedAt);
  while (spare.length > surplus) {
    const zone = fill(sizes, [...new Set(spare.map((host) => host.zone))], held);
    spare.splice(
      spare.findIndex((host) => host.zone === zone),
      1,
    );
  }
  for (let later = replaced; later < old.length; later++) fill(sizes, zones, held);
  return { spare, sizes };
}

/**
 * The old nodes whose going leaves the zones most even. `hosts` are all that stay or may go. Broken nodes go first.
 * The group launches into its emptiest zone, so a zone that is ahead keeps its last old node for the end: that node's
 * going is what evens it out. Otherwise Auto Scaling would do that, with a drain that overrides budgets.
 */
function balancedBatch(
  targets: readonly Host[],
  hosts: readonly Host[],
  size: number,
  { now, mayGo }: { now: number; mayGo: (host: Host, zoneSize: number) => boolean },
): Host[] {
  const sizes = sizesOf(hosts);
  const batch: Host[] = [];
  while (batch.length < size) {
    const waiting = Map.groupBy(
      targets.filter((host) => !batch.includes(host)),
      ({ zone }) => zone,
    );
    const fewest = Math.min(...sizes.values());
    const rank = (host: Host): number => {
      const count = sizes.get(host.zone) ?? 0;
      if (isBroken(host, now)) return hosts.length + count;
      return waiting.get(host.zone)?.length === 1 && count > fewest ? 0 : count;
    };
    const allowed = [...waiting.values()]
      .flat()
      .filter((it) => isBroken(it, now) || mayGo(it, sizes.get(it.zone) ?? 0));
    const [host] = allowed.sort((a, b) => rank(b) - rank(a));
    if (!host) break;
    batch.push(host);
    sizes.set(host.zone, (sizes.get(host.zone) ?? 1) - 1);
  }
  return batch;
}

/** The taint tells which nodes are still to be replaced. */
function landingOf(work: Work, snapshot: GroupSnapshot): Landing {
  const hosts = snapshot.hosts.filter(isCapacity);
  const isChosen = (host: Host): boolean => work.leaving.some(({ id }) => id === host.id);
  const landed = hosts.filter(({ id }) => work.awaited.includes(id));
  const isOld = (host: Host): boolean =>
    isServing(host) && !isChosen(host) && !landed.includes(host) && !!host.node && isOutgoing(host.node, work.group);
  const old = [...hosts.filter(isChosen), ...hosts.filter(isOld).sort((a, b) => a.launchedAt - b.launchedAt)];
  const settled = hosts.filter((host) => !old.includes(host) && !landed.includes(host));
  const zones = zonesOf(snapshot);
  const working = [...old, ...settled].filter((host) => zones.includes(host.zone) && !isBroken(host, snapshot.at));
  return { old, landed, settled, zones, held: new Set(working.map(({ zone }) => zone)) };
}

/** The removal of so many old nodes, unless that costs what the choice is to spare. */
function removing(count: number, care: Care, work: Work, landing: Landing, now: number): Choice | undefined {
  const strict = care !== 'last-nodes';
  const { old, landed, settled, zones, held } = landing;
  const surplus = Math.max(0, Math.min(landed.length, oldLeavers(work).length + (work.wider ?? 0)) - count);
  const { spare, sizes } = trim(landing, surplus, count);
  const total = [...sizes.values()].reduce((sum, size) => sum + size, 0);
  const isEven = spreadIn(sizes) <= Math.max(work.spread ?? Infinity, Math.sign(total % zones.length) || 0);
  if (strict && (!isEven || [...held].some((zone) => sizes.get(zone) === 0))) return undefined;

  const before = sizesOf([...old, ...settled]);
  // A pod with a volume can move only within its zone, which may have no room but on a new node.
  const floorOf = ({ zone, node }: Host): number =>
    care === 'volumes' && node?.hasVolumes && zones.includes(zone) ? (before.get(zone) ?? 0) : Number(held.has(zone));
  const hosts = [...old, ...settled, ...landed.filter((host) => !spare.includes(host))];
  const batch = balancedBatch(old, hosts, count, { now, mayGo: (host, size) => size > floorOf(host) });
  if (batch.length < count) return undefined;
  const leaving = [...batch.map(({ id }) => ({ id })), ...spare.map(({ id }) => ({ id, surplus: true }))];
  return isEven ? { leaving } : { leaving, spread: spreadIn(sizes) };
}

/**
 * What a batch removes, now that its new nodes have landed: as many old nodes as leave the zones able to end as even as
 * they began, and the new nodes that landed where none is needed. If that is no old node at all, it asks for more.
 */
export function chooseAgain(work: Work, snapshot: GroupSnapshot): Choice {
  const landing = landingOf(work, snapshot);
  const most = (care: Care): Choice | undefined => {
    for (let count = Math.min(work.leaving.length, landing.old.length); count > 0; count--) {
      const choice = removing(count, care, work, landing, snapshot.at);
      if (choice) return choice;
    }
    return undefined;
  };
  if (work.leaving.length === 0 || landing.old.length === 0) return { leaving: [] };
  const step = snapshot.group.zones.length - 1;
  const wider = (work.wider ?? 0) + step;
  const widened = step > 0 && wider <= MOST_WIDENINGS * step ? { wider } : undefined;
  return most('volumes') ?? widened ?? most('evenness') ?? most('last-nodes') ?? { stranded: landing.old };
}

/** So many of some instances in the order of `cheapestFirst`. Of those that work, the fullest zone's go. */
function evenly<T extends Weighed>(cheapest: readonly T[], count: number, { hosts, at }: GroupSnapshot): T[] {
  const sizes = sizesOf(hosts.filter(isCapacity));
  const rank = ({ host }: T): number =>
    isBroken(host, at) || !isServing(host) ? Infinity : (sizes.get(host.zone) ?? 0);
  const left = [...cheapest];
  return cheapest.slice(0, count).flatMap(() => {
    const highest = Math.max(...left.map(rank));
    const taken = left.splice(
      left.findIndex((it) => rank(it) === highest),
      1,
    );
    for (const { host } of taken) sizes.set(host.zone, (sizes.get(host.zone) ?? 1) - 1);
    return taken;
  });
}

/** The instances that a rollback gives up: new ones that have failed, then old ones that are `doomed`, then other new ones. */
export function extrasAmong<T extends Weighed>(
  added: readonly T[],
  doomed: readonly T[],
  count: number,
  snapshot: GroupSnapshot,
): T[] {
  const cheapest = cheapestFirst(added, snapshot.at);
  const failed = cheapest.filter(({ host }) => isServing(host) && isBroken(host, snapshot.at));
  return evenly([...failed, ...doomed, ...cheapest.filter((it) => !failed.includes(it))], count, snapshot);
}
