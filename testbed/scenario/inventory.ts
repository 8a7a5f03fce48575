// What a scenario says exists in the account at time zero.
import { z } from 'zod';
import { PROCESSES } from '../aws/group.ts';
import { durationMs, durationOrNeverMs } from './duration.ts';

/** An EC2 instance's id. */
export const instanceId = z.string().regex(/^i-[0-9a-z]{1,17}$/, 'must be an instance id, such as i-0000000000000000a');

/** How many entries one entry stands for. */
export const count = z.int().min(1).max(5000).optional();

/** The id that comes `offset` after another, counting in its last decimal digits. */
export function idAfter(id: string, offset: number): string {
  return id.replace(/\d*$/, (digits) => String(BigInt(digits) + BigInt(offset)).padStart(digits.length, '0'));
}

/** Refuses a `count` on an id that has no digits to count in. */
export function isCountable(id: string, howMany: number | undefined): boolean {
  return howMany === undefined || (/\d$/.test(id) && instanceId.safeParse(idAfter(id, howMany - 1)).success);
}

/** What to say when it is not. */
export const NOT_COUNTABLE = 'count needs an id that ends in enough digits, such as i-00000000000000001';

const taint = z.strictObject({
  key: z.string(),
  value: z.string().optional(),
  effect: z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']),
});

const NOT_A_QUANTITY = 'must be a quantity, such as 4, 500m or 16Gi';
const quantity = z
  .union([z.string(), z.number()], NOT_A_QUANTITY)
  .transform(String)
  .pipe(z.string().regex(/^\d+(\.\d+)?(m|k|[MGTPE]|[KMGTPE]i)?$/, NOT_A_QUANTITY));

const NOT_A_RESOURCE = 'is not a resource, such as cpu, memory, pods, hugepages-2Mi or nvidia.com/gpu';
const resource = z.string().regex(/^(cpu|memory|pods|ephemeral-storage|hugepages-\w+|[\w.-]+\/[\w.-]+)$/);

const imageId = z.string().regex(/^ami-[0-9a-z]+$/, 'must be an image id, such as ami-0000000000000000a');

/** What a Node registers with. */
const registration = {
  labels: z.record(z.string(), z.string()).optional(),
  taints: z.array(taint).optional(),
  allocatable: z
    .record(resource, quantity, { error: ({ code }) => (code === 'invalid_key' ? NOT_A_RESOURCE : undefined) })
    .optional(),
};

/** How an instance that starts becomes a Ready Node. */
export const boot = {
  ...registration,
  joinsAfter: durationOrNeverMs.optional(),
  readyAfter: durationOrNeverMs.optional(),
};

const instance = z
  .strictObject({
    id: instanceId,
    node: z.string().optional(),
    group: z.string().optional(),
    spare: z.boolean().default(false),
    age: durationMs.default(3600_000),
    zone: z.string().optional(),
    ...registration,
    unschedulable: z.boolean().optional(),
    stale: z.boolean().default(false),
    image: imageId.optional(),
    protected: z.boolean().default(false),
    warm: z.boolean().default(false),
    count,
  })
  .refine((entry) => isCountable(entry.id, entry.count), NOT_COUNTABLE);

/** The `instances` key. An entry with `count` stands for that many, with ids that count up and Nodes `NAME-1` on. */
export const instances = z.array(instance).transform((entries) =>
  entries.flatMap(({ count: length, ...entry }) =>
    length === undefined
      ? entry
      : Array.from({ length }, (_, index) => ({
          ...entry,
          id: idAfter(entry.id, index),
          node: entry.node && `${entry.node}-${index + 1}`,
        })),
  ),
);

const heartbeatTimeout = durationMs.pipe(z.number().min(30_000, 'is under 30s').max(7200_000, 'is over 2h'));

/** A hook's transition. */
export const transition = z.enum(['launch', 'terminate']).default('terminate');

const group = z.strictObject({
  name: z.string(),
  min: z.int().min(0).optional(),
  max: z.int().min(0).optional(),
  retain: z.boolean().default(false),
  refusesToTerminateLaunching: z.boolean().default(false),
  overrideImage: imageId.optional(),
  suspended: z.array(z.enum(PROCESSES)).default([]),
  refreshing: z.boolean().default(false),
  hookHeartbeatTimeout: heartbeatTimeout.optional(),
  version: z.enum(['$Latest', '$Default', 'number']).default('$Latest'),
  mixed: z.boolean().default(false),
  tags: z.record(z.string(), z.string()).default({}),
  ...boot,
  count,
});

/** The `groups` key. */
export const groups = z.array(group).transform(numbered);

/** An entry of `otherHooks`. */
export const otherHook = z.strictObject({
  name: z.string().regex(/^[\w/-]{1,255}$/, 'has only letters, digits, -, _ and /'),
  group: z.string().optional(),
  transition,
  heartbeatTimeout: heartbeatTimeout.default(3600_000),
});

/** An entry of `functions`. */
export const userFunction = z.strictObject({
  name: z.string().regex(/^[\w-]{1,64}$/, 'has only letters, digits, - and _'),
  doneAfter: durationOrNeverMs.default(0),
  behaviour: z.enum(['throws', 'hangs', 'rubbish']).optional(),
  takes: durationMs.default(0),
});

const countedIds = z
  .strictObject({ id: instanceId, count: count.unwrap() })
  .refine((entry) => isCountable(entry.id, entry.count), NOT_COUNTABLE)
  .transform((entry) => Array.from({ length: entry.count }, (_, index) => idAfter(entry.id, index)));

const balancer = {
  name: z.string().regex(/^[\w-]+$/, 'has only letters, digits, - and _'),
  instances: z.union([z.array(instanceId), countedIds], 'must be a list of ids, or { id, count }').default([]),
  delay: durationMs.default(300_000),
  count,
};

/** An entry with `count` stands for that many, named `NAME-1` on. */
function numbered<Entry extends { name: string; count?: number }>(entries: Entry[]): Entry[] {
  return entries.flatMap((entry) =>
    entry.count === undefined
      ? entry
      : Array.from({ length: entry.count }, (_, index) => ({ ...entry, name: `${entry.name}-${index + 1}` })),
  );
}

/** The `targetGroups` key. */
export const targetGroups = z
  .array(
    z.strictObject({
      ...balancer,
      ports: z.array(z.int().min(1).max(65_535)).min(1).optional(),
      type: z.enum(['instance', 'ip', 'lambda', 'alb']).default('instance'),
    }),
  )
  .transform(numbered);

/** The `classicLoadBalancers` key. */
export const classicLoadBalancers = z.array(z.strictObject(balancer)).transform(numbered);
