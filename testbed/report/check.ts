// Holds a report against a scenario's expectations.
import { type Expectations, LIST_NAMES } from '../scenario/expectations.ts';
import type { PodRecord, Report } from './report.ts';

const OPERATORS: Record<string, (value: unknown, operand: unknown) => boolean> = {
  min: (value, least) => typeof value === 'number' && value >= Number(least),
  max: (value, most) => typeof value === 'number' && value <= Number(most),
  not: (value, pattern) => !matches(value, pattern),
  contains: (value, part) =>
    Array.isArray(value)
      ? value.some((item) => matches(item, part))
      : typeof value === 'string' && value.includes(String(part)),
};

/** Whether a value fits a pattern. A map needs only the keys that the pattern names, and null fits an absent value. */
export function matches(value: unknown, pattern: unknown): boolean {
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

const show = (value: unknown): string => JSON.stringify(value);

function checkLists(expect: Expectations, report: Report): string[] {
  return LIST_NAMES.flatMap((list) =>
    (expect[list] ?? []).flatMap(({ where, count, each }) => {
      const rows = (report[list] as object[]).filter((row) => matches(row, where));
      const subject = `${list} where ${show(where)}`;
      if (!matches(rows.length, count)) return [`${subject}: expected ${show(count)}, and found ${rows.length}`];
      const odd = rows.find((row) => !matches(row, each));
      return odd ? [`${subject}: expected each to be ${show(each)}, and found ${show(odd)}`] : [];
    }),
  );
}

/** A pod serves from when it is Ready until it is signalled or ends. */
function stopsServingAt({ signalledAt, endedAt }: PodRecord): number {
  return Math.min(signalledAt ?? Number.POSITIVE_INFINITY, endedAt ?? Number.POSITIVE_INFINITY);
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

function checkCompletedAfterPods({ completedAfterPods }: Expectations, report: Report): string[] {
  if (!completedAfterPods) return [];
  const signalled = report.pods.filter(({ signalledBy }) => signalledBy === 'eviction' || signalledBy === 'delete');
  if (signalled.length === 0) return ['completedAfterPods: the product signalled no pod'];
  return signalled.flatMap(({ namespace, name, node, endedAt, ended }) => {
    const instance = report.nodes.find((candidate) => candidate.name === node)?.instance;
    const closedAt = report.actions.find(
      (action) => action.instance === instance && action.closedBy === 'product',
    )?.closedAt;
    if (endedAt !== null && ended !== 'instance-lost' && closedAt != null && endedAt < closedAt) return [];
    return [`completedAfterPods: ${namespace}/${name} ended at ${endedAt} (${ended}), and its action at ${closedAt}`];
  });
}

/** One line for each expectation that does not hold. */
export function unmetExpectations(expect: Expectations, report: Report): string[] {
  return [checkLists, checkServing, checkCompletedAfterPods].flatMap((check) => check(expect, report));
}
