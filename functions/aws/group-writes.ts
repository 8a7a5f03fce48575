// The changes that a rotation makes to a group.
import { setTimeout as sleep } from 'node:timers/promises';
import * as asg from '@aws-sdk/client-auto-scaling';
import { CLIENT_CONFIG, isThrottled } from './client.ts';
import { autoScaling } from './groups.ts';

const THROTTLED_ATTEMPTS = 3;
const THROTTLED_PAUSE_MS = 1_200;

/** A retry would write a number that has grown old, or decrement twice. The next pass reads first. */
const once = new asg.AutoScalingClient({ ...CLIENT_CONFIG, maxAttempts: 1 });

const tagOn = (ResourceId: string, Key: string) => ({ ResourceId, ResourceType: 'auto-scaling-group', Key });

/** Repeats work whose write was throttled, and so was not made. The work includes any read that the write rests on. */
export async function despiteThrottling<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (!isThrottled(error) || attempt === THROTTLED_ATTEMPTS) throw error;
      await sleep(THROTTLED_PAUSE_MS, undefined, { signal });
    }
  }
}

/** Sets a tag on a group, and not on its instances. */
export async function putTag(group: string, key: string, Value: string, abortSignal: AbortSignal): Promise<void> {
  const Tags = [{ ...tagOn(group, key), Value, PropagateAtLaunch: false }];
  await autoScaling.send(new asg.CreateOrUpdateTagsCommand({ Tags }), { abortSignal });
}

/** Removes tags from a group. */
export async function deleteTags(group: string, keys: readonly string[], abortSignal: AbortSignal): Promise<void> {
  await autoScaling.send(new asg.DeleteTagsCommand({ Tags: keys.map((key) => tagOn(group, key)) }), { abortSignal });
}

/** Sets desired capacity. */
export async function setDesired(group: string, DesiredCapacity: number, abortSignal: AbortSignal): Promise<void> {
  await once.send(new asg.SetDesiredCapacityCommand({ AutoScalingGroupName: group, DesiredCapacity }), { abortSignal });
}

/** Sets the maximum. One below desired capacity would take that along. */
export async function setMax(group: string, MaxSize: number, abortSignal: AbortSignal): Promise<void> {
  await once.send(new asg.UpdateAutoScalingGroupCommand({ AutoScalingGroupName: group, MaxSize }), { abortSignal });
}

/** Terminates an instance through its group's hooks. Without a decrement, the group launches another. */
export async function terminateMember(InstanceId: string, decrement: boolean, abortSignal: AbortSignal): Promise<void> {
  const input = { InstanceId, ShouldDecrementDesiredCapacity: decrement };
  await once.send(new asg.TerminateInstanceInAutoScalingGroupCommand(input), { abortSignal });
}
