// A random cluster whose nodes are drained with no fault, for `plan` to be asked about first.
import * as fc from 'fast-check';
import { drawn, maybe, oneOf, sometimes } from '../dice.ts';
import { manifestsOf, namespacesOf, POOL } from '../manifests.ts';
import { names } from '../names.ts';
import { runsOnce } from '../plan.ts';
import { namespace, rulesFrom, rulesIn, subject } from '../rules.ts';

const BUDGETS = {
  'one at a time': [{ maxUnavailable: 1 }],
  half: [{ minAvailable: '50%' }],
  'keeps one': [{ minAvailable: 1 }],
  'keeps none': [{ minAvailable: 0 }],
  never: [{ maxUnavailable: 0 }],
  'lets unready go': [{ minAvailable: 1, unhealthyPodEvictionPolicy: 'AlwaysAllow' }],
  two: [{ maxUnavailable: 1 }, { minAvailable: 0 }],
};

const workload = fc.record({
  kind: oneOf(
    'Deployment',
    'Deployment',
    'Deployment',
    'Deployment',
    'StatefulSet',
    'StatefulSet',
    'Pod',
    'Job',
    'DaemonSet',
  ),
  replicas: oneOf<number>(2, 1, 2, 3, 4),
  graceSeconds: oneOf(30, 30, 5, 120, 400),
  shutdown: oneOf<number | 'never'>(1, 1, 4, 20, 'never'),
  startup: oneOf<number | 'never'>(1, 1, 1, 10, 10, 45, 150, 'never'),
  budgets: maybe(55, oneOf('one at a time', 'one at a time', ...(Object.keys(BUDGETS) as (keyof typeof BUDGETS)[]))),
  denied: maybe(10, oneOf('evictions', 'deletes', 'both')),
  marked: sometimes(10),
  critical: sometimes(15),
  recreate: sometimes(15),
  namespace,
});

const rule = fc.record({
  subject,
  timeoutSeconds: maybe(50, oneOf(30, 10, 120)),
  onTimeout: maybe(30, oneOf('delete', 'retain')),
  maxGraceSeconds: maybe(35, oneOf(60, 5)),
  replaceFirst: maybe(40, oneOf(false, true, true)),
});

const choices = fc.record({
  victims: oneOf(1, 1, 2),
  /** Another node has some of the pods, and stays. */
  hasNeighbour: sometimes(50),
  timeout: oneOf(60, 30, 180),
  maxHold: oneOf(600, 300),
  deadline: maybe(15, oneOf(200, 420)),
  onTimeout: oneOf('delete', 'delete', 'delete', 'delete', 'retain'),
  replaceFirst: sometimes(35),
  rules: fc.array(rule, { maxLength: 2 }),
  workloads: fc.array(workload, { minLength: 1, maxLength: 4 }),
});

type Workload = typeof workload extends fc.Arbitrary<infer T> ? T : never;

function objectsOf({ budgets, ...given }: Workload, index: number, hasDeadline: boolean): object[] {
  // No plan can know how much of its grace period a pod needs, and near a deadline the outcome hangs on that.
  const shutdown = hasDeadline ? 'never' : given.shutdown;
  const unchanging = { replacementsFail: false, finishesAt: undefined, otherTool: undefined };
  const it = { ...given, ...unchanging, shutdown, budget: 'none' } as const;
  const app = names.workload(index);
  const specs = budgets && it.kind !== 'DaemonSet' ? BUDGETS[budgets] : [];
  const pdbs = specs.map((spec, number) => ({
    ...{ apiVersion: 'policy/v1', kind: 'PodDisruptionBudget' },
    metadata: { name: `${app}-${number}`, namespace: it.namespace ?? 'default' },
    spec: { ...spec, selector: { matchLabels: { app } } },
  }));
  return [...manifestsOf(runsOnce(it) ? { ...it, replicas: 1 } : it, index), ...pdbs];
}

/** A scenario, as its file would hold it. */
export interface ForecastScenario {
  readonly config: object;
  readonly timeline: readonly { readonly terminate: string }[];
}

/** The scenario that a seed stands for. */
export async function forecastScenarioFor(seed: number): Promise<ForecastScenario> {
  const { victims: length, hasNeighbour, rules, workloads, deadline, ...drain } = await drawn(choices, seed);
  const victims = Array.from({ length }, (_, index) => ({ id: names.instance(index), node: names.node(index) }));
  const others = [
    ...(hasNeighbour ? [{ id: 'i-0c', node: 'neighbour' }] : []),
    { id: names.spare, node: 'spare', spare: true },
  ];
  const scenario = {
    config: {
      ...{ clusterName: 'demo', groups: ['workers'] },
      drain: { ...drain, ...(deadline && { deadline }) },
      ...rulesIn(rulesFrom(rules, workloads.length)),
    },
    groups: [{ name: 'workers', retain: true, labels: POOL }],
    instances: [...victims, ...others].map((instance) => ({ ...instance, labels: POOL })),
    manifests: [
      ...namespacesOf(workloads),
      ...workloads.flatMap((it, index) => objectsOf(it, index, deadline !== undefined)),
    ],
    timeline: victims.map(({ id }) => ({ at: 0, terminate: id })),
  };
  return scenario;
}
