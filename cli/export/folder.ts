// Which files in a folder an export may replace. `export.json` lists those that it wrote, with their hashes.
import { createHash } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../infra/config/input-error.ts';
import { replaceFiles } from './replace-files.ts';

const RECORD = 'export.json';
const GENERATOR = 'eks-node-lifecycle';

const recordSchema = z.object({
  generator: z.literal(GENERATOR),
  // What is listed may be deleted, so no name may lead out of the folder.
  files: z.record(z.string().regex(/^(functions\/)?\w[\w.-]*$/), z.string()),
});

type Hashes = Readonly<Record<string, string>>;

/** Git may check a text file out with other line endings, which is no edit. */
function hashOf(name: string, bytes: Uint8Array): string {
  const content = name.endsWith('.zip') ? bytes : Buffer.from(bytes).toString().replaceAll('\r\n', '\n');
  return createHash('sha256').update(content).digest('hex');
}

const statOf = (path: string) => lstatSync(path, { throwIfNoEntry: false });

/** Undefined unless the folder has a record of ours. */
function recordedIn(folder: string): Hashes | undefined {
  if (!statOf(join(folder, RECORD))?.isFile()) return undefined;
  const text = readFileSync(join(folder, RECORD), 'utf8');
  try {
    return recordSchema.parse(JSON.parse(text)).files;
  } catch {
    return undefined;
  }
}

/** The files of the earlier export that must go. Refuses if a file of the user's is in the way of the new one. */
function outdatedIn(folder: string, wanted: Hashes): string[] {
  const recorded = recordedIn(folder);
  const exists = (name: string): boolean => statOf(join(folder, name)) !== undefined;
  // One that is already as we would write it may be left from an export that was killed.
  const isOurs = (name: string): boolean =>
    statOf(join(folder, name))?.isFile() === true &&
    [recorded?.[name], wanted[name]].includes(hashOf(name, readFileSync(join(folder, name))));

  const inTheWay = Object.keys(wanted).filter((name) => exists(name) && !isOurs(name));
  if (!recorded && exists(RECORD)) inTheWay.push(RECORD);
  if (inTheWay.length > 0) {
    const why = (name: string): string => (recorded?.[name] ? 'was changed after the last export' : "is no export's");
    throw new InputError(
      [
        `Cannot export to ${folder}, since that would overwrite your files:`,
        ...inTheWay.map((name) => `  - ${name} ${why(name)}`),
        'Move or delete them, or give --out a folder of its own. Nothing was changed.',
      ].join('\n'),
    );
  }
  return Object.keys(recorded ?? {}).filter((name) => !(name in wanted) && isOurs(name));
}

/** Puts an export in place of any earlier one, and gives its files' names. `facts` go into the record. */
export function writeExport(folder: string, contents: ReadonlyMap<string, Uint8Array>, facts: object): string[] {
  const names = [...contents.keys()].sort();
  const files = Object.fromEntries(names.map((name) => [name, hashOf(name, contents.get(name) as Uint8Array)]));
  const record = Buffer.from(`${JSON.stringify({ generator: GENERATOR, ...facts, files }, null, 2)}\n`);
  try {
    // The record is last, so that it vouches for the earlier export's files as long as any is there.
    replaceFiles(folder, new Map([...contents, [RECORD, record]]), outdatedIn(folder, files));
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new InputError(
      `Cannot export to ${folder}: ${error.message}. Give --out a folder that you may write to, and that has room.`,
    );
  }
  return [RECORD, ...names];
}
