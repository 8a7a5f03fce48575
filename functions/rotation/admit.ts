// Checks an order against the groups, before anything is changed.

import { putTag } from '../aws/group-writes.ts';
import { type Group, managedGroups, membersOf } from '../aws/groups.ts';
import { instancesNamed } from '../aws/instances.ts';
import { isDeparting } from '../aws/lifecycle-states.ts';
import { ROTATION_TAGS } from '../contract.ts';
import { remember } from '../drain/memory.ts';
import { clip, listSome } from '../text.ts';
import type { End } from './conclude.ts';
import { isDrift } from './executions.ts';
import type { Rotation } from './memory.ts';
import { obstacleIn } from './obstacles.ts';
import { fingerprintOf, isStale, readTemplate } from './template.ts';
import { goOn, type Progress } from './turn.ts';

const invalid = (problem: string): End => ({ outcome: 'invalid-input', message: `${problem} Nothing was changed.` });

/** Of some groups, those that hold any of the named instances. */
async function holdersOf(
  named: readonly string[],
  groups: readonly Group[],
  rotation: Rotation,
  signal: AbortSignal,
): Promise<Group[] | End> {
  const { kind, select } = rotation.order;
  const holders: Group[] = [];
  const unseen = new Set(named);
  for (const group of groups) {
    const held = (await membersOf(group, signal))
      .filter(({ id }) => unseen.delete(id))
      .filter((it) => !isDeparting(it));
    if (held.length === 0) continue;
    holders.push(group);
    if (select === 'all') continue;
    const template = await readTemplate(group, signal);
    const fresh = held.filter((member) => !isStale(member, template)).map(({ id }) => id);
    if (fresh.length > 0)
      remember(rotation.notes, `Not stale, so left alone: ${listSome(fresh)}. Use "select": "all".`);
  }
  if (kind === 'maintenance') return holders;
  // One that has just been terminated is done, so that the same input can be given again after a stop.
  const known = await instancesNamed([...unseen], signal);
  const foreign = [...unseen].filter((id) => known.get(id)?.power !== 'terminated');
  return foreign.length > 0 ? invalid(`instances names what is in none of the groups: ${listSome(foreign)}.`) : holders;
}

/** However early a rotation for drift fails, the sweeper must not start another on the same template. */
async function recordAttempt(group: Group, signal: AbortSignal): Promise<void> {
  await putTag(group.name, ROTATION_TAGS.tried, fingerprintOf(await readTemplate(group, signal)), signal);
}

/** Settles which groups the rotation takes, and in what order, or refuses it. */
export async function admit(rotation: Rotation, signal: AbortSignal): Promise<Progress | End> {
  const { order } = rotation;
  const managed = await managedGroups(signal);
  const names = managed.map(({ name }) => name).sort();
  const unknown = order.groups?.filter((name) => !names.includes(name)) ?? [];
  if (unknown.length > 0) {
    return invalid(
      `groups names what is not a managed group: ${listSome(unknown)}. Those are: ${clip(names.join(', '))}.`,
    );
  }
  const chosen = (order.groups ?? names).flatMap((name) => managed.filter((group) => group.name === name));
  const groups = order.instances ? await holdersOf(order.instances, chosen, rotation, signal) : chosen;
  if ('outcome' in groups) return groups;
  if (order.kind === 'maintenance' && groups.length === 0) {
    return { outcome: 'ignored', message: 'The notice announces maintenance for no instance of a managed group.' };
  }

  const obstructed: string[] = [];
  for (const group of order.kind === 'heal' || order.dryRun ? [] : groups) {
    if (isDrift(rotation.name)) await recordAttempt(group, signal);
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
