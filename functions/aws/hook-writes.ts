// The changes that are made to a group which an entry selects by its tags.
import * as asg from '@aws-sdk/client-auto-scaling';
import * as ec2 from '@aws-sdk/client-ec2';
import { HOOKS_TAG, hookDefinition, type Transition } from '../model/index.ts';
import { inParts } from './client.ts';
import { ec2Client } from './ec2.ts';
import { autoScaling } from './groups.ts';

/** EC2 takes 1,000, and advises fewer. */
const INSTANCES_PER_CALL = 200;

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

/** Sets HOOKS_TAG on up to 25 groups. New instances get it too. */
export async function putHooksTags(values: readonly [string, string][], abortSignal: AbortSignal): Promise<void> {
  const common = { ResourceType: 'auto-scaling-group', Key: HOOKS_TAG, PropagateAtLaunch: true };
  const Tags = values.map(([ResourceId, Value]) => ({ ...common, ResourceId, Value }));
  await autoScaling.send(new asg.CreateOrUpdateTagsCommand({ Tags }), { abortSignal });
}

/** Sets HOOKS_TAG on some instances. */
export async function putInstanceTags(ids: string[], Value: string, abortSignal: AbortSignal): Promise<void> {
  await inParts(ids, INSTANCES_PER_CALL, async (Resources) => [
    await ec2Client.send(new ec2.CreateTagsCommand({ Resources, Tags: [{ Key: HOOKS_TAG, Value }] }), { abortSignal }),
  ]);
}

/** Removes it from them. */
export async function deleteInstanceTags(ids: string[], abortSignal: AbortSignal): Promise<void> {
  await inParts(ids, INSTANCES_PER_CALL, async (Resources) => [
    await ec2Client.send(new ec2.DeleteTagsCommand({ Resources, Tags: [{ Key: HOOKS_TAG }] }), { abortSignal }),
  ]);
}
