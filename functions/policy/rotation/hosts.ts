// What a snapshot of a group says about its instances. They leave at any moment, and not only by our doing.
import type { DrainSettings, Group, Instance, LaunchSettings, Member, Node } from '../../model/index.ts';
import { isCapacity, isLaunching, isServing } from '../../model/index.ts';
import type { Work } from '../../state/rotation.ts';
import { isReadySince } from '../launch/readiness.ts';
import { reconcile } from './surge.ts';

/** The gate abandons a node that is not Ready at its timeout, and the group then tries another. We stop before that. */
const AHEAD_OF_GATE_MS = 20_000;

/** An instance as Auto Scaling, EC2 and the cluster see it. */
export interface Host extends Member, Instance {
  readonly node?: Node;
  /** When it was drawn from the warm pool, if that was for this batch. */
  readonly drawnAt?: number;
}

/** A group at one moment. */
export interface GroupSnapshot {
  readonly at: number;
  readonly group: Group;
  /** Its instances and its warm pool's, less those that are leaving for good. */
  readonly hosts: readonly Host[];
  /** Every Node of the cluster. */
  readonly nodes: readonly Node[];
}

/** When an instance set out to serve. One from a pool of running instances keeps its old launch time. */
const enteredAt = ({ launchedAt, drawnAt = 0 }: Host): number => Math.max(launchedAt, drawnAt);

/** How much of desired capacity has no instance. */
export function unlaunched({ group, hosts }: GroupSnapshot): number {
  return Math.max(0, group.desired - hosts.filter(isCapacity).length);
}

/** An instance as a message names it. */
export const describeHost = ({ id, node }: Host): string => (node ? `${id} (node ${node.name})` : id);

/** Whether an instance's Node has reported Ready since it was last started. */
export const isReady = ({ node, launchedAt }: Host): boolean => node !== undefined && isReadySince(node, launchedAt);

/** Whether an instance can take pods. */
function works(host: Host): boolean {
  return isServing(host) && host.power === 'on' && isReady(host) && host.node?.unschedulable === false;
}

/** When a new instance has failed, if it does not work by then. The wait for it began at `since`. */
export function failsAt(host: Host, since: number, { timeoutSeconds }: LaunchSettings): number {
  const timeoutMs = timeoutSeconds * 1000;
  if (!isLaunching(host)) return Math.max(enteredAt(host), since) + timeoutMs;
  // The gate never abandons a Ready node, and another tool's hook may be holding it.
  if (isReady(host)) return enteredAt(host) + 2 * timeoutMs;
  return enteredAt(host) + timeoutMs - Math.min(AHEAD_OF_GATE_MS, timeoutMs / 6);
}

/** The order in which new instances are given up: broken, launching, working. Then the emptiest, then the oldest. */
export function cheapestFirst<T extends { readonly host: Host; readonly load: number }>(candidates: readonly T[]): T[] {
  const rank = ({ host }: T): number => (works(host) ? 2 : Number(host.power === 'on' && !isServing(host)));
  return candidates.toSorted((a, b) => rank(a) - rank(b) || a.load - b.load || a.host.launchedAt - b.host.launchedAt);
}

/** Whether the batch still has the new capacity that it is being drained onto. */
export function hasCapacity(work: Work, snapshot: GroupSnapshot): boolean {
  return snapshot.hosts.filter((host) => work.vetted.includes(host.id) && works(host)).length >= work.needed;
}

/** The instances that have started since capacity was added, and are not themselves being removed. */
export function newcomersOf({ surge, leaving }: Work, { hosts }: GroupSnapshot): Host[] {
  const leavers = new Set(leaving.map(({ id }) => id));
  return hosts.filter((host) => isCapacity(host) && enteredAt(host) >= surge.since && !leavers.has(host.id));
}

/** `leavers` are instances that we meant to remove. `failed` are new ones that never worked, and no scale-in took. */
type Departures = { readonly leavers: string[]; readonly failed: string[]; readonly change: Partial<Work> };

/** Who has left since the last snapshot, and the work without them, with its surge record up to date. */
export function departuresFrom(work: Work, snapshot: GroupSnapshot): Departures {
  const present = new Set(snapshot.hosts.filter(isCapacity).map(({ id }) => id));
  const leavers = work.leaving.map(({ id }) => id).filter((id) => !present.has(id));
  const unproven = work.awaited.filter((id) => !present.has(id) && !work.vetted.includes(id));
  const fall = Math.max(0, work.surge.desired - snapshot.group.desired);
  // A scale-in may take a new instance, even one that we never saw. While enough remain, it took the autoscaler's own.
  const covered = leavers.length + newcomersOf(work, snapshot).length + unlaunched(snapshot);
  const uncovered = Math.max(0, work.surge.extra - covered);
  const change = {
    surge: reconcile(work.surge, snapshot.group.desired, leavers.length + uncovered),
    gone: work.gone.filter((id) => !snapshot.hosts.some((host) => host.id === id)),
    leaving: work.leaving.filter(({ id }) => present.has(id)),
    awaited: work.awaited.filter((id) => present.has(id)),
    vetted: work.vetted.filter((id) => present.has(id)),
  };
  return { leavers, failed: unproven.slice(Math.max(0, fall - leavers.length)), change };
}

/** The end of the grace periods on the leaving nodes, if it is news and a drain that cannot see them would give up before it. */
export function graceToPublish(work: Work, { timeoutSeconds }: DrainSettings, now: number): number | undefined {
  const endsAt = Math.max(0, ...work.leaving.map(({ drain }) => drain?.state.graceEndsAt ?? 0));
  const isNews = endsAt > (work.graceEndsAt ?? 0) + 1000;
  return isNews && endsAt > now + (timeoutSeconds ?? Infinity) * 1000 ? endsAt : undefined;
}
