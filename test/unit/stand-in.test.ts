import { EKSClient } from '@aws-sdk/client-eks';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { signEksToken } from '../../functions/aws/eks.ts';
import { AutoScaling } from '../../testbed/aws/auto-scaling.ts';
import { Eks } from '../../testbed/aws/eks.ts';
import { hookFrom } from '../../testbed/aws/hooks.ts';
import { Iam } from '../../testbed/aws/iam.ts';
import { TRANSITIONS } from '../../testbed/aws/lifecycle-action.ts';
import { StepFunctions } from '../../testbed/aws/step-functions.ts';
import { createWorld } from '../../testbed/world.ts';

let world;
beforeEach(() => {
  vi.useFakeTimers();
  world = createWorld(() => {});
});
afterEach(() => vi.useRealTimers());

describe('an EKS token', () => {
  const iam = new Iam();
  const eks = new Eks('prod', iam);
  eks.endpoint = { url: 'https://127.0.0.1', certificate: '' };
  eks.putAccessEntry({ ClusterName: 'prod', PrincipalArn: 'role', KubernetesGroups: ['drainers'] });
  const session = iam.openSession('role');
  const sign = (cluster, credentials = session, region = 'us-east-1') =>
    signEksToken(cluster, { credentials, region, sha256: new EKSClient({ region }).config.sha256 });
  const urlOf = (token) => Buffer.from(token.split('.')[1], 'base64url').toString();

  test("gives the groups of its role's access entry, for 15 minutes", async () => {
    const token = await sign('prod');
    expect(eks.authenticate(token)).toEqual({ username: 'role', groups: ['drainers'] });
    vi.advanceTimersByTime(901_000);
    expect(eks.authenticate(token)).toEqual({ error: 'it has expired' });
  });

  test.each([
    ['for another cluster', () => sign('other'), /signature/],
    ['with a wrong secret', () => sign('prod', { ...session, secretAccessKey: 'wrong' }), /signature/],
    ['of a role with no access entry', () => sign('prod', iam.openSession('stranger')), /access entry/],
    ['with padding', async () => `${await sign('prod')}=`, /not an EKS token/],
    [
      'with one parameter more',
      async () => `k8s-aws-v1.${Buffer.from(`${urlOf(await sign('prod'))}&x-id=1`).toString('base64url')}`,
      /x-id is not allowed/,
    ],
  ])('%s is refused', async (_what, token, reason) => expect(eks.authenticate(await token()).error).toMatch(reason));

  test("names China's own STS host there", async () => {
    expect(new URL(urlOf(await sign('prod', session, 'cn-north-1'))).host).toBe('sts.cn-north-1.amazonaws.com.cn');
  });
});

describe('IAM', () => {
  const allow = { Effect: 'Allow', Action: 'autoscaling:Complete*', Resource: 'arn:*:name/a.b' };
  const tagged = { ...allow, Condition: { StringEquals: { 'aws:ResourceTag/cluster': 'prod' } } };
  function allows(Statement, subject) {
    const iam = new Iam();
    iam.putRole('role', { Statement: [] });
    iam.putPolicy('policy', ['role'], { Statement });
    return !iam.denial('role', 'autoscaling:CompleteLifecycleAction', { resource: 'arn:1:name/a.b', ...subject });
  }

  test.each([
    ['allows what a statement allows', [allow], {}, true],
    ['denies by default', [], {}, false],
    ['denies another resource', [allow], { resource: 'arn:1:name/axb' }, false],
    ['lets a Deny win', [allow, { ...allow, Effect: 'Deny' }], {}, false],
    ['allows by a tag', [tagged], { tags: { cluster: 'prod' } }, true],
    ['denies without the tag', [tagged], {}, false],
  ])('%s', (_title, statements, subject, allowed) => expect(allows(statements, subject)).toBe(allowed));

  test('refuses a policy that it cannot evaluate', () => {
    expect(() => allows([{ ...allow, Condition: { Bool: { 'aws:SecureTransport': 'true' } } }])).toThrow(/Bool/);
  });
});

