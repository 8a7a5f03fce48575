// The ways in which a `rotate` execution starts: an operator, a maintenance notice, the sweeper, or its predecessor.
import * as z from 'zod/mini';
import {
  BATCH_PATTERN,
  clip,
  DEFAULT_ROTATION,
  DURATION_FORMS,
  parseBatch,
  parseSeconds,
  parseSelector,
} from '../model/index.ts';
import { type Order, type Rotation, rotationSchema } from './rotation.ts';

/** The list travels in the execution's state, which holds 256 KB. */
const MOST_INSTANCES = 1000;
const LONGEST_SELECTOR = 4000;
/** An execution may run for a year. */
const LONGEST_SECONDS = 365 * 86_400;

/** What `{}` means. */
const DEFAULT_ORDER: Order = {
  kind: 'operator',
  select: 'stale',
  batch: DEFAULT_ROTATION.batch,
  usualBatch: true,
  dryRun: false,
};

const unique = z.transform((list: string[]) => [...new Set(list)]);
const listOf = (pattern: RegExp) =>
  z.pipe(z.array(z.string().check(z.regex(pattern))).check(z.minLength(1), z.maxLength(MOST_INSTANCES)), unique);
const selector = z.pipe(
  z.union([z.string(), z.record(z.string(), z.string())]),
  z.transform((value) => (JSON.stringify(value).length > LONGEST_SELECTOR ? undefined : parseSelector(value))),
);
const numberOrText = z.union([z.number(), z.string()]);
const batch = z.pipe(numberOrText.check(z.refine((it) => BATCH_PATTERN.test(String(it)))), z.transform(parseBatch));
const seconds = z.pipe(
  z.pipe(
    numberOrText,
    z.transform((it: string | number) => parseSeconds(it)),
  ),
  z.number().check(z.minimum(0), z.maximum(LONGEST_SECONDS)),
);
const moment = z.union([z.iso.datetime({ offset: true }), z.iso.datetime({ offset: true, precision: -1 })]);
const operatorInput = z.partial(
  z.strictObject({
    groups: listOf(/^[ -~]{1,255}$/),
    select: z.enum(['stale', 'all']),
    instances: listOf(/^i-[0-9a-z]{1,17}$/),
    nodes: listOf(/^[a-z0-9][a-z0-9.-]{0,252}$/),
    selector: selector.check(z.refine(Boolean)),
    batch,
    soak: seconds,
    until: z.union([seconds, moment]),
    dryRun: z.boolean(),
  }),
);
const MUST_BE = new Map([
  ['groups', 'a list of one or more group names'],
  ['select', '"stale" or "all"'],
  ['instances', `a list of 1 to ${MOST_INSTANCES} instance ids`],
  ['nodes', `a list of 1 to ${MOST_INSTANCES} Node names`],
  ['selector', 'a label selector, such as "team=web,tier in (a,b)" or {"team": "web"}'],
  ['batch', 'a whole number from 1, or a percentage from "1%" to "100%"'],
  ['soak', `a duration: ${DURATION_FORMS}`],
  ['until', 'a duration such as "4h", or a time with its zone such as "2030-01-31T06:00:00Z"'],
  ['dryRun', 'true or false'],
]);

const resumed = z.strictObject({ resume: rotationSchema });
const rollback = z.strictObject({ heal: z.string() });
const due = z.strictObject({ due: z.string() });
const forgetting = z.strictObject({ forget: z.array(z.string()) });
const fromHealth = z.object({ event: z.looseObject({ source: z.literal('aws.health') }) });
const text = z.nullish(z.string());
const noticeSchema = z.object({
  resources: z.nullish(z.array(z.string())),
  detail: z.object({
    statusCode: text,
    eventRegion: text,
    affectedEntities: z.nullish(z.array(z.object({ entityValue: text, status: text }))),
  }),
});

/** The instances for which an AWS Health notice still announces maintenance. It names each by its id or its ARN. */
function instancesInNotice(event: unknown, region: string): string[] {
  const notice = noticeSchema.safeParse(event).data;
  if (!notice) return [];
  const { statusCode, eventRegion, affectedEntities } = notice.detail;
  // Another region's notices are sent here too, as backups.
  if (statusCode === 'closed' || (eventRegion ?? region) !== region) return [];
  const named = affectedEntities?.length
    ? affectedEntities.filter(({ status }) => status !== 'RESOLVED').map(({ entityValue }) => entityValue ?? '')
    : (notice.resources ?? []);
  return [...new Set(named.flatMap((name) => /(?:^|:instance\/)(i-[0-9a-z]+)$/.exec(name)?.[1] ?? []))];
}

/** Reads an operator's input. Gives the order, or a sentence for each field that is wrong. */
function readOrder(input: unknown, now: number): Order | string[] {
  const { data, error } = operatorInput.safeParse(input);
  if (data) {
    const { soak: soakSeconds, until: end, ...rest } = data;
    const until = typeof end === 'string' ? Date.parse(end) : end === undefined ? undefined : now + end * 1000;
    return { ...DEFAULT_ORDER, ...rest, usualBatch: !data.batch, soakSeconds, until };
  }
  const shown = (value: unknown): string => clip(JSON.stringify(value) ?? 'nothing', 80);
  const wrong = error.issues.flatMap((it) => (it.code === 'unrecognized_keys' ? it.keys : (it.path[0] ?? [])));
  if (wrong.length === 0) return [`The input must be a JSON object, such as {}, and is ${shown(input)}.`];
  const sentence = ([field, value]: [string, unknown]): string =>
    MUST_BE.has(field)
      ? `${field} must be ${MUST_BE.get(field)}, and is ${shown(value)}.`
      : `${clip(field, 80)} is not a field. The fields are ${[...MUST_BE.keys()].join(', ')}.`;
  const fields = Object.entries(input as object).filter(([field]) => wrong.includes(field));
  return fields.slice(0, 10).map(sentence);
}

function orderIn(input: unknown, region: string, now: number): Order | string[] {
  const group = rollback.safeParse(input).data?.heal;
  if (group) return { ...DEFAULT_ORDER, kind: 'heal', groups: [group] };
  const drifted = due.safeParse(input).data?.due;
  if (drifted) return { ...DEFAULT_ORDER, unattended: true, groups: [drifted] };
  const event = fromHealth.safeParse(input).data?.event;
  if (!event) return readOrder(input, now);
  return { ...DEFAULT_ORDER, kind: 'maintenance', select: 'all', instances: instancesInNotice(event, region) };
}

/** The rotation that an execution's input asks for, or what is wrong with it. */
export function readRotation(input: unknown, execution: string, region: string, now: number): Rotation | string {
  const carried = resumed.safeParse(input).data?.resume;
  if (carried) return carried;
  const order = orderIn(input, region, now);
  if (Array.isArray(order)) return order.join(' ');
  return rotationSchema.parse({ order, name: execution, startedAt: now });
}

/** The groups that a deployment has let go, if all that the input asks is to remove their tag of a tried template. */
export const groupsToForget = (input: unknown): string[] | undefined => forgetting.safeParse(input).data?.forget;
