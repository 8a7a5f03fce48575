import { App, Duration, Stack } from 'aws-cdk-lib';
import { Annotations, Match } from 'aws-cdk-lib/assertions';
import { describe, expect, test } from 'vitest';
import { NodeLifecycle } from '../../infra/index.ts';
import { NodeLifecycleStack } from '../../infra/stack.ts';
import { resourcesOf, templateOf } from '../support/template.ts';

const HOOK = 'AWS::AutoScaling::LifecycleHook';

describe('with existing groups', () => {
  const groups = [{ name: 'workers' }, { name: 'batch', drain: { timeout: NodeLifecycle.UNLIMITED } }];
  const template = templateOf({ groups, drain: { deadline: Duration.hours(3) } });

  test("each gets a terminate hook that holds for AWS's longest, continues by default, and carries its settings", () => {
    const hook = (name, timeoutSeconds) => ({
      AutoScalingGroupName: name,
      LifecycleHookName: 'eks-node-lifecycle-prod-terminate',
      LifecycleTransition: 'autoscaling:EC2_INSTANCE_TERMINATING',
      HeartbeatTimeout: 1800,
      DefaultResult: 'CONTINUE',
      NotificationMetadata: expect.stringContaining(
        `{"version":1,"drain":{"timeoutSeconds":${timeoutSeconds},"maxHoldSeconds":3600,"deadlineSeconds":10800,`,
      ),
    });
    expect(resourcesOf(template, HOOK).filter(({ id }) => id.includes('Terminate'))).toMatchObject([
      hook('workers', 900),
      hook('batch', null),
    ]);
  });

  test("a hook's logical id follows its group's name, not its place in the list", () => {
    const ids = (names) =>
      Object.fromEntries(
        resourcesOf(templateOf({ groups: names.map((name) => ({ name })) }), HOOK).map((h) => [
          `${h.AutoScalingGroupName} ${h.LifecycleHookName}`,
          h.id,
        ]),
      );
    expect(ids(['a-b', 'ab', 'a/b', 'a--b'])).toEqual(ids(['a--b', 'a/b', 'ab', 'a-b']));
  });

  test("only the installer's role is a cluster administrator", () => {
    const [responder, installer] = resourcesOf(template, 'AWS::EKS::AccessEntry');
    expect(responder.KubernetesGroups).toEqual(['eks-node-lifecycle']);
    expect(responder.AccessPolicies).toBeUndefined();
    expect(installer.PrincipalArn).toContain('InstallerRole');
  });
});

test('without installRbac there is no installer, and an output gives a minimal manifest', () => {
  const template = templateOf({ groups: [{ name: 'workers' }], installRbac: false });
  expect(JSON.stringify(template)).not.toMatch(/Installer|LifecycleRbac"|ClusterAdmin/);
  const [role, binding] = JSON.parse(Object.values(template.Outputs)[0].Value).items;
  expect(role.rules.map(({ resources, verbs }) => `${resources}: ${verbs}`)).toEqual([
    'nodes: get,list,watch,patch',
    'pods: list,watch,delete',
    'pods/eviction: create',
    'persistentvolumeclaims: get',
    'events: create',
    'poddisruptionbudgets: list,watch',
    'volumeattachments: list,watch',
    'replicasets,statefulsets: list',
    'jobs: list',
    'pods/status: patch',
    'nodes: delete',
  ]);
  expect(binding).toMatchObject({ roleRef: { name: role.metadata.name }, subjects: [{ name: 'eks-node-lifecycle' }] });
});

test('warns when no group is managed', () => {
  const stack = new NodeLifecycleStack(new App(), { clusterName: 'prod' });
  Annotations.fromStack(stack).hasWarning('*', Match.stringLikeRegexp('No group is managed'));
});

test('clusters whose names differ only by an underscore get different stacks', () => {
  const app = new App();
  const names = ['a-b', 'a_b'].map((clusterName) => new NodeLifecycleStack(app, { clusterName }).stackName);
  expect(names).toEqual(['eks-node-lifecycle-a-b', expect.stringMatching(/^eks-node-lifecycle-a-b-\w{6}$/)]);
});

test('refuses two constructs for one cluster in one stack, and takes two for two', () => {
  const stack = new Stack(new App(), 'Test');
  new NodeLifecycle(stack, 'One', { clusterName: 'prod', groups: [{ name: 'workers' }] });
  new NodeLifecycle(stack, 'Two', { clusterName: 'dev' });
  expect(() => new NodeLifecycle(stack, 'Three', { clusterName: 'prod' })).toThrow(/Test\/One manage the same cluster/);
  expect(() => new NodeLifecycle(stack, 'Four', { clusterName: 'qa', groups: [{ name: 'workers' }] })).toThrow(
    /Test\/One manages the group workers already/,
  );
});

test.each([
  [{ beforeDrain: 'arn:aws:lambda:us-east-1:111122223333:function:f' }, /beforeDrain: must be an IFunction/],
  [{ vpcSubnets: {} }, /vpcSubnets: has no effect without vpc/],
])('refuses the props %j', (props, message) => expect(() => templateOf(props)).toThrow(message));
