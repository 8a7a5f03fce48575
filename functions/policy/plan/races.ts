// Where the drains' timing decides, a plan tells the worse way. Played out once, they show only one.
import { type Pod, serves } from '../../model/index.ts';
import type { Atlas } from './atlas.ts';
import type { Fate, Played } from './types.ts';

/** Whether nothing keeps all of a workload's serving pods from going at the same moment. */
export function mayGoTogether(pod: Pod, atlas: Atlas, fateOf: (pod: Pod) => Fate | undefined): boolean {
  const serving = atlas.replicasOf(pod).filter(serves);
  if (!serving.every((it) => fateOf(it)?.removal && !fateOf(it)?.replacedFirst)) return false;
  // A drain spares an unprotected last replica, but knows nothing of the other nodes' drains.
  const isSpread = serving.some(({ nodeName }) => nodeName !== pod.nodeName);
  const hasRoom = (it: Pod): boolean => {
    const budgets = atlas.budgetsOf(it);
    return budgets.length === 0 ? isSpread : budgets.every((budget) => budget.disruptionsAllowed >= serving.length);
  };
  return serving.every(hasRoom);
}

const refusingBudget = ({ removal, held }: Fate = {}): string | undefined => {
  const verdict = removal ?? held;
  const isFinal = verdict?.do === 'delete' || verdict?.do === 'leave';
  return isFinal && verdict.reason.is === 'refused' ? verdict.reason.pdbs[0]?.uid : undefined;
};

/** Where a budget lets some pods go and refuses others for good, any node's may be the ones that it refuses. */
export function withLostRaces(played: readonly Played[], atlas: Atlas): Played[] {
  const losers = new Map<string | undefined, { fate: Fate; of: Played }>();
  for (const of of played) for (const fate of of.fates.values()) losers.set(refusingBudget(fate), { fate, of });
  losers.delete(undefined);
  return played.map((own) => {
    let worse = own;
    for (const pod of own.pods.filter(serves).toReversed()) {
      const budget = atlas.budgetsOf(pod)[0]?.uid;
      const [loser, fate] = [losers.get(budget), own.fates.get(pod.uid)];
      const isTold = (): boolean => [...worse.fates.values()].some((it) => refusingBudget(it) === budget);
      if (!loser || fate?.removal?.do !== 'evict' || fate.replacedFirst || isTold()) continue;
      worse = {
        ...worse,
        outcome: worse.outcome === 'drained' ? loser.of.outcome : worse.outcome,
        emptyAt: Math.max(worse.emptyAt, loser.of.emptyAt),
        fates: new Map(worse.fates).set(pod.uid, { ...loser.fate, inRace: true }),
      };
    }
    return worse;
  });
}

/**
 * Where a budget paces the evictions or the overrides of several nodes, any node's may be the last, and the rest of its
 * drain follows them.
 */
export function withLastTurns(played: readonly Played[], atlas: Atlas): Played[] {
  const turnsOf = ({ pods, fates }: Played) =>
    pods.flatMap((pod) => {
      const [{ removal } = {}, [budget]] = [fates.get(pod.uid), atlas.budgetsOf(pod)];
      return budget && removal && serves(pod) ? { budget: budget.uid, at: removal.at } : [];
    });
  const lastOf = (turns: ReturnType<typeof turnsOf>): Map<string, number> =>
    new Map(turns.toSorted((a, b) => a.at - b.at).map(({ budget, at }) => [budget, at]));
  const overall = lastOf(played.flatMap(turnsOf));
  return played.map((own) => {
    const delays = [...lastOf(turnsOf(own))].map(([budget, at]) => (overall.get(budget) ?? at) - at);
    return { ...own, emptyAt: Math.min(own.deadlineAt, own.emptyAt + Math.max(0, ...delays)) };
  });
}
