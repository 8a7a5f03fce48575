import type { WarningRecord } from '../report/report.ts';
import { filesOf, unreadFolders } from './manifest-files.ts';
import { type Manifest, SOURCE } from './manifests.ts';

/** Warns of entries of `manifests` that give less than their author may think, such as the file of a failed export. */
export function oversightsIn(
  entries: readonly unknown[],
  manifests: readonly Manifest[],
  folder: string,
): WarningRecord[] {
  const paths = entries.filter((entry) => typeof entry === 'string');
  const hasObjects = (file: string): boolean => manifests.some((it) => `${it[SOURCE]},`.startsWith(`${file},`));
  const empty = paths.filter((path) => !filesOf(path, folder).some(hasObjects));
  return [
    ...empty.map((subject) => ({ subject, message: 'holds no objects' })),
    ...unreadFolders(paths, folder).map((subject) => ({
      subject,
      message: 'not read: list this folder too, if you want it',
    })),
  ];
}
