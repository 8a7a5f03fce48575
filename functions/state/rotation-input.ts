// The ways in which a `rotate` execution starts: an operator, a maintenance notice, the sweeper, or its predecessor.
import * as z from 'zod/mini';
import { clip, parseSelector } from '../model/index.ts';
import { type Order, type Rotation, rotationSchema } from './rotation.ts';

/** The list travels in the execution's state, which holds 256 KB. */
const MOST_INSTANCES = 1000;
const LONGEST_SELECTOR = 4000;

/** What `{}` means. */
const DEFAULT_ORDER: Order = { kind: 'operator', select: 'stale', batch: { size: 1, percent: false }, dryRun: false };

const unique = z.transform((list: string[]) => [...new Set(list)]);
const listOf = (pattern: RegExp) =>
  z.pipe(z.array(z.string().check(z.regex(pattern))).check(z.minLength(1), z.maxLength(MOST_INSTANCES)), unique);
const selector = z.pipe(
  z.union([z.string(), z.record(z.string(), z.string())]),
  z.transform((value) => (JSON.stringify(value).length > LONGEST_SELECTOR ? undefined : parseSelector(value))),
);
const batch = z.pipe(
  z.union([z.number(), z.string()]).check(z.refine((value) => /^([1-9]\d{0,8}|[1-9]\d?%|100%)$/.test(String(value)))),
  z.transform((value) => ({ size: Number.parseInt(String(value), 10), percent: String(value).endsWith('%') })),
);
const operatorInput = z.partial(
  z.strictObject({
    groups: listOf(/^[ -~]{1,255}$/),
    select: z.enum(['stale', 'all']),
    instances: listOf(/^i-[0-9a-z]{1,17}$/),
    selector: selector.check(z.refine(Boolean)),
    batch,
    dryRun: z.boolean(),
  }),
);
const MUST_BE = new Map([
  ['groups', 'a list of one or more group names'],
  ['select', '"stale" or "all"'],
  ['instances', `a list of 1 to ${MOST_INSTANCES} instance ids`],
  ['selector', 'a label selector, such as "team=web,tier in (a,b)" or {"team": "web"}'],
  ['batch', 'a whole number from 1, or a percentage from "1%" to "100%"'],
  ['dryRun', 'true or false'],
]);

const resumed = z.strictObject({ resume: rotationSchema });
const rollback = z.strictObject({ heal: z.string() });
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
function readOrder(input: unknown): Order | string[] {
  const { data, error } = operatorInput.safeParse(input);
  if (data) return { ...DEFAULT_ORDER, ...data };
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

function orderIn(input: unknown, region: string): Order | string[] {
  const group = rollback.safeParse(input).data?.heal;
  if (group) return { ...DEFAULT_ORDER, kind: 'heal', groups: [group] };
  const event = fromHealth.safeParse(input).data?.event;
  if (!event) return readOrder(input);
  return { ...DEFAULT_ORDER, kind: 'maintenance', select: 'all', instances: instancesInNotice(event, region) };
}

/** The rotation that an execution's input asks for, or what is wrong with it. */
export function readRotation(input: unknown, execution: string, region: string, now: number): Rotation | string {
  const carried = resumed.safeParse(input).data?.resume;
  if (carried) return carried;
  const order = orderIn(input, region);
  if (Array.isArray(order)) return order.join(' ');
  return rotationSchema.parse({ order, name: execution, startedAt: now });
}

/** The groups that a deployment has let go, if all that the input asks is to remove their tag of a tried template. */
export const groupsToForget = (input: unknown): string[] | undefined => forgetting.safeParse(input).data?.forget;
