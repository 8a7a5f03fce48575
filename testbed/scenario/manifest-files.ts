import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../infra/config/input-error.ts';

const MANIFEST = /\.(yaml|yml|json)$/;

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Reading it as a file then says what is wrong.
    return false;
  }
}

function namesIn(path: string, { recursive = false } = {}): string[] {
  try {
    return readdirSync(path, { recursive, encoding: 'utf8' }).sort();
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${(error as Error).message}`);
  }
}

/** The files that an entry of `manifests` names. Like `kubectl apply -f`, it does not go into a folder's folders. */
export function filesOf(entry: string, folder: string): string[] {
  if (/^https?:\/\//.test(entry)) {
    throw new InputError(`Cannot read ${entry}: the testbed downloads nothing. Save it, and give the file's path.`);
  }
  const path = resolve(folder, entry);
  if (!isFolder(path)) return [entry];
  const names = namesIn(path).filter((name) => MANIFEST.test(name) && !isFolder(join(path, name)));
  if (names.length > 0) return names.map((name) => join(entry, name));
  throw new InputError(`Cannot use ${entry}: it has no .yaml, .yml or .json file. List each folder in it that has.`);
}

/** The folders within these entries that hold manifests, and of which no entry names anything. */
export function unreadFolders(named: readonly string[], folder: string): string[] {
  const isNamed = (path: string): boolean => named.some((entry) => `${resolve(folder, entry)}/`.startsWith(`${path}/`));
  const isUnread = (path: string): boolean =>
    isFolder(path) && !isNamed(path) && namesIn(path, { recursive: true }).some((name) => MANIFEST.test(name));
  return named
    .filter((entry) => isFolder(resolve(folder, entry)))
    .flatMap((entry) =>
      namesIn(resolve(folder, entry)).flatMap((name) => (name.startsWith('.') ? [] : join(entry, name))),
    )
    .filter((inner) => isUnread(resolve(folder, inner)));
}
