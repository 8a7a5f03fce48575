// The rules for the `rotation` block.
import { Token } from 'aws-cdk-lib';
import { Cron } from 'croner';
import { z } from 'zod';
import { BATCH_PATTERN } from '../../functions/contract.ts';
import type { RotationOptions } from '../props.ts';
import { DURATION_FORMS } from './duration.ts';
import { block, boolean, duration, optional, Problem, quote, UNLIMITED, value } from './values.ts';

/** The sweeper looks once a minute, and could miss a shorter window. */
const SHORTEST_WINDOW_SECONDS = 60;
/** A bare number is seconds, and an age of 30 of those would replace nodes without end. */
const MOST_DAYS = 365;
const NOT_A_DURATION = `is not a duration. Write ${DURATION_FORMS}`;
/** With six fields the first would be seconds, where EventBridge's six end in a year. */
const CRON_PATTERN = /^(\S+( +\S+){4}|@[a-z]+)$/;

const maxAge = duration(
  (seconds, written) => {
    if (written === 'unlimited') return UNLIMITED.toSeconds();
    if (seconds === undefined) return `${NOT_A_DURATION}, or unlimited`;
    if (seconds <= 0) return 'is not allowed. Write an age such as 30d, or unlimited';
    const mayBeDays = Number(written) === seconds && seconds <= MOST_DAYS;
    return mayBeDays ? `may be meant as days. Write ${written}d, or ${written}s for seconds` : seconds;
  },
  { exclusiveMinimum: MOST_DAYS },
  { enum: ['unlimited'] },
);

const soak = duration(
  (seconds) => {
    if (seconds === undefined) return NOT_A_DURATION;
    return seconds >= 0 ? seconds : 'is not allowed. Write a time such as 5m, or 0 for none';
  },
  { minimum: 0 },
  { enum: ['0s'] },
);

const windowLength = duration(
  (seconds) => {
    if (seconds === undefined) return NOT_A_DURATION;
    return seconds >= SHORTEST_WINDOW_SECONDS ? seconds : 'is too short. Write 1m or more, such as 4h';
  },
  { minimum: SHORTEST_WINDOW_SECONDS },
);

const batchForms = [
  { type: 'integer', minimum: 1 },
  { type: 'string', pattern: BATCH_PATTERN.source },
];
const batch = value({ anyOf: batchForms as z.core.JSONSchema.BaseSchema[] }, (input) => {
  const written = typeof input === 'object' ? '' : String(input).trim().replace(/\s+%$/, '%');
  const rule = 'must be a whole number from 1, or a percentage from 1% to 100%';
  return BATCH_PATTERN.test(written) ? written : new Problem(`${rule}, and is ${quote(input)}`);
});

/** Text that `read` gives back in its clean form, or throws about. */
function checkedText(what: string, read: (typed: string) => string, jsonSchema: object = {}): z.ZodType<string> {
  return value({ type: 'string', ...jsonSchema }, (input) => {
    if (typeof input !== 'string') return new Problem(`must be ${what}, and is ${quote(input)}`);
    if (Token.isUnresolved(input)) return new Problem('must be known at synth, and is a token');
    try {
      return read(input.trim().replace(/\s+/g, ' '));
    } catch (error) {
      return new Problem(`${quote(input)} is not ${what}: ${quote((error as Error).message)}`);
    }
  });
}

const schedule = checkedText(
  'a cron expression such as "0 2 * * SAT"',
  (typed) => {
    if (!CRON_PATTERN.test(typed)) throw new Error('It needs five fields: minute, hour, day, month and weekday');
    if (!new Cron(typed, { timezone: 'UTC' }).nextRun()) throw new Error('No date matches it');
    return typed;
  },
  { pattern: CRON_PATTERN.source },
);

const timeZone = checkedText('a time zone such as Europe/Berlin', (typed) => {
  // Intl takes BST for Bangladesh, and EST for a zone with no summer time.
  if (/^(?!utc|gmt)[a-z]{3}$/i.test(typed)) throw new Error('An abbreviation may stand for several zones');
  return new Intl.DateTimeFormat('en', { timeZone: typed }).resolvedOptions().timeZone;
});

const window = block({
  schedule: schedule.meta({ description: 'When it opens, as a cron expression of five fields' }),
  duration: windowLength.meta({ description: 'How long it stays open' }),
  timeZone: optional(timeZone, "The schedule's time zone. Default: UTC"),
}).meta({ required: ['schedule', 'duration'] });

const windows = z.array(window, {
  error: ({ input }) =>
    input == null ? undefined : 'must be a list, such as [{ schedule: "0 2 * * SAT", duration: 4h }]',
});

/** The `rotation` block. */
export const rotation: z.ZodType<RotationOptions> = block({
  onDrift: optional(boolean, 'Rotate instances of an older template version. Default: false'),
  maxAge: optional(maxAge, 'Also rotate instances that are older than this. Default: unlimited'),
  batch: optional(batch, 'How many nodes go at once: a count or a percentage. Default: 1'),
  soak: optional(soak, 'A wait between batches, in which the moved workloads must stay Ready. Default: none'),
  windows: optional(windows, 'When rotations for drift and age may run. Default: at any time'),
});
