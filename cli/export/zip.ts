import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { zipSync } from 'fflate';

const UNIX = 3;
/** Lambda reads the code as another user, so the modes must not follow the umask of whoever installed the package. */
const READABLE_FILE = 0o100644;

/** A folder's files as a zip, whose bytes depend only on their names and contents. */
export function zipOf(folder: string): Uint8Array {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => name.replaceAll(sep, '/'))
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort()
    .map((name) => [name, readFileSync(join(folder, name))]);
  // A zip holds local time, so a local date is the same in every time zone.
  return zipSync(Object.fromEntries(files), { mtime: new Date(2000, 0, 1, 12), os: UNIX, attrs: READABLE_FILE << 16 });
}
