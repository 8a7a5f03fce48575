// EC2's view of many instances at once.
import { DescribeInstancesCommand, TerminateInstancesCommand } from '@aws-sdk/client-ec2';
import { ec2 } from './ec2.ts';
import { allPages } from './pages.ts';

const VALUES_PER_FILTER = 200;
const GROUP_NAME_TAG = 'aws:autoscaling:groupName';

/** What EC2 knows of an instance and Auto Scaling does not. */
export interface Power {
  readonly power: 'on' | 'off' | 'terminated';
  /** When it was last started, in epoch milliseconds, to the second. */
  readonly launchedAt: number;
  /** The name of its group, which Auto Scaling may not give for a warm instance. */
  readonly group?: string;
}

function powerOf(state = ''): Power['power'] {
  if (state === 'pending' || state === 'running') return 'on';
  return state === 'shutting-down' || state === 'terminated' ? 'terminated' : 'off';
}

function describe(Name: string, Values: string[], abortSignal: AbortSignal): Promise<[string, Power][]> {
  return allPages(async (NextToken) => {
    const command = new DescribeInstancesCommand({ Filters: [{ Name, Values }], MaxResults: 1000, NextToken });
    const page = await ec2.send(command, { abortSignal });
    const instances = (page.Reservations ?? []).flatMap(({ Instances = [] }) => Instances);
    const entries = instances.map(({ InstanceId = '', State, LaunchTime, Tags }): [string, Power] => [
      InstanceId,
      {
        power: powerOf(State?.Name),
        launchedAt: LaunchTime?.getTime() ?? 0,
        group: Tags?.find(({ Key }) => Key === GROUP_NAME_TAG)?.Value,
      },
    ]);
    return [entries, page.NextToken];
  });
}

/** By id, the instances that EC2 lists under a group. A very new one may be missing. */
export async function instancesOfGroup(group: string, signal: AbortSignal): Promise<Map<string, Power>> {
  return new Map(await describe(`tag:${GROUP_NAME_TAG}`, [group], signal));
}

/** By id, those of some instances that EC2 knows. */
export async function instancesNamed(ids: readonly string[], signal: AbortSignal): Promise<Map<string, Power>> {
  const found: [string, Power][] = [];
  for (let from = 0; from < ids.length; from += VALUES_PER_FILTER) {
    found.push(...(await describe('instance-id', ids.slice(from, from + VALUES_PER_FILTER), signal)));
  }
  return new Map(found);
}

/** Terminates instances at once, past any hook. */
export async function terminateInEc2(InstanceIds: string[], abortSignal: AbortSignal): Promise<void> {
  await ec2.send(new TerminateInstancesCommand({ InstanceIds }), { abortSignal });
}
