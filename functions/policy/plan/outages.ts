// Why a workload goes down, and what would keep it up.
import { counted, formatDuration, type Pod, serves } from '../../model/index.ts';
import { namePdbs, policyFor } from '../drain/index.ts';
import { awaitsBadRevision, isTiedToNode, namesItsNode } from './prospects.ts';
import { type Case, ONE_AT_A_TIME, remedyForSingle } from './remedies.ts';

/** `replicas` are those that have not finished. */
type Outage = Case & { readonly replicas: readonly Pod[] };
type Cause = readonly [why: string, remedy?: string];

const PROTECTION = 'karpenter.sh/do-not-disrupt: "true"';

/** The first that applies is told. */
const CAUSES: readonly ((outage: Outage) => Cause | false | undefined)[] = [
  ({ pod }) => pod.controller?.kind === 'DaemonSet' && ['runs on no other node', 'Have another node run it first.'],
  ({ pod }) =>
    pod.runsToCompletion && [
      'is interrupted',
      policyFor(pod).protections[0] ? undefined : `Let it finish first, or annotate it with ${PROTECTION}.`,
    ],
  ({ pod, atlas }) =>
    (namesItsNode(pod, atlas) || isTiedToNode(pod, atlas)) && [
      'can run on this node alone',
      "Take the node's name out of its template.",
    ],
  ({ pod, atlas }) =>
    awaitsBadRevision(pod, atlas) && [
      'recreates its pods from a revision of which none is Ready',
      'Finish or undo its rollout first.',
    ],
  (outage) => outage.replicas.length < 2 && ['has no other pod', remedyForSingle(outage)],
  ({ replicas }) =>
    replicas.filter(serves).length < 2 && ['has no other pod that is Ready', 'Get its other pods Ready.'],
  ({ pod }) => pod.toleratesCordon && ['may get its new pods on the same node', 'Remove its toleration of the cordon.'],
  ({ pod, atlas, replicas }) => {
    const budgets = atlas.budgetsOf(pod);
    const room = budgets[0]?.disruptionsAllowed ?? 0;
    const why = `may lose all its pods at once, since ${namePdbs(budgets)} lets ${counted(room, 'pod')} go`;
    return (
      room >= replicas.filter(serves).length && [why, `Change that budget to cover it alone, with ${ONE_AT_A_TIME}.`]
    );
  },
  ({ pod, atlas }) => atlas.budgetsOf(pod).length > 0 && ['may lose its last Ready pod to an override'],
  ({ pod, replicas }) =>
    replicas.some((other) => serves(other) && other.nodeName !== pod.nodeName) && [
      'has no budget, and all its Ready pods are on nodes that go together',
      `Give it a budget with ${ONE_AT_A_TIME}, or drain these nodes one by one.`,
    ],
];

/** What to say of a workload that goes down, after its name. */
export function explainOutage(given: Case): Cause {
  const { pod, atlas } = given;
  const outage = { ...given, replicas: atlas.replicasOf(pod).filter(({ finished }) => !finished) };
  const needs = `about ${formatDuration(atlas.startupMsOf(pod) / 1000)} to start, perhaps after the old one has stopped`;
  return (
    CAUSES.map((cause) => cause(outage)).find(Boolean) || [
      `has no budget, so its last replica is spared for 2m at most, and a new pod needs ${needs}`,
      `Give it a budget with ${ONE_AT_A_TIME}, or spread its replicas over more nodes.`,
    ]
  );
}
