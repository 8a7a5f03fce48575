import { z } from 'zod';
import { wording } from '../../infra/config/input-error.ts';
import { COMMON_MODES, FAULT_MODES, FAULT_SERVICES } from '../faults.ts';
import { durationMs } from './duration.ts';
import { boot, count, idAfter, instanceId, isCountable, NOT_COUNTABLE, transition } from './inventory.ts';
import { manifestsIn } from './manifests.ts';
import { releaseName, stackSource } from './release.ts';

const trigger = z.strictObject({
  operation: z.string(),
  target: z.string().optional(),
  caller: z.string().optional(),
  nth: z.int().min(1).default(1),
  when: z.enum(['before', 'after']).default('before'),
});

const deliver = z.int().min(0).max(100).default(1);
const warmPool = z.literal('WarmPool').optional();
const size = z.int().min(0).optional();
const pods = z.strictObject({ node: z.string(), labels: z.record(z.string(), z.string()).default({}) });
const map = z.record(z.string(), z.unknown());

function step<Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) {
  return z
    .strictObject({ at: durationMs.optional(), on: trigger.optional(), ...shape })
    .transform((fields) => ({ ...fields, step: name }));
}

function schemasIn(folder: string) {
  return {
    terminate: step('terminate', {
      terminate: instanceId,
      to: warmPool,
      replace: z.boolean().default(false),
      deliver,
      count,
    }).refine((entry) => isCountable(entry.terminate, entry.count), NOT_COUNTABLE),
    launch: step('launch', {
      launch: instanceId,
      node: z.string().optional(),
      group: z.string().optional(),
      zone: z.string().optional(),
      stale: z.boolean().optional(),
      from: warmPool,
      to: warmPool,
      ...boot,
      deliver,
    }).refine(({ from, to }) => !(from && to), 'takes from or to, not both'),
    spot: step('spot', { spot: instanceId, late: durationMs.default(0), deliver }),
    replaceRootVolume: step('replaceRootVolume', { replaceRootVolume: instanceId, deliver }),
    kill: step('kill', { kill: instanceId }),
    kubeletDown: step('kubeletDown', { kubeletDown: z.string() }),
    kubeletUp: step('kubeletUp', { kubeletUp: z.string() }),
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
    evictPods: step('evictPods', { evictPods: pods }),
    deletePods: step('deletePods', { deletePods: pods }),
    fault: step('fault', {
      fault: z.enum(FAULT_SERVICES),
      mode: z.enum(FAULT_MODES),
      for: durationMs.optional(),
      rate: z.int().min(0).optional(),
      operation: z.string().optional(),
      caller: z.string().optional(),
      times: z.int().min(1).optional(),
    }).refine(({ fault, mode }) => fault === 'kubernetes' || COMMON_MODES.some((common) => common === mode), {
      path: ['mode'],
      error: `is only for kubernetes. The other services take ${COMMON_MODES.join(', ')}`,
    }),
    paging: step('paging', { paging: z.strictObject({ size: z.int().min(1) }) }),
    abort: step('abort', { abort: z.string() }),
    event: step('event', { event: map }),
    rotate: step('rotate', { rotate: z.unknown() }),
    resize: step('resize', { resize: z.string(), desired: size, by: z.int().optional(), max: size })
      .refine(({ desired, by, max }) => (desired ?? by ?? max) !== undefined, 'needs desired, by or max')
      .refine(({ desired, by }) => desired === undefined || by === undefined, 'takes desired or by, not both'),
    newTemplate: step('newTemplate', { newTemplate: z.string(), ...boot }),
    tag: step('tag', {
      tag: z.string(),
      tags: z.record(z.string(), z.string().nullable()),
      only: z.boolean().default(false),
    }),
    complete: step('complete', { complete: instanceId, result: z.enum(['CONTINUE', 'ABANDON']).default('CONTINUE') }),
    deleteHook: step('deleteHook', { deleteHook: z.string(), transition }),
    deleteTargetGroup: step('deleteTargetGroup', { deleteTargetGroup: z.string() }),
    deregister: step('deregister', { deregister: instanceId, targetGroup: z.string().optional() }),
    register: step('register', { register: instanceId, targetGroup: z.string() }),
    deleteCluster: step('deleteCluster', { deleteCluster: z.literal(true) }),
    deploy: step('deploy', {
      deploy: map.refine((value) => !('release' in value), {
        path: ['release'],
        error: 'goes beside deploy, not in it',
      }),
      release: releaseName,
    }).transform(({ deploy, release: name, ...fields }) => {
      const { config, release } = stackSource(deploy.config ?? deploy, name, 'the config of a deploy step');
      return { ...fields, deploy: config, release };
    }),
    destroy: step('destroy', { destroy: z.literal(true) }),
  };
}

type Schemas = ReturnType<typeof schemasIn>;

/** One entry of the timeline. It has either `at` or `on`, and its durations are in milliseconds. */
export type Step = z.infer<Schemas[keyof Schemas]>;

/** The step of one kind. */
export type StepOf<Name extends Step['step']> = Extract<Step, { step: Name }>;

/** A step is known by the key that names it, so that its errors are about that step and not about all of them. */
function stepIn(folder: string): z.ZodType<Step> {
  const schemas = schemasIn(folder);
  const names = Object.keys(schemas) as (keyof Schemas)[];
  return map.transform((entry, context) => {
    const name = names.find((candidate) => candidate in entry);
    if ('release' in entry && name !== 'deploy') {
      context.addIssue({ code: 'custom', path: ['release'], message: 'goes only with a deploy step' });
      return z.NEVER;
    }
    if (!name) {
      const keys = Object.keys(entry).filter((key) => key !== 'at' && key !== 'on');
      context.addIssue(`${keys[0] ? `unknown step "${keys[0]}"` : 'names no step'}. The steps are ${names.join(', ')}`);
      return z.NEVER;
    }
    if ('at' in entry === 'on' in entry) {
      const message = 'at' in entry ? 'cannot go with on' : 'is required, unless the step has on';
      context.addIssue({ code: 'custom', path: ['at'], message });
    }
    const result = schemas[name].safeParse(entry, { error: wording });
    for (const issue of result.error?.issues ?? []) context.addIssue({ ...issue });
    return result.data ?? z.NEVER;
  });
}

function spelledOut(entry: Step): Step[] {
  if (entry.step !== 'terminate' || entry.count === undefined) return [entry];
  return Array.from({ length: entry.count }, (_, index) => ({ ...entry, terminate: idAfter(entry.terminate, index) }));
}

/** The `timeline` key of a scenario in some folder. */
export function stepsIn(folder: string): z.ZodType<Step[]> {
  return z.array(stepIn(folder)).transform((steps) => steps.flatMap(spelledOut));
}
