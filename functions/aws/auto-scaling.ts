import {
  AutoScalingClient,
  DescribeAutoScalingGroupsCommand,
  DescribeLifecycleHooksCommand,
  RecordLifecycleActionHeartbeatCommand,
} from '@aws-sdk/client-auto-scaling';
import { NO_ACTIVE_ACTION } from '../contract.ts';
import { CLIENT_CONFIG } from './client-config.ts';

const client = new AutoScalingClient(CLIENT_CONFIG);

/** One instance's wait at one hook. */
export interface LifecycleAction {
  readonly group: string;
  readonly hook: string;
  readonly instanceId: string;
  readonly token?: string;
}

/** The limits that a hook really has, which someone may have changed since the deployment. */
export interface HookLimits {
  readonly heartbeatSeconds: number;
  readonly globalSeconds: number;
}

/** Sends a heartbeat. Resolves with false when the action is no longer open. */
export async function heartbeat(action: LifecycleAction, abortSignal: AbortSignal): Promise<boolean> {
  const command = new RecordLifecycleActionHeartbeatCommand({
    AutoScalingGroupName: action.group,
    LifecycleHookName: action.hook,
    // An instance can pass one hook many times, so a call by id could reach a later action.
    ...(action.token ? { LifecycleActionToken: action.token } : { InstanceId: action.instanceId }),
  });
  try {
    await client.send(command, { abortSignal });
    return true;
  } catch (error) {
    if (error instanceof Error && error.message.includes(NO_ACTIVE_ACTION)) return false;
    throw error;
  }
}

/** The limits of an action's hook, unless the hook has been deleted. */
export async function hookLimits(action: LifecycleAction, abortSignal: AbortSignal): Promise<HookLimits | undefined> {
  const { LifecycleHooks: [hook] = [] } = await client.send(
    new DescribeLifecycleHooksCommand({ AutoScalingGroupName: action.group, LifecycleHookNames: [action.hook] }),
    { abortSignal },
  );
  if (!hook?.HeartbeatTimeout || !hook.GlobalTimeout) return undefined;
  return { heartbeatSeconds: hook.HeartbeatTimeout, globalSeconds: hook.GlobalTimeout };
}

/** The ids of a group's instances that are about to be terminated. */
export async function terminatingInstances(group: string, abortSignal: AbortSignal): Promise<string[]> {
  const ids: string[] = [];
  let NextToken: string | undefined;
  do {
    const command = new DescribeAutoScalingGroupsCommand({ AutoScalingGroupNames: [group], NextToken });
    const page = await client.send(command, { abortSignal });
    for (const { InstanceId, LifecycleState } of page.AutoScalingGroups?.[0]?.Instances ?? []) {
      if (InstanceId && (LifecycleState === 'Terminating' || LifecycleState === 'Terminating:Wait'))
        ids.push(InstanceId);
    }
    NextToken = page.NextToken;
  } while (NextToken);
  return ids;
}
