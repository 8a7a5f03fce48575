// The rules under `workloads`: which one a pod falls under, and what its settings then are.
import {
  type DrainFile,
  type DrainSettings,
  type Pod,
  revisionOf,
  selects,
  TEMPLATE_HASH,
  type WorkloadSettings,
} from '../../model/index.ts';

/** What a rule goes by. */
export type Subject = Pick<Pod, 'namespace' | 'labels'> & Partial<Pick<Pod, 'controller' | 'released'>>;

/** A group's settings, as one pod has them. */
export type PodSettings = DrainSettings & Pick<WorkloadSettings, 'maxGraceSeconds' | 'waitForRecovery'>;

const FIELDS = {
  timeout: 'timeoutSeconds',
  maxHold: 'maxHoldSeconds',
  onTimeout: 'onTimeout',
  maxGrace: 'maxGraceSeconds',
  replaceFirst: 'replaceFirst',
  waitForRecovery: 'waitForRecovery',
} as const;

/** A hook's settings, with those that it has no room for. A group whose key is not known yet may be one that replaces first. */
export function withDrainFile(
  settings: DrainSettings,
  file: DrainFile | undefined,
  group: { name: string; key?: string },
): DrainSettings {
  if (!file) return settings;
  const { rules, replaceFirst, exceptNames, exceptKeys } = file;
  if (group.key === undefined && exceptKeys.length > 0) return { ...settings, rules, replaceFirst: true };
  const differs = exceptNames.includes(group.name) || exceptKeys.includes(group.key ?? '');
  return { ...settings, rules, replaceFirst: replaceFirst !== differs };
}

/** The first rule that matches a pod. Its release, which takes a label off it, changes nothing. */
export function ruleFor(pod: Subject, { rules }: DrainSettings): WorkloadSettings | undefined {
  const hash = pod.released && revisionOf(pod)?.hash;
  const labels = hash ? { ...pod.labels, [TEMPLATE_HASH]: hash } : pod.labels;
  return rules?.find(
    ({ namespaces, selector }) =>
      (namespaces?.includes(pod.namespace) ?? true) && selects({ matchExpressions: selector }, labels),
  );
}

/** A pod's settings: its rule's, and for the rest the group's. */
export function settingsFor(pod: Subject | undefined, settings: DrainSettings): PodSettings {
  const rule = pod && ruleFor(pod, settings);
  return rule ? { ...settings, ...rule } : settings;
}

/** The name of a rule, if it sets a key of the config. */
export function setterOf(key: string | undefined, rule: WorkloadSettings | undefined): string | undefined {
  const field = rule && new Map(Object.entries(FIELDS)).get(key ?? '');
  return field && rule?.[field] !== undefined ? rule.name : undefined;
}

/** Where the value of a key comes from: `workloads[2].timeout`, or else `drain.timeout`. */
export const settingName = (key: string, rule?: WorkloadSettings): string => `${setterOf(key, rule) ?? 'drain'}.${key}`;

/** The grace period that a pod is to get, if there is time. */
export function graceOf(pod: Pod, settings: DrainSettings): number {
  return Math.min(pod.graceSeconds, ruleFor(pod, settings)?.maxGraceSeconds ?? Infinity);
}
