// What a PodDisruptionBudget covers, and whose turn it is to ask one.
import { ANNOTATIONS, keyOf, type Node, type Pdb, type Pod, selects } from '../../model/index.ts';
import { annotatedTime } from '../node-changes.ts';
import { refusalLimit } from './timing.ts';
import type { Attempt, Situation } from './types.ts';

/** A claim older than a pass was left by one that crashed. */
const CLAIM_MS = 60_000;

/** The PodDisruptionBudgets that cover a pod. */
export function pdbsCovering<T extends Pdb>(pod: Pod, pdbs: readonly T[]): T[] {
  return pdbs.filter((pdb) => pdb.namespace === pod.namespace && pdb.selector && selects(pdb.selector, pod.labels));
}

/** Whether two lists have a PodDisruptionBudget in common. */
export function sharePdb(some: readonly Pdb[], others: readonly Pdb[]): boolean {
  return some.some(({ uid }) => others.some((other) => other.uid === uid));
}

/** The other Nodes whose drains claimed an override before this one did, at `at`. */
export function rivalsOf(node: Node, at: number, others: readonly Node[]): string[] {
  const isEarlier = (other: Node): boolean => {
    const time = annotatedTime(other, ANNOTATIONS.overriding) ?? 0;
    return time > at - CLAIM_MS && (time < at || (time === at && other.name < node.name));
  };
  return others.filter((other) => other.uid !== node.uid && isEarlier(other)).map(({ name }) => name);
}

/** Of the pods that this pass has tried to evict, those whose turn it is at their PodDisruptionBudgets. */
export interface PdbQueues {
  /** Those to try again: as many as a budget has room for since it changed. */
  readonly retries: readonly Pod[];
  /** The Ready pods to override first, one for each budget. A delete sets its budget's pods recovering, so the others wait. */
  readonly leaders: readonly Attempt[];
}

const versionOf = (pdbs: readonly Pdb[]): string => String(pdbs.map((pdb) => [pdb.uid, pdb.resourceVersion]));

/** Works out the queues. */
export function queuesOf(due: readonly Pod[], { drain, seen }: Situation): PdbQueues {
  const tried = due.flatMap((pod) => {
    const attempt = seen.attempts.get(pod.uid);
    return attempt ? { ...attempt, pod } : [];
  });
  // The watch may not show yet what our own tries have taken from a budget.
  const asked = [...seen.attempts.values()].map(({ pdbs }) => versionOf(pdbs));
  const retries = tried.flatMap(({ pod, pdbs: before, unanswered }) => {
    const pdbs = seen.pdbsOf?.(pod) ?? [];
    const [version, first, second] = [versionOf(pdbs), ...pdbs];
    if (version === versionOf(before) || second || unanswered) return [];
    if (first && asked.filter((other) => other === version).length >= first.disruptionsAllowed) return [];
    asked.push(version);
    return pod;
  });

  const leaders: Attempt[] = [];
  const overdue = tried.filter(({ pod, refusal, at }) => refusal && refusalLimit(pod, drain, at).limit === 'timeout');
  // A pod that cannot be deleted must not keep the others waiting.
  const deleteOf = ({ pod }: Attempt) => drain.state.undeletable?.[keyOf(pod)];
  const rank = (attempt: Attempt): number => Number(deleteOf(attempt) !== undefined);
  const isOut = (it: Attempt): boolean => deleteOf(it) === 'stranded' || (rank(it) > 0 && it.next === 'no-more');
  for (const attempt of overdue.filter((it) => it.pod.ready && !isOut(it)).sort((a, b) => rank(a) - rank(b))) {
    if (!leaders.some(({ pdbs }) => sharePdb(pdbs, attempt.pdbs))) leaders.push(attempt);
  }
  return { retries, leaders };
}
