import { Annotations } from 'aws-cdk-lib';
import { SecurityGroup, Subnet, Vpc } from 'aws-cdk-lib/aws-ec2';
import { type IFunction, Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import type { CheckedProps, Config, NetworkConfig } from './schema.ts';

function importNetwork(scope: Construct, network: NetworkConfig): Partial<CheckedProps> {
  const subnets = network.subnetIds.map((id) => {
    const subnet = Subnet.fromSubnetId(scope, id, id);
    Annotations.of(subnet).acknowledgeWarning('@aws-cdk/aws-ec2:noSubnetRouteTableId', 'Lambda needs no route table');
    return subnet;
  });
  return {
    // CDK asks for zones. Nothing reads them, because the subnets are chosen by id.
    vpc: Vpc.fromVpcAttributes(scope, 'Vpc', { vpcId: network.vpcId, availabilityZones: ['unused'] }),
    vpcSubnets: { subnets },
    securityGroups: network.securityGroupIds?.map((id) =>
      SecurityGroup.fromSecurityGroupId(scope, id, id, { mutable: false }),
    ),
  };
}

/** The props that a config file stands for. Its ARNs and ids are imported as they are, with no look-up. */
export function propsFromConfig(stack: Construct, config: Config): CheckedProps {
  const { beforeDrain, afterDrain, launchCheck, notifications, network, arns, ...shared } = config;
  const scope = new Construct(stack, 'Imports');
  const step = (id: string, functionArn?: string): IFunction | undefined =>
    functionArn ? LambdaFunction.fromFunctionAttributes(scope, id, { functionArn, skipPermissions: true }) : undefined;
  return {
    ...shared,
    // As they were written, so that the construct holds them to the stack's account and region.
    clusterName: arns?.cluster ?? config.clusterName,
    groups: config.groups?.map((group, index) => {
      const name = arns?.groups[index];
      return name ? { ...group, name } : group;
    }),
    beforeDrain: step('BeforeDrain', beforeDrain),
    afterDrain: step('AfterDrain', afterDrain),
    launchCheck: step('LaunchCheck', launchCheck),
    notifications: notifications ? Topic.fromTopicArn(scope, 'Notifications', notifications) : undefined,
    ...(network && importNetwork(scope, network)),
  };
}
