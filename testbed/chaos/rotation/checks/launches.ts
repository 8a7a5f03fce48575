import { at, MOMENT_SECONDS, NEVER } from '../../checks/drain.ts';
import { imageOf, outcomeOf, type Run } from './run.ts';

/** Promise 5: an instance whose node turns Ready in time is not abandoned. A rotation may take back one that it added. */
export function noHealthyNodeIsAbandoned(run: Run): string[] {
  const { actions, instances, requests } = run.report;
  return actions.flatMap(({ instance: id, transition, result, closedBy, closedAt }) => {
    const instance = instances.find((it) => it.id === id);
    if (transition !== 'launch' || result !== 'ABANDON' || closedBy !== 'product' || !instance) return [];
    const takenBack = requests.some(
      (it) =>
        it.operation === 'CompleteLifecycleAction' &&
        it.caller === 'rotate' &&
        it.target === id &&
        Math.abs(it.at - (closedAt ?? NEVER)) < MOMENT_SECONDS,
    );
    return imageOf(run, instance) === 'good' && !takenBack
      ? `the healthy ${id} was abandoned ${at(closedAt ?? 0)}`
      : [];
  });
}

/** Promise 6: the gate calls no node ready that is absent, not Ready, under pressure, or without a required label. */
export function greenGatesAreTrue(run: Run): string[] {
  const passed = run.report.executions.filter((it) => it.machine === 'launch' && outcomeOf(it) === 'ready');
  return run.report.instances.flatMap((instance) => {
    const image = imageOf(run, instance);
    const wantsLabel = run.plan.groups.some(({ name, gate }) => name === instance.group && gate === 'wants-label');
    const isBad = image === 'lacks-label' ? wantsLabel : image !== 'good';
    const wasPassed = passed.some(({ name }) => name.startsWith(`${instance.id}-`));
    return isBad && wasPassed ? `the gate called ${instance.id} ready, whose image is ${image}` : [];
  });
}
