// The names of the `rotate` machine's executions, which say who started them.
import { createHash } from 'node:crypto';

const LONGEST_NAME = 80;
/** How the names of the sweeper's rotations begin, by what is due. */
export const DUE_PREFIXES = { drift: 'drift-', age: 'age-' } as const;

/** How the names of the sweeper's executions that roll a group back begin. */
export const ROLLBACK_PREFIX = 'heal-';

/** A short, stable stand-in for a value. */
export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 12);
}

/** A valid name with as much of `readable` as fits before `unique`. */
export function executionName(readable: string, unique: string): string {
  return `${readable.replace(/[^\w-]/g, '_').slice(0, LONGEST_NAME - unique.length - 1)}-${unique}`;
}
