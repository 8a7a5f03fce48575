import * as asg from '@aws-sdk/client-auto-scaling';
import type { Group, Member, Source } from '../model/index.ts';
import { CLIENT_CONFIG, inParts, UnlessThrottled } from './client.ts';

const NAMES_PER_CALL = 50;
const MOST_PER_PAGE = 100;
const ACTIVE_REFRESH = ['Pending', 'InProgress', 'Baking', 'Cancelling', 'RollbackInProgress'];

/** One client for the function, so that its connections last. */
export const autoScaling: asg.AutoScalingClient = new asg.AutoScalingClient(CLIENT_CONFIG);
/** The same connections, for a call whose caller backs off by itself when it is throttled. */
export const sparingAutoScaling: asg.AutoScalingClient = new asg.AutoScalingClient({
  requestHandler: autoScaling.config.requestHandler,
  retryStrategy: new UnlessThrottled(3),
});
const paged = { client: autoScaling };

function toSource(template: asg.LaunchTemplateSpecification | undefined, configuration?: string): Source {
  if (!template) return { configuration };
  const { LaunchTemplateId: templateId, LaunchTemplateName: templateName, Version } = template;
  return { templateId, templateName, version: Version || '$Default' };
}

function toMember(instance: asg.Instance): Member {
  return {
    id: instance.InstanceId ?? '',
    state: instance.LifecycleState ?? '',
    zone: instance.AvailabilityZone,
    type: instance.InstanceType,
    source: toSource(instance.LaunchTemplate, instance.LaunchConfigurationName),
    image: instance.ImageId,
    isProtected: instance.ProtectedFromScaleIn,
  };
}

function toGroup(group: asg.AutoScalingGroup): Group {
  const { LaunchTemplateSpecification: mixed, Overrides = [] } = group.MixedInstancesPolicy?.LaunchTemplate ?? {};
  const countsUnits = (group.DesiredCapacityType ?? 'units') === 'units';
  return {
    name: group.AutoScalingGroupName ?? '',
    desired: group.DesiredCapacity ?? 0,
    min: group.MinSize ?? 0,
    max: group.MaxSize ?? 0,
    instances: (group.Instances ?? []).map(toMember),
    hasWarmPool: group.WarmPoolConfiguration !== undefined,
    retainsAbandoned: group.InstanceLifecyclePolicy?.RetentionTriggers?.TerminateHookAbandon === 'retain',
    tags: Object.fromEntries((group.Tags ?? []).map(({ Key, Value }) => [Key, Value])),
    source: toSource(mixed ?? group.LaunchTemplate, group.LaunchConfigurationName),
    overrides: Overrides.map(({ InstanceType: type, LaunchTemplateSpecification: own, ImageId: image }) => ({
      type,
      source: own && toSource(own),
      image,
    })),
    zones: group.AvailabilityZones ?? [],
    weighted: !countsUnits || Overrides.some(({ WeightedCapacity }) => Number(WeightedCapacity ?? 1) !== 1),
    suspended: (group.SuspendedProcesses ?? []).flatMap(({ ProcessName }) => ProcessName ?? []),
  };
}

async function describe(
  query: asg.AutoScalingGroupNamesType,
  abortSignal: AbortSignal,
  client = autoScaling,
): Promise<Group[]> {
  const pages = await Array.fromAsync(asg.paginateDescribeAutoScalingGroups({ client }, query, { abortSignal }));
  return pages.flatMap(({ AutoScalingGroups = [] }) => AutoScalingGroups.map(toGroup));
}

/** A group, unless it has been deleted. */
export async function readGroup(name: string, signal: AbortSignal, client = autoScaling): Promise<Group | undefined> {
  return (await describe({ AutoScalingGroupNames: [name] }, signal, client))[0];
}

/** Those of some groups that exist. */
export function readGroups(names: readonly string[], signal: AbortSignal): Promise<Group[]> {
  return inParts([...names], NAMES_PER_CALL, (part) => describe({ AutoScalingGroupNames: part }, signal));
}

/** The groups that carry a tag. */
export function groupsTagged(key: string, value: string, signal: AbortSignal): Promise<Group[]> {
  return describe({ Filters: [{ Name: `tag:${key}`, Values: [value] }] }, signal);
}

/** The groups that carry a tag, whatever its value. */
export function groupsWithKey(key: string, signal: AbortSignal): Promise<Group[]> {
  return describe({ Filters: [{ Name: 'tag-key', Values: [key] }], MaxRecords: MOST_PER_PAGE }, signal);
}

/** Every group in the account and region. */
export function allGroups(signal: AbortSignal): Promise<Group[]> {
  return describe({ MaxRecords: MOST_PER_PAGE }, signal);
}

/** The instances in a group's warm pool. */
export async function warmInstances(group: Group, abortSignal: AbortSignal): Promise<Member[]> {
  if (!group.hasWarmPool) return [];
  const pages = asg.paginateDescribeWarmPool(paged, { AutoScalingGroupName: group.name }, { abortSignal });
  return (await Array.fromAsync(pages)).flatMap(({ Instances = [] }) => Instances.map(toMember));
}

/** A group's instances and those of its warm pool, each once. */
export async function membersOf(group: Group, signal: AbortSignal): Promise<Member[]> {
  const all = [...group.instances, ...(await warmInstances(group, signal))];
  return [...new Map(all.map((member) => [member.id, member])).values()];
}

/** The name of an instance's group, if it is in one. */
export async function groupNameOf(id: string, abortSignal: AbortSignal): Promise<string | undefined> {
  const pages = asg.paginateDescribeAutoScalingInstances(paged, { InstanceIds: [id] }, { abortSignal });
  return (await Array.fromAsync(pages)).flatMap((page) => page.AutoScalingInstances ?? [])[0]?.AutoScalingGroupName;
}

/** The id of the Instance Refresh that runs on a group, if one does. They come newest first, so one page tells. */
export async function activeRefresh(group: string, abortSignal: AbortSignal): Promise<string | undefined> {
  const command = new asg.DescribeInstanceRefreshesCommand({ AutoScalingGroupName: group });
  const { InstanceRefreshes = [] } = await autoScaling.send(command, { abortSignal });
  return InstanceRefreshes.find(({ Status = '' }) => ACTIVE_REFRESH.includes(Status))?.InstanceRefreshId;
}
