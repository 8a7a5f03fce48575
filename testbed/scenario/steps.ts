import { z } from 'zod';
import { wording } from '../../infra/config/input-error.ts';
import { FAULT_MODES, FAULT_SERVICES } from '../faults.ts';
import { durationMs } from './duration.ts';
import { manifestsIn } from './manifests.ts';

/** An EC2 instance's id. */
export const instanceId = z.string().regex(/^i-[0-9a-z]{1,17}$/, 'must be an instance id, such as i-0000000000000000a');

function stepsIn(folder: string) {
  const step = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
    z.strictObject({ at: durationMs, ...shape }).transform((fields) => ({ ...fields, step: name }));
  return {
    terminate: step('terminate', {
      terminate: instanceId,
      replace: z.boolean().default(false),
      deliver: z.int().min(0).max(100).default(1),
    }),
    join: step('join', { join: instanceId, node: z.string() }),
    apply: step('apply', { apply: manifestsIn(folder) }),
    delete: step('delete', {
      delete: z.strictObject({
        apiVersion: z.string(),
        kind: z.string(),
        name: z.string(),
        namespace: z.string().optional(),
      }),
    }),
    fault: step('fault', {
      fault: z.enum(FAULT_SERVICES),
      mode: z.enum(FAULT_MODES),
      for: durationMs.optional(),
      rate: z.int().min(0).optional(),
    }),
    event: step('event', { event: z.record(z.string(), z.unknown()) }),
  };
}

type Steps = ReturnType<typeof stepsIn>;

/** One entry of the timeline. Its durations are in milliseconds. */
export type Step = z.infer<Steps[keyof Steps]>;

/** A step is known by the key that names it, so that its errors are about that step and not about all of them. */
export function stepIn(folder: string): z.ZodType<Step> {
  const steps = stepsIn(folder);
  const names = Object.keys(steps) as (keyof Steps)[];
  return z.record(z.string(), z.unknown()).transform((entry, context) => {
    const name = names.find((candidate) => candidate in entry);
    if (!name) {
      const keys = Object.keys(entry).filter((key) => key !== 'at');
      context.addIssue(`${keys[0] ? `unknown step "${keys[0]}"` : 'names no step'}. The steps are ${names.join(', ')}`);
      return z.NEVER;
    }
    const result = steps[name].safeParse(entry, { error: wording });
    for (const issue of result.error?.issues ?? []) context.addIssue({ ...issue });
    return result.data ?? z.NEVER;
  });
}
