import * as asg from '@aws-sdk/client-auto-scaling';
import { type Hook, type LifecycleAction, NO_ACTIVE_ACTION } from '../model/index.ts';
import { unless } from './client.ts';
import { autoScaling } from './groups.ts';

function identify({ group, hook, instanceId, token }: LifecycleAction) {
  // An instance can pass one hook many times, so a call by id could reach a later action.
  const which = token ? { LifecycleActionToken: token } : { InstanceId: instanceId };
  return { AutoScalingGroupName: group, LifecycleHookName: hook, ...which };
}

const unlessClosed = unless(new RegExp(NO_ACTIVE_ACTION), 'message');

/** Sends a heartbeat. Resolves with false when the action is not open. */
export function heartbeat(action: LifecycleAction, abortSignal: AbortSignal, client = autoScaling): Promise<boolean> {
  const command = new asg.RecordLifecycleActionHeartbeatCommand(identify(action));
  return client.send(command, { abortSignal }).catch(unlessClosed).then(Boolean);
}

/** Completes an action. Resolves with false when it was not open. */
export function complete(action: LifecycleAction, abortSignal: AbortSignal, abandon = false): Promise<boolean> {
  const input = { ...identify(action), LifecycleActionResult: abandon ? 'ABANDON' : 'CONTINUE' };
  const command = new asg.CompleteLifecycleActionCommand(input);
  return autoScaling.send(command, { abortSignal }).catch(unlessClosed).then(Boolean);
}

/** Every hook of a group, whoever made it. */
export async function hooksOf(group: string, abortSignal: AbortSignal): Promise<Hook[]> {
  const command = new asg.DescribeLifecycleHooksCommand({ AutoScalingGroupName: group });
  const { LifecycleHooks = [] } = await autoScaling.send(command, { abortSignal });
  return LifecycleHooks.map((hook) => ({
    name: hook.LifecycleHookName ?? '',
    heartbeatSeconds: hook.HeartbeatTimeout ?? 3600,
    globalSeconds: hook.GlobalTimeout ?? 172_800,
    metadata: hook.NotificationMetadata,
    holdsTerminations: hook.LifecycleTransition === 'autoscaling:EC2_INSTANCE_TERMINATING',
    abandons: hook.DefaultResult !== 'CONTINUE',
  }));
}
