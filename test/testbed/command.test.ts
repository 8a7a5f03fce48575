import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test, vi } from 'vitest';
import { ROOT, runNode, scratch } from '../support/command.ts';

/** `npm start` as typed in a folder, by a user whose AWS profile and kubeconfig must be ignored. */
function start(folder, ...args) {
  const theirs = { AWS_PROFILE: 'none', AWS_ENDPOINT_URL_EKS: 'http://127.0.0.1:9', KUBECONFIG: '/none' };
  return runNode(['scripts/run.mjs', 'start', ...args], {
    env: { ...process.env, ...theirs, INIT_CWD: folder, TMPDIR: folder },
  });
}

function folderWith(scenario) {
  const folder = scratch();
  writeFileSync(join(folder, 'scenario.json'), JSON.stringify(scenario));
  return folder;
}

const leftIn = (folder) => readdirSync(folder).filter((name) => name.startsWith('eks-node-lifecycle-'));

test('the demo prints its timeline, writes its report, and leaves nothing behind', async () => {
  const folder = scratch();
  const { status, stdout, stderr } = await start(folder, '--report', 'out.json');
  expect(status, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/node a is cordoned.*will not evict.*worker\S+ has exited.*CompleteLifecycleAction.*Summary/s);
  expect(stdout).toMatch(/api\S+ is released.*api\S+ is Ready on node b.*api\S+ is evicted/s);
  expect(stdout.split('\n').length).toBeLessThan(70);
  expect(leftIn(folder)).toEqual([]);

  const report = JSON.parse(readFileSync(join(folder, 'out.json'), 'utf8'));
  const keys = (row) => Object.keys(row).join(' ');
  expect(Object.fromEntries(Object.entries(report).map(([name, part]) => [name, keys(part[0] ?? part)]))).toEqual({
    actions: 'instance transition hook openedAt closedAt result closedBy heartbeats',
    executions: 'machine name status startedAt endedAt transitions historyEvents stateBytes output error cause',
    pods: 'namespace name uid node instance owner labels boundAt readyAt unreadyAt releasedAt restoredAt signalledAt graceSeconds signalledBy endedAt ended',
    nodes: 'name instance unschedulable labels annotations taints',
    instances: 'id group zone state version stale power',
    targets: '',
    requests: 'at service caller operation target dryRun status',
    usage: 'transitions lambdaRequests lambdaGbSeconds dollars sweeps',
    groups: 'name desired max suspended tags hooks',
    capacity: 'at readyNodes',
    volumes: '',
    metrics: 'at name value dimensions namespace',
    notifications: '',
    deployments: '',
    handovers: '',
    outages: 'namespace owner replicas from to',
    events: 'at type reason kind name message',
    warnings: '',
    problems: '',
  });
  const { transitions, lambdaRequests, lambdaGbSeconds, dollars } = report.usage;
  expect(dollars).toBeCloseTo(transitions * 0.000025 + lambdaRequests * 2e-7 + lambdaGbSeconds * 0.0000133334, 9);
  expect(new Set(report.requests.map(({ caller }) => caller))).toEqual(new Set(['drain', 'sweeper']));
  expect(report.usage.sweeps.count).toBeGreaterThanOrEqual(20);
});

test("the manual's example of running from code works under plain Node", async () => {
  const [, example] = /## From code.*?```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/testbed.md'), 'utf8'));
  const folder = folderWith({ expect: { actions: [{ count: 0 }] } });
  symlinkSync(join(ROOT, 'testbed'), join(folder, 'testbed'));
  writeFileSync(join(folder, 'rehearse.mts'), example);
  const { TESTBED_PROGRAMS: _fromNpm, ...env } = process.env;
  const { status, stdout, stderr } = await runNode(['rehearse.mts', 'scenario.json'], { cwd: folder, env });
  expect([status, stdout], stderr).toEqual([0, 'scenario.json: as expected\n']);
});

test('an expectation that does not hold gives status 1', async () => {
  const { status, stderr } = await start(folderWith({ expect: { actions: [{ count: 1 }] } }), 'scenario.json');
  expect([status, stderr]).toEqual([1, expect.stringContaining('expected 1, and found 0')]);
});

test.each([
  ['an unknown step', { timeline: [{ at: 0, explode: 'i-0a' }] }, [], 'explode'],
  ['a report that would replace the scenario', {}, ['--report', 'scenario.json'], 'the scenario itself'],
  [
    'an object that the API server refuses',
    { manifests: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'x' }, date: {} }] },
    [],
    'date',
  ],
])('%s gives status 2, and the reason on standard error', async (_what, scenario, args, reason) => {
  const folder = folderWith(scenario);
  const { status, stderr } = await start(folder, 'scenario.json', ...args);
  expect([status, stderr, leftIn(folder)]).toEqual([2, expect.stringContaining(reason), []]);
});

test.each(['SIGINT', 'SIGKILL'])('after %s its processes and its files are gone', async (signal) => {
  const folder = scratch();
  const child = spawn(process.execPath, ['testbed/cli.ts'], { cwd: ROOT, env: { ...process.env, TMPDIR: folder } });
  for await (const line of createInterface({ input: child.stdout })) if (line.startsWith('Joining')) break;
  const running = () =>
    execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' })
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
      .filter(([, , state]) => state && !state.startsWith('Z'));
  const started = running().flatMap(([pid, parent]) => (Number(parent) === child.pid ? [pid] : []));
  expect(started.length).toBeGreaterThanOrEqual(4);

  child.kill(signal);
  await once(child, 'exit');
  const left = () => [...running().filter(([pid]) => started.includes(pid)), ...leftIn(folder)];
  await vi.waitFor(() => expect(left()).toEqual([]), { timeout: 60_000, interval: 200 });
});
