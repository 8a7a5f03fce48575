// The Describe calls of the Auto Scaling API.
import { REGION } from './account.ts';
import type { AutoScaling } from './auto-scaling.ts';
import { type Group, type Instance, isGone, isWarm, type ScalingActivity } from './group.ts';
import { invalid, listOf, type Parameters, page, type Service, selects } from './service.ts';

interface Filter {
  readonly Name: string;
  readonly Values?: string[];
}

const MOST_IDS = 50;

/** The group that a call names. Throws the API's error if there is none. */
export function groupIn({ groups }: AutoScaling, { AutoScalingGroupName }: Parameters): Group {
  const group = groups.get(String(AutoScalingGroupName));
  if (!group) throw invalid(`AutoScalingGroup name not found - ${AutoScalingGroupName}`);
  return group;
}

function template({ templateId, name }: Group, version: number | string): object {
  return { LaunchTemplateId: templateId, LaunchTemplateName: name, Version: String(version) };
}

function describeInstance(instance: Instance) {
  const { id, zone, state, power, group, version, image } = instance;
  return {
    InstanceId: id,
    InstanceType: 'm7g.large',
    AvailabilityZone: zone,
    LifecycleState: state,
    HealthStatus: power === 'terminated' ? 'Unhealthy' : 'Healthy',
    LaunchTemplate: template(group, version),
    // Auto Scaling gives the image only of an instance that an override launched.
    ImageId: group.overrideImage && image,
    ProtectedFromScaleIn: instance.protected,
  };
}

function describeTags({ name, tags }: Group) {
  return [...tags].map(([Key, { value, propagates }]) => ({
    ResourceId: name,
    ResourceType: 'auto-scaling-group',
    Key,
    Value: value,
    PropagateAtLaunch: propagates,
  }));
}

const poolOf = ({ instances }: Group): Instance[] => instances.filter(isWarm);

function describePool({ pool }: Group): object | undefined {
  if (!pool) return undefined;
  const { MinSize = 0, MaxGroupPreparedCapacity, PoolState = 'Stopped', InstanceReusePolicy } = pool;
  return { MinSize, MaxGroupPreparedCapacity, PoolState, InstanceReusePolicy };
}

function describeGroup(group: Group, withInstances: boolean): object {
  const specification = template(group, group.versionAs === 'number' ? group.version : group.versionAs);
  const mixed = {
    LaunchTemplateSpecification: specification,
    Overrides: [{ InstanceType: 'm7g.large', ImageId: group.overrideImage }],
  };
  const members = group.instances.filter((instance) => !isGone(instance) && !isWarm(instance));
  return {
    AutoScalingGroupName: group.name,
    AutoScalingGroupARN: group.arn,
    ...(group.mixed ? { MixedInstancesPolicy: { LaunchTemplate: mixed } } : { LaunchTemplate: specification }),
    MinSize: group.min,
    MaxSize: group.max,
    DesiredCapacity: group.desired,
    AvailabilityZones: [...new Set([`${REGION}a`, ...group.instances.map(({ zone }) => zone)])],
    LoadBalancerNames: [],
    TargetGroupARNs: [],
    HealthCheckType: 'EC2',
    SuspendedProcesses: [...group.suspended].map((ProcessName) => ({ ProcessName })),
    Instances: withInstances ? members.map(describeInstance) : undefined,
    Tags: describeTags(group),
    WarmPoolConfiguration: describePool(group),
    WarmPoolSize: group.pool && poolOf(group).length,
    InstanceLifecyclePolicy: { RetentionTriggers: { TerminateHookAbandon: group.retain ? 'retain' : 'terminate' } },
  };
}

function groupFits({ tags }: Group, { Name, Values = [] }: Filter): boolean {
  if (Name === 'tag-key') return Values.some((key) => tags.has(key));
  if (Name === 'tag-value') return [...tags.values()].some(({ value }) => Values.includes(value));
  if (Name.startsWith('tag:')) return Values.some((value) => tags.get(Name.slice(4))?.value === value);
  throw invalid(`The filter ${Name} is not valid`);
}

function tagFits(tag: ReturnType<typeof describeTags>[number], { Name, Values = [] }: Filter): boolean {
  const fields = { 'auto-scaling-group': tag.ResourceId, key: tag.Key, value: tag.Value };
  const value = { ...fields, 'propagate-at-launch': String(tag.PropagateAtLaunch) }[Name];
  if (value === undefined) throw invalid(`The filter ${Name} is not valid`);
  return Values.includes(value);
}

