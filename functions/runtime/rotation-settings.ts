import { readFileSync } from 'node:fs';
import { ENV, type Group, type RotationSettings, SETTINGS_FILE, type SettingsFile } from '../model/index.ts';
import { settingsOf } from '../policy/rotation/index.ts';
import { managedNames } from './managed.ts';

let file: SettingsFile | undefined;

/** A group's rotation settings, as the latest deployment has them. */
export function rotationSettings(group: Group): RotationSettings {
  file ??= JSON.parse(readFileSync(new URL(SETTINGS_FILE, import.meta.url), 'utf8')) as SettingsFile;
  return settingsOf(
    group,
    file,
    new Map(JSON.parse(process.env[ENV.settingsKeys] ?? '[]')),
    managedNames().includes(group.name),
  );
}
