// What a snapshot of a group says about its instances. They leave at any moment, and not only by our doing.
import type { DrainSettings, Group, Instance, LaunchSettings, Member, Node } from '../../model/index.ts';
import { isCapacity, isLaunching, isServing, ROTATION_KEYS } from '../../model/index.ts';
import type { Leaver, Work } from '../../state/rotation.ts';
import { isReadySince, pressureOn } from '../launch/readiness.ts';
import { isAskedTo, isBeingReclaimed } from '../node-changes.ts';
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

/** Whether Spot is taking an instance back, or has. */
export function isReclaimed({ node, isSpot, power }: Host, now: number): boolean {
  return (node !== undefined && isBeingReclaimed(node, now)) || (isSpot === true && power !== 'on');
}

/** Whether an instance cannot run pods, or soon will not. */
export function isBroken(host: Host, now: number): boolean {
  const { node, power } = host;
  return !node || power !== 'on' || !isReady(host) || pressureOn(node).length > 0 || isReclaimed(host, now);
}

/** Whether there is no point in keeping an emptied instance for its pods to go back to. */
export function isPastKeeping(host: Host, now: number): boolean {
  const { node, power } = host;
  return !node?.ready || power !== 'on' || isReclaimed(host, now) || isAskedTo(node, 'force');
}

/** Whether an instance can take pods. */
const works = (host: Host, now: number): boolean =>
  isServing(host) && !isBroken(host, now) && !host.node?.unschedulable;

/** Scale-in protection may keep more instances than are desired. A raise by no more than this launches nothing. */
function overhangOf({ group, hosts }: GroupSnapshot): number {
  return Math.max(0, hosts.filter((host) => isCapacity(host) && host.isProtected).length - group.desired);
}

/** Whether Auto Scaling would pick no instance to terminate at a desired capacity. */
export function picksNoVictim(instances: readonly Member[], desired: number): boolean {
  const capacity = instances.filter(isCapacity);
  return capacity.length <= desired || capacity.every(({ isProtected }) => isProtected);
}

/** Of the instances that are leaving, those that the batch replaces. */
export const oldLeavers = ({ leaving }: Work): Leaver[] => leaving.filter(({ surplus }) => !surplus);

/** How many new instances a batch needs. */
export const wantedFor = (work: Work): number => oldLeavers(work).length + (work.wider ?? 0);

/** When a new instance has failed, if it does not work by then. The wait for it began at `since`. */
export function failsAt(host: Host, since: number, { timeoutSeconds }: LaunchSettings): number {
  const timeoutMs = timeoutSeconds * 1000;
  if (!isLaunching(host)) return Math.max(enteredAt(host), since) + timeoutMs;
  // The gate never abandons a Ready node, and another tool's hook may be holding it.
  if (isReady(host)) return enteredAt(host) + 2 * timeoutMs;
  return enteredAt(host) + timeoutMs - Math.min(AHEAD_OF_GATE_MS, timeoutMs / 6);
}

/** The order in which new instances are given up: broken, launching, working. Then the emptiest, then the oldest. */
export function cheapestFirst<T extends { readonly host: Host; readonly load: number }>(
  candidates: readonly T[],
  now: number,
): T[] {
  const rank = ({ host }: T): number => (works(host, now) ? 2 : Number(host.power === 'on' && !isServing(host)));
  return candidates.toSorted((a, b) => rank(a) - rank(b) || a.load - b.load || a.host.launchedAt - b.host.launchedAt);
}

/** Whether the batch still has the new capacity that it is being drained onto. */
export function hasCapacity(work: Work, snapshot: GroupSnapshot): boolean {
  return (
    snapshot.hosts.filter((host) => work.vetted.includes(host.id) && works(host, snapshot.at)).length >= work.needed
  );
}

/** The instances that have started since capacity was added, and are not themselves being removed. */
export function newcomersOf({ surge, leaving }: Work, { hosts }: GroupSnapshot): Host[] {
  const leavers = new Set(leaving.map(({ id }) => id));
  return hosts.filter((host) => isCapacity(host) && enteredAt(host) >= surge.since && !leavers.has(host.id));
}

/** How much of desired capacity hangs on the template: it has no instance, or a new one with no Ready node. */
export function unfilled(work: Work, snapshot: GroupSnapshot): number {
  const present = snapshot.hosts.filter(isCapacity).length;
  const unready = newcomersOf(work, snapshot).filter((host) => !isReady(host)).length;
  return Math.max(0, snapshot.group.desired - (present - unready));
}

/** The new instances that the batch can count on. */
export function usableNewcomers(work: Work, snapshot: GroupSnapshot): Host[] {
  return newcomersOf(work, snapshot).filter((host) => !isReclaimed(host, snapshot.at));
}

/** How many new instances a batch has or, until all have appeared, has asked for and not seen taken back. */
export function comingFor(work: Work, snapshot: GroupSnapshot): number {
  if (work.launched) return work.awaited.length;
  const reclaimed = newcomersOf(work, snapshot).length - usableNewcomers(work, snapshot).length;
  return work.surge.extra - (work.leaving.length - oldLeavers(work).length) - reclaimed;
}

/** By how much a batch must raise desired capacity. What is left over from an earlier raise serves first. */
export function raiseFor(work: Work, snapshot: GroupSnapshot): number {
  const ours = work.surge.extra - (work.leaving.length - oldLeavers(work).length);
  const spare = Math.max(0, Math.min(ours, usableNewcomers(work, snapshot).length + unlaunched(snapshot)));
  const lacking = wantedFor(work) - spare;
  return lacking > 0 ? lacking + overhangOf(snapshot) : 0;
}

/**
 * How much of what a stopped rotation added may have been taken back since its record was written: by the instances
 * that it had cordoned and that have gone, and by new ones that are not there. Any further fall was someone else's.
 */
export function unwatchedDepartures(work: Work, snapshot: GroupSnapshot): number {
  const { draining = Infinity, extra } = work.surge;
  const isCordoned = ({ node }: Host): boolean =>
    node?.unschedulable === true && node.annotations[ROTATION_KEYS.group] === work.group;
  const gone = Math.max(0, draining - snapshot.hosts.filter((host) => isCapacity(host) && isCordoned(host)).length);
  return Math.max(gone, extra - newcomersOf(work, snapshot).length - unlaunched(snapshot));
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
