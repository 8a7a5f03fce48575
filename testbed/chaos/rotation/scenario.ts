// Writes a rotation's plan out as a scenario.
import { namespacesOf, POOL } from '../manifests.ts';
import { FOREIGN } from '../names.ts';
import { rulesIn } from '../rules.ts';
import { LABEL, manifestsOf } from './manifests.ts';
import {
  AMPLE_MAX,
  type Disturbance,
  type Group,
  type Image,
  MAX_HOLD_SECONDS,
  type RotationPlan,
  STARTS_AT,
} from './plan.ts';

/** `launch.warmup`. */
export const WARMUP_SECONDS = 45;
/** The stand-in has no health checks, so a step replaces a dead instance this long after its warning or its death. */
const REPLACED_AFTER = { spot: 130, kill: 70 };
/** Sweeps do not keep a run going, so a last step waits for the one that rolls back, or finds drift. */
const SWEEP_SECONDS = { stop: 190, other: 65 };

const GATES = { on: {}, off: { enabled: false }, 'wants-label': { requiredLabels: LABEL } };
const PRESSURE = { key: 'node.kubernetes.io/disk-pressure', effect: 'NoSchedule' };

function bootOf({ joinSeconds }: Pick<Group, 'joinSeconds'>, image: Image): object {
  return {
    labels: { ...POOL, ...(image !== 'lacks-label' && LABEL) },
    taints: image === 'under-pressure' ? [PRESSURE] : [],
    joinsAfter: image === 'never-joins' ? 'never' : joinSeconds,
    readyAfter: image === 'never-ready' ? 'never' : 2,
  };
}

function configOf(plan: RotationPlan, maxHold: number): object {
  return {
    clusterName: 'demo',
    groups: plan.groups.map(({ name, gate, warmPool }) => ({
      name,
      launch: { ...GATES[gate], timeout: plan.launchSeconds, warmup: WARMUP_SECONDS },
      ...(warmPool && { warmPool: { minSize: 1, ...warmPool } }),
    })),
    drain: { timeout: plan.timeoutSeconds, maxHold, ...(plan.replaceFirst && { replaceFirst: true }) },
    ...rulesIn(plan.rules),
    ...(plan.startedBy === 'drift' && { rotation: { onDrift: true } }),
  };
}

function groupOf(group: Group): object {
  const { name, full, size, suspended, refusesToTerminateLaunching } = group;
  return {
    name,
    max: full ? size : AMPLE_MAX,
    refusesToTerminateLaunching,
    suspended: suspended ? ['AZRebalance'] : [],
    ...bootOf(group, 'good'),
  };
}

function instancesOf({ name: group, instances, warmPool, ...it }: Group, index: number): object[] {
  const shared = { group, labels: { ...POOL, ...LABEL }, protected: it.protected };
  return [
    ...instances.map(({ cordoned, ...instance }) => ({ ...instance, ...shared, unschedulable: cordoned })),
    ...(warmPool ? [{ id: `i-0d${index}`, group, warm: true, stale: true }] : []),
  ];
}

function stepsOf({ at, what, group, instance, image }: Disturbance, plan: RotationPlan): object[] {
  const replaced = (after: number): object => ({ at: at + after, terminate: instance, replace: true });
  const boot = bootOf(plan.groups.find(({ name }) => name === group) as Group, image);
  return {
    stop: [{ at, abort: 'rotate' }],
    restart: [
      { at, abort: 'rotate' },
      { at: at + 10, rotate: { batch: plan.batch } },
    ],
    spot: [{ at, spot: instance }, replaced(REPLACED_AFTER.spot)],
    kill: [{ at, kill: instance }, replaced(REPLACED_AFTER.kill)],
    'scale-in': [{ at, resize: group, by: -1 }],
    remove: [{ at, terminate: instance }],
    'scale-out': [{ at, resize: group, by: 1, max: AMPLE_MAX }],
    template: [{ at, newTemplate: group, ...boot }],
    deploy: [{ at, deploy: { config: configOf(plan, MAX_HOLD_SECONDS + 30) } }],
    pause: [{ at, tag: group, tags: { 'eks-node-lifecycle/pause': 'true' } }],
  }[what];
}

function timelineOf(plan: RotationPlan): object[] {
  const { startedBy, batch, disturbances } = plan;
  // A restart that finds nothing to replace leaves the stopped rotation to the sweeper too.
  const stops = ({ what }: Disturbance): boolean => what === 'stop' || what === 'restart';
  const sweptAt = disturbances.map((it) => it.at + SWEEP_SECONDS[stops(it) ? 'stop' : 'other']);
  return [
    ...(startedBy === 'operator' ? [{ at: STARTS_AT.operator, rotate: { batch } }] : []),
    ...disturbances.flatMap((disturbance) => stepsOf(disturbance, plan)),
    { at: Math.max(SWEEP_SECONDS.other, ...sweptAt), tag: 'foreign', tags: {} },
  ];
}

/** A scenario, as its file would hold it. With `release`, it runs that commit's build. */
export function rotationScenarioFor(plan: RotationPlan, release?: string): object {
  return {
    ...(release !== undefined && { release }),
    config: configOf(plan, MAX_HOLD_SECONDS),
    groups: plan.groups.map(groupOf),
    instances: [
      ...plan.groups.flatMap(instancesOf),
      { id: FOREIGN.instance, group: 'foreign', node: FOREIGN.node, stale: true },
    ],
    manifests: [...namespacesOf(plan.workloads), ...plan.workloads.flatMap(manifestsOf)],
    timeline: timelineOf(plan),
    patience: '45m',
  };
}
