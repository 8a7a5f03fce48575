// Checks an order against the groups, before anything is changed.
import { instancesNamed, membersOf, readTemplate } from '../aws/index.ts';
import { clip, type Group, isDeparting, listSome, type Member, type Node, selects } from '../model/index.ts';
import type { Progress, RotationEnd } from '../policy/rotation/index.ts';
import { goOn, invalidInput, isTarget } from '../policy/rotation/index.ts';
import {
  hasOurHooks,
  isNamed,
  managedGroups,
  ourCluster,
  type Reach,
  rotationSettings,
  wantedGroups,
} from '../runtime/index.ts';
import { DUE_PREFIXES } from '../state/execution-names.ts';
import { hooksTagOf } from '../state/hooks-tag.ts';
import type { Order, Rotation } from '../state/rotation.ts';
import { recordAttempt } from './attempts.ts';
import { addNote } from './group-pass.ts';
import { obstacleIn } from './observe.ts';

/** The end of a rotation whose cluster has been deleted. */
export const noCluster = (): RotationEnd => ({ outcome: 'failed', message: `Cluster ${ourCluster()} does not exist.` });

/** An order with its Node names turned into instances, unless they or its selector match no Node of the groups. */
function withNodes(order: Order, groups: readonly Group[], cluster: readonly Node[]): Order | RotationEnd {
  const members = new Set(groups.flatMap(({ instances }) => instances.map(({ id }) => id)));
  const ours = cluster.filter(({ instanceId = '' }) => members.has(instanceId));
  const { nodes, selector: matchExpressions, instances = [] } = order;
  if (matchExpressions && !ours.some(({ labels }) => selects({ matchExpressions }, labels))) {
    return invalidInput('selector matches no Node of the groups.');
  }
  if (!nodes) return order;
  const unknown = nodes.filter((wanted) => !ours.some(({ name }) => name === wanted));
  const hint =
    'Check the names, and that the stack manages their groups: one whose tags no longer match is not rotated.';
  if (unknown.length > 0)
    return invalidInput(`nodes names what is no Node of the groups: ${listSome(unknown)}. ${hint}`);
  const named = ours.flatMap(({ name, instanceId = '' }) => (nodes.includes(name) ? instanceId : []));
  return { ...order, nodes: undefined, named, instances: [...new Set([...instances, ...named])] };
}

/** Says which of the instances that an operator has named need no replacing. */
async function noteCurrent(
  held: readonly Member[],
  group: Group,
  rotation: Rotation,
  signal: AbortSignal,
): Promise<void> {
  const [template, known] = await Promise.all([
    readTemplate(group, signal),
    instancesNamed(
      held.map(({ id }) => id),
      signal,
    ),
  ]);
  const unnarrowed = { ...rotation, order: { ...rotation.order, selector: undefined } };
  const hosts = held.map((member) => ({
    ...member,
    power: 'on' as const,
    launchedAt: Infinity,
    ...known.get(member.id),
  }));
  const fresh = hosts
    .filter((host) => !isTarget(host, unnarrowed, template, rotationSettings(group)))
    .map(({ id }) => id);
  if (fresh.length > 0) addNote(rotation, `Not stale, so left alone: ${listSome(fresh)}. Use "select": "all".`);
}

/** Of some groups, those that hold any of the named instances. */
async function holdersOf(groups: Group[], rotation: Rotation, signal: AbortSignal): Promise<Group[] | RotationEnd> {
  const { kind, select, instances } = rotation.order;
  const holders: Group[] = [];
  const unseen = new Set(instances);
  for (const group of groups) {
    const held = (await membersOf(group, signal)).filter((member) => unseen.delete(member.id) && !isDeparting(member));
    if (held.length === 0) continue;
    holders.push(group);
    if (select !== 'all') await noteCurrent(held, group, rotation, signal);
  }
  if (kind === 'maintenance') return holders;
  // One that has just been terminated is done, so that the same input can be given again after a stop.
  const known = await instancesNamed([...unseen], signal);
  const foreign = [...unseen].filter((id) => known.get(id)?.power !== 'terminated');
  if (foreign.length === 0) return holders;
  return invalidInput(`instances names what is in none of the groups: ${listSome(foreign)}.`);
}

/** The managed groups. One that has stopped matching is only rolled back, and one that matches may just have lost our tag. */
async function rotatable({ kind }: Order, signal: AbortSignal): Promise<Group[]> {
  if (kind === 'heal') return managedGroups(signal);
  const groups: Group[] = [];
  for (const group of await wantedGroups(signal)) {
    const isKnown = isNamed(group) || hooksTagOf(group, ourCluster());
    if (isKnown || (await hasOurHooks(group.name, ourCluster(), signal))) groups.push(group);
  }
  return groups;
}

/** The groups that an order is about, in its sequence. */
async function groupsOf(rotation: Rotation, signal: AbortSignal, reach: Reach): Promise<Group[] | RotationEnd> {
  const { groups, nodes, selector } = rotation.order;
  const managed = await rotatable(rotation.order, signal);
  const names = managed.map(({ name }) => name).sort();
  const unknown = groups?.filter((name) => !names.includes(name)) ?? [];
  const problem = `groups names what is not a managed group: ${listSome(unknown)}.`;
  if (unknown.length > 0) return invalidInput(`${problem} Those are: ${clip(names.join(', '))}.`);
  const chosen = (groups ?? names).flatMap((name) => managed.filter((group) => group.name === name));
  if (nodes || selector) {
    const scope = await reach();
    const order = scope ? withNodes(rotation.order, chosen, (await scope.cluster.nodes.list()).items) : noCluster();
    if ('outcome' in order) return order;
    rotation.order = order;
  }
  return rotation.order.instances ? holdersOf(chosen, rotation, signal) : chosen;
}

/** Settles which groups the rotation takes, and in what order, or refuses it. */
export async function admit(rotation: Rotation, signal: AbortSignal, reach: Reach): Promise<Progress | RotationEnd> {
  const groups = await groupsOf(rotation, signal, reach);
  if ('outcome' in groups) return groups;
  const { order } = rotation;
  if (order.kind === 'maintenance' && groups.length === 0) {
    return { outcome: 'ignored', message: 'The notice announces maintenance for no instance of a managed group.' };
  }

  // An earlier release's sweeper says so only in the name.
  const isSweepers = order.unattended || rotation.name.startsWith(DUE_PREFIXES.drift);
  const obstructed: string[] = [];
  for (const group of order.kind === 'heal' || order.dryRun ? [] : groups) {
    // However early its rotation fails, the sweeper must not start another.
    if (isSweepers) await recordAttempt(group, await readTemplate(group, signal), rotation, signal);
    const obstacle = await obstacleIn(group, signal);
    if (!obstacle) continue;
    obstructed.push(group.name);
    // A notice comes only once, so its other groups go first, and this one is looked at again after them.
    if (order.kind === 'maintenance' && obstructed.length < groups.length) continue;
    return { outcome: 'refused', message: `Group ${group.name} cannot be rotated. ${obstacle} Nothing was changed.` };
  }
  rotation.groups = [...groups.map(({ name }) => name).filter((name) => !obstructed.includes(name)), ...obstructed];
  return goOn(`The groups go in this order: ${clip(rotation.groups.join(', '))}.`);
}
