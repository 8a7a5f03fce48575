// The built `rotate`, against the testbed's endpoints.
import { afterAll, expect, test } from 'vitest';
import { Rig } from '../../testbed/rig.ts';
import { heldPod, operating } from '../support/operator.ts';

const rig = new Rig();
afterAll(() => rig[Symbol.asyncDispose]());

const rotationsIn = ({ executions }) => executions.filter(({ name }) => name.startsWith('cli-'));
const hasEnded = (world) => () => rotationsIn(world.recorder).every(({ status }) => status !== 'RUNNING');

test('starts only with consent, goes on after Ctrl-C, and is followed again by the same command', async () => {
  const scenario = { instances: [{ id: 'i-01', node: 'old', stale: true, count: 2 }], timeline: [] };
  const report = await operating(scenario, { rig }, async ({ start, run, passUntil, world }) => {
    const flags = ['rotate', '--groups', 'workers', '--soak', '2m'];
    const [declined, agreed] = [start(flags, { terminal: true }), start(flags, { terminal: true })];
    const [unasked, unknown] = await Promise.all([run(flags), run(['rotate', '--nodes', 'nowhere', '--yes'])]);
    expect(unasked).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining('Add --yes') });
    expect([unknown.status, unknown.stderr]).toEqual([2, expect.stringContaining('no Node of the groups: nowhere')]);

    for (const asked of [declined, agreed]) await asked.says('Replace 2 instances of the cluster demo? [y/N]');
    declined.child.stdin.write('\n');
    const plan = /Group workers, 2 instances:\n {2}Batch 1: old-\d \(i-0\d\)\n.*Nothing was started/s;
    expect(await declined.ended).toMatchObject({ status: 1, stdout: expect.stringMatching(plan) });
    expect(rotationsIn(world.recorder)).toEqual([]);

    agreed.child.stdin.write('y\n');
    await agreed.says('[--------------------] 0 of 2 replaced');
    agreed.child.kill('SIGINT');
    const pause =
      '--region us-east-1 --tags ResourceId=workers,ResourceType=auto-scaling-group,Key=eks-node-lifecycle/pause';
    expect(await agreed.ended).toMatchObject({ status: 130, stderr: expect.stringContaining(pause) });

    const again = start([...flags, '--yes', '--json']);
    await again.says('0 replaced');
    await passUntil(hasEnded(world));
    const { status, stdout, stderr } = await again.ended;
    expect([status, JSON.parse(stdout).rotation]).toMatchObject([0, { outcome: 'rotated', replaced: 2 }]);
    expect(stderr).toContain('is running with the same flags');
    expect(stderr).not.toContain('\x1b');
  });
  expect(rotationsIn(report)).toMatchObject([{ status: 'SUCCEEDED' }]);
});

test('starts once when a reply is lost, shows in `status`, and fails when the rotation does', async () => {
  const scenario = { instances: [{ id: 'i-0a', node: 'a', stale: true }], manifests: heldPod('a'), timeline: [] };
  const report = await operating(scenario, { rig }, async ({ start, json, pass, passUntil, world }) => {
    const dryRun = json(['rotate', '--dry-run']);
    const rotate = start(['rotate'], { terminal: true });
    expect(await dryRun).toMatchObject({ exit: 1, plan: { blockers: [{ node: 'a' }] }, rotation: null });
    await rotate.says('It would wait for, and stop at:');
    world.faults.begin('states', 'lost-reply', { caller: 'operator', operation: 'StartExecution', times: 1 });
    rotate.child.stdin.write('yes\n');
    while (rotationsIn(world.recorder).length === 0) await pass(100);

    await pass(180_000);
    const { open } = await json(['status', 'a']);
    const message = expect.stringMatching(/^It is being drained.*budget default\/held-a/);
    expect(open).toMatchObject([{ kind: 'rotate', instance: 'i-0a', message, until: expect.any(String) }]);

    await passUntil(hasEnded(world));
    const ended = await rotate.ended;
    expect(ended, ended.stderr).toMatchObject({ status: 1, stdout: expect.stringContaining('FAILED as stopped.') });
  });
  expect(rotationsIn(report)).toMatchObject([{ error: 'stopped' }]);
});
