// The `tags` of an entry of `groups`.
import { Token } from 'aws-cdk-lib';
import type { z } from 'zod';
import { ANY_VALUE, GROUP_TAG, HOOKS_TAG, matches } from '../../functions/contract.ts';
import type { GroupEntry } from '../props.ts';
import type { Contradiction } from './contradictions.ts';
import { Problem, quote, value } from './values.ts';

type Tags = Record<string, string>;

/** Our rights go by these tags, and an IAM policy holds nothing beyond Latin-1. */
const KEY = /^[\w\u00c0-\u00ff .:/=+@-]{1,128}$/;
const VALUE = /^[ -~\u00a1-\u00ff]{0,256}$/;
const MOST_TAGS = 10;
const EXAMPLE = '{ kubernetes.io/cluster/prod: owned, team: "*" }';

/** `key=value,key=value`, as on the command line. A key alone has no value, which the check of the values refuses. */
function pairsIn(written: string): [string, unknown][] {
  const parts = written.split(',').filter((part) => part.trim() !== '');
  return parts.map((part) => [part.split('=', 1)[0] ?? '', /=(.*)/s.exec(part)?.[1]]);
}

function problemWith(key: string, given: unknown): string | undefined {
  const tag = `the tag ${quote(key)}`;
  if (Token.isUnresolved(key) || Token.isUnresolved(given)) return 'must be known at synth, and has a token';
  if (!KEY.test(key)) return `${quote(key)} is not a tag's key: up to 128 Latin letters, digits, spaces and _.:/=+@-`;
  if (key === HOOKS_TAG || key === GROUP_TAG) return `${tag} is one that we set. Select by a tag of your own`;
  if (given == null) return `${tag} has no value. For any value write "${ANY_VALUE}", and for an empty one ""`;
  // A config file keeps a number's spelling, which has been lost here: 1.3 may have been 1.30.
  if (typeof given === 'number') return `the value of ${tag} must be put in quotes`;
  if (typeof given === 'object') return `${tag} takes one value, and has ${quote(given)}. Write an entry for each`;
  const text = String(given).trim();
  if (text !== ANY_VALUE && /[*?]/.test(text))
    return `${tag} has a pattern. A value is exact, or "${ANY_VALUE}" for any`;
  if (!VALUE.test(text) || text.includes('${'))
    return `the value of ${tag}, ${quote(text)}, cannot go into an IAM policy. Select by another tag, or write "*"`;
  return undefined;
}

/** The tags that a group must have. */
export const groupTags: z.ZodType<Tags> = value(
  {
    type: 'object',
    minProperties: 1,
    maxProperties: MOST_TAGS,
    additionalProperties: { type: ['string', 'number', 'boolean'] },
  },
  (input) => {
    const isMap = typeof input === 'object' && !Array.isArray(input);
    if (!isMap && typeof input !== 'string') return new Problem(`must be tags with their values, such as ${EXAMPLE}`);
    const given = typeof input === 'string' ? pairsIn(input) : Object.entries(input as object);
    const pairs = given.map(([key, it]): [string, unknown] => [key.trim(), it]);
    if (pairs.length === 0) return new Problem(`is empty, and would select every group. Write tags such as ${EXAMPLE}`);
    if (pairs.length > MOST_TAGS) return new Problem(`has ${pairs.length} tags, and may have ${MOST_TAGS}`);
    // IAM does not tell keys apart by their case.
    const keys = pairs.map(([key]) => key.toLowerCase());
    const problems = pairs.flatMap(([key, it], index) =>
      keys.indexOf(key.toLowerCase()) < index ? `the tag ${quote(key)} is given twice` : (problemWith(key, it) ?? []),
    );
    if (problems.length > 0) return new Problem(problems.join('; '));
    return Object.fromEntries(pairs.map(([key, it]) => [key, String(it).trim()]));
  },
);

/** What is wrong between the keys of one entry, or with its place in the list. Any entry may be malformed. */
export function inEntry(entry: GroupEntry | undefined, earlier: readonly (GroupEntry | undefined)[]): Contradiction[] {
  const isClean = (tags: unknown): tags is Tags => groupTags.safeParse(tags).success;
  if (typeof entry !== 'object' || entry === null) return [];
  const { name, tags, warmPool } = entry;
  if (tags === undefined)
    return name === undefined ? [{ path: ['name'], message: 'is required, unless the entry has tags' }] : [];
  if (name !== undefined) return [{ path: [], message: 'has both name and tags. Write an entry for each' }];
  if (warmPool) {
    return [
      { path: ['warmPool'], message: "needs the group's name. With tags, create the pool where you create the group" },
    ];
  }
  // An entry that matches these very tags matches every group that they select.
  const shadow = isClean(tags) ? earlier.findIndex((it) => isClean(it?.tags) && matches(it.tags, tags)) : -1;
  const message = `is unreachable: the first match wins, and groups[${shadow}] takes all its groups. Move it up`;
  return shadow < 0 ? [] : [{ path: [], message }];
}
