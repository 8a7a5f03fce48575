import { z } from 'zod';
import type { Report } from '../report/report.ts';

/** The fields that a check may name. A misspelled one would match nothing, and `count: 0` would then always hold. */
const FIELDS = {
  actions: ['instance', 'transition', 'hook', 'openedAt', 'closedAt', 'result', 'closedBy', 'heartbeats'],
  executions: [
    'machine',
    'name',
    'status',
    'startedAt',
    'endedAt',
    'transitions',
    'historyEvents',
    'stateBytes',
    'output',
    'error',
    'cause',
  ],
  pods: [
    'namespace',
    'name',
    'uid',
    'node',
    'instance',
    'owner',
    'labels',
    'boundAt',
    'readyAt',
    'unreadyAt',
    'releasedAt',
    'restoredAt',
    'signalledAt',
    'graceSeconds',
    'signalledBy',
    'endedAt',
    'ended',
  ],
  outages: ['namespace', 'owner', 'replicas', 'from', 'to'],
  events: ['at', 'type', 'reason', 'kind', 'name', 'message'],
  nodes: ['name', 'instance', 'unschedulable', 'labels', 'annotations', 'taints'],
  instances: ['id', 'group', 'zone', 'state', 'version', 'stale', 'power'],
  requests: ['at', 'service', 'caller', 'operation', 'target', 'dryRun', 'status'],
  targets: ['targetGroup', 'instance', 'port', 'deregisteredAt', 'drainedAt'],
  groups: ['name', 'desired', 'max', 'suspended', 'tags', 'hooks'],
  capacity: ['at', 'readyNodes'],
  volumes: ['name', 'node', 'detachedAt'],
  metrics: ['at', 'name', 'value', 'dimensions', 'namespace'],
  notifications: ['at', 'topic', 'subject', 'message'],
  deployments: ['at', 'operation', 'status', 'reason', 'endedAt'],
  handovers: ['at', 'machine', 'execution', 'from', 'to', 'input'],
  warnings: ['subject', 'message'],
} as const satisfies { [List in keyof Report]?: Report[List] extends (infer Row)[] ? (keyof Row)[] : never };

/** A list of the report that checks can be made on. */
export type ListName = keyof typeof FIELDS;

/** The names of those lists. */
export const LIST_NAMES = Object.keys(FIELDS) as ListName[];

const range = z
  .strictObject({ min: z.number().optional(), max: z.number().optional() })
  .refine(({ min, max }) => min !== undefined || max !== undefined, 'needs min or max');

function patternOn(fields: readonly string[]) {
  return z.strictObject(Object.fromEntries(fields.map((field) => [field, z.unknown().optional()])));
}

function checksOn(list: ListName) {
  const pattern = patternOn(FIELDS[list]);
  const count = z.union([z.int(), range], 'must be a number, or { min, max }');
  return z
    .array(z.strictObject({ where: pattern.default({}), count: count.default({ min: 1 }), each: pattern.default({}) }))
    .optional();
}

/** The `expect` key of a scenario. */
export const expectations = z.strictObject({
  ...(Object.fromEntries(LIST_NAMES.map((list) => [list, checksOn(list)])) as Record<
    ListName,
    ReturnType<typeof checksOn>
  >),
  serving: z.array(z.strictObject({ labels: z.record(z.string(), z.string()), atLeast: z.int().min(1) })).optional(),
  completedAfterPods: z.literal(true).optional(),
  readyNodes: z.strictObject({ atLeast: z.int().min(1) }).optional(),
  movesAtMost: z.int().min(0).optional(),
  usage: patternOn(['transitions', 'lambdaRequests', 'lambdaGbSeconds', 'dollars', 'sweeps']).optional(),
});

export type Expectations = z.infer<typeof expectations>;
