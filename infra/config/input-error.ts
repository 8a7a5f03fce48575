import didYouMean from 'didyoumean2';
import type { z } from 'zod';
import { visible } from './visible.ts';

/** Input that is refused. The message is complete, so a command prints it without a stack trace. */
export class InputError extends Error {
  override readonly name = 'InputError';

  /** Every problem with some input, in one message. */
  static listing(subject: string, problems: readonly string[]): InputError {
    return new InputError([`Cannot use ${subject}:`, ...problems.map((problem) => `  - ${problem}`)].join('\n'));
  }
}

/** A file that is not a config at all can have thousands. */
const MOST_PROBLEMS = 50;
const KNOWN_KEYS = 'unknown key. The keys here are ';

function describe(issue: z.core.$ZodIssue): string[] {
  const at = (...more: string[]): string =>
    [...issue.path, ...more]
      .map((part) => (typeof part === 'number' ? `[${part}]` : `.${visible(String(part))}`))
      .join('')
      .replace(/^\./, '');
  if (issue.code !== 'unrecognized_keys') return [issue.path.length > 0 ? `${at()}: ${issue.message}` : issue.message];

  const known = issue.message.startsWith(KNOWN_KEYS) ? issue.message.slice(KNOWN_KEYS.length).split(', ') : [];
  return issue.keys.map((key) => {
    const meant = didYouMean(key, known);
    return `${at(key)}: ${meant ? `unknown key. Did you mean ${meant}?` : issue.message}`;
  });
}

/** Our own messages for a missing key and an unknown one. */
export function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type' && issue.input == null) return 'is required';
  if (issue.code !== 'unrecognized_keys') return undefined;
  return KNOWN_KEYS + Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {}).join(', ');
}

/** Checks input against a schema, and refuses it with every problem in one message. */
export function parseInput<T>(schema: z.ZodType<T>, input: unknown, subject: string): T {
  const result = schema.safeParse(input, { error: wording });
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap(describe);
  const more = problems.splice(MOST_PROBLEMS).length;
  throw InputError.listing(subject, more > 0 ? [...problems, `and ${more} more`] : problems);
}
