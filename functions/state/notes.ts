// What a drain leaves on its Node for the others that run beside it. Stored formats, with times in epoch milliseconds.
import * as z from 'zod/mini';
import { flag, stored, text } from './fields.ts';

/** What a group was like `at` a time. Unless it `lacks` siblings, each node that was leaving it then is cordoned. */
export const groupNoteSchema = stored({
  group: z.string(),
  at: z.number(),
  /** How many other instances were leaving. */
  leaving: z.number(),
  /** That goes for those on their way to the warm pool too. */
  withPool: flag,
  lacks: z.optional(
    z.union([
      stored({ is: z.enum(['siblings', 'launching']) }),
      stored({ is: z.literal('capacity'), ready: z.number(), desired: z.number() }),
    ]),
  ),
});

/** A search of a VPC's target groups for several instances. */
export const searchNoteSchema = stored({
  vpcId: text,
  /** When it was claimed, and when it last made progress. */
  claimedAt: z.number(),
  at: z.number(),
  /** The instances whose Nodes had the exclusion label when the search began, and when that was. Absent until then. */
  covers: z.optional(stored({ instances: z.array(z.string()), since: z.number() })),
  /** The last target group that it has asked. They are taken in order. */
  searchedTo: z.string(),
  searched: z.boolean(),
  /** Those that hold one of the instances, or would not say. */
  found: z.array(z.string()),
});

export type GroupNote = z.infer<typeof groupNoteSchema>;
export type SearchNote = z.infer<typeof searchNoteSchema>;
