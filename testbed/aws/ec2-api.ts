import { createHash } from 'node:crypto';
import { arn, VPC_ID } from './account.ts';
import type { AutoScaling } from './auto-scaling.ts';
import { type Group, type Instance, imageOfVersion } from './group.ts';
import { anyMatches } from './policy.ts';
import { AwsError, listOf, type Operation, page, type Service } from './service.ts';

interface Filter {
  readonly Name: string;
  readonly Value?: string[];
}

type Tag = { readonly Key: string; readonly Value?: string };

const STATE_CODES = { running: 16, terminated: 48, stopped: 80 };

const stateOf = ({ power }: Instance): object => ({ code: STATE_CODES[power], name: power });

function tagsOn({ group, version, tags }: Instance): Record<string, string> {
  return {
    ...tags,
    'aws:autoscaling:groupName': group.name,
    'aws:ec2launchtemplate:id': group.templateId,
    'aws:ec2launchtemplate:version': String(version),
  };
}

function privateDnsName({ id, boot, power }: Instance): string {
  if (power === 'terminated') return '';
  if (boot.node?.startsWith('ip-')) return boot.node;
  return `ip-10-${createHash('sha256').update(id).digest().subarray(0, 3).join('-')}.ec2.internal`;
}

function describe(instance: Instance): object {
  return {
    instanceId: instance.id,
    imageId: instance.image ?? imageOfVersion(instance.version),
    instanceState: stateOf(instance),
    instanceLifecycle: instance.spot ? 'spot' : undefined,
    launchTime: new Date(Math.floor(instance.launchedAt / 1000) * 1000),
    placement: { availabilityZone: instance.zone },
    privateDnsName: privateDnsName(instance),
    vpcId: instance.power === 'terminated' ? undefined : VPC_ID,
    tagSet: Object.entries(tagsOn(instance)).map(([key, value]) => ({ key, value })),
  };
}

function fits(instance: Instance, { Name, Value }: Filter): boolean {
  const fields: Record<string, string> = {
    'instance-id': instance.id,
    'instance-state-name': instance.power,
    'vpc-id': VPC_ID,
  };
  if (!Name.startsWith('tag:') && !(Name in fields))
    throw new Error(`The testbed does not simulate EC2's filter ${Name}`);
  const value = fields[Name] ?? tagsOn(instance)[Name.slice(4)];
  return value !== undefined && anyMatches(Value, value);
}

/** The EC2 API, over the simulated groups' instances and templates. Its replies use the names on the wire. */
export function ec2Api(autoScaling: AutoScaling): Service {
  function instanceOf(id: string): Instance {
    const instance = autoScaling.instances.get(id);
    if (!instance) throw new AwsError(400, 'InvalidInstanceID.NotFound', `The instance ID '${id}' does not exist`);
    return instance;
  }

  function ownerOfTemplate(idOrName: unknown): Group {
    const group = [...autoScaling.groups.values()].find(({ templateId, name }) =>
      [templateId, name].includes(String(idOrName)),
    );
    if (!group) throw new AwsError(400, 'InvalidLaunchTemplateId.NotFound', `The template ${idOrName} does not exist`);
    return group;
  }

  const onTags = (act: (tags: Instance['tags'], tag: Tag) => void): Operation => ({
    subject: ({ ResourceId, Tag: given }) =>
      listOf(ResourceId).map((id) => ({
        resource: arn('ec2', `instance/${id}`),
        tags: tagsOn(instanceOf(id)),
        tagKeys: listOf<Tag>(given).map(({ Key }) => Key),
      })),
    target: ({ ResourceId }) => listOf(ResourceId).join(),
    run({ ResourceId, Tag: given }) {
      for (const id of listOf(ResourceId)) for (const tag of listOf<Tag>(given)) act(instanceOf(id).tags, tag);
      return { return: true };
    },
  });

  return {
    CreateTags: onTags((tags, { Key, Value = '' }) => Object.assign(tags, { [Key]: Value })),
    DeleteTags: onTags((tags, { Key }) => Reflect.deleteProperty(tags, Key)),
    DescribeInstances: {
      target: ({ InstanceId }) => listOf(InstanceId).join(),
      run({ InstanceId, Filter, MaxResults, NextToken }) {
        const ids = listOf(InstanceId);
        if (ids.length > 0 && MaxResults) {
          throw new AwsError(400, 'InvalidParameterCombination', 'Instance ids cannot be used with MaxResults');
        }
        const named = ids.length > 0 ? ids.map(instanceOf) : [...autoScaling.instances.values()];
        const chosen = named.filter((instance) => listOf<Filter>(Filter).every((filter) => fits(instance, filter)));
        const [items, nextToken] = page(chosen, NextToken, MaxResults, 1000);
        return { reservationSet: items.map((instance) => ({ instancesSet: [describe(instance)] })), nextToken };
      },
    },
    TerminateInstances: {
      subject: ({ InstanceId }) =>
        listOf(InstanceId).map((id) => ({ resource: arn('ec2', `instance/${id}`), tags: tagsOn(instanceOf(id)) })),
      target: ({ InstanceId }) => listOf(InstanceId).join(),
      run: ({ InstanceId }) => ({
        instancesSet: listOf(InstanceId)
          .map(instanceOf)
          .map((instance) => {
            const previousState = stateOf(instance);
            if (instance.power !== 'terminated') autoScaling.terminateInEc2(instance);
            return { instanceId: instance.id, previousState, currentState: stateOf(instance) };
          }),
      }),
    },
    DescribeLaunchTemplates: {
      run({ LaunchTemplateId, LaunchTemplateName }) {
        const named = [...listOf(LaunchTemplateId), ...listOf(LaunchTemplateName)].map(ownerOfTemplate);
        const groups = named.length > 0 ? named : [...autoScaling.groups.values()];
        return {
          launchTemplates: groups.map(({ templateId, name, version }) => ({
            launchTemplateId: templateId,
            launchTemplateName: name,
            defaultVersionNumber: version,
            latestVersionNumber: version,
          })),
        };
      },
    },
    DescribeLaunchTemplateVersions: {
      target: ({ LaunchTemplateId, LaunchTemplateName }) => String(LaunchTemplateId ?? LaunchTemplateName),
      run({ LaunchTemplateId, LaunchTemplateName, LaunchTemplateVersion }) {
        const { templateId, name, version: latest } = ownerOfTemplate(LaunchTemplateId ?? LaunchTemplateName);
        const all = Array.from({ length: latest }, (_, index) => latest - index);
        const asked = listOf(LaunchTemplateVersion).map((text) =>
          /^\$(Latest|Default)$/.test(text) ? latest : Number(text),
        );
        if (!asked.every((version) => all.includes(version))) {
          throw new AwsError(400, 'InvalidLaunchTemplateId.VersionNotFound', `${name} has no such version`);
        }
        return {
          launchTemplateVersionSet: (asked.length > 0 ? [...new Set(asked)] : all).map((version) => ({
            launchTemplateId: templateId,
            launchTemplateName: name,
            versionNumber: version,
            defaultVersion: version === latest,
            launchTemplateData: { imageId: imageOfVersion(version) },
          })),
        };
      },
    },
  };
}
