// What one pass of a drain or a launch hands to the next, under the execution's key `memory`.
import * as z from 'zod/mini';
import { count, flag, stored, storedAs, strings, text, time } from './fields.ts';

const userStep = z.optional(stored({ askedAt: z.number(), over: z.boolean() }));
/** By the start of a UID. */
const byKey = <T>(value: z.ZodMiniType<T>) => z.optional(z.record(z.string(), value));
const balancers = stored({
  startedAt: z.number(),
  /** The last target group that the search has asked. They are taken in order. */
  searchedTo: z.string(),
  searched: z.boolean(),
  /** No classic load balancer lists the instance, so a search that goes on need not ask again. */
  inNoClassic: flag,
  /** How many there are to ask and, once a shared search has ended, the only ones that need to be. */
  targetGroups: z.optional(z.number()),
  shortlist: z.optional(z.array(z.string())),
  holding: z.array(z.string()),
  pauseMs: z.number(),
  notBefore: z.number(),
  failingSince: time,
});

const fields = stored({
  firstPassAt: time,
  /** The last heartbeat that succeeded. Until there is one, we do not know that the action is open. */
  heartbeatAt: time,
  /** None has, but the instance went while they failed, so the action may well have been open. */
  missed: flag,
  hook: z.optional(stored({ heartbeatSeconds: z.number(), globalSeconds: z.number() })),
  /** When to read those limits, while that is put off. */
  hookDueAt: time,
  /** Many drains seem to run at once, so this one is sparing with calls. */
  crowded: flag,
  /** What a Spot warning does not say: the instance's group, and the metadata of our hook on it, unless `unread`. */
  spot: z.optional(stored({ group: z.string(), metadata: text, unread: flag })),
  /** When EC2 takes a Spot instance back. */
  reclaimedAt: time,
  /** Whether the instance can be retained, where a setting asks for that. Absent until that is known. */
  retains: flag,
  /** The rule that asks for it, for a pod that was on the node when we last looked. */
  retainedBy: text,
  /** The longest timeout that a rule gave such a pod. */
  ruledSeconds: time,
  /** The value of the group's tag, by which one that the app defines finds its own settings. */
  settingsKey: text,
  instanceSeenAt: time,
  /** When the group was last seen to have room for instances. */
  groupSeenAt: time,
  /** Since when every read has shown no node to move to. */
  nowhereSince: time,
  isSpot: flag,
  vpcId: text,
  node: z.optional(stored({ name: z.string(), uid: z.string() })),
  /** When we first saw the Node cordoned. */
  cordonedAt: time,
  /** The drain has gone on although its cordon was refused. */
  uncordoned: flag,
  /** When we last saw the Node unpaused, since when it has been paused, and how long its earlier pauses lasted. */
  unpausedAt: time,
  pausedAt: time,
  pausedMs: time,
  /** The Node has the annotation `force`. */
  hurried: flag,
  siblingsCordoned: flag,
  /** The wait for the group's other nodes is over. */
  groupReady: flag,
  beforeDrain: userStep,
  afterDrain: userStep,
  /** Refusals are timed from the start of the wave. */
  wave: z.optional(stored({ number: z.number(), startedAt: z.number() })),
  /** The second of the drain's clock at which the second wave's pods of ordinary priority were let go ahead. */
  earlyWaveSecond: time,
  /**
   * By PodDisruptionBudget, or else by pod: the second of its first refusal or latest progress, and how many of its pods
   * were last seen on nodes that are being drained.
   */
  refusals: byKey(z.tuple([z.number(), z.optional(z.number())])),
  /** By pod, the second at which its delete was first refused, or `stranded` once that has been given up. */
  undeletable: byKey(z.union([z.number(), z.literal('stranded')])),
  /** By pod, a removal that is counted although no reply confirmed it, or `failed` once it is known not to have worked. */
  unconfirmed: byKey(z.enum(['evict', 'forced-evict', 'delete', 'failed'])),
  /** By pod, that it is not to be replaced first after all. With a `limit` it stays, and the first few say `why`. */
  givenBack: byKey(stored({ limit: z.optional(z.enum(['timeout', 'maxHold', 'deadline'])), why: text })),
  /** The time of the latest override on the Node that this state accounts for. */
  overrodeAt: time,
  /** When the Event DrainBlocked was last written, and whether the message before an override has been sent. */
  announcedAt: time,
  notified: flag,
  /** Some of the pods that may still run. Empty once they had stopped with the action open, and absent until we have looked. */
  running: text,
  /** The latest end of a grace period that has begun, of a hold or a pause, and of a refusal that is honoured. */
  graceEndsAt: time,
  holdEndsAt: time,
  refusalEndsAt: time,
  /** The latest end of one that a rule has shortened after it had begun, counted from then. */
  cappedUntil: time,
  /** Of the pods that are yet to be evicted: the longest grace period, and the first that the deadline calls for. */
  longestGraceSeconds: time,
  nextEvictionBy: time,
  /** It called for one in the course of the last pass, and that pod has yet to go. */
  evictionDue: flag,
  /** The start of the present run of failed passes. */
  failingSince: time,
  /** One of them came so late that a pass before it may have been lost. */
  passLost: flag,
  /** When the next pass is due. */
  dueAt: time,
  /** How many passes have come sooner than the usual pace. */
  hastened: z.optional(z.number()),
  /** By a controller's UID, when we first evicted a pod that it had put on the node in spite of the cordon. */
  returningSince: z._default(z.record(z.string(), z.number()), () => ({})),
  /** By the start of an owner's UID, the second of the drain's clock from which its last replica was spared. */
  spared: z._default(z.record(z.string(), z.number()), () => ({})),
  usesVolumes: flag,
  /** When the last pod had stopped. */
  emptyAt: time,
  balancers: z.optional(balancers),
  evicted: count,
  deleted: count,
  /** How many refusals and holds were overridden without a delete. */
  overridden: count,
  /** A few of the overrides, each with its reason. */
  overrides: strings,
  /** About the drain as a whole, and so not crowded out by notes about pods. */
  warnings: strings,
  notes: strings,
  /** Which pods were replaced first, which were not and why. There may be many, so they crowd out no other note. */
  replacements: z.optional(z.array(z.string())),
  /** Only of a launch. A Ready condition from before this is left over from an earlier boot. */
  bootedAt: time,
  /** Only of a launch: when its last good pass ended, and why we cannot vouch for all of it, if we cannot. */
  seenAt: time,
  gap: text,
  /** Only of a launch that follows an abandoned one: its time, in place of launch.timeout. */
  extendedSeconds: time,
});

/** A stored format. A launch shares it with a drain, because it drains a node that joins on its way to the warm pool. */
export const waitStateSchema = storedAs({ failingSince: 'blindSince', nextEvictionBy: 'nextSignalBy' }, fields);

/** What one pass hands to the next. */
export type WaitState = Readonly<z.infer<typeof fields>>;

/** The state of a drain that has not begun, less what is known already. */
export const newWaitState = (known: Partial<WaitState> = {}): WaitState => fields.parse(known);

/** The first state of an execution that follows one which was stopped: it gives up only once it has seen the pods. */
export const resumedState = (deadline: number): Pick<WaitState, 'holdEndsAt'> => ({ holdEndsAt: deadline });
