import * as ec2 from '@aws-sdk/client-ec2';
import type { Instance, Source, Template } from '../model/index.ts';
import { CLIENT_CONFIG, inParts, unless } from './client.ts';

const VALUES_PER_FILTER = 200;
const GROUP_NAME_TAG = 'aws:autoscaling:groupName';

/** One client for the function, so that its connections last. */
export const ec2Client: ec2.EC2Client = new ec2.EC2Client(CLIENT_CONFIG);
const paged = { client: ec2Client, pageSize: 1000 };

function powerOf(state = ''): Instance['power'] {
  if (state === 'pending' || state === 'running') return 'on';
  return state === 'shutting-down' || state === 'terminated' ? 'terminated' : 'off';
}

function instancesIn({ Reservations = [] }: { Reservations?: ec2.Reservation[] }): [string, Instance][] {
  return Reservations.flatMap(({ Instances = [] }) => Instances).map((instance) => [
    instance.InstanceId ?? '',
    {
      power: powerOf(instance.State?.Name),
      launchedAt: instance.LaunchTime?.getTime() ?? 0,
      group: instance.Tags?.find(({ Key }) => Key === GROUP_NAME_TAG)?.Value,
      tags: Object.fromEntries((instance.Tags ?? []).map(({ Key, Value }) => [Key, Value])),
      privateDnsName: instance.PrivateDnsName || undefined,
      vpcId: instance.VpcId,
      isSpot: instance.InstanceLifecycle === 'spot',
      image: instance.ImageId,
    },
  ]);
}

async function describe(Name: string, Values: string[], abortSignal: AbortSignal): Promise<[string, Instance][]> {
  const pages = ec2.paginateDescribeInstances(paged, { Filters: [{ Name, Values }] }, { abortSignal });
  return (await Array.fromAsync(pages, instancesIn)).flat();
}

/** An instance, or undefined when EC2 does not know it: it is long gone, or so new that it is not listed yet. */
export async function readInstance(id: string, abortSignal: AbortSignal): Promise<Instance | undefined> {
  const command = new ec2.DescribeInstancesCommand({ InstanceIds: [id] });
  const reply = await ec2Client.send(command, { abortSignal }).catch(unless(/InvalidInstanceID.NotFound/));
  return instancesIn(reply ?? {})[0]?.[1];
}

/** By id, the instances that EC2 lists under a group. A very new one may be missing. */
export async function instancesOfGroup(group: string, signal: AbortSignal): Promise<Map<string, Instance>> {
  return new Map(await describe(`tag:${GROUP_NAME_TAG}`, [group], signal));
}

/** By id, those of some instances that EC2 knows. */
export async function instancesNamed(ids: string[], signal: AbortSignal): Promise<Map<string, Instance>> {
  return new Map(await inParts(ids, VALUES_PER_FILTER, (part) => describe('instance-id', part, signal)));
}

/** Terminates instances at once, past any hook. */
export async function terminateInEc2(InstanceIds: string[], abortSignal: AbortSignal): Promise<void> {
  await ec2Client.send(new ec2.TerminateInstancesCommand({ InstanceIds }), { abortSignal });
}

/** A source with a number in place of `$Latest` or `$Default`. */
async function resolveSource(source: Source, abortSignal: AbortSignal): Promise<Source> {
  const { templateId, templateName = '', version } = source;
  if (!version?.startsWith('$')) return source;
  const which = templateId ? { LaunchTemplateIds: [templateId] } : { LaunchTemplateNames: [templateName] };
  const { LaunchTemplates = [] } = await ec2Client.send(new ec2.DescribeLaunchTemplatesCommand(which), { abortSignal });
  const [template] = LaunchTemplates;
  const number = version === '$Latest' ? template?.LatestVersionNumber : template?.DefaultVersionNumber;
  if (number === undefined) throw new Error(`Launch template ${templateId ?? templateName} has no version ${version}`);
  return { ...source, version: String(number) };
}

/** What a group launches now. */
export async function readTemplate(group: Template, signal: AbortSignal): Promise<Template> {
  const known = new Map<string, Promise<Source>>();
  const resolve = (source: Source): Promise<Source> => {
    const key = JSON.stringify(source);
    const resolved = known.get(key) ?? resolveSource(source, signal);
    known.set(key, resolved);
    return resolved;
  };
  const own = group.overrides.map(async (it) => ({ ...it, source: it.source && (await resolve(it.source)) }));
  const [source, overrides] = await Promise.all([resolve(group.source), Promise.all(own)]);
  return { source, overrides };
}
