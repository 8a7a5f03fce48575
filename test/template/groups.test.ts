import { App, Duration, Lazy, Stack } from 'aws-cdk-lib';
import { Annotations, Match } from 'aws-cdk-lib/assertions';
import { AutoScalingGroup, TerminateHookAbandonAction } from 'aws-cdk-lib/aws-autoscaling';
import { describe, expect, test } from 'vitest';
import { NodeLifecycle, OnTimeout } from '../../infra/index.ts';
import { createdBefore, GROUP, HOOK, idsOf, newGroup, responderIds } from '../support/groups.ts';
import { resourcesOf, templateOf } from '../support/template.ts';

const groupArn = (name) => `arn:aws:autoscaling:us-east-1:111122223333:autoScalingGroup:*:autoScalingGroupName/${name}`;
const named = (...names) => ({ groups: names.map((name) => ({ name })) });
const OUR_HOOKS = [
  ['terminate', 'TERMINATING'],
  ['launch', 'LAUNCHING'],
].map(([name, transition]) => ({
  LifecycleHookName: `eks-node-lifecycle-prod-${name}`,
  LifecycleTransition: `autoscaling:EC2_INSTANCE_${transition}`,
  HeartbeatTimeout: 1800,
  DefaultResult: 'CONTINUE',
}));

function groupPolicies(template) {
  return ['AWS::IAM::Policy', 'AWS::IAM::ManagedPolicy']
    .flatMap((type) => resourcesOf(template, type).map((policy) => ({ ...policy, type })))
    .filter(({ id }) => /Role(Tagged)?Groups/.test(id));
}

function warningsOf(props, more) {
  const stack = new Stack(new App(), 'Test');
  more(new NodeLifecycle(stack, 'Lifecycle', { clusterName: 'prod', ...props }), stack);
  const warnings = Annotations.fromStack(stack).findWarning('*', Match.stringLikeRegexp('eks-node-lifecycle:'));
  return warnings.map(({ entry }) => entry.data);
}

describe('an existing group', () => {
  test('has both hooks, even with the gate off, after everything that answers them', () => {
    const template = templateOf({ ...named('workers'), launch: { enabled: false } });
    const NotificationMetadata = expect.stringContaining('"launch":{"enabled":false');
    expect(resourcesOf(template, HOOK)).toMatchObject(OUR_HOOKS.map((hook) => ({ ...hook, NotificationMetadata })));
    for (const id of idsOf(template, HOOK))
      expect(createdBefore(template, id)).toEqual(expect.arrayContaining(responderIds(template)));
  });

  test('may be imported', () => {
    const imported = templateOf({}, (lifecycle, stack) =>
      lifecycle.addAutoScalingGroup(AutoScalingGroup.fromAutoScalingGroupName(stack, 'Imported', 'workers')),
    );
    expect(imported).toEqual(templateOf(named('workers')));
  });

  test('keeps its rights through the update that drops it, until its hooks are gone', () => {
    const [both, one] = [templateOf(named('a', 'b')), templateOf(named('a'))];
    expect(groupPolicies(both)).not.toEqual([]);
    for (const { id, PolicyDocument } of groupPolicies(both)) {
      expect(PolicyDocument.Statement).toMatchObject([{ Resource: [groupArn('a'), groupArn('b')] }]);
      expect(one.Resources).not.toHaveProperty(id);
      for (const { DependsOn } of resourcesOf(both, HOOK)) expect(DependsOn).toContain(id);
    }
  });

  test.each([20, 21, 150])("is covered as one of %i, with room in IAM's limits for an update", (length) => {
    const names = Array.from({ length }, (_, index) => `${index}`.padEnd(13, 'g'));
    const template = templateOf(named(...names));
    const size = ({ PolicyDocument }) => JSON.stringify(PolicyDocument).length;
    for (const [role, policies] of Map.groupBy(groupPolicies(template), ({ Roles }) => Roles[0])) {
      expect(policies.flatMap(({ PolicyDocument }) => PolicyDocument.Statement[0].Resource)).toEqual(
        names.map(groupArn),
      );
      expect(policies.length * 2).toBeLessThanOrEqual(10);
      expect(Math.max(...policies.map(size))).toBeLessThan(6144);
      const inline = resourcesOf(template, 'AWS::IAM::Policy').filter(({ Roles }) => Roles[0] === role);
      const duringUpdate = [...inline, ...policies.filter(({ type }) => type === 'AWS::IAM::Policy')];
      expect(duringUpdate.reduce((sum, policy) => sum + size(policy), 0)).toBeLessThan(10_240);
    }
  });

  test("is refused when the names no longer fit Lambda's environment", () => {
    const more = (lifecycle, stack) => {
      for (const letter of 'abcdefghij')
        lifecycle.addAutoScalingGroup(AutoScalingGroup.fromAutoScalingGroupName(stack, letter, letter.repeat(250)));
    };
    expect(() => templateOf({}, more)).toThrow(/names of 10 groups take 2531 characters.*4 KB/);
  });
});

