import { arn } from './account.ts';
import type { AutoScaling, Group } from './auto-scaling.ts';
import type { LifecycleAction } from './lifecycle-action.ts';
import { AwsError, type Operation, type Parameters, type Service } from './service.ts';

const invalid = (message: string): AwsError => new AwsError(400, 'ValidationError', message);

function isNamed(names: unknown, name: string): boolean {
  return !Array.isArray(names) || names.includes(name);
}

/** The Auto Scaling API, over the simulated groups. */
export function autoScalingApi(autoScaling: AutoScaling): Service {
  function groupOf({ AutoScalingGroupName }: Parameters): Group {
    const group = autoScaling.groups.get(String(AutoScalingGroupName));
    if (!group) throw invalid(`AutoScalingGroup name not found - ${AutoScalingGroupName}`);
    return group;
  }

  function actionOf(parameters: Parameters): LifecycleAction {
    const { LifecycleHookName, LifecycleActionToken: token, InstanceId } = parameters;
    if (!LifecycleHookName) throw invalid('LifecycleHookName is required');
    if (token === undefined && !InstanceId) throw invalid('Either LifecycleActionToken or InstanceId is required');
    if (token !== undefined && String(token).length !== 36)
      throw invalid('LifecycleActionToken must have 36 characters');
    const { hooks } = groupOf(parameters);
    const action = [...autoScaling.actions].find(
      (open) =>
        hooks.includes(open.hook) &&
        open.hook.LifecycleHookName === LifecycleHookName &&
        (token ? open.token === token : open.record.instance === InstanceId),
    );
    if (action) return action;
    throw invalid(`No active Lifecycle Action found with ${token ? `token ${token}` : `instance ID ${InstanceId}`}`);
  }

  const onAction = (act: (action: LifecycleAction, parameters: Parameters) => void): Operation => ({
    subject: ({ AutoScalingGroupName: name }) => ({
      resource:
        autoScaling.groups.get(String(name))?.arn ??
        arn('autoscaling', `autoScalingGroup:*:autoScalingGroupName/${name}`),
    }),
    target: ({ LifecycleActionToken, InstanceId }) =>
      InstanceId ? String(InstanceId) : autoScaling.tokens.get(String(LifecycleActionToken)),
    run(parameters) {
      act(actionOf(parameters), parameters);
      return {};
    },
  });

  const describe = (group: Group): object => ({
    AutoScalingGroupName: group.name,
    AutoScalingGroupARN: group.arn,
    MinSize: 0,
    MaxSize: group.max,
    DesiredCapacity: group.desired,
    Instances: [...autoScaling.instances.values()]
      .filter((instance) => instance.group === group && instance.state !== 'Terminated')
      .map(({ id, zone, state }) => ({
        InstanceId: id,
        AvailabilityZone: zone,
        LifecycleState: state,
        HealthStatus: 'Healthy',
      })),
  });

  return {
    RecordLifecycleActionHeartbeat: onAction((action) => action.heartbeat()),
    CompleteLifecycleAction: onAction((action, { LifecycleActionResult: result }) => {
      if (result !== 'CONTINUE' && result !== 'ABANDON') throw invalid(`${result} is not a LifecycleActionResult`);
      action.close(result, 'product');
    }),
    DescribeLifecycleHooks: {
      target: ({ AutoScalingGroupName }) => String(AutoScalingGroupName),
      run: (parameters) => ({
        LifecycleHooks: groupOf(parameters).hooks.filter((hook) =>
          isNamed(parameters.LifecycleHookNames, hook.LifecycleHookName),
        ),
      }),
    },
    DescribeAutoScalingGroups: {
      run({ AutoScalingGroupNames, NextToken = 0, MaxRecords = 50 }) {
        const groups = [...autoScaling.groups.values()].filter(({ name }) => isNamed(AutoScalingGroupNames, name));
        const end = Number(NextToken) + Number(MaxRecords);
        return {
          AutoScalingGroups: groups.slice(Number(NextToken), end).map(describe),
          NextToken: end < groups.length ? String(end) : undefined,
        };
      },
    },
  };
}
