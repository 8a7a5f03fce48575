import {
  CompleteLifecycleActionCommand,
  DescribeLifecycleHooksCommand,
  RecordLifecycleActionHeartbeatCommand,
} from '@aws-sdk/client-auto-scaling';
import { type Hook, type LifecycleAction, NO_ACTIVE_ACTION } from '../model/index.ts';
import { autoScaling } from './groups.ts';

function identify({ group, hook, instanceId, token }: LifecycleAction) {
  // An instance can pass one hook many times, so a call by id could reach a later action.
  const which = token ? { LifecycleActionToken: token } : { InstanceId: instanceId };
  return { AutoScalingGroupName: group, LifecycleHookName: hook, ...which };
}

async function wasOpen(call: Promise<unknown>): Promise<boolean> {
  try {
    await call;
    return true;
  } catch (error) {
    if (error instanceof Error && error.message.includes(NO_ACTIVE_ACTION)) return false;
    throw error;
  }
}

/** Sends a heartbeat. Resolves with false when the action is not open. */
export function heartbeat(action: LifecycleAction, abortSignal: AbortSignal): Promise<boolean> {
  return wasOpen(autoScaling.send(new RecordLifecycleActionHeartbeatCommand(identify(action)), { abortSignal }));
}

/** Completes an action. Resolves with false when it was not open. */
export function complete(
  action: LifecycleAction,
  abortSignal: AbortSignal,
  result: 'CONTINUE' | 'ABANDON' = 'CONTINUE',
): Promise<boolean> {
  const command = new CompleteLifecycleActionCommand({ ...identify(action), LifecycleActionResult: result });
  return wasOpen(autoScaling.send(command, { abortSignal }));
}

/** Every hook of a group, whoever made it. */
export async function hooksOf(group: string, abortSignal: AbortSignal): Promise<Hook[]> {
  const command = new DescribeLifecycleHooksCommand({ AutoScalingGroupName: group });
  const { LifecycleHooks = [] } = await autoScaling.send(command, { abortSignal });
  return LifecycleHooks.map((hook) => ({
    name: hook.LifecycleHookName ?? '',
    heartbeatSeconds: hook.HeartbeatTimeout ?? 3600,
    globalSeconds: hook.GlobalTimeout ?? 172_800,
    metadata: hook.NotificationMetadata,
  }));
}
