// The record of what a rotation has added to its group. It is kept in a tag, so that it outlives a pass and an execution.
import * as z from 'zod/mini';
import { count, stored } from './fields.ts';

/** A stored format, both in the tag and in an execution's state. */
export const surgeSchema = stored({
  /** Goes up with each change, so that of the tag's copy and the state's the later can be told. */
  seq: count,
  /** How much of desired capacity is ours to take back. */
  extra: count,
  /** Desired capacity as we last knew it. It explains changes, and is never written back. */
  desired: count,
  /** A change to desired capacity that we were about to make, and that may or may not have been made. */
  pending: count,
  /** The instances that were added for us started no earlier than this, in epoch milliseconds. */
  since: count,
  /** How many instances we had cordoned, to terminate them. An earlier release's record does not say. */
  draining: z.optional(z.number()),
  /** The maximum to put back, unless someone else has set another since. */
  maxWas: z.optional(z.number()),
  /** The maximum before our last change to it, and after. Either is ours, as the change may not have been made. */
  maxFrom: z.optional(z.number()),
  maxTo: z.optional(z.number()),
});

/** What a rotation has added to its group. */
export type Surge = z.infer<typeof surgeSchema>;

/** A surge record as a tag's value. */
export function formatSurge(surge: Surge): string {
  const entries = Object.entries(surge).filter(([, value]) => value !== undefined);
  return entries.map(([key, value]) => `${key}=${value}`).join(' ');
}

/** Reads a tag's value. Whatever is absent or spoiled counts as nothing added. */
export function parseSurge(text = ''): Surge {
  const entries = [...text.matchAll(/(\w+)=(-?\d{1,15})(?: |$)/g)].map(([, key, value]) => [key, Number(value)]);
  return surgeSchema.parse(Object.fromEntries(entries));
}
