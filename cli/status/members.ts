// The instances of the managed groups, which show what no execution does: a retained one, or a wait that nothing answers.
import * as asg from '@aws-sdk/client-auto-scaling';
import pMap from 'p-map';
import { inParts } from '../../functions/aws/client.ts';
import { GROUP_TAG, HOOKS_TAG } from '../../functions/model/index.ts';
import { hooksTagOf } from '../../functions/state/hooks-tag.ts';
import type { Account } from '../account/account.ts';
import type { Stack } from '../account/stacks.ts';

const NAMES_PER_CALL = 50;

/** An instance of an Auto Scaling group. */
export interface Member {
  readonly id: string;
  readonly group: string;
  /** Its lifecycle state. */
  readonly state: string;
  readonly managed: boolean;
}

type Stacks = readonly [Stack, ...Stack[]];
type Group = asg.AutoScalingGroup;

async function describe({ autoScaling: client }: Account, query: asg.AutoScalingGroupNamesType): Promise<Group[]> {
  const pages = await Array.fromAsync(asg.paginateDescribeAutoScalingGroups({ client, pageSize: 100 }, query));
  return pages.flatMap(({ AutoScalingGroups = [] }) => AutoScalingGroups);
}

function isManaged({ AutoScalingGroupName: name = '', Tags = [] }: Group, stacks: Stacks): boolean {
  const tags = Object.fromEntries(Tags.map(({ Key, Value }) => [Key, Value]));
  const [{ cluster }] = stacks;
  const isTagged = tags[GROUP_TAG] === cluster || hooksTagOf({ tags }, cluster) !== undefined;
  return isTagged || stacks.some(({ groups }) => groups.includes(name));
}

async function membersOf(found: Group, { autoScaling: client }: Account): Promise<Member[]> {
  const { AutoScalingGroupName: group = '', Instances = [], WarmPoolConfiguration: pool } = found;
  const pages = pool ? asg.paginateDescribeWarmPool({ client }, { AutoScalingGroupName: group }) : [];
  const warm = (await Array.fromAsync(pages)).flatMap((page) => page.Instances ?? []);
  return [...Instances, ...warm].map(({ InstanceId: id = '', LifecycleState: state = '' }) => ({
    ...{ id, group, state, managed: true },
  }));
}

/** Every instance of the managed groups and their warm pools. */
export async function readMembers(account: Account, stacks: Stacks): Promise<Member[]> {
  const names = stacks.flatMap(({ groups }) => groups);
  const named = await inParts(names, NAMES_PER_CALL, (part) => describe(account, { AutoScalingGroupNames: part }));
  const tagged = await describe(account, { Filters: [{ Name: 'tag-key', Values: [GROUP_TAG, HOOKS_TAG] }] });
  const groups = new Map([...named, ...tagged].map((group) => [group.AutoScalingGroupName, group]));
  const managed = [...groups.values()].filter((group) => isManaged(group, stacks));
  const members = (await pMap(managed, (group) => membersOf(group, account), { concurrency: 2 })).flat();
  return [...new Map(members.map((member) => [member.id, member])).values()];
}

/** One instance, if it is in any group. */
export async function readMember(account: Account, stacks: Stacks, id: string): Promise<Member | undefined> {
  const reply = await account.autoScaling.send(new asg.DescribeAutoScalingInstancesCommand({ InstanceIds: [id] }));
  const { AutoScalingGroupName: group, LifecycleState: state = '' } = reply.AutoScalingInstances?.[0] ?? {};
  if (!group) return undefined;
  const [found] = await describe(account, { AutoScalingGroupNames: [group], IncludeInstances: false });
  return { id, group, state, managed: found !== undefined && isManaged(found, stacks) };
}
