import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Right both from cli/ and from the bundle in dist/. */
export const PACKAGE_FOLDER: string = join(import.meta.dirname, '..');

interface OwnPackage {
  readonly version: string;
  /** Each is a caret range. */
  readonly peerDependencies: Readonly<Record<string, string>>;
}

/** Our package.json. */
export function ownPackage(): OwnPackage {
  return JSON.parse(readFileSync(join(PACKAGE_FOLDER, 'package.json'), 'utf8'));
}
