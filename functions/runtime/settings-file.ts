// The settings that the latest deployment has put beside the function's code.
import { readFileSync } from 'node:fs';
import { allGroups, readGroup } from '../aws/index.ts';
import type { DrainSettings, Group, RotationSettings, SettingsFile, TagEntry } from '../model/index.ts';
import { ENV, matches, replacesFirst, SETTINGS_FILE, SETTINGS_TAG } from '../model/index.ts';
import type { Selection } from '../policy/by-tag/visits.ts';
import type { Wait } from '../policy/deadlines.ts';
import { withDrainFile } from '../policy/drain/index.ts';
import { settingsByEntry, settingsOf } from '../policy/rotation/index.ts';
import { ourCluster } from './environment.ts';
import { amendState } from './heartbeat.ts';
import { goesByTags, isNamed, managedGroups, managedNames, selectsByTag } from './managed.ts';
import { warnOf } from './telemetry.ts';

let file: SettingsFile | undefined;

function settingsFile(): SettingsFile {
  file ??= JSON.parse(readFileSync(new URL(SETTINGS_FILE, import.meta.url), 'utf8')) as SettingsFile;
  return file;
}

const keysByName = (): Map<string, string> => new Map(JSON.parse(process.env[ENV.settingsKeys] ?? '[]'));

/** The groups that the latest deployment wants. */
export function ourSelection(): Selection {
  return { clusterName: ourCluster(), names: managedNames(), entries: settingsFile().entries ?? [] };
}

/** The first entry with tags that a group matches, unless the stack knows it in another way. */
export function entryFor(group: Pick<Group, 'name' | 'tags'>): TagEntry | undefined {
  if (!goesByTags(group)) return undefined;
  return settingsFile().entries?.find(({ tags }) => matches(tags, group.tags));
}

/** Whether the latest deployment wants a group. */
export const isManaged = (group: Group): boolean => isNamed(group) || entryFor(group) !== undefined;

/** The groups that it wants and that exist. Of those that match an entry, some may have no hooks yet, or be another cluster's. */
export async function wantedGroups(signal: AbortSignal): Promise<Group[]> {
  return selectsByTag() ? (await allGroups(signal)).filter(isManaged) : managedGroups(signal);
}

/** What stands for a group in the file, where its name does not. One that has stopped matching has the stack's settings. */
function keyOf(group: Group): string | undefined {
  return goesByTags(group) ? (entryFor(group)?.key ?? 'none') : group.tags[SETTINGS_TAG];
}

/** A group's rotation settings. */
export function rotationSettings(group: Group): RotationSettings {
  if (goesByTags(group)) return settingsByEntry(entryFor(group), settingsFile());
  return settingsOf(group, settingsFile(), keysByName(), managedNames().includes(group.name));
}

/** Whether the stack replaces any pod first. */
export const releasesPods = (): boolean => replacesFirst(settingsFile().drain);

/** A hook's drain settings, with the rest of its group's. `tag` is the key that its tags give, if they have been read. */
export function drainSettings(ofHook: DrainSettings, name: string, tag?: string): DrainSettings {
  const key = managedNames().includes(name) ? (keysByName().get(name) ?? '') : tag;
  return withDrainFile(ofHook, settingsFile().drain, { name, key });
}

/** The same for a group that has been read. */
export function drainSettingsOf(ofHook: DrainSettings, group: Group): DrainSettings {
  return drainSettings(ofHook, group.name, keyOf(group) ?? '');
}

/** Reads that key, where the group's settings depend on it. A fault leaves that to the next pass. */
export async function learnSettingsKey(wait: Wait, signal: AbortSignal): Promise<void> {
  const matters = settingsFile().drain?.exceptKeys.length && !managedNames().includes(wait.group);
  if (!matters || wait.state.settingsKey) return;
  const group = await readGroup(wait.group, signal).catch((error) => warnOf("Could not read the group's tags", error));
  amendState(wait, { settingsKey: group && keyOf(group) });
}
