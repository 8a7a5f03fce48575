// An override as its Node records it, so that it is reported even if the execution's state is lost.
import * as z from 'zod/mini';
import { parseJson, stored } from './fields.ts';

const schema = stored({
  /** The kind of drain. Two kinds may work on one node, and each reports its own. */
  by: z.string(),
  at: z.string(),
  /** How many pods went together. `pod` is the start of the first one's UID, and `what` its line in the report. */
  count: z.number(),
  pod: z.string(),
  what: z.string(),
});

/** A stored format. */
export type OverrideRecord = z.infer<typeof schema>;

/** The record in an annotation, unless that is absent or has been spoiled. */
export const parseOverride = (json: string | undefined): OverrideRecord | undefined => parseJson(schema, json);
