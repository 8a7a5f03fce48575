// The built `status`, against the testbed's endpoints.
import { App, Stack } from 'aws-cdk-lib';
import { AutoScalingGroup } from 'aws-cdk-lib/aws-autoscaling';
import { afterAll, expect, test } from 'vitest';
import { NodeLifecycle } from '../../infra/index.ts';
import { Rig } from '../../testbed/rig.ts';
import { scratch } from '../support/command.ts';
import { heldPod, operating, rightsOf } from '../support/operator.ts';

const rig = new Rig();
afterAll(() => rig[Symbol.asyncDispose]());

const LINK = 'https://console.aws.amazon.com/states/home?region=us-east-1#/v2/executions/details/arn:aws:states:';
const refusal = (text) => ({ status: 2, stdout: '', stderr: expect.stringContaining(text) });
const like = (...items) => items.map((item) => expect.objectContaining(item));

test('says why each node is still here, and follows one until it has gone', async () => {
  const scenario = {
    config: {
      clusterName: 'demo',
      groups: [
        { name: 'workers', warmPool: {} },
        'batch',
        { name: 'kept', drain: { timeout: '1m', onTimeout: 'retain' } },
      ],
    },
    groups: [{ name: 'kept', retain: true }],
    otherHooks: [{ name: 'theirs', group: 'batch', transition: 'launch', heartbeatTimeout: '20m' }],
    instances: [
      { id: 'i-0a', node: 'held' },
      { id: 'i-0b', node: 'idle' },
      { id: 'i-0c', node: 'gone' },
      { id: 'i-0d', node: 'retained', group: 'kept' },
      { id: 'i-0e', node: 'spot', group: 'batch' },
      { id: 'i-1a', node: 'foreign', group: 'other' },
    ],
    manifests: ['held', 'retained', 'spot'].flatMap(heldPod),
    timeline: [
      // Its event is lost, so the sweeper adopts it.
      { at: 0, terminate: 'i-0a', deliver: 0 },
      { at: 0, terminate: 'i-0c' },
      { at: 0, terminate: 'i-0d' },
      { at: 0, launch: 'i-1b', group: 'batch', joinsAfter: '1s' },
      { at: '1m', delete: { apiVersion: 'v1', kind: 'Node', name: 'gone' } },
      { at: '235s', spot: 'i-0e' },
    ],
  };
  await operating(scenario, { rig }, async ({ pass, passUntil, run, json, start, cloud, world }) => {
    await pass(240_000);
    const all = await json(['status', '--cluster', 'demo'], { files: {} });
    expect(all).toMatchObject({ exit: 0, cluster: 'demo', region: 'us-east-1', stacks: ['testbed'] });
    const known = [...all.open, ...all.latest];
    expect(known).toEqual(
      expect.arrayContaining(
        like(
          { kind: 'interruption', instance: 'i-0e' },
          { kind: 'drain', node: 'held', group: 'workers', until: expect.any(String), deadline: expect.any(String) },
          { kind: 'retained', instance: 'i-0d', group: 'kept' },
          { kind: 'unanswered', instance: 'i-1b' },
          { kind: 'drain', node: 'retained', outcome: 'retained', status: 'FAILED' },
        ),
      ),
    );

    const held = await run(['status', 'node/held']);
    expect(held).toMatchObject({ status: 0, stderr: '' });
    expect(held.stdout).toMatch(
      /^Node held \(i-0a, group workers, cluster demo\): Terminating:Wait\n\nDraining for .*, next limit in \d+m/,
    );
    for (const text of ['budget default/held-held', LINK, 'kubectl annotate node held'])
      expect(held.stdout).toContain(text);

    const [gone, retained, idle, foreign] = await Promise.all([
      json(['status', 'gone']),
      json(['status', 'i-0d']),
      run(['status', 'idle']),
      run(['status', 'i-1a']),
    ]);
    expect(gone).toMatchObject({ exit: 0, subject: { instance: 'i-0c' }, open: [], latest: [{ outcome: 'drained' }] });
    expect(retained).toMatchObject({ exit: 1, subject: { node: 'retained' }, open: [{ kind: 'retained' }] });
    expect(idle.stdout).toContain('InService\nNothing is draining it. Auto Scaling has not been asked');
    expect(foreign.stdout).toContain('The stack does not manage group other');
    expect(await Promise.all([run(['status', 'nowhere']), run(['status', 'i-0fff'])])).toEqual([
      refusal('has no Node nowhere'),
      refusal('is in no Auto Scaling group'),
    ]);

    const watch = start(['status', 'i-0a', '--watch', '--interval', '1s'], { env: { AWS_MAX_ATTEMPTS: '1' } });
    await watch.says('Draining for');
    world.faults.begin('states', 'throttle', { caller: 'operator', operation: 'GetExecutionHistory', times: 1 });
    await watch.says('AWS throttles states:GetExecutionHistory. Still trying.');
    await passUntil(() => cloud.autoScaling.instances.get('i-0a').power === 'terminated');
    const { status, stdout } = await watch.ended;
    expect([status, stdout]).toEqual([1, expect.stringMatching(/^\S+Z Drain ended as forced: .*held-held/m)]);
    expect(stdout).not.toContain('\x1b');
  });
});

