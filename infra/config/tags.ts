// The rules for `tags`. One set goes on every kind of resource, so each rule is that of the strictest service.
import { Token } from 'aws-cdk-lib';
import { z } from 'zod';
import { Problem, quote, value } from './values.ts';

const MOST_TAGS = 50;
const KEY_CHARACTERS = 128;
const VALUE_CHARACTERS = 256;
const REFUSED_BY_IAM = /[^\p{L}\p{Zs}\p{N}_.:/=+@-]/u;

function textProblem(text: string, most: number): string | undefined {
  if (Token.isUnresolved(text)) return undefined;
  // IAM takes an empty value, and CloudFormation's schema for an alarm does not.
  if (text.trim() === '') return 'is empty, which not every resource allows';
  const { length } = [...text];
  if (length > most) return `has ${length} characters, and may have ${most}`;
  if (/^aws:/i.test(text)) return 'starts with aws:, which AWS keeps for itself';
  const [refused] = REFUSED_BY_IAM.exec(text) ?? [];
  return refused && `has ${quote(refused)}, which IAM refuses. Use letters, digits, spaces and _ . : / = + - @`;
}

const tagValue = value({ type: ['string', 'number', 'boolean'] }, (input) => {
  if (typeof input === 'object') return new Problem(`must be text, and is ${quote(input)}`);
  const text = typeof input === 'number' && Token.isUnresolved(input) ? Token.asString(input) : String(input);
  const problem = textProblem(text, VALUE_CHARACTERS);
  return problem ? new Problem(`${quote(input)} ${problem}`) : text;
});

function keyProblem(key: string, keys: readonly string[]): string | undefined {
  if (Token.isUnresolved(key)) return 'must be known at synth, and is a token';
  const first = keys.find((other) => other.toLowerCase() === key.toLowerCase());
  if (first !== key) return `differs from ${quote(first)} only in case, and IAM takes them for one`;
  return textProblem(key, KEY_CHARACTERS);
}

/** Tags and their values. */
export const tags: z.ZodType<Record<string, string>> = z
  .record(z.string(), tagValue, { error: 'must be keys with their values, such as { team: platform }' })
  .superRefine((all, context) => {
    const keys = Object.keys(all);
    if (keys.length > MOST_TAGS) {
      context.addIssue({ code: 'custom', message: `there are ${keys.length}, and a resource may have ${MOST_TAGS}` });
      return;
    }
    for (const key of keys) {
      const problem = keyProblem(key, keys);
      if (problem) context.addIssue({ code: 'custom', path: [key], message: `the key ${problem}` });
    }
  })
  .meta({ maxProperties: MOST_TAGS });
