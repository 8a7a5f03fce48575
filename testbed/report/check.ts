// Holds a report against a scenario's expectations.
import { type Expectations, LIST_NAMES } from '../scenario/expectations.ts';
import type { PodRecord, Report } from './report.ts';

const OPERATORS: Record<string, (value: unknown, operand: unknown) => boolean> = {
  min: (value, least) => typeof value === 'number' && value >= Number(least),
  max: (value, most) => typeof value === 'number' && value <= Number(most),
  not: (value, pattern) => !matches(value, pattern),
  keys: (value, pattern) => typeof value === 'object' && value !== null && matches(Object.keys(value), pattern),
  contains: (value, part) =>
    Array.isArray(value)
      ? value.some((item) => matches(item, part))
      : typeof value === 'string' && value.includes(String(part)),
};

/** Whether a value fits a pattern. A map needs only the keys that the pattern names, and null fits an absent value. */
function matches(value: unknown, pattern: unknown): boolean {
  if (typeof pattern !== 'object' || pattern === null) return (value ?? null) === pattern;
  if (Array.isArray(pattern)) {
    return (
      Array.isArray(value) && value.length === pattern.length && pattern.every((item, i) => matches(value[i], item))
    );
  }
  return Object.entries(pattern).every(([key, inner]) => {
    if (Object.hasOwn(OPERATORS, key)) return OPERATORS[key]?.(value, inner);
    return typeof value === 'object' && value !== null && matches(Reflect.get(value, key), inner);
  });
}

/** A row's own keys are fields, even one such as a group's `max` that an operator shares. */
function rowMatches(row: object, pattern: object): boolean {
  return Object.entries(pattern).every(([field, inner]) => matches(Reflect.get(row, field), inner));
}

const show = (value: unknown): string => JSON.stringify(value);

function checkLists(expect: Expectations, report: Report): string[] {
  return LIST_NAMES.flatMap((list) =>
    (expect[list] ?? []).flatMap(({ where, count, each }) => {
      const rows = (report[list] as object[]).filter((row) => rowMatches(row, where));
      const subject = `${list} where ${show(where)}`;
      if (!matches(rows.length, count)) return [`${subject}: expected ${show(count)}, and found ${rows.length}`];
      const odd = rows.find((row) => !rowMatches(row, each));
      return odd ? [`${subject}: expected each to be ${show(each)}, and found ${show(odd)}`] : [];
    }),
  );
}

/** A pod serves from when it is Ready until it is signalled or ends. */
function stopsServingAt({ unreadyAt, signalledAt, endedAt }: PodRecord): number {
  return Math.min(...[unreadyAt, signalledAt, endedAt].map((time) => time ?? Number.POSITIVE_INFINITY));
}

function checkServing({ serving = [] }: Expectations, report: Report): string[] {
  return serving.flatMap(({ labels, atLeast }) => {
    const pods = report.pods.filter((pod) => matches(pod.labels, labels));
    const countAt = (time: number): number =>
      pods.filter((pod) => pod.readyAt !== null && pod.readyAt <= time && time < stopsServingAt(pod)).length;
    const drops = pods.map(stopsServingAt).filter((time) => time > 0 && Number.isFinite(time));
    const low = [0, ...drops].find((time) => countAt(time) < atLeast);
    if (low === undefined) return [];
    return [`serving ${show(labels)}: expected at least ${atLeast}, and found ${countAt(low)} at ${low} s`];
  });
}

const signalledByProduct = ({ signalledBy }: PodRecord): boolean =>
  signalledBy === 'eviction' || signalledBy === 'delete';

/** A pod belongs to the first action of its instance that the product closed after signalling it. */
function checkCompletedAfterPods({ completedAfterPods }: Expectations, report: Report): string[] {
  if (!completedAfterPods) return [];
  const signalled = report.pods.filter(signalledByProduct);
  if (signalled.length === 0) return ['completedAfterPods: the product signalled no pod'];
  return signalled.flatMap(({ namespace, name, instance, signalledAt, endedAt, ended }) => {
    const closedAt = report.actions.find(
      (action) =>
        action.instance === instance && action.closedBy === 'product' && (action.closedAt ?? 0) >= (signalledAt ?? 0),
    )?.closedAt;
    if (endedAt !== null && ended !== 'instance-lost' && closedAt != null && endedAt < closedAt) return [];
    return [`completedAfterPods: ${namespace}/${name} ended at ${endedAt} (${ended}), and its action at ${closedAt}`];
  });
}

/** A new pod takes the place of its owner's earliest signalled pod that has no successor yet, and inherits its moves. */
function checkMoves({ movesAtMost }: Expectations, report: Report): string[] {
  if (movesAtMost === undefined) return [];
  const workloads = Map.groupBy(report.pods, ({ namespace, owner, uid }) => `${namespace}/${owner ?? uid}`);
  return [...workloads.values()].flatMap((pods) => {
    const vacated = pods.filter(({ signalledAt }) => signalledAt !== null);
    vacated.sort((a, b) => (a.signalledAt ?? 0) - (b.signalledAt ?? 0));
    const moves = new Map<PodRecord | undefined, number>();
    for (const pod of pods) {
      const succeeds = vacated[0] !== pod && (vacated[0]?.signalledAt ?? Number.POSITIVE_INFINITY) <= pod.boundAt;
      moves.set(pod, (succeeds ? (moves.get(vacated.shift()) ?? 0) : 0) + Number(signalledByProduct(pod)));
    }
    return pods
      .filter((pod) => signalledByProduct(pod) && (moves.get(pod) ?? 0) > movesAtMost)
      .map((pod) => `movesAtMost: ${pod.namespace}/${pod.name} leaving ${pod.node} was move ${moves.get(pod)}`);
  });
}

function checkReadyNodes({ readyNodes: wanted }: Expectations, report: Report): string[] {
  const low = wanted && report.capacity.find(({ readyNodes }) => readyNodes < wanted.atLeast);
  return low ? [`readyNodes: expected at least ${wanted.atLeast}, and found ${low.readyNodes} at ${low.at} s`] : [];
}

function checkUsage({ usage }: Expectations, report: Report): string[] {
  return usage && !rowMatches(report.usage, usage)
    ? [`usage: expected ${show(usage)}, and found ${show(report.usage)}`]
    : [];
}

/** One line for each expectation that does not hold, and for each step that was never taken. */
export function unmetExpectations(expect: Expectations, report: Report): string[] {
  const checks = [checkLists, checkServing, checkCompletedAfterPods, checkMoves, checkReadyNodes, checkUsage];
  return [...report.problems, ...checks.flatMap((check) => check(expect, report))];
}
