import { FOREIGN } from '../../names.ts';
import { inService, type Run } from './run.ts';

/** Promise 4: another group's stale instance is left alone, and an administrator's cordon stays. */
export function onlyOurs(run: Run): string[] {
  const { requests, nodes } = run.report;
  const isRead = (operation: string): boolean => /^(Describe|get |list |watch )/.test(operation);
  const cordoned = run.plan.groups.flatMap((group) =>
    group.instances.filter(({ id, cordoned }) => cordoned && inService(run, group).some((it) => it.id === id)),
  );
  return [
    ...requests
      .filter(({ operation, target }) => !isRead(operation) && (target === FOREIGN.instance || target === FOREIGN.node))
      .map(({ operation, target }) => `${operation} was called on ${target}, of a group that is not ours`),
    ...nodes
      .filter(({ instance, unschedulable }) => !unschedulable && cordoned.some(({ id }) => id === instance))
      .map(({ name }) => `the administrator's cordon on ${name} was lifted`),
  ];
}