describe('a lifecycle action', () => {
  function open(...hooks) {
    const autoScaling = new AutoScaling(world);
    const instance = autoScaling.add({ id: 'i-0a', group: 'g' });
    hooks.forEach((hook, index) => {
      const spec = {
        AutoScalingGroupName: 'g',
        LifecycleHookName: `h${index}`,
        LifecycleTransition: TRANSITIONS.terminate,
        ...hook,
      };
      instance.group.hooks.set(spec.LifecycleHookName, hookFrom(spec));
    });
    autoScaling.terminate(instance, {});
    return { autoScaling, instance, actions: [...autoScaling.waits.actions] };
  }

  test('times out with ABANDON after an hour by default', () => {
    const { record } = open({}).actions[0];
    vi.runAllTimers();
    expect(record).toMatchObject({ closedBy: 'timeout', result: 'ABANDON', closedAt: record.openedAt + 3600_000 });
  });

  test('is not opened again when its instance is terminated twice', () => {
    const { autoScaling, instance } = open({});
    autoScaling.terminate(instance, {});
    expect(world.recorder.actions).toHaveLength(1);
  });

  test('lasts 100 heartbeat timeouts at most', () => {
    const [action] = open({ HeartbeatTimeout: 30 }).actions;
    for (let beats = 0; beats < 500 && !action.record.closedAt; beats++) {
      action.heartbeat();
      vi.advanceTimersByTime(20_000);
    }
    expect(action.record.closedAt - action.record.openedAt).toBe(3000_000);
  });

  test.each([
    ['CONTINUE', 'Terminating:Wait'],
    ['ABANDON', 'Terminated'],
  ])('that ends in %s leaves an instance with a second hook in %s', (result, state) => {
    const { instance, actions } = open({}, {});
    actions[0].close(result, 'product');
    expect(instance.state).toBe(state);
  });
});

describe('Step Functions', () => {
  const task = { Type: 'Task', Resource: 'arn:aws:states:::lambda:invoke' };
  function machine(States, runTask = async () => ({})) {
    const stepFunctions = new StepFunctions(world, runTask);
    stepFunctions.putMachine('arn', 'role', JSON.stringify({ Comment: 'demo: a test', StartAt: 'A', States }));
    return (name = 'one', input = '{}') => stepFunctions.start('arn', name, input);
  }
  async function ended(start) {
    start();
    await vi.runAllTimersAsync();
    return world.recorder.executions[0];
  }

  test('takes a name again only while it runs, and with the same input', async () => {
    const start = machine({ A: { Type: 'Wait', Seconds: 10, End: true } });
    expect(start()).toBe(start());
    expect(() => start('one', '{"a":1}')).toThrow('Already Exists');
    await vi.runAllTimersAsync();
    expect(start).toThrow('Already Exists');
    expect(world.recorder.executions).toMatchObject([{ machine: 'demo', status: 'SUCCEEDED' }]);
  });

  test.each(['a/b', 'a b', 'x'.repeat(81)])('refuses the name %s', (name) => {
    expect(() => machine({ A: { Type: 'Succeed' } })(name)).toThrow('Invalid Name');
  });

  test('counts 5 events for a task, 3 for a retry, 2 for another state and 2 for the execution', async () => {
    const runTask = vi.fn().mockRejectedValueOnce(new Error('once')).mockResolvedValue({});
    const States = { A: { ...task, Retry: [{ ErrorEquals: ['States.ALL'] }], Next: 'B' }, B: { Type: 'Succeed' } };
    expect(await ended(machine(States, runTask))).toMatchObject({ historyEvents: 12, transitions: 3 });
  });

  test('fails an execution at 25,000 history events', async () => {
    const loop = { Type: 'Choice', Choices: [{ Variable: '$.never', IsPresent: true, Next: 'D' }], Default: 'A' };
    const States = {
      A: { ...task, Next: 'B' },
      B: { Type: 'Wait', Seconds: 1, Next: 'C' },
      C: loop,
      D: { Type: 'Succeed' },
    };
    expect(await ended(machine(States))).toMatchObject({ status: 'FAILED', cause: expect.stringContaining('25000') });
  });

  test.each([
    ['States.ALL', 'FAILED'],
    ['States.DataLimitExceeded', 'SUCCEEDED'],
  ])('with a Catch on %s, an oversized result ends as %s', async (error, status) => {
    const States = { A: { ...task, Catch: [{ ErrorEquals: [error], Next: 'B' }], Next: 'B' }, B: { Type: 'Succeed' } };
    expect((await ended(machine(States, async () => 'x'.repeat(256 * 1024)))).status).toBe(status);
  });
});

test('a fault with a rate strikes only the calls past it, and only while it lasts', () => {
  const strike = (service) => world.faults.strike({ service, operation: 'Call', caller: 'drain' });
  const strikes = () => [1, 2, 3].map(() => strike('autoscaling'));
  world.faults.begin('autoscaling', 'throttle', { for: 2000, rate: 2 });
  expect([strikes(), strike('lambda')]).toEqual([[undefined, undefined, 'throttle'], undefined]);
  vi.advanceTimersByTime(1000);
  expect(strikes()).toEqual([undefined, undefined, 'throttle']);
  vi.advanceTimersByTime(1000);
  expect(strikes()).toEqual([undefined, undefined, undefined]);
});
