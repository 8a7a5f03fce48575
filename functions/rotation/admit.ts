// Checks an order against the groups, before anything is changed.
import { instancesNamed, membersOf, putTag, readTemplate } from '../aws/index.ts';
import { clip, type Group, isDeparting, listSome, ROTATION_TAGS, type Template } from '../model/index.ts';
import type { Progress, RotationEnd } from '../policy/rotation/index.ts';
import { fingerprintOf, goOn, invalidInput, isStale } from '../policy/rotation/index.ts';
import { managedGroups } from '../runtime/index.ts';
import { DRIFT_PREFIX } from '../state/execution-names.ts';
import type { Rotation } from '../state/rotation.ts';
import { addNote } from './group-pass.ts';
import { obstacleIn } from './observe.ts';

/** Of some groups, those that hold any of the named instances. */
async function holdersOf(groups: Group[], rotation: Rotation, signal: AbortSignal): Promise<Group[] | RotationEnd> {
  const { kind, select, instances } = rotation.order;
  const holders: Group[] = [];
  const unseen = new Set(instances);
  for (const group of groups) {
    const held = (await membersOf(group, signal)).filter((member) => unseen.delete(member.id) && !isDeparting(member));
    if (held.length === 0) continue;
    holders.push(group);
    if (select === 'all') continue;
    const template = await readTemplate(group, signal);
    const fresh = held.filter((member) => !isStale(member, template)).map(({ id }) => id);
    if (fresh.length > 0) addNote(rotation, `Not stale, so left alone: ${listSome(fresh)}. Use "select": "all".`);
  }
  if (kind === 'maintenance') return holders;
  // One that has just been terminated is done, so that the same input can be given again after a stop.
  const known = await instancesNamed([...unseen], signal);
  const foreign = [...unseen].filter((id) => known.get(id)?.power !== 'terminated');
  if (foreign.length === 0) return holders;
  return invalidInput(`instances names what is in none of the groups: ${listSome(foreign)}.`);
}

/** Tells the sweeper, before a rotation sets out, not to try this template again. A success takes the tag away. */
export async function recordAttempt(group: Group, template: Template, signal: AbortSignal): Promise<void> {
  const [key, fingerprint] = [ROTATION_TAGS.tried, fingerprintOf(template)];
  if (group.tags[key] !== fingerprint) await putTag(group.name, key, fingerprint, signal);
}

/** Settles which groups the rotation takes, and in what order, or refuses it. */
export async function admit(rotation: Rotation, signal: AbortSignal): Promise<Progress | RotationEnd> {
  const { order } = rotation;
  const managed = await managedGroups(signal);
  const names = managed.map(({ name }) => name).sort();
  const unknown = order.groups?.filter((name) => !names.includes(name)) ?? [];
  const problem = `groups names what is not a managed group: ${listSome(unknown)}.`;
  if (unknown.length > 0) return invalidInput(`${problem} Those are: ${clip(names.join(', '))}.`);
  const chosen = (order.groups ?? names).flatMap((name) => managed.filter((group) => group.name === name));
  const groups = order.instances ? await holdersOf(chosen, rotation, signal) : chosen;
  if ('outcome' in groups) return groups;
  if (order.kind === 'maintenance' && groups.length === 0) {
    return { outcome: 'ignored', message: 'The notice announces maintenance for no instance of a managed group.' };
  }

  const obstructed: string[] = [];
  for (const group of order.kind === 'heal' || order.dryRun ? [] : groups) {
    // However early a rotation for drift fails, the sweeper must not start another.
    if (rotation.name.startsWith(DRIFT_PREFIX)) await recordAttempt(group, await readTemplate(group, signal), signal);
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
