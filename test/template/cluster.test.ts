import { App, CfnParameter, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { AutoScalingGroup } from 'aws-cdk-lib/aws-autoscaling';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as eksV2 from 'aws-cdk-lib/aws-eks-v2';
import { Function as LambdaFunction, LayerVersion } from 'aws-cdk-lib/aws-lambda';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../infra/config/schema.ts';
import { NodeLifecycle } from '../../infra/index.ts';
import { NodeLifecycleStack } from '../../infra/stack.ts';
import { quickTemplate } from '../support/full-stack.ts';
import { createdBefore, idsOf, MACHINE, newStacks, responderIds } from '../support/groups.ts';

const [OURS, OTHER] = ['111122223333', '444455556666'];
const env = { account: OURS, region: 'eu-west-1' };

function clusterV1(stack, props) {
  const layer = `arn:aws:lambda:us-east-1:${OURS}:layer:k:1`;
  return new eks.Cluster(stack, 'Cluster', {
    version: eks.KubernetesVersion.V1_34,
    kubectlLayer: LayerVersion.fromLayerVersionArn(stack, 'Layer', layer),
    authenticationMode: eks.AuthenticationMode.API_AND_CONFIG_MAP,
    defaultCapacity: 0,
    ...props,
  });
}

const clusterV2 = (stack, props) =>
  new eksV2.Cluster(stack, 'Cluster', { version: eksV2.KubernetesVersion.V1_34, ...props });

/** The template of a stack with a cluster and a construct for it. */
function synthesize(newCluster, clusterProps, more = () => ({})) {
  const [stack] = newStacks('Test');
  const cluster = newCluster(stack, clusterProps);
  new NodeLifecycle(stack, 'Lifecycle', { cluster, ...more(cluster) });
  return quickTemplate(stack);
}

describe.each([
  ['aws-eks', eks, clusterV1, 'Custom::AWSCDK-EKS-Cluster'],
  ['aws-eks-v2', eksV2, clusterV2, 'AWS::EKS::Cluster'],
])('a cluster of %s', (_name, module, newCluster, type) => {
  test('comes before the construct, and its own capacity after', () => {
    const [stack] = newStacks('Test');
    const cluster = newCluster(stack);
    const capacity = cluster.addAutoScalingGroupCapacity('Nodes', { instanceType: MACHINE.instanceType });
    new NodeLifecycle(stack, 'Lifecycle', { cluster }).addAutoScalingGroup(capacity);
    const template = Template.fromStack(stack).toJSON();
    const [resource] = idsOf(template, type);
    for (const id of responderIds(template)) expect(createdBefore(template, id)).toContain(resource);
    const [entry] = idsOf(template, 'AWS::EKS::AccessEntry').filter((id) => id.startsWith('Lifecycle'));
    expect(template.Resources[entry].Properties.ClusterName).toEqual({ Ref: resource });
  });

  test('may be in an earlier stack', () => {
    const [first, second] = newStacks('First', 'Second');
    new NodeLifecycle(second, 'Lifecycle', { cluster: newCluster(first) });
    quickTemplate(second);
    expect(second.dependencies).toEqual([first]);
  });

  test('that is imported gives the template of its name', () => {
    const imported = (stack) => module.Cluster.fromClusterAttributes(stack, 'Cluster', { clusterName: 'prod' });
    expect(synthesize(imported)).toEqual(synthesize(imported, {}, () => ({ cluster: undefined, clusterName: 'prod' })));
  });

  test.each([
    ['private', module.EndpointAccess.PRIVATE, /its endpoint is private.*Set vpc/],
    ['limited', module.EndpointAccess.PUBLIC_AND_PRIVATE.onlyFrom('192.0.2.0/24'), /admits only 192.0.2.0\/24/],
  ])('with a %s endpoint needs a VPC', (_what, endpointAccess, message) => {
    expect(() => synthesize(newCluster, { endpointAccess })).toThrow(message);
    expect(() => synthesize(newCluster, { endpointAccess }, ({ vpc }) => ({ vpc }))).not.toThrow();
  });

  test('may be named as well, but only by its own name', () => {
    const [stack, ...others] = newStacks('Test', 'Literal', 'Token');
    const cluster = newCluster(stack, { clusterName: 'prod' });
    new NodeLifecycle(others[0], 'Lifecycle', { cluster, clusterName: 'prod' });
    new NodeLifecycle(others[1], 'Lifecycle', { cluster, clusterName: cluster.clusterName });
    expect(() => new NodeLifecycle(stack, 'Lifecycle', { cluster, clusterName: 'test' })).toThrow(
      'Keep one of the two',
    );
  });

  test('gets one construct, however each names it', () => {
    const [stack] = newStacks('Test');
    const cluster = newCluster(stack, { clusterName: 'prod' });
    new NodeLifecycle(stack, 'First', { cluster });
    for (const [index, props] of [{ cluster }, { clusterName: 'prod' }, { clusterName: cluster.clusterName }].entries())
      expect(() => new NodeLifecycle(stack, `Twin${index}`, props)).toThrow('manage the same cluster');
    expect(() => new NodeLifecycle(stack, 'Other', { clusterName: 'test' })).not.toThrow();
  });

  test('in another region is refused', () => {
    const app = new App();
    const cluster = newCluster(new Stack(app, 'There', { env: { ...env, region: 'us-east-1' } }));
    expect(() => new NodeLifecycle(new Stack(app, 'Here', { env }), 'Lifecycle', { cluster })).toThrow(
      'cluster is in region us-east-1, and the stack Here in eu-west-1',
    );
  });
});

test.each([
  [eks.AuthenticationMode.CONFIG_MAP, 'is CONFIG_MAP, which'],
  [undefined, 'is CONFIG_MAP by default'],
])('the authentication mode %s is refused', (authenticationMode, message) => {
  expect(() => synthesize(clusterV1, { authenticationMode })).toThrow(message);
});

test('an override of the mode counts, and one that only the deployment knows is let through', () => {
  const overridden = (mode) => (stack) => {
    const cluster = clusterV2(stack);
    cluster.node.defaultChild.addPropertyOverride('AccessConfig.AuthenticationMode', mode(stack));
    return cluster;
  };
  expect(() => synthesize(overridden(() => 'CONFIG_MAP'))).toThrow('is CONFIG_MAP');
  expect(() => synthesize(overridden((stack) => new CfnParameter(stack, 'Mode').valueAsString))).not.toThrow();
});

test.each([
  [{}, 'clusterName: is required, unless cluster is set'],
  [{ cluster: 'prod' }, 'cluster: must be an ICluster'],
])('the props %j name no cluster', (props, message) => {
  expect(() => new NodeLifecycle(newStacks('Test')[0], 'Lifecycle', props)).toThrow(message);
});

describe('an ARN', () => {
  const clusterName = `arn:aws:eks:eu-west-1:${OURS}:cluster/prod`;
  const group = `arn:aws:autoscaling:eu-west-1:${OTHER}:autoScalingGroup:1-2:autoScalingGroupName/a`;
  const step = (stack, region) =>
    LambdaFunction.fromFunctionArn(stack, 'Step', `arn:aws:lambda:${region}:${OTHER}:function:f`);
  const topic = (stack, region) => Topic.fromTopicArn(stack, 'Topic', `arn:aws:sns:${region}:${OTHER}:a`);
  const asserted = ({ Rules }) =>
    Object.entries(Rules)
      .filter(([id]) => id.includes('SamePlace'))
      .flatMap(([, { Assertions }]) => Assertions.map(({ Assert }) => Assert['Fn::Equals']));
  const inStack = (stackEnv, props) => {
    const stack = new Stack(new App(), 'Test', { env: stackEnv });
    new NodeLifecycle(stack, 'Lifecycle', { clusterName: 'prod', ...props(stack) });
    return stack;
  };

  test.each([
    ['clusterName is in region eu-west-2', () => ({ clusterName: clusterName.replace('west-1', 'west-2') })],
    ['clusterName is in partition aws-cn', () => ({ clusterName: clusterName.replace(':aws:', ':aws-cn:') })],
    [`groups[0] is in account ${OTHER}`, () => ({ groups: [{ name: group }] })],
    [`permissionsBoundary is in account ${OTHER}`, () => ({ permissionsBoundary: `arn:aws:iam::${OTHER}:policy/b` })],
    ['launchCheck is in region us-east-1', (stack) => ({ launchCheck: step(stack, 'us-east-1') })],
    ['notifications is in region us-east-1', (stack) => ({ notifications: topic(stack, 'us-east-1') })],
  ])('is refused at synth: %s', (message, props) => expect(() => inStack(env, props)).toThrow(message));

  test("that fits the stack's environment needs no rule, and a step or a topic may be in another account", () => {
    const props = (stack) => ({
      clusterName,
      beforeDrain: step(stack, env.region),
      notifications: topic(stack, env.region),
    });
    expect(asserted(quickTemplate(inStack(env, props)))).toEqual([]);
  });

  test('is left to CloudFormation for the part that the stack does not name', () => {
    const stack = inStack({ region: env.region }, () => ({ clusterName }));
    expect(asserted(quickTemplate(stack))).toEqual([[{ Ref: 'AWS::AccountId' }, OURS]]);
  });

  test("in a config file gives the app's stack a rule, and changes nothing else", () => {
    const [byArn, byName] = [group, 'a'].map((name) => {
      const config = parseConfig({ clusterName: 'prod', groups: ['b', name] }, 'the config');
      return Template.fromStack(new NodeLifecycleStack(new App(), config)).toJSON();
    });
    expect(asserted(byArn)).toEqual([
      [{ Ref: 'AWS::AccountId' }, OTHER],
      [{ Ref: 'AWS::Region' }, 'eu-west-1'],
    ]);
    expect(asserted(byName)).toEqual([]);
    expect(byArn.Resources).toEqual(byName.Resources);
  });
});

test("a group that is imported in another account's stack is refused", () => {
  const app = new App();
  const there = new Stack(app, 'There', { env: { ...env, account: OTHER } });
  const lifecycle = new NodeLifecycle(new Stack(app, 'Here', { env }), 'Lifecycle', { clusterName: 'prod' });
  expect(() => lifecycle.addAutoScalingGroup(AutoScalingGroup.fromAutoScalingGroupName(there, 'A', 'a'))).toThrow(
    `an imported group is in account ${OTHER}`,
  );
});