function activityTest({ Name, Values = [] }: Filter, groupName: unknown): (activity: ScalingActivity) => boolean {
  if (Name === 'Status') {
    if (!groupName) throw invalid('The Status filter needs an AutoScalingGroupName');
    if (Values.includes('MidTerminatingLifecycleAction')) throw invalid(`${Values} is not a list of known statuses`);
    return ({ StatusCode }) => Values.includes(StatusCode);
  }
  const [text = ''] = Values;
  if (!/(Z|[+-]\d\d:\d\d)$/.test(text)) throw invalid(`The filter ${Name} needs a time with a zone`);
  if (Name === 'StartTimeLowerBound') return ({ StartTime }) => StartTime.getTime() >= Date.parse(text);
  if (Name === 'StartTimeUpperBound') return ({ StartTime }) => StartTime.getTime() <= Date.parse(text);
  throw invalid(`The filter ${Name} is not valid`);
}

function requireAtMost(most: number, ids: unknown): void {
  if (listOf(ids).length > most)
    throw invalid(`The number of names or ids that may be passed in is limited to ${most}`);
}

/** Those calls, over the simulated groups. */
export function autoScalingReads(autoScaling: AutoScaling): Service {
  const groups = (): Group[] => [...autoScaling.groups.values()];
  const target = ({ AutoScalingGroupName }: Parameters): string => String(AutoScalingGroupName ?? '');

  return {
    DescribeLifecycleHooks: {
      target,
      run: (parameters) => ({
        LifecycleHooks: [...groupIn(autoScaling, parameters).hooks.values()].filter((hook) =>
          selects(parameters.LifecycleHookNames, hook.LifecycleHookName),
        ),
      }),
    },
    DescribeAutoScalingGroups: {
      target: ({ AutoScalingGroupNames }) => listOf(AutoScalingGroupNames).join(),
      run({ AutoScalingGroupNames: names, Filters, IncludeInstances, NextToken: token, MaxRecords = MOST_IDS }) {
        requireAtMost(Math.max(MOST_IDS, Number(MaxRecords)), names);
        const chosen = groups().filter(
          (group) => selects(names, group.name) && listOf<Filter>(Filters).every((filter) => groupFits(group, filter)),
        );
        const [items, NextToken] = page(chosen, token, MaxRecords, 100);
        const withInstances = String(IncludeInstances) !== 'false';
        return { AutoScalingGroups: items.map((group) => describeGroup(group, withInstances)), NextToken };
      },
    },
    DescribeAutoScalingInstances: {
      target: ({ InstanceIds }) => listOf(InstanceIds).join(),
      run({ InstanceIds, NextToken: token, MaxRecords }) {
        requireAtMost(MOST_IDS, InstanceIds);
        const chosen = [...autoScaling.instances.values()].filter(
          (one) => !isGone(one) && selects(InstanceIds, one.id),
        );
        const [items, NextToken] = page(chosen, token, MaxRecords, 50);
        const AutoScalingInstances = items.map((instance) => {
          const { HealthStatus, ...rest } = describeInstance(instance);
          return { ...rest, HealthStatus: HealthStatus.toUpperCase(), AutoScalingGroupName: instance.group.name };
        });
        return { AutoScalingInstances, NextToken };
      },
    },
    DescribeWarmPool: {
      target,
      run(parameters) {
        const group = groupIn(autoScaling, parameters);
        const [items, NextToken] = page(poolOf(group), parameters.NextToken, parameters.MaxRecords, 50);
        return { WarmPoolConfiguration: describePool(group), Instances: items.map(describeInstance), NextToken };
      },
    },
    DescribeScalingActivities: {
      target,
      run(parameters) {
        const { AutoScalingGroupName: name, ActivityIds, Filters, NextToken: token, MaxRecords } = parameters;
        requireAtMost(MOST_IDS, ActivityIds);
        const tests = listOf<Filter>(Filters).map((filter) => activityTest(filter, name));
        const newestFirst = (name ? [groupIn(autoScaling, parameters)] : groups())
          .flatMap(({ activities }) => activities)
          .filter((activity) => selects(ActivityIds, activity.ActivityId) && tests.every((test) => test(activity)))
          .sort((a, b) => a.StartTime.getTime() - b.StartTime.getTime())
          .reverse();
        const [Activities, NextToken] = page(newestFirst, token, MaxRecords, 100);
        return { Activities, NextToken };
      },
    },
    DescribeInstanceRefreshes: {
      target,
      run(parameters) {
        const { name, refreshing } = groupIn(autoScaling, parameters);
        const InstanceRefreshId = '08b91cf7-8fa6-48af-b6a6-d227f40f1b9b';
        const refresh = { InstanceRefreshId, AutoScalingGroupName: name, Status: 'InProgress', PercentageComplete: 0 };
        return { InstanceRefreshes: refreshing ? [refresh] : [] };
      },
    },
    DescribeTags: {
      run({ Filters, NextToken: token, MaxRecords = 50 }) {
        const tags = groups().flatMap(describeTags);
        const chosen = tags.filter((tag) => listOf<Filter>(Filters).every((filter) => tagFits(tag, filter)));
        const [Tags, NextToken] = page(chosen, token, MaxRecords, 100);
        return { Tags, NextToken };
      },
    },
  };
}
