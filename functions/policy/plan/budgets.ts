// How the API server answers an eviction, by the budgets that cover the pod.
import { type Budget, counted, type Pod, type Refusal } from '../../model/index.ts';

/** A budget once it has gained some healthy pods, or lost some. */
export function budgetAfter(budget: Budget, gained: number): Budget {
  const currentHealthy = budget.currentHealthy + gained;
  const disruptionsAllowed = budget.fault ? 0 : Math.max(0, currentHealthy - budget.desiredHealthy);
  return { ...budget, currentHealthy, disruptionsAllowed, resourceVersion: `${budget.resourceVersion}${gained}` };
}

function objection(pod: Pod, [budget, second]: readonly Budget[]): string | undefined {
  if (!budget || pod.pending || pod.finished || pod.graceEndsAt !== undefined) return undefined;
  if (second) return 'the API server evicts no pod that has two budgets';
  const { currentHealthy, desiredHealthy, disruptionsAllowed, letsUnreadyGo, fault } = budget;
  const isMet = desiredHealthy > 0 && currentHealthy >= desiredHealthy;
  if (disruptionsAllowed > 0 || (!pod.ready && (letsUnreadyGo || isMet))) return undefined;
  return fault ?? `it needs ${counted(desiredHealthy, 'healthy pod')} and has ${currentHealthy}`;
}

/** The refusal that a pod's budgets give, if any. */
export function refusalBy(budgets: readonly Budget[], pod: Pod): Refusal | undefined {
  const message = objection(pod, budgets);
  return message ? { is: 'refused', byPdb: true, message } : undefined;
}
