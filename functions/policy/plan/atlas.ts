// Looks things up in a whole cluster. It is built once, so that a plan of every node takes time in step with the pods.
import { type Budget, type Keeper, type Node, type Pdb, type Pod, revisionOf, serves } from '../../model/index.ts';
import { pdbsCovering } from '../drain/index.ts';
import type { Facts } from './types.ts';

/** For a workload whose pods do not show how long they took to start. */
const USUAL_STARTUP_MS = 30_000;
/** A pod that turned Ready later than this had been Ready before. */
const LONGEST_STARTUP_MS = 30 * 60_000;
/** A new pod must be scheduled too, and may start more slowly than the last one did. */
const withMargin = (ms: number): number => ms * 1.25 + 10_000;

/** The facts, with their indexes. */
export interface Atlas extends Facts {
  readonly cordoned: readonly Node[];
  /** The names of the Nodes whose kubelet does not report. */
  readonly silentNodes: ReadonlySet<string | undefined>;
  podsOn(node: string): readonly Pod[];
  /** `Kind/name`, of a Deployment where its ReplicaSet has one. Absent for a pod that nothing keeps running. */
  workloadOf(pod: Pod): string | undefined;
  /** The pods of a pod's workload, itself among them. */
  replicasOf(pod: Pod): readonly Pod[];
  budgetsOf(pod: Pod): readonly Budget[];
  podsUnder(budget: Pdb): readonly Pod[];
  keeperOf(pod: Pod): Keeper | null | undefined;
  /** How long a replacement is expected to take until it is Ready. */
  startupMsOf(pod: Pod): number;
}

/** Indexes the facts. */
export function atlasOf(facts: Facts): Atlas {
  const { nodes, pods, budgets, keepers } = facts;
  const keeperOf = ({ controller }: Pod) => controller && keepers.get(controller.uid);
  const workloadOf = (pod: Pod): string | undefined => {
    const { controller } = pod;
    if (!controller || pod.mirror || keeperOf(pod) === null) return undefined;
    const deployment = revisionOf(pod) && { kind: 'Deployment', name: revisionOf(pod)?.name };
    const parent = controller.kind === 'ReplicaSet' && (keeperOf(pod) ? keeperOf(pod)?.parent : deployment);
    const { kind, name } = parent || controller;
    return `${kind}/${name}`;
  };
  const keyOf = (pod: Pod): string => `${pod.namespace}/${workloadOf(pod) ?? pod.uid}`;
  const [byNode, byWorkload] = [Map.groupBy(pods, ({ nodeName }) => nodeName), Map.groupBy(pods, keyOf)];

  const inNamespace = Map.groupBy(budgets, ({ namespace }) => namespace);
  const cover = (pod: Pod): Budget[] => pdbsCovering(pod, inNamespace.get(pod.namespace) ?? []);
  const covering = new Map(pods.map((pod) => [pod.uid, cover(pod)]));
  const pairs = pods.flatMap((pod) => covering.get(pod.uid)?.map(({ uid }) => ({ uid, pod })) ?? []);
  const byBudget = new Map(
    [...Map.groupBy(pairs, ({ uid }) => uid)].map(([uid, all]) => [uid, all.map((it) => it.pod)]),
  );

  const quickest = (replicas: readonly Pod[]): number => {
    const times = replicas.filter(serves).map(({ readyChangedAt = Infinity, startedAt }) => readyChangedAt - startedAt);
    const least = times.reduce((a, b) => Math.min(a, b), Infinity);
    return least > LONGEST_STARTUP_MS ? USUAL_STARTUP_MS : withMargin(Math.max(0, least));
  };
  const startups = new Map([...byWorkload].map(([key, replicas]) => [key, quickest(replicas)]));
  return {
    ...facts,
    cordoned: nodes.filter(({ unschedulable }) => unschedulable),
    silentNodes: new Set(nodes.flatMap(({ name, unreachableSince }) => (unreachableSince === undefined ? [] : name))),
    podsOn: (node) => byNode.get(node) ?? [],
    workloadOf,
    replicasOf: (pod) => byWorkload.get(keyOf(pod)) ?? [],
    budgetsOf: (pod) => covering.get(pod.uid) ?? cover(pod),
    podsUnder: ({ uid }) => byBudget.get(uid) ?? [],
    keeperOf,
    startupMsOf: (pod) => startups.get(keyOf(pod)) ?? USUAL_STARTUP_MS,
  };
}
