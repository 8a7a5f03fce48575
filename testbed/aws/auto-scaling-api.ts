import { arn } from './account.ts';
import type { AutoScaling } from './auto-scaling.ts';
import { autoScalingReads, groupIn } from './auto-scaling-reads.ts';
import { capacityOf, type Group, isGone, isRetained, isWarm, PROCESSES, tagsOf } from './group.ts';
import { type HookSpec, hookFrom } from './hooks.ts';
import type { LifecycleAction } from './lifecycle-action.ts';
import { AwsError, invalid, listOf, type Operation, type Parameters, type Service, type Subject } from './service.ts';

interface Tag {
  readonly ResourceId: string;
  readonly ResourceType?: string;
  readonly Key: string;
  readonly Value?: string;
  readonly PropagateAtLaunch?: string;
}

const MOST_TAGS = 50;
const MOST_TAGS_PER_CALL = 25;
const MOST_HOOKS = 50;

function putTag({ tags }: Group, { Key, Value = '', PropagateAtLaunch }: Tag): void {
  if (PropagateAtLaunch === undefined) throw invalid('PropagateAtLaunch is required for every tag');
  if (Key.length > 128 || Value.length > 256)
    throw invalid('A tag has a key of 128 and a value of 256 characters at most');
  if (!tags.has(Key) && tags.size >= MOST_TAGS) throw new AwsError(400, 'LimitExceeded', 'The group has too many tags');
  tags.set(Key, { value: Value, propagates: String(PropagateAtLaunch) === 'true' });
}

/** A hook that exists is changed, and keeps what the call leaves out. */
function putHook({ hooks }: Group, { Action: _action, Version: _version, ...given }: Parameters): void {
  const name = String(given.LifecycleHookName);
  if (!hooks.has(name) && hooks.size >= MOST_HOOKS)
    throw new AwsError(400, 'LimitExceeded', 'The group has too many hooks');
  const spec = { ...hooks.get(name), ...given } as HookSpec;
  hooks.set(name, hookFrom({ ...spec, HeartbeatTimeout: Number(spec.HeartbeatTimeout ?? 3600) }));
}

/** A bound that passes desired capacity takes it along, unless the call gives desired capacity too. */
function resize(group: Group, { MinSize = group.min, MaxSize = group.max, DesiredCapacity }: Parameters): void {
  const [min, max] = [Number(MinSize), Number(MaxSize)];
  const desired = Number(DesiredCapacity ?? Math.min(Math.max(group.desired, min), max));
  if (min > max) throw invalid(`Max bound, ${max}, must be greater than or equal to min bound, ${min}`);
  if (desired > max)
    throw invalid(`New SetDesiredCapacity value ${desired} is above max value ${max} for the AutoScalingGroup.`);
  if (desired < min)
    throw invalid(`New SetDesiredCapacity value ${desired} is below min value ${min} for the AutoScalingGroup.`);
  Object.assign(group, { min, max, desired });
}

/** A call that names no process means them all. */
function processesIn({ ScalingProcesses }: Parameters): readonly string[] {
  const names = listOf(ScalingProcesses);
  const unknown = names.find((name) => !PROCESSES.some((known) => known === name));
  if (unknown) throw invalid(`${unknown} is not a scaling process`);
  return names.length > 0 ? names : PROCESSES;
}

