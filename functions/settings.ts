// The part of the contract that is about settings: their shapes and defaults, and how they reach the functions.
import type { TagEntry } from './tag-entries.ts';

/** The longest that AWS holds an instance. */
export const LONGEST_HOLD_SECONDS = 48 * 3600;

/** How a group's nodes are drained. */
export interface DrainSettings {
  /** How long a refusal is honoured. Null means until the deadline. */
  readonly timeoutSeconds: number | null;
  readonly maxHoldSeconds: number;
  readonly deadlineSeconds: number;
  readonly onTimeout: 'delete' | 'retain';
  readonly waitForVolumes: boolean;
  readonly waitForLoadBalancers: boolean;
  /** These two come from SETTINGS_FILE, and are never in a hook's metadata. */
  readonly replaceFirst?: boolean;
  readonly rules?: readonly WorkloadSettings[];
}

/** One term of a label selector, as Kubernetes writes it. */
export type Requirement = { key: string; operator: string; values: string[] };

/** One of the rules under `workloads`. What it leaves out comes from the group. */
export interface WorkloadSettings
  extends Partial<Pick<DrainSettings, 'timeoutSeconds' | 'maxHoldSeconds' | 'onTimeout' | 'replaceFirst'>> {
  /** Its place in the config, such as `workloads[2]`. */
  readonly name: string;
  readonly namespaces?: readonly string[];
  readonly selector?: Requirement[];
  readonly maxGraceSeconds?: number;
  readonly waitForRecovery?: boolean;
}

/** How a group's launches are gated. */
export interface LaunchSettings {
  readonly enabled: boolean;
  readonly timeoutSeconds: number;
  readonly warmupSeconds: number;
  /** Taint keys. */
  readonly startupTaints: readonly string[];
  readonly requiredLabels: Readonly<Record<string, string>>;
}

/** One group's settings. */
export interface Settings {
  readonly drain: DrainSettings;
  readonly launch: LaunchSettings;
}

/** The settings when nothing is configured. */
export const DEFAULT_SETTINGS: Settings = {
  drain: {
    timeoutSeconds: 15 * 60,
    maxHoldSeconds: 3600,
    deadlineSeconds: LONGEST_HOLD_SECONDS,
    onTimeout: 'delete',
    waitForVolumes: true,
    waitForLoadBalancers: true,
  },
  launch: { enabled: true, timeoutSeconds: 600, warmupSeconds: 180, startupTaints: [], requiredLabels: {} },
};

/** Either hook's NotificationMetadata, as JSON. A stored format: add fields, never change one. */
export interface HookMetadata extends Settings {
  readonly version: 1;
  /** The hook is no resource of the stack, so CloudFormation will not delete it. */
  readonly byTag?: true;
}

/** A time that recurs, in which rotations may start by themselves. */
export interface Window {
  readonly schedule: string;
  readonly durationSeconds: number;
  readonly timeZone: string;
}

/** When and how a group's nodes are replaced. */
export interface RotationSettings {
  readonly onDrift: boolean;
  readonly maxAgeSeconds?: number;
  readonly batch: { readonly size: number; readonly percent: boolean };
  readonly soakSeconds: number;
  /** None means at any time. */
  readonly windows: readonly Window[];
  /** The group was selected by its tags, and matches no longer. */
  readonly isLeaving?: true;
}

/** Those settings when nothing is configured. */
export const DEFAULT_ROTATION: RotationSettings = {
  onDrift: false,
  batch: { size: 1, percent: false },
  soakSeconds: 0,
  windows: [],
};

/** A batch as it is written: a count, or a percentage. */
export const BATCH_PATTERN = /^([1-9]\d{0,8}|[1-9]\d?%|100%)$/;

/** A batch that has that form. */
export function parseBatch(written: number | string): RotationSettings['batch'] {
  return { size: Number.parseInt(String(written), 10), percent: String(written).endsWith('%') };
}

/** A file beside a function's code, for the settings that neither a hook's metadata nor the environment has room for. */
export const SETTINGS_FILE = 'settings.json';

/** What that file holds. It is deployed with the code that reads it, and so is no stored format. */
export interface SettingsFile {
  readonly rotation?: RotationSettings;
  /** The groups that have their own: by name or, where synth does not know that, by a key. */
  readonly byName?: Readonly<Record<string, RotationSettings>>;
  readonly byKey?: Readonly<Record<string, RotationSettings>>;
  /** Every group that the app defines is to have SETTINGS_TAG. */
  readonly tagged?: boolean;
  readonly drain?: DrainFile;
  /** The entries that select groups by tag, in order. */
  readonly entries?: readonly TagEntry[];
}

/** The part of that file which drains read. */
export interface DrainFile {
  readonly rules: readonly WorkloadSettings[];
  readonly replaceFirst: boolean;
  /** The groups that say the opposite: by name or, where synth does not know that, by a key. */
  readonly exceptNames: readonly string[];
  readonly exceptKeys: readonly string[];
}

/** Whether any pod may be replaced first. */
export function replacesFirst(file: DrainFile | undefined): boolean {
  if (!file) return false;
  const { rules, replaceFirst, exceptNames, exceptKeys } = file;
  return replaceFirst || exceptNames.length + exceptKeys.length > 0 || rules.some((rule) => rule.replaceFirst);
}

/** The longest that a group or any of its rules honours a refusal. */
export function longestTimeoutSeconds({ timeoutSeconds, rules = [] }: DrainSettings): number {
  const own = rules.map((rule) => rule.timeoutSeconds).filter((seconds) => seconds !== undefined);
  return Math.max(...[timeoutSeconds, ...own].map((seconds) => seconds ?? Infinity));
}
