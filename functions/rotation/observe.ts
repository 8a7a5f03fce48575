// Reads a group, its instances and their Nodes.
import { activeRefresh, drawsSince, instancesOfGroup, membersOf, readGroup } from '../aws/index.ts';
import {
  type Group,
  type Instance,
  isDeparting,
  isWarm,
  listSome,
  liveliest,
  ROTATION_TAGS,
  type Template,
} from '../model/index.ts';
import type { GroupSnapshot, Host } from '../policy/rotation/index.ts';
import { departuresFrom, isRollingBack, isTarget, obstacleInSettings, oldLeavers } from '../policy/rotation/index.ts';
import { ourHooks, rotationSettings, type Scope } from '../runtime/index.ts';
import type { Rotation } from '../state/rotation.ts';
import { parseSurge } from '../state/surge.ts';
import { addNote, countReplaced, type GroupPass, stop } from './group-pass.ts';

/** Completes a read of a group. `gone` are instances that we have terminated, whatever the read says, unless they have gone to the pool. */
export async function observeGroup(group: Group, gone: string[], { cluster, signal }: Scope): Promise<GroupSnapshot> {
  const { since } = parseSurge(group.tags[ROTATION_TAGS.surge]);
  const [members, powers, { items: nodes }, draws] = await Promise.all([
    membersOf(group, signal),
    instancesOfGroup(group.name, signal),
    cluster.nodes.list(),
    group.hasWarmPool && since > 0 ? drawsSince(group.name, since, signal) : undefined,
  ]);
  const byInstance = Map.groupBy(nodes, ({ instanceId }) => instanceId);
  const at = Date.now();
  const unlisted: Instance = { power: 'on', launchedAt: at };
  const present = members.filter((member) => !isDeparting(member) && (!gone.includes(member.id) || isWarm(member)));
  const hosts = present.map((member) => ({
    ...member,
    ...(powers.get(member.id) ?? unlisted),
    drawnAt: draws?.get(member.id),
    node: liveliest(byInstance.get(member.id) ?? [], member.id),
  }));
  return { at, group, hosts, nodes };
}

/** The instances of a snapshot that a rotation has yet to replace. */
export function targetsIn({ group, hosts }: GroupSnapshot, rotation: Rotation, template: Template): Host[] {
  const settings = rotationSettings(group);
  return hosts.filter((host) => isTarget(host, rotation, template, settings));
}

/** Acts on who has left. An old instance counts as done, and a new one that never worked stops the rotation. */
export function noteDepartures(pass: GroupPass): void {
  const { rotation, work, snapshot } = pass;
  const { leavers, failed, change } = departuresFrom(work, snapshot);
  const old = oldLeavers(work).filter(({ id }) => leavers.includes(id));
  Object.assign(work, change);
  if (isRollingBack(work)) return;
  countReplaced(rotation, old.length);
  for (const { id } of old) addNote(rotation, `${id} left during its batch, and counts as replaced.`);
  if (failed.length === 0) return;
  const remedy = "Its `launch` execution or the group's activity history says why.";
  stop(pass, `New instance ${listSome(failed)} was terminated before its node was seen to be Ready. ${remedy}`);
}

/** Reads the group afresh, for a decision that must not rest on what the start of the pass saw. */
export async function observeAgain(pass: GroupPass): Promise<void> {
  const { work, scope } = pass;
  const group = await readGroup(work.group, scope.signal);
  if (!group) throw new Error(`Group ${work.group} has been deleted`);
  pass.snapshot = await observeGroup(group, work.gone, scope);
  noteDepartures(pass);
}

/** What rules out a rotation of a group now, and the remedy, if anything does. */
export async function obstacleIn(group: Group, signal: AbortSignal): Promise<string | undefined> {
  const [refresh, hooks] = await Promise.all([activeRefresh(group.name, signal), ourHooks(group.name, signal)]);
  if (refresh) return `An Instance Refresh (${refresh}) is running on it. Wait for that to end, or cancel it.`;
  if (hooks.terminate) return obstacleInSettings(group);
  return 'It lacks our terminate hook, which takes a node out of its load balancers. Put the hook back.';
}
