import { type DrainSettings, type HookMetadata, LONGEST_HOLD_SECONDS } from '../functions/contract.ts';
import { UNLIMITED } from './config/schema.ts';
import type { DrainOptions } from './props.ts';

/** The settings when nothing is configured. */
export const DEFAULT_SETTINGS: DrainSettings = {
  timeoutSeconds: 15 * 60,
  maxHoldSeconds: 3600,
  deadlineSeconds: LONGEST_HOLD_SECONDS,
};

/** Settings with some keys overridden. */
export function withOptions(base: DrainSettings, { timeout, maxHold, deadline }: DrainOptions = {}): DrainSettings {
  const timeoutSeconds = timeout?.toSeconds() ?? base.timeoutSeconds;
  return {
    timeoutSeconds: timeoutSeconds === UNLIMITED.toSeconds() ? null : timeoutSeconds,
    maxHoldSeconds: maxHold?.toSeconds() ?? base.maxHoldSeconds,
    deadlineSeconds: deadline?.toSeconds() ?? base.deadlineSeconds,
  };
}

/** Settings as a hook carries them. */
export function hookMetadata(drain: DrainSettings): string {
  return JSON.stringify({ version: 1, drain } satisfies HookMetadata);
}

/**
 * How long `drain` keeps trying when Lambda fails from the start. No pass has read the group's own settings by then,
 * so this outlasts the longest timeout of any group, but not the shortest deadline.
 */
export function firstOutageSeconds(groups: readonly DrainSettings[]): number {
  const longestTimeout = Math.max(...groups.map((group) => group.timeoutSeconds ?? group.deadlineSeconds));
  return Math.min(longestTimeout, ...groups.map((group) => group.deadlineSeconds));
}
