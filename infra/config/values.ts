// Single values as people type them. Each carries the JSON Schema of its clean form, which editors suggest.
import { Duration, Token } from 'aws-cdk-lib';
import { z } from 'zod';
import { parseSeconds } from './duration.ts';
import { visible } from './visible.ts';

/** A `drain.timeout` that never comes before the deadline. */
export const UNLIMITED: Duration = Duration.days(36_500);

/** A value, cut to size, for a message. */
export function quote(value: unknown): string {
  if (value instanceof Duration) return `${value.toSeconds({ integral: false })} seconds`;
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'a block of keys';
  return visible(typeof value === 'string' ? JSON.stringify(value) : String(value));
}

/** What is wrong with a value. */
export class Problem {
  readonly message: string;

  constructor(message: string) {
    this.message = message;
  }
}

/** A value that `read` converts or refuses. */
export function value<T>(jsonSchema: z.core.JSONSchemaMeta, read: (input: unknown) => T | Problem): z.ZodType<T> {
  return z
    .unknown()
    .meta(jsonSchema)
    .transform((input, context) => {
      const result = input == null ? new Problem('is required') : read(input);
      if (!(result instanceof Problem)) return result;
      context.addIssue({ code: 'custom', message: result.message, continue: true });
      return z.NEVER;
    });
}

/** A key with nothing after it, or whose block is all comments, is null in YAML. It counts as absent. */
export function optional<T>(schema: z.ZodType<T>, description?: string): z.ZodType<T | undefined> {
  return schema
    .nullable()
    .transform((parsed) => parsed ?? undefined)
    .optional()
    .meta({ description });
}

/** A block of keys. */
export function block<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: ({ code, input }) =>
      code === 'invalid_type' && input != null
        ? `must be a block with the keys ${Object.keys(shape).join(', ')}, and is ${quote(input)}`
        : undefined,
  });
}

const word = (input: unknown): string => (typeof input === 'object' ? '' : String(input).trim().toLowerCase());

/** True or false, in quotes or not. */
export const boolean: z.ZodType<boolean> = value({ type: 'boolean' }, (input) =>
  ['true', 'false'].includes(word(input))
    ? word(input) === 'true'
    : new Problem(`must be true or false, and is ${quote(input)}`),
);

/** A number of instances, in quotes or not. In code it may be a token. */
export const count: z.ZodType<number> = value({ type: 'integer', minimum: 0 }, (input) => {
  if (typeof input === 'number' && Token.isUnresolved(input)) return input;
  return /^\d{1,9}$/.test(word(input))
    ? Number(word(input))
    : new Problem(`must be a whole number, 0 or more, and is ${quote(input)}`);
});

/** One of a few words, in any case. */
export function choice<T extends string>(members: readonly T[]): z.ZodType<T> {
  const words = members.map(word);
  return value(
    { enum: words },
    (input) =>
      members[words.indexOf(word(input))] ?? new Problem(`must be one of ${words.join(', ')}, and is ${quote(input)}`),
  );
}

const DURATION_PATTERN = String.raw`(?=.*[1-9])(\d+(\.\d+)?|(\d+(\.\d+)?d)?(\d+(\.\d+)?h)?(\d+(\.\d+)?m)?(\d+(\.\d+)?s)?|P(\d+D)?(T(\d+H)?(\d+M)?(\d+S)?)?)`;

/** A duration in whole seconds. `read` gives those, or what is wrong with the value. */
export function duration(
  read: (seconds: number | undefined, written: string) => number | string,
  numbers: object,
  ...others: object[]
): z.ZodType<Duration> {
  const forms = [{ type: 'string', pattern: `^${DURATION_PATTERN}$` }, { type: 'number', ...numbers }, ...others];
  return value({ anyOf: forms }, (input) => {
    // Not instanceof: an app may load a second copy of aws-cdk-lib.
    const given = typeof (input as Duration).toSeconds === 'function' ? (input as Duration) : undefined;
    if (given ? given.isUnresolved() : Token.isUnresolved(input)) {
      return new Problem('must be known at synth, and is a token');
    }
    const result = read(given ? given.toSeconds({ integral: false }) : parseSeconds(input), word(input));
    if (typeof result === 'string') return new Problem(`${quote(input)} ${result}`);
    return Duration.seconds(Math.min(Math.ceil(result), UNLIMITED.toSeconds()));
  });
}

/** Text of some form, without the spaces around it. `clean` takes it out of a longer form, such as an ARN. */
export function text(pattern: RegExp, rule: string, clean = (typed: string): string => typed): z.ZodType<string> {
  return value({ type: 'string', pattern: pattern.source }, (input) => {
    if (typeof input === 'number' || typeof input === 'boolean') return new Problem(`${input} must be put in quotes`);
    if (typeof input !== 'string') return new Problem(`must be ${rule}, and is ${quote(input)}`);
    if (Token.isUnresolved(input)) return input;
    const cleaned = clean(input.trim());
    return pattern.test(cleaned) ? cleaned : new Problem(`${quote(input)} is not ${rule}`);
  });
}

function splitAtCommas(entry: unknown): unknown[] {
  if (typeof entry !== 'string' || !entry.includes(',')) return [entry];
  return entry.split(',').filter((part) => part.trim() !== '');
}

/** A list, or its entries in one string with commas between them. */
export function list<T>(entry: z.ZodType<T>, example: string): z.ZodType<T[]> {
  return z.preprocess(
    (input, context) => {
      if (typeof input !== 'string') return Array.isArray(input) ? input.flatMap(splitAtCommas) : input;
      if (input.trim() === '') return [];
      if (input.includes(',') || !/\S\s+\S/.test(input)) return splitAtCommas(input);
      const message = `${quote(input)} may be one entry or several. Put commas between entries, or one after a single entry`;
      context.addIssue({ code: 'custom', message, continue: true });
      return [];
    },
    z.array(entry, { error: ({ input }) => (input == null ? undefined : `must be a list, such as ${example}`) }),
  );
}
