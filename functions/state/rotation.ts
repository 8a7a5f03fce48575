// What one pass of a rotation hands to the next, under the execution's key `memory`.
import * as z from 'zod/mini';
import { count, flag, stored, storedAs, strings, text, time } from './fields.ts';
import { surgeSchema } from './surge.ts';
import { waitStateSchema } from './wait.ts';

const orderSchema = stored({
  /** Who asked. `heal` is the sweeper's rollback, which replaces nothing. */
  kind: z.enum(['operator', 'maintenance', 'heal']),
  groups: z.optional(z.array(z.string())),
  select: z.enum(['stale', 'all']),
  instances: z.optional(z.array(z.string())),
  /** Node names or, once those have been looked up, their instances, which are then among `instances` too. */
  nodes: z.optional(z.array(z.string())),
  named: z.optional(z.array(z.string())),
  selector: z.optional(z.array(stored({ key: z.string(), operator: z.string(), values: z.array(z.string()) }))),
  batch: stored({ size: z.number(), percent: z.boolean() }),
  /** The input gave no batch, so each group's own setting goes before the one above. */
  usualBatch: flag,
  soakSeconds: time,
  until: time,
  /** The sweeper asked, for drift or age. */
  unattended: flag,
  dryRun: z.boolean(),
});

const drainSchema = stored({ startedAt: z.number(), visitedAt: z.number(), state: waitStateSchema });

const leaverSchema = stored({
  id: z.string(),
  /** Absent until its drain has begun. */
  drain: z.optional(storedAs({ state: 'memory' }, drainSchema)),
  /** It is a new instance that the batch has no use for. */
  surplus: flag,
  /** Its last visit found it empty. */
  emptied: flag,
});

const movedSchema = stored({
  /** How many of its pods were Ready. */
  had: z.number(),
  /** How many had a node, if that is more. */
  placed: z.optional(z.number()),
  /** It was moved by an earlier batch, and not yet by this one. */
  earlier: flag,
  /** While it is waited for: the furthest that its recovery has come, and since when. */
  stands: z.optional(z.array(z.number())),
  since: time,
});

const workSchema = stored({
  group: z.string(),
  phase: z.enum(['queue', 'claimed', 'choose', 'pool', 'raise', 'launch', 'drain', 'restore', 'shed']),
  phaseAt: z.number(),
  /** The metadata of our hook on the group, which has its settings. */
  metadata: text,
  surge: surgeSchema,
  /** The instances to remove now: a batch of old ones or, in a rollback, extra ones. */
  leaving: z._default(z.array(leaverSchema), () => []),
  /** Those that we have just terminated, which a read that lags may still show in service. */
  gone: strings,
  /** The batch's new instances, and those of them that have been seen to work. */
  awaited: strings,
  vetted: strings,
  /** Every new instance has appeared, so any later one is someone else's. */
  launched: z._default(z.boolean(), false),
  /** How many of them must go on working while the batch is drained. */
  needed: count,
  /** How many batches of instances in service have begun. */
  batches: count,
  /** How often this batch has had to add capacity again or, in a rollback, to choose extra instances. */
  rounds: count,
  /** At the start of the last batch: the template's fingerprint, and how many instances were left to replace. */
  fingerprint: text,
  remaining: count,
  /** The end of the grace periods, as the group's tag has it. */
  graceEndsAt: time,
  /** In a rollback, since when the group has had fewer instances than it desires. */
  shortSince: time,
  /** How many batches in a row have left no fewer. */
  futile: count,
  /** By `namespace/Kind/name`, the workloads that have or had pods on the old nodes, and when this batch first counted. */
  moved: z.optional(z.record(z.string(), movedSchema)),
  movedSince: time,
  /** How many more instances its fullest zone had than its emptiest, before the first batch. */
  spread: z.optional(z.number()),
  /** How many instances this batch has asked for beyond its size, so that one lands in the right zone. */
  wider: z.optional(z.number()),
  /** The wait after a batch: since when it has been calm, the uids of pods not Ready then, and a workload for each dip. */
  soak: z.optional(stored({ since: time, unready: strings, dips: strings })),
  /** It is putting the group back because it is to pause. */
  pausing: flag,
});

const planSchema = stored({
  group: z.string(),
  /** Instance ids. */
  batches: z.array(z.array(z.string())),
  warm: z.array(z.string()),
  /** How many instances would be replaced, listed or not. */
  total: z.number(),
});

const forecastSchema = stored({
  group: z.string(),
  instance: z.string(),
  node: z.string(),
  blocks: strings,
  goesDown: strings,
  lost: strings,
  risks: strings,
});

const fields = stored({
  order: orderSchema,
  /** The name of the first execution, and when it started. */
  name: z.string(),
  startedAt: z.number(),
  /** The groups that are yet to be begun. Absent until the order has been checked against them. */
  groups: z.optional(z.array(z.string())),
  work: z.optional(storedAs({ surge: 'ledger' }, workSchema)),
  /** Between two groups, the workloads that it has moved so far. */
  moved: z.optional(z.record(z.string(), movedSchema)),
  /** Why the rotation is rolling back and will go no further. */
  stop: text,
  replaced: count,
  /** How many instances it has left for later, on groups where it has paused. */
  remaining: z.optional(z.number()),
  notes: strings,
  /** What its drains have overridden, on Nodes with the annotation `force`. */
  overrides: z.optional(z.array(z.string())),
  /** The latest of those Nodes' records that it has taken in. */
  overrodeAt: time,
  /** What the rollback could not put back, and what a pause has left. */
  left: strings,
  /** The start of the present run of failed passes. */
  failingSince: time,
  /** How many executions came before this one, and the name of the last. */
  part: count,
  predecessor: text,
  /** An upper estimate of this execution's history events, and when its next pass is due. */
  events: count,
  dueAt: time,
  /** A dry run's results, and the last instance of the present group whose pods it has asked about. */
  plan: z._default(z.array(planSchema), () => []),
  blockers: z._default(z.array(stored({ by: z.string(), pod: text, node: text, reason: z.string() })), () => []),
  nodes: z.optional(z.array(forecastSchema)),
  /** How many nodes have findings for which there was no room. */
  unlisted: z.optional(z.number()),
  checkedTo: text,
});

/** A stored format. */
export const rotationSchema = storedAs({ failingSince: 'blindSince' }, fields);

/** One rotation. A pass updates it as it goes, so that a fault loses nothing. Times are epoch milliseconds. */
export type Rotation = z.infer<typeof fields>;

/** What a rotation is to do. */
export type Order = Rotation['order'];

/** The rotation of one group. */
export type Work = z.infer<typeof workSchema>;

/** An instance that is being removed. */
export type Leaver = z.infer<typeof leaverSchema>;

/** What a rotation knows of a workload that it moves. */
export type Moved = z.infer<typeof movedSchema>;

/** What a dry run expects of one node. */
export type NodeForecast = z.infer<typeof forecastSchema>;

/** The work on a group before its turn has come. */
export function newWork(group: string, now: number): Work {
  return workSchema.parse({ group, phase: 'queue', phaseAt: now, surge: {} });
}
