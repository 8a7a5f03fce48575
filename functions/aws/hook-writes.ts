// The changes that are made to a group which an entry selects by its tags.
import * as asg from '@aws-sdk/client-auto-scaling';
import { HOOKS_TAG, hookDefinition, type Transition } from '../model/index.ts';
import { autoScaling } from './groups.ts';

/** Creates one of our hooks, or changes it in place. */
export async function putHook(
  AutoScalingGroupName: string,
  { name, transition, metadata }: { name: string; transition: Transition; metadata: string },
  abortSignal: AbortSignal,
): Promise<void> {
  const input = { AutoScalingGroupName, ...hookDefinition(name, transition, metadata) };
  await autoScaling.send(new asg.PutLifecycleHookCommand(input), { abortSignal });
}

/** Deletes a hook. That abandons the launches that wait at it, and releases the terminations. */
export async function deleteHook(group: string, name: string, abortSignal: AbortSignal): Promise<void> {
  const input = { AutoScalingGroupName: group, LifecycleHookName: name };
  await autoScaling.send(new asg.DeleteLifecycleHookCommand(input), { abortSignal });
}

/** Sets HOOKS_TAG on up to 25 groups. New instances get it too, for the right to terminate a warm one through EC2. */
export async function putHooksTags(values: readonly [string, string][], abortSignal: AbortSignal): Promise<void> {
  const common = { ResourceType: 'auto-scaling-group', Key: HOOKS_TAG, PropagateAtLaunch: true };
  const Tags = values.map(([ResourceId, Value]) => ({ ...common, ResourceId, Value }));
  await autoScaling.send(new asg.CreateOrUpdateTagsCommand({ Tags }), { abortSignal });
}
