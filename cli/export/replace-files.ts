import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Removes some files of a folder and writes others, in their order. After a failure the folder is as it was. */
export function replaceFiles(folder: string, contents: ReadonlyMap<string, Uint8Array>, remove: string[]): void {
  const undo: (() => void)[] = [];
  const makeFolder = (path: string): void => {
    const first = mkdirSync(path, { recursive: true });
    if (first) undo.push(() => rmSync(first, { recursive: true }));
  };
  const move = (from: string, to: string): void => {
    renameSync(from, to);
    undo.push(() => renameSync(to, from));
  };

  let staging: string;
  try {
    makeFolder(folder);
    // Inside the folder, since a rename cannot cross file systems.
    staging = mkdtempSync(join(folder, '.export-'));
    undo.push(() => rmSync(staging, { recursive: true }));
    const staged = (kind: 'new' | 'old', name: string): string => join(staging, `${kind}-${encodeURIComponent(name)}`);

    // All that needs room on the disk comes before the first change.
    for (const [name, bytes] of contents) {
      writeFileSync(staged('new', name), bytes);
      makeFolder(dirname(join(folder, name)));
    }
    for (const name of [...remove, ...contents.keys()]) {
      if (existsSync(join(folder, name))) move(join(folder, name), staged('old', name));
      if (contents.has(name)) move(staged('new', name), join(folder, name));
    }
  } catch (error) {
    for (const step of undo.reverse()) step();
    throw error;
  }
  rmSync(staging, { recursive: true });
}
