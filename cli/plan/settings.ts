// The drain settings that a config file gives a group, as the stack would have them.
import { DEFAULT_SETTINGS, type DrainSettings, matches } from '../../functions/contract.ts';
import { InputError } from '../../infra/config/input-error.ts';
import { type Config, parseConfig } from '../../infra/config/schema.ts';
import { groupTags } from '../../infra/config/tag-entries.ts';
import { readConfigFile } from '../../infra/config/yaml-file.ts';
import { drainFileOf } from '../../infra/drain-file.ts';
import type { GroupEntry } from '../../infra/props.ts';
import { withOptions } from '../../infra/settings.ts';

/** Settings, and what a plan must say about them. */
export interface Configured {
  readonly settings: DrainSettings;
  readonly notes: readonly string[];
}

const labelOf = ({ name, tags = {} }: GroupEntry): string =>
  name ??
  Object.entries(tags)
    .map((pair) => pair.join('='))
    .join(',');

function entryFor(group: string, entries: readonly GroupEntry[], file: string): GroupEntry {
  const { data: tags = {} } = groupTags.safeParse(group);
  const entry = entries.find(({ name }) => name === group) ?? entries.find((it) => it.tags && matches(it.tags, tags));
  if (entry) return entry;
  const fix = entries.length > 0 ? `Give one of: ${entries.map(labelOf).join('; ')}` : 'Leave --group out.';
  throw new InputError(`${file} has no group ${group}. ${fix}`);
}

function notesOn(config: Config, { onTimeout, rules = [] }: DrainSettings, entry?: GroupEntry): string[] {
  const own = entry ? [] : (config.groups ?? []).filter(({ drain }) => drain).map(labelOf);
  const steps = (['beforeDrain', 'afterDrain'] as const).filter((step) => config[step]);
  const retains = [{ onTimeout }, ...rules].some((it) => it.onTimeout === 'retain');
  return [
    own.length > 0 && `These groups have drain settings of their own, which only --group applies: ${own.join('; ')}.`,
    steps.length > 0 && `Your steps were not asked, and may hold a drain: ${steps.join(', ')}.`,
    retains && 'The plan assumes that the group has the lifecycle policy that onTimeout: retain needs.',
  ].filter((note) => note !== false);
}

/** Reads a config file. With only one group, that is the one meant. */
export function readConfigured(file: string, group: string | undefined): Configured {
  const config = parseConfig(readConfigFile(file), file);
  const { clusterName, workloads, groups = [] } = config;
  const entry = group ? entryFor(group, groups, file) : groups.length === 1 ? groups[0] : undefined;
  const { drain } = withOptions(withOptions(DEFAULT_SETTINGS, config), entry ?? {});
  const replaceFirst = entry?.drain?.replaceFirst ?? config.drain?.replaceFirst;
  // The functions get the rules as JSON, in which a key that a rule leaves out is absent, and so hides none of the group's.
  const rules = JSON.parse(JSON.stringify(drainFileOf({ clusterName, workloads }, [])?.rules ?? []));
  const settings = { ...drain, replaceFirst, rules };
  return { settings, notes: notesOn(config, settings, entry) };
}
