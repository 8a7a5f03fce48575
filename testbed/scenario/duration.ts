import { z } from 'zod';
import { DURATION_FORMS, parseSeconds } from '../../infra/config/duration.ts';

function toMs(value: unknown, context: z.RefinementCtx): number {
  const seconds = parseSeconds(value);
  if (seconds !== undefined && seconds >= 0) return seconds * 1000;
  const problem = `${JSON.stringify(value)} is not a duration of zero or more. Write ${DURATION_FORMS}`;
  context.addIssue(value === undefined ? 'is required' : problem);
  return z.NEVER;
}

/** A duration of zero or more, read into milliseconds. */
export const durationMs: z.ZodType<number> = z.unknown().transform(toMs);

/** The same, or `never`, which is Infinity. */
export const durationOrNeverMs: z.ZodType<number> = z
  .unknown()
  .transform((value, context) => (value === 'never' ? Number.POSITIVE_INFINITY : toMs(value, context)));
