import type { z } from 'zod';

/** Input that is refused. The message is complete, so a command prints it without a stack trace. */
export class InputError extends Error {
  override readonly name = 'InputError';

  /** Every problem with some input, in one message. */
  static listing(subject: string, problems: readonly string[]): InputError {
    return new InputError([`Cannot use ${subject}:`, ...problems.map((problem) => `  - ${problem}`)].join('\n'));
  }
}

function describe(issue: z.core.$ZodIssue): string[] {
  const at = (...more: string[]): string =>
    [...issue.path, ...more]
      .map((part) => (typeof part === 'number' ? `[${part}]` : `.${String(part)}`))
      .join('')
      .replace(/^\./, '');
  if (issue.code === 'unrecognized_keys') return issue.keys.map((key) => `${at(key)}: ${issue.message}`);
  return [issue.path.length > 0 ? `${at()}: ${issue.message}` : issue.message];
}

/** Our own messages for a missing key and an unknown one. */
export function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type' && issue.input == null) return 'is required';
  if (issue.code !== 'unrecognized_keys') return undefined;
  const known = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {});
  return `unknown key. The keys here are ${known.join(', ')}`;
}

/** Checks input against a schema, and refuses it with every problem in one message. */
export function parseInput<T>(schema: z.ZodType<T>, input: unknown, subject: string): T {
  const result = schema.safeParse(input, { error: wording });
  if (result.success) return result.data;
  throw InputError.listing(subject, result.error.issues.flatMap(describe));
}