describe('a group that the app defines', () => {
  test('has both hooks inline, and is created after and deleted before everything that answers them', () => {
    const template = templateOf({}, (lifecycle, stack) =>
      lifecycle.addAutoScalingGroup(newGroup(stack), { drain: { timeout: Duration.hours(2) } }),
    );
    const [group] = resourcesOf(template, GROUP);
    const NotificationMetadata = expect.stringContaining(':7200,');
    expect(group.LifecycleHookSpecificationList).toEqual(OUR_HOOKS.map((hook) => ({ ...hook, NotificationMetadata })));
    expect(idsOf(template, HOOK)).toEqual([]);
    const ours = Object.keys(template.Resources).filter((id) => /^Lifecycle(Responder|Guards)/.test(id));
    expect(createdBefore(template, group.id)).toEqual(expect.arrayContaining(ours));

    expect(group.Tags).toContainEqual({ Key: 'eks-node-lifecycle/cluster', Value: 'prod', PropagateAtLaunch: false });
    expect(groupPolicies(template)).not.toEqual([]);
    for (const { PolicyDocument } of groupPolicies(template)) {
      const Condition = { StringEquals: { 'autoscaling:ResourceTag/eks-node-lifecycle/cluster': 'prod' } };
      expect(PolicyDocument.Statement).toMatchObject([{ Resource: groupArn('*'), Condition }]);
    }
  });

  test('gives its instances only tags that instance metadata can show', () => {
    const template = templateOf({}, (lifecycle, stack) => lifecycle.addAutoScalingGroup(newGroup(stack)));
    const propagated = resourcesOf(template, GROUP)[0].Tags.filter(({ PropagateAtLaunch }) => PropagateAtLaunch);
    expect(propagated).toContainEqual({ Key: 'eks-node-lifecycle:cluster', Value: 'prod', PropagateAtLaunch: true });
    expect(propagated.filter(({ Key }) => !/^[\w+=,.@:-]+$/.test(Key))).toEqual([]);
  });

  const theirs = { lifecycleHookName: 'backup', lifecycleTransition: 'autoscaling:EC2_INSTANCE_TERMINATING' };
  const rendered = { LifecycleHookName: 'backup', LifecycleTransition: theirs.lifecycleTransition };
  const set = (hooks) => (resource) => Object.assign(resource, { lifecycleHookSpecificationList: hooks });

  test.each([
    ['a list', set([theirs])],
    ['a lazy list', set(Lazy.any({ produce: () => [theirs] }))],
    ['an override', (resource) => resource.addPropertyOverride('LifecycleHookSpecificationList', [rendered])],
  ])("keeps the user's inline hooks, set later as %s, however often the app is synthesized", (_form, setHooks) => {
    const template = templateOf({}, (lifecycle, stack) => {
      const group = newGroup(stack);
      lifecycle.addAutoScalingGroup(group);
      setHooks(group.node.defaultChild);
      App.of(stack).synth();
      App.of(stack).synth({ force: true });
    });
    expect(resourcesOf(template, GROUP)[0].LifecycleHookSpecificationList).toMatchObject([rendered, ...OUR_HOOKS]);
  });

  test('gets a warning for separate hooks, and for an inline hook with a target', () => {
    const warnings = warningsOf({}, (lifecycle, stack) => {
      const group = newGroup(stack);
      lifecycle.addAutoScalingGroup(group);
      group.addLifecycleHook('Backup', { lifecycleTransition: theirs.lifecycleTransition });
      set([{ ...theirs, notificationTargetArn: 'arn:aws:sns:us-east-1:111122223333:t' }])(group.node.defaultChild);
    });
    expect(warnings).toEqual([
      expect.stringContaining('share one target'),
      expect.stringContaining('Test/Workers/LifecycleHookBackup'),
    ]);
  });

  test.each([
    [undefined, 1],
    [TerminateHookAbandonAction.TERMINATE, 1],
    [TerminateHookAbandonAction.RETAIN, 0],
  ])('under retain, with the retention policy %s, gets %i warnings', (terminateHookAbandon, count) => {
    const instanceLifecyclePolicy = terminateHookAbandon && { retentionTriggers: { terminateHookAbandon } };
    const props = (launchTemplate) => ({ launchTemplate, instanceLifecyclePolicy });
    const warnings = warningsOf({ drain: { onTimeout: OnTimeout.RETAIN } }, (lifecycle, stack) =>
      lifecycle.addAutoScalingGroup(newGroup(stack, 'Workers', { props })),
    );
    expect(warnings).toEqual(Array(count).fill(expect.stringContaining('no retention policy')));
  });

  test('is refused when it is managed already, or has an unknown option', () => {
    templateOf(named('named'), (lifecycle, stack) => {
      const group = newGroup(stack);
      expect(() => lifecycle.addAutoScalingGroup(group, { drian: {} })).toThrow(/drian: unknown key/);
      lifecycle.addAutoScalingGroup(group);
      expect(() => lifecycle.addAutoScalingGroup(group)).toThrow(/manages the group Test\/Workers already/);
      const props = (launchTemplate) => ({ launchTemplate, autoScalingGroupName: 'named' });
      expect(() => lifecycle.addAutoScalingGroup(newGroup(stack, 'Named', { props }))).toThrow(/already/);
    });
  });
});