/** The Auto Scaling API, over the simulated groups. */
export function autoScalingApi(autoScaling: AutoScaling): Service {
  function subjectFor(name: unknown): Subject {
    const group = autoScaling.groups.get(String(name));
    if (group) return { resource: group.arn, tags: tagsOf(group) };
    return { resource: arn('autoscaling', `autoScalingGroup:*:autoScalingGroupName/${name}`) };
  }

  function actionOf(parameters: Parameters): LifecycleAction {
    const { LifecycleHookName, LifecycleActionToken: token, InstanceId } = parameters;
    if (!LifecycleHookName) throw invalid('LifecycleHookName is required');
    if (token === undefined && !InstanceId) throw invalid('Either LifecycleActionToken or InstanceId is required');
    if (token !== undefined && String(token).length !== 36)
      throw invalid('LifecycleActionToken must have 36 characters');
    const { name } = groupIn(autoScaling, parameters);
    const action = [...autoScaling.waits.actions].find(
      (open) =>
        open.hook.AutoScalingGroupName === name &&
        open.hook.LifecycleHookName === LifecycleHookName &&
        (token ? open.token === token : open.record.instance === InstanceId),
    );
    if (action) return action;
    throw invalid(`No active Lifecycle Action found with ${token ? `token ${token}` : `instance ID ${InstanceId}`}`);
  }

  const onAction = (act: (action: LifecycleAction, parameters: Parameters) => void): Operation => ({
    subject: ({ AutoScalingGroupName }) => subjectFor(AutoScalingGroupName),
    target: ({ LifecycleActionToken, InstanceId }) =>
      InstanceId ? String(InstanceId) : autoScaling.waits.tokens.get(String(LifecycleActionToken)),
    run(parameters) {
      act(actionOf(parameters), parameters);
      return {};
    },
  });

  const onGroup = (act: (group: Group, parameters: Parameters) => void): Operation => ({
    subject: ({ AutoScalingGroupName }) => subjectFor(AutoScalingGroupName),
    target: ({ AutoScalingGroupName }) => String(AutoScalingGroupName),
    run(parameters) {
      const group = groupIn(autoScaling, parameters);
      act(group, parameters);
      autoScaling.keepCapacity(group);
      return {};
    },
  });

  const onTags = (act: (group: Group, tag: Tag) => void): Operation => ({
    subject: ({ Tags }) =>
      listOf<Tag>(Tags).map(({ ResourceId, Key }) => ({ ...subjectFor(ResourceId), tagKeys: [Key] })),
    target: ({ Tags }) => listOf<Tag>(Tags)[0]?.ResourceId,
    run({ Tags }) {
      if (listOf(Tags).length > MOST_TAGS_PER_CALL) throw invalid(`A call takes ${MOST_TAGS_PER_CALL} tags at most`);
      for (const tag of listOf<Tag>(Tags)) {
        if (tag.ResourceType !== 'auto-scaling-group') throw invalid('ResourceType must be auto-scaling-group');
        act(groupIn(autoScaling, { AutoScalingGroupName: tag.ResourceId }), tag);
      }
      return {};
    },
  });

  function terminate({ InstanceId, ShouldDecrementDesiredCapacity }: Parameters): object {
    const instance = autoScaling.instances.get(String(InstanceId));
    if (!instance || isGone(instance)) {
      throw invalid(`Instance Id not found - No managed instance found for instance ID: ${InstanceId}`);
    }
    if (ShouldDecrementDesiredCapacity === undefined) throw invalid('ShouldDecrementDesiredCapacity is required');
    const { id, group } = instance;
    const isHeld = group.refusesToTerminateLaunching && instance.state === 'Pending:Wait';
    const decrement = String(ShouldDecrementDesiredCapacity) === 'true';
    if (isRetained(instance)) {
      if (decrement) throw invalid(`The instance ${id} is retained, so desired capacity cannot be decremented`);
    } else if (isWarm(instance)) throw invalid(`The instance ${id} is in a warm pool`);
    else if (isHeld || !capacityOf(group).includes(instance)) {
      throw new AwsError(400, 'ScalingActivityInProgress', `A scaling activity is in progress for instance ${id}`);
    } else if (decrement && group.desired <= group.min) {
      throw invalid("Terminating the instance without replacement would violate the group's min size constraint");
    }
    autoScaling.terminate(instance, { replace: !decrement });
    return { Activity: group.activities.findLast(({ Description }) => Description.endsWith(id)) };
  }

  return {
    ...autoScalingReads(autoScaling),
    RecordLifecycleActionHeartbeat: onAction((action) => action.heartbeat()),
    CompleteLifecycleAction: onAction((action, { LifecycleActionResult: result }) => {
      if (result !== 'CONTINUE' && result !== 'ABANDON') throw invalid(`${result} is not a LifecycleActionResult`);
      action.close(result, 'product');
    }),
    PutLifecycleHook: onGroup(putHook),
    DeleteLifecycleHook: onGroup((group, { LifecycleHookName: name }) => {
      if (!group.hooks.has(String(name)))
        throw invalid(`No Lifecycle Hook found with name ${name} for group ${group.name}`);
      autoScaling.waits.deleteHook(group, String(name));
    }),
    SetDesiredCapacity: onGroup(resize),
    UpdateAutoScalingGroup: onGroup(resize),
    SuspendProcesses: onGroup(({ suspended }, parameters) => {
      for (const name of processesIn(parameters)) suspended.add(name);
    }),
    ResumeProcesses: onGroup(({ suspended }, parameters) => {
      for (const name of processesIn(parameters)) suspended.delete(name);
    }),
    CreateOrUpdateTags: onTags(putTag),
    DeleteTags: onTags(({ tags }, { Key, Value }) => {
      if (Value === undefined || tags.get(Key)?.value === Value) tags.delete(Key);
    }),
    TerminateInstanceInAutoScalingGroup: {
      subject: ({ InstanceId }) => {
        const group = autoScaling.instances.get(String(InstanceId))?.group;
        return group ? subjectFor(group.name) : [];
      },
      target: ({ InstanceId }) => String(InstanceId),
      run: terminate,
    },
  };
}
