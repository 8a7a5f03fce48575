// What drains would do, before any has begun.
import { type DrainSettings, type Node, OUTCOME_SUCCEEDS, type Pod, serves } from '../../model/index.ts';
import { isAskedTo } from '../node-changes.ts';
import { type Atlas, atlasOf } from './atlas.ts';
import { playDrains } from './play.ts';
import { planPod } from './pod-plan.ts';
import { mayGoTogether, withLastTurns, withLostRaces } from './races.ts';
import type { Facts, NodePlan, Played } from './types.ts';

export * from './types.ts';

/** The plan of some Nodes, and the pods that their drains would delete, or release to replace them first. */
export interface Plan {
  readonly nodes: NodePlan[];
  readonly deletes: Pod[];
  readonly releases: Pod[];
}

/** The cluster's clock may be ahead of ours, and no pod that exists already must seem to have come after the cordon. */
export function startOf({ pods }: Pick<Facts, 'pods'>, now: number): number {
  return pods.reduce((latest, pod) => Math.max(latest, pod.createdAt, pod.readyChangedAt ?? 0), now);
}

function reasonOf({ node, outcome }: Played, { dryRuns }: Atlas): string | undefined {
  const denial = dryRuns.cordons.get(node.name);
  if (denial) return `Its cordon is refused: ${denial}`;
  if (outcome === 'node-lost') return 'Its kubelet is silent, so no pod can confirm its end.';
  return isAskedTo(node, 'pause') ? 'Its drain is paused by an annotation.' : undefined;
}

function planTogether(leaving: readonly Node[], atlas: Atlas, settings: DrainSettings, startedAt: number): Plan {
  const { played: once, down } = playDrains(leaving, atlas, settings, startedAt);
  const fates = new Map(once.flatMap((played) => [...played.fates]));
  // With no other node, the DaemonSets are to run on the nodes that replace these.
  const isWholeCluster = leaving.length === atlas.nodes.length;
  const goesDown = (pod: Pod): boolean =>
    serves(pod) &&
    atlas.workloadOf(pod) !== undefined &&
    !(isWholeCluster && pod.controller?.kind === 'DaemonSet') &&
    (down.has(pod.uid) || mayGoTogether(pod, atlas, ({ uid }) => fates.get(uid)));
  const nodes = withLostRaces(withLastTurns(once, atlas), atlas).map((played) => ({
    name: played.node.name,
    outcome: played.outcome,
    latestSeconds: Math.ceil((played.emptyAt - startedAt) / 1000),
    reason: reasonOf(played, atlas),
    pods: played.pods.map((pod) => planPod({ pod, atlas, settings, played, startedAt, goesDown: goesDown(pod) })),
  }));
  const pods = once.flatMap((played) => played.pods);
  const deletes = pods.filter(({ uid }) => fates.get(uid)?.removal?.do === 'delete');
  return { nodes, deletes, releases: pods.filter(({ uid }) => fates.get(uid)?.replacedFirst !== undefined) };
}

/** Plans each batch of Nodes by itself, and the Nodes of one batch as going together. */
export function planDrains(
  batches: readonly (readonly Node[])[],
  facts: Facts,
  settings: DrainSettings,
  startedAt: number,
): Plan {
  const atlas = atlasOf(facts);
  const plans = batches.map((leaving) => planTogether(leaving, atlas, settings, startedAt));
  return {
    nodes: plans.flatMap(({ nodes }) => nodes),
    deletes: plans.flatMap(({ deletes }) => deletes),
    releases: plans.flatMap(({ releases }) => releases),
  };
}

/** Whether a Node's drain would fail, or take a workload down. */
export function isHarmful({ outcome, pods }: NodePlan): boolean {
  return !OUTCOME_SUCCEEDS[outcome] || pods.some(({ risks }) => risks.includes('goes-down'));
}
