// The rules for workloads and `drain.replaceFirst` travel beside the functions' code: a hook's metadata has no room.
import type { DrainFile, WorkloadSettings } from '../functions/contract.ts';
import { parseSelector } from '../functions/model/selector.ts';
import type { CheckedProps } from './config/schema.ts';
import { UNLIMITED } from './config/values.ts';
import type { GroupOptions } from './options.ts';
import { hasLiteralName, type RotatedGroup, settingsKeyOf } from './rotation-settings.ts';
import type { WorkloadRule } from './workload-rule.ts';

function settingsOf(rule: WorkloadRule, index: number): WorkloadSettings {
  const { namespace, selector, timeout, maxHold, maxGrace, onTimeout, replaceFirst, waitForRecovery } = rule;
  return {
    name: `workloads[${index}]`,
    namespaces: namespace,
    selector: selector === undefined ? undefined : parseSelector(selector),
    timeoutSeconds: timeout?.toSeconds() === UNLIMITED.toSeconds() ? null : timeout?.toSeconds(),
    maxHoldSeconds: maxHold?.toSeconds(),
    maxGraceSeconds: maxGrace?.toSeconds(),
    ...{ onTimeout, replaceFirst, waitForRecovery },
  };
}

/** Whether a group's `drain.replaceFirst` is the opposite of the construct's. */
export function reversesReplaceFirstOf(config: CheckedProps, group: GroupOptions): boolean {
  return group.drain?.replaceFirst === !config.drain?.replaceFirst;
}

/** The file's part for drains, unless neither feature is on. */
export function drainFileOf(
  { workloads = [], drain }: CheckedProps,
  groups: readonly RotatedGroup[],
): DrainFile | undefined {
  const replaceFirst = drain?.replaceFirst ?? false;
  const except = groups.filter(({ reversesReplaceFirst }) => reversesReplaceFirst);
  if (workloads.length === 0 && !replaceFirst && except.length === 0) return undefined;
  return {
    rules: workloads.map(settingsOf),
    replaceFirst,
    exceptNames: except.filter(hasLiteralName).map(({ key }) => key),
    exceptKeys: except.filter((group) => !hasLiteralName(group)).map(settingsKeyOf),
  };
}
