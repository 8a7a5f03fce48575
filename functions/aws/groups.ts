import {
  type AutoScalingGroup,
  DescribeAutoScalingGroupsCommand,
  type DescribeAutoScalingGroupsCommandInput,
  DescribeAutoScalingInstancesCommand,
  DescribeWarmPoolCommand,
  type Instance,
  type LaunchTemplateSpecification,
} from '@aws-sdk/client-auto-scaling';
import { ENV, GROUP_TAG } from '../contract.ts';
import { environment } from '../environment.ts';
import { autoScaling } from './auto-scaling-client.ts';
import { allPages } from './pages.ts';

const NAMES_PER_CALL = 50;

/** What instances are launched from. */
export interface Source {
  /** A launch template's id and name, of which AWS may give either. */
  readonly templateId?: string;
  readonly templateName?: string;
  /** A number, `$Latest` or `$Default`. */
  readonly version?: string;
  /** A launch configuration's name, where there is no template. */
  readonly configuration?: string;
}

/** An override of a mixed instances policy. Without a type it selects by attributes. */
export interface Override {
  readonly type?: string;
  readonly source?: Source;
}

/** An instance of a group or of its warm pool. */
export interface Member {
  readonly id: string;
  /** Its lifecycle state, such as `InService`. */
  readonly state: string;
  readonly zone?: string;
  readonly type?: string;
  readonly source?: Source;
}

/** An Auto Scaling group. */
export interface Group {
  readonly name: string;
  readonly desired: number;
  readonly min: number;
  readonly max: number;
  /** Warm instances may or may not be among them. */
  readonly instances: readonly Member[];
  readonly hasWarmPool: boolean;
  /** Whether its lifecycle policy keeps an instance whose terminate action is abandoned. */
  readonly retainsAbandoned: boolean;
  readonly tags: Readonly<Record<string, string | undefined>>;
  readonly source: Source;
  readonly overrides: readonly Override[];
  /** Whether its capacity is counted in anything but instances. */
  readonly weighted: boolean;
  /** The names of its suspended processes. */
  readonly suspended: readonly string[];
}

function toSource(template: LaunchTemplateSpecification | undefined, configuration?: string): Source {
  if (!template) return { configuration };
  const { LaunchTemplateId: templateId, LaunchTemplateName: templateName, Version } = template;
  return { templateId, templateName, version: Version || '$Default' };
}

function toMember(instance: Instance): Member {
  return {
    id: instance.InstanceId ?? '',
    state: instance.LifecycleState ?? '',
    zone: instance.AvailabilityZone,
    type: instance.InstanceType,
    source: toSource(instance.LaunchTemplate, instance.LaunchConfigurationName),
  };
}

function toGroup(group: AutoScalingGroup): Group {
  const { LaunchTemplateSpecification: mixed, Overrides = [] } = group.MixedInstancesPolicy?.LaunchTemplate ?? {};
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
    overrides: Overrides.map(({ InstanceType: type, LaunchTemplateSpecification: own }) => ({
      type,
      source: own && toSource(own),
    })),
    weighted:
      (group.DesiredCapacityType ?? 'units') !== 'units' ||
      Overrides.some(({ WeightedCapacity }) => Number(WeightedCapacity ?? 1) !== 1),
    suspended: (group.SuspendedProcesses ?? []).flatMap(({ ProcessName }) => ProcessName ?? []),
  };
}

function describe(query: DescribeAutoScalingGroupsCommandInput, abortSignal: AbortSignal): Promise<Group[]> {
  return allPages(async (NextToken) => {
    const page = await autoScaling.send(new DescribeAutoScalingGroupsCommand({ ...query, NextToken }), { abortSignal });
    return [page.AutoScalingGroups?.map(toGroup), page.NextToken];
  });
}

/** A group, unless it has been deleted. */
export async function readGroup(name: string, signal: AbortSignal): Promise<Group | undefined> {
  return (await describe({ AutoScalingGroupNames: [name] }, signal))[0];
}

/** Those of some groups that exist. */
export async function readGroups(names: readonly string[], signal: AbortSignal): Promise<Group[]> {
  const groups: Group[] = [];
  for (let from = 0; from < names.length; from += NAMES_PER_CALL) {
    groups.push(...(await describe({ AutoScalingGroupNames: names.slice(from, from + NAMES_PER_CALL) }, signal)));
  }
  return groups;
}

/** The managed groups that the stack knows by name. */
export function managedNames(): string[] {
  return JSON.parse(environment(ENV.groupNames));
}

/** The managed groups that exist: those known by name, and those that carry our tag. */
export async function managedGroups(signal: AbortSignal): Promise<Group[]> {
  const tagged = { Filters: [{ Name: `tag:${GROUP_TAG}`, Values: [environment(ENV.clusterName)] }] };
  const groups = [...(await describe(tagged, signal)), ...(await readGroups(managedNames(), signal))];
  return [...new Map(groups.map((group) => [group.name, group])).values()];
}

/** Whether the latest deployment manages a group. */
export function isManaged({ name, tags }: Group): boolean {
  return managedNames().includes(name) || tags[GROUP_TAG] === environment(ENV.clusterName);
}

/** The instances in a group's warm pool. */
export async function warmInstances(group: Group, abortSignal: AbortSignal): Promise<Member[]> {
  if (!group.hasWarmPool) return [];
  return allPages(async (NextToken) => {
    const command = new DescribeWarmPoolCommand({ AutoScalingGroupName: group.name, NextToken });
    const page = await autoScaling.send(command, { abortSignal });
    return [page.Instances?.map(toMember), page.NextToken];
  });
}

/** A group's instances and those of its warm pool, each once. */
export async function membersOf(group: Group, signal: AbortSignal): Promise<Member[]> {
  const all = [...group.instances, ...(await warmInstances(group, signal))];
  return [...new Map(all.map((member) => [member.id, member])).values()];
}

/** The name of an instance's group, if it is in one. */
export async function groupNameOf(instanceId: string, abortSignal: AbortSignal): Promise<string | undefined> {
  const [instance] = await allPages(async (NextToken) => {
    const command = new DescribeAutoScalingInstancesCommand({ InstanceIds: [instanceId], NextToken });
    const page = await autoScaling.send(command, { abortSignal });
    return [page.AutoScalingInstances, page.NextToken];
  });
  return instance?.AutoScalingGroupName;
}
