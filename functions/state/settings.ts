import * as z from 'zod/mini';
import { DEFAULT_SETTINGS, type Settings } from '../model/index.ts';
import { flag, parseJson } from './fields.ts';

const seconds = z.number().check(z.positive());
const drain = z.object({
  timeoutSeconds: z.nullable(seconds),
  maxHoldSeconds: seconds,
  deadlineSeconds: seconds,
  onTimeout: z.optional(z.enum(['delete', 'retain'])),
  waitForVolumes: flag,
  waitForLoadBalancers: flag,
});
const launch = z.object({
  enabled: z.boolean(),
  timeoutSeconds: seconds,
  warmupSeconds: z.number(),
  startupTaints: z.array(z.string()),
  requiredLabels: z.record(z.string(), z.string()),
});
// A hook outlives a deployment, so a field that its metadata lacks has its default.
const hookMetadata = z.object({ drain, launch: z.optional(z.partial(launch)) });

/** The settings in a hook's metadata, unless that is absent or not ours. */
export function parseSettings(metadata: string | null | undefined): Settings | undefined {
  const { drain, launch } = parseJson(hookMetadata, metadata) ?? {};
  return drain && { drain: { ...DEFAULT_SETTINGS.drain, ...drain }, launch: { ...DEFAULT_SETTINGS.launch, ...launch } };
}

/** Whether metadata is that of a hook which CloudFormation made, and will delete. */
export function isStacksMetadata(metadata: string | undefined): boolean {
  return parseSettings(metadata) !== undefined && !parseJson(z.object({ byTag: z.literal(true) }), metadata);
}