/** The construct in a user's own stack. */
function ownStack(assembly) {
  const directory = scratch();
  const app = new App({ outdir: directory, analyticsReporting: false });
  const stack = new Stack(app, 'Platform');
  const group = AutoScalingGroup.fromAutoScalingGroupName(stack, 'Workers', 'workers');
  new NodeLifecycle(stack, 'Any name', { clusterName: 'demo' }).addAutoScalingGroup(group);
  Object.assign(assembly, { directory, template: app.synth().getStackArtifact(stack.artifactId).template });
}

test("finds the construct in a user's stack among others, in few calls, and names what is missing", async () => {
  const scenario = { instances: [{ id: 'i-0a', node: 'a' }], timeline: [] };
  await operating(scenario, { rig, tamper: ownStack }, async ({ run, json, start, cloud, world, logIn }) => {
    const ours = cloud.stacks.get('testbed');
    cloud.stacks.clear();
    for (let at = 0; at < 30; at++) {
      const description = `Drains the nodes of EKS cluster c${at} before Auto Scaling removes them`;
      cloud.stacks.set(`app-${at}`, { ...ours, id: `app-${at}`, description });
    }
    cloud.stacks.set('testbed', ours);

    // Executions that wait and say what a hostile admission policy might, behind more than a page of later ones.
    const { arn, roleArn } = cloud.stepFunctions.named('drain');
    const define = (Only) =>
      cloud.stepFunctions.putMachine(
        arn,
        roleArn,
        JSON.stringify({ Comment: 'drain', StartAt: 'Only', States: { Only } }),
      );
    define({ Type: 'Wait', Seconds: 3000, End: true });
    const report = {
      outcome: 'draining',
      node: 'n\x1b[2J',
      message: `\x1b]0;title\x07\x9b31m\u202e\n${'long '.repeat(900)}`,
    };
    for (let at = 0; at < 300; at++) cloud.stepFunctions.start(arn, `i-${at}-token`, JSON.stringify({ report }));
    define({ Type: 'Succeed' });
    const ignored = JSON.stringify({ report: { outcome: 'ignored', message: '' } });
    for (let at = 0; at < 1000; at++) cloud.stepFunctions.start(arn, `i-${at}-later`, ignored);

    const plain = await run(['status']);
    expect(plain.stdout).toContain('Cluster demo (us-east-1, stack testbed): 300 draining');
    expect(plain.stdout).toContain('And 294 draining.');
    expect(plain.stdout.split('\n').length).toBeLessThanOrEqual(24);
    expect(plain.stdout).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]/u);
    expect(world.recorder.requests.filter(({ caller }) => caller === 'operator').length).toBeLessThan(30);

    const watch = start(['status', '--watch'], { terminal: true });
    await watch.says('And 294');
    watch.child.kill('SIGINT');
    const drawn = await watch.ended;
    expect([drawn.status, drawn.stdout.split('\n').length <= 24]).toEqual([0, true]);

    const without = (right) => ({ rights: rightsOf('status').filter((it) => it !== right) });
    const keys = Object.entries(logIn(rightsOf('status'))).slice(0, 3);
    const profile = [
      '[profile ops]',
      'region=us-east-1',
      ...keys.map(([key, value]) => `${key.toLowerCase()}=${value}`),
    ];
    const byProfile = { rights: [], env: { AWS_REGION: '' }, files: { 'aws-config': profile.join('\n') } };
    expect(
      await Promise.all([
        run(['status', '--cluster', 'prod']),
        run(['status'], without('cloudformation:ListStacks')),
        run(['status'], without('lambda:GetFunctionConfiguration')),
        run(['status'], without('states:GetExecutionHistory')),
        run(['status', 'a', '--cluster', 'demo'], { files: {} }),
        run(['status', '--cluster', 'demo', '--profile', 'ops'], byProfile),
      ]),
    ).toEqual([
      refusal('no stack of eks-node-lifecycle for the cluster prod in us-east-1. These clusters have one: c0, c1,'),
      refusal('You lack the AWS right cloudformation:ListStacks.'),
      refusal('You lack the AWS right lambda:GetFunctionConfiguration.'),
      refusal('You lack the AWS right states:GetExecutionHistory.'),
      refusal('There is no kubeconfig at'),
      { status: 0, stdout: expect.stringContaining('300 draining'), stderr: '' },
    ]);

    cloud.stacks.set('second', { ...ours, id: 'second' });
    const [both, one, rotate] = await Promise.all([
      json(['status']),
      json(['status', '--stack', 'second'], { ...without('cloudformation:ListStacks'), files: {} }),
      run(['rotate', '--yes']),
    ]);
    expect([both.stacks, one.stacks]).toEqual([['testbed', 'second'], ['second']]);
    expect(rotate).toEqual(refusal('Give --stack with one of: testbed, second'));
    for (const execution of cloud.stepFunctions.running) execution.stop();
  });
});
