// Rotation settings travel in a file beside the functions' code, which has room for any number of groups and windows.
import { createHash } from 'node:crypto';
import { Token } from 'aws-cdk-lib';
import { DEFAULT_ROTATION, parseBatch, type RotationSettings, type SettingsFile } from '../functions/contract.ts';
import { UNLIMITED } from './config/values.ts';
import type { RotationOptions } from './props.ts';

/** A managed group, as far as the settings in that file go. */
export interface RotatedGroup {
  /** The group's name or, where only the deployment knows that, its path. */
  readonly key: string;
  /** Absent for a group that the app defines, and for an entry with tags. */
  readonly name?: string;
  /** Present for such an entry, which stands for all the groups that it selects. */
  readonly tags?: Record<string, string>;
  readonly rotation?: RotationOptions;
  /** Its `drain.replaceFirst` is the opposite of the construct's. */
  readonly reversesReplaceFirst?: boolean;
}

/** Whether that file has anything for a group alone. */
export function hasOwnSettings({ rotation, reversesReplaceFirst }: RotatedGroup): boolean {
  return Boolean(rotation || reversesReplaceFirst);
}

function withOptions(base: RotationSettings, options: RotationOptions = {}): RotationSettings {
  const maxAgeSeconds = options.maxAge?.toSeconds() ?? base.maxAgeSeconds;
  const windows = options.windows?.map(({ schedule, duration, timeZone = 'UTC' }) => ({
    schedule,
    durationSeconds: duration.toSeconds(),
    timeZone,
  }));
  return {
    onDrift: options.onDrift ?? base.onDrift,
    maxAgeSeconds: maxAgeSeconds === UNLIMITED.toSeconds() ? undefined : maxAgeSeconds,
    batch: options.batch ? parseBatch(options.batch) : base.batch,
    soakSeconds: options.soak?.toSeconds() ?? base.soakSeconds,
    windows: windows ?? base.windows,
  };
}

/** What stands in the file for a group whose name synth does not know. */
export function settingsKeyOf({ key }: Pick<RotatedGroup, 'key'>): string {
  return createHash('sha256').update(key).digest('hex').slice(0, 8);
}

/** Whether synth knows a group's name. */
export const hasLiteralName = ({ name }: RotatedGroup): boolean => name !== undefined && !Token.isUnresolved(name);

/** The file for the construct's own options and its groups'. It is empty where nothing is configured. */
export function settingsFileOf(options: RotationOptions | undefined, groups: readonly RotatedGroup[]): SettingsFile {
  const own = groups.filter((group) => group.rotation);
  if (!options && own.length === 0) return {};
  const rotation = withOptions(DEFAULT_ROTATION, options);
  const table = (some: RotatedGroup[], keyOf: (group: RotatedGroup) => string): Record<string, RotationSettings> =>
    Object.fromEntries(some.map((group) => [keyOf(group), withOptions(rotation, group.rotation)]));
  const unnamed = own.filter((group) => !hasLiteralName(group));
  return {
    rotation,
    byName: table(own.filter(hasLiteralName), ({ key }) => key),
    byKey: table(unnamed, settingsKeyOf),
    tagged: own.some(({ name, tags }) => name === undefined && !tags),
  };
}

/** By name, the keys of the existing groups that have their own settings and a token for a name. */
export function keysByToken(groups: readonly RotatedGroup[]): [name: string, key: string][] {
  return groups.flatMap((group): [string, string][] =>
    hasOwnSettings(group) && group.name && !hasLiteralName(group) ? [[group.name, settingsKeyOf(group)]] : [],
  );
}

/** Whether any group is rotated without an operator asking. */
export function rotatesByItself({ rotation, byName = {}, byKey = {} }: SettingsFile): boolean {
  return [rotation, ...Object.values(byName), ...Object.values(byKey)].some((it) => it?.onDrift || it?.maxAgeSeconds);
}
