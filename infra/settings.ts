import type { DrainSettings, HookMetadata, LaunchSettings, Settings } from '../functions/contract.ts';
import { UNLIMITED } from './config/values.ts';
import type { DrainOptions, GroupOptions, LaunchOptions } from './options.ts';

function withDrainOptions(base: DrainSettings, options: DrainOptions = {}): DrainSettings {
  const timeoutSeconds = options.timeout?.toSeconds() ?? base.timeoutSeconds;
  return {
    timeoutSeconds: timeoutSeconds === UNLIMITED.toSeconds() ? null : timeoutSeconds,
    maxHoldSeconds: options.maxHold?.toSeconds() ?? base.maxHoldSeconds,
    deadlineSeconds: options.deadline?.toSeconds() ?? base.deadlineSeconds,
    onTimeout: options.onTimeout ?? base.onTimeout,
    waitForVolumes: options.waitForVolumes ?? base.waitForVolumes,
    waitForLoadBalancers: options.waitForLoadBalancers ?? base.waitForLoadBalancers,
  };
}

function withLaunchOptions(base: LaunchSettings, options: LaunchOptions = {}): LaunchSettings {
  return {
    enabled: options.enabled ?? base.enabled,
    timeoutSeconds: options.timeout?.toSeconds() ?? base.timeoutSeconds,
    warmupSeconds: options.warmup?.toSeconds() ?? base.warmupSeconds,
    startupTaints: options.startupTaints ?? base.startupTaints,
    requiredLabels: options.requiredLabels ?? base.requiredLabels,
  };
}

/** Settings with some keys overridden. */
export function withOptions(base: Settings, { drain, launch }: GroupOptions): Settings {
  return { drain: withDrainOptions(base.drain, drain), launch: withLaunchOptions(base.launch, launch) };
}

/** Settings as a hook carries them. `byTag` is for one that is no resource of the stack. */
export function hookMetadata(settings: Settings, byTag?: true): string {
  return JSON.stringify({ version: 1, byTag, ...settings } satisfies HookMetadata);
}
