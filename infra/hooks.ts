import { Annotations, Lazy, Stack } from 'aws-cdk-lib';
import type { CfnAutoScalingGroup } from 'aws-cdk-lib/aws-autoscaling';
import { hookDefinition, hookName, type Settings, type Transition } from '../functions/contract.ts';
import { InputError } from './config/input-error.ts';
import { hookMetadata } from './settings.ts';
import { overrideOf } from './tree.ts';

type Hook = CfnAutoScalingGroup.LifecycleHookSpecificationProperty;

const PROPERTY = 'LifecycleHookSpecificationList';

const withInitials = (hook: object, change: (initial: string) => string): object =>
  Object.fromEntries(Object.entries(hook).map(([key, it]) => [key.replace(/^./, change), it]));

/** One of our hooks for one group. */
export function ourHook(clusterName: string, transition: Transition, settings: Settings): Hook {
  const definition = hookDefinition(hookName(clusterName, transition), transition, hookMetadata(settings));
  return withInitials(definition, (initial) => initial.toLowerCase()) as Hook;
}

const asInTemplate = (hook: Hook): object => withInitials(hook, (initial) => initial.toUpperCase());

function warnOfTargets(group: CfnAutoScalingGroup, hooks: unknown[]): void {
  if (!hooks.some((hook) => Object.entries(hook ?? {}).some(([key, it]) => /^notificationTarget/i.test(key) && it))) {
    return;
  }
  Annotations.of(group).addWarningV2(
    'eks-node-lifecycle:inlineHookTarget',
    'An inline hook of this group has a notification target, and ours have none. Auto Scaling requires the hooks that ' +
      'are created with a group to share one target. Answer that hook through EventBridge, or use addLifecycleHook.',
  );
}

/**
 * Puts hooks in a group's own definition, so that they exist before the first instance and outlive the last. Call it at
 * synth, so that the user's own hooks stay whenever they were set.
 */
export function addInlineHooks(group: CfnAutoScalingGroup, hooks: Hook[]): void {
  const listOf = (own: unknown): Hook[] => {
    const list = Array.isArray(own) ? own : (Stack.of(group).resolve(own) ?? []);
    if (!Array.isArray(list)) {
      throw new InputError(`${group.node.path}: ${PROPERTY} must be a list, so that our hooks can be added`);
    }
    warnOfTargets(group, list);
    return list;
  };
  // An override replaces the property whole, and would take our hooks with it.
  const override = overrideOf(group, PROPERTY);
  if (override) group.addPropertyOverride(PROPERTY, [...listOf(override), ...hooks.map(asInTemplate)]);

  const own = group.lifecycleHookSpecificationList ?? [];
  group.lifecycleHookSpecificationList = Array.isArray(own)
    ? [...listOf(own), ...hooks]
    : Lazy.any({ produce: () => [...listOf(own), ...hooks] });
}
