// An override as its Node records it, so that it is reported even if the execution's state is lost.
import * as z from 'zod/mini';
import { parseJson, stored } from './fields.ts';

const schema = stored({
  /** The kind of drain. Two kinds may work on one node, and each reports its own. */
  by: z.string(),
  at: z.string(),
  /** The start of each pod's UID, and the first one's line in the report. */
  pods: z.array(z.string()),
  what: z.string(),
  /** The names of the next few, in case the first turns out untouched. */
  others: z.optional(z.array(z.string())),
  /** The drain's overrides before these, whose record this one replaces. */
  earlier: z.optional(stored({ count: z.number(), what: z.string() })),
});

/** A stored format. */
export type OverrideRecord = z.infer<typeof schema>;

/** The record in an annotation, unless that is absent or has been spoiled. */
export const parseOverride = (json: string | undefined): OverrideRecord | undefined => parseJson(schema, json);
