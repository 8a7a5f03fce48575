import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readKubeContext } from '../../cli/kubeconfig.ts';
import { plainJson } from '../../cli/plain-text.ts';
import { formatPlan } from '../../cli/plan/format.ts';
import { readConfigured } from '../../cli/plan/settings.ts';
import { settingsFor } from '../../functions/policy/drain/index.ts';
import { kubeconfig } from '../../testbed/kubernetes/control-plane.ts';
import { scratch } from '../support/command.ts';
import { runCommand } from '../support/export.ts';

function folderWith(files) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  }
  return folder;
}

function planWith(files, args = ['a']) {
  const cwd = folderWith(files);
  return runCommand(['plan', ...args], { cwd, env: { HOME: cwd } });
}

/** An API server on loopback, with one pod on the Node `a`. `answer` may give another status and body. */
async function serve(answer = () => undefined) {
  const pod = { metadata: { name: 'web', namespace: 'default', uid: '1' }, spec: { nodeName: 'a', containers: [] } };
  const lists = { '/api/v1/nodes': [{ metadata: { name: 'a' } }], '/api/v1/pods': [pod] };
  const server = createServer(({ url, method }, response) => {
    const { pathname: path, searchParams } = new URL(url, 'http://api');
    const [code, body] =
      answer(path, searchParams) ?? (method === 'GET' ? [200, { items: lists[path] ?? null }] : [201, {}]);
    response.writeHead(code, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  return { server, files: { '.kube/config': kubeconfig({ server: `http://127.0.0.1:${server.address().port}` }, {}) } };
}

const withExec = (exec) => ({ '.kube/config': kubeconfig({ server: 'https://127.0.0.1:1' }, { exec }) });
const failing = (text) => ({
  command: process.execPath,
  args: ['-e', 'console.error(process.env.SAY); process.exit(255)'],
  env: [{ name: 'SAY', value: text }],
});

function expectRefusal({ status, stdout, stderr }, pattern) {
  expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(pattern) });
  expect(stderr).not.toMatch(/^\s+at |(?!\n)\p{Cc}/mu);
}

test.each([
  ['no kubeconfig', {}, ['a'], /no kubeconfig at .*aws eks update-kubeconfig/],
  ['a kubeconfig that is not there', {}, ['a', '--kubeconfig', 'other'], /no kubeconfig at other/],
  ['an empty kubeconfig', { '.kube/config': '' }, ['a'], /no current context.*update-kubeconfig/],
  [
    'a kubeconfig that is no YAML',
    { '.kube/config': 'a: [' },
    ['a'],
    /Cannot read .*config.*no kubeconfig that can be used/s,
  ],
  [
    'an unknown context',
    withExec(),
    ['a', '--context', 'prod'],
    /no context prod. Give --context with one of: testbed/,
  ],
  [
    'a plugin that is not installed',
    withExec({ command: 'no-such-plugin' }),
    ['a'],
    /no-such-plugin, which cannot be run.*\nInstall/,
  ],
  ['an expired login', withExec(failing('\u001b[31mToken has expired')), ['a'], /Token has expired\n.*aws sso login/],
  ['no node', {}, [], /Say which Nodes/],
  ['nodes given in two ways', {}, ['a', '--all'], /in one way/],
  ['a malformed selector', {}, ['-l', 'a b'], /not a label selector/],
  ['a group with no config', {}, ['a', '--group', 'g'], /Give --config too/],
  [
    'a config with a mistake',
    { 'c.yaml': '{ clusterName: a, drain: { timout: 1m } }' },
    ['a', '--config', 'c.yaml'],
    /Did you mean timeout/,
  ],
])('names the cause and the fix of %s', async (_title, files, args, pattern) => {
  expectRefusal(await planWith(files, args), pattern);
});

test('says so when the cluster does not answer', async () => {
  const { server, files } = await serve();
  await once(server.close(), 'close');
  expectRefusal(await planWith(files), /Cannot read the cluster at http.*ECONNREFUSED.*\n.*private endpoint/);
});

test('impersonates as the kubeconfig says', async () => {
  const { server, files } = await serve();
  const config = JSON.parse(files['.kube/config']);
  config.users[0].user = { as: 'drain', 'as-groups': ['a', 'b'] };
  const seen = new Set();
  server.on('request', ({ headers }) => seen.add(`${headers['impersonate-user']} in ${headers['impersonate-group']}`));
  await planWith({ '.kube/config': config });
  expect([...seen]).toEqual(['drain in a, b']);
});

test('says which other Nodes are cordoned', async () => {
  const items = [{ metadata: { name: 'a' } }, { metadata: { name: 'b' }, spec: { unschedulable: true } }];
  const { files } = await serve((path) => (path === '/api/v1/nodes' ? [200, { items }] : undefined));
  expect((await planWith(files)).stdout).toContain('cordoned, and their pods are taken to stay: b.');
  expect((await planWith(files, ['a', 'b'])).stdout).not.toContain('cordoned');
});

test('asks again after throttling', async () => {
  let asked = 0;
  const { files } = await serve((path) => (path.endsWith('eviction') && ++asked === 1 ? [429, {}] : undefined));
  const { status, stdout } = await planWith(files);
  expect([status, asked, stdout]).toEqual([0, 2, expect.not.stringContaining('Could not')]);
});

test('plans without a dry run that fails, and says so', async () => {
  const { files } = await serve((path) => (path.endsWith('eviction') ? [503, { message: 'etcd is down' }] : undefined));
  const { nodes, notes } = JSON.parse((await planWith(files, ['a', '--json'])).stdout);
  expect(nodes[0].pods).toMatchObject([{ action: 'evict', risks: ['no-owner'] }]);
  expect(notes[0]).toMatch(/dry-run eviction of 1 pod: .*etcd is down/);
});

test('lists 200 nodes with 5,000 pods in as many calls as 2 with 50, over connections that it keeps', async () => {
  const measure = async (length) => {
    const nodes = Array.from({ length }, (_, n) => ({ metadata: { name: `n${n}` } }));
    const pods = Array.from({ length: length * 25 }, (_, n) => ({
      metadata: { name: `p${n}`, namespace: 'default', uid: `${n}` },
      spec: { nodeName: `n${n % length}`, containers: [] },
    }));
    let [lists, connections] = [0, 0];
    const { server, files } = await serve((path, query) => {
      if (path.endsWith('eviction')) return undefined;
      lists++;
      const all = { '/api/v1/nodes': nodes, '/api/v1/pods': pods }[path] ?? [];
      const from = Number(query.get('continue'));
      const to = from + Number(query.get('limit') ?? Infinity);
      return [200, { items: all.slice(from, to), metadata: { continue: to < all.length ? `${to}` : undefined } }];
    });
    server.on('connection', () => connections++);
    const planned = JSON.parse((await planWith(files, ['--all', '--json'])).stdout).nodes;
    expect(planned.flatMap((node) => node.pods)).toHaveLength(pods.length);
    expect(connections).toBeLessThanOrEqual(20);
    return lists;
  };
  expect(await measure(200)).toBe(await measure(2));
});

describe('a kubeconfig', () => {
  const entries = (server, user = {}) => JSON.parse(kubeconfig({ server, 'certificate-authority': 'ca.crt' }, user));

  test('is merged from KUBECONFIG, where the first file wins and a missing one is passed over', () => {
    const folder = folderWith({
      first: { 'current-context': 'testbed' },
      'sub/second': entries('https://one'),
      third: entries('https://two'),
    });
    vi.stubEnv('KUBECONFIG', ['gone', 'first', 'sub/second', 'third'].map((it) => join(folder, it)).join(delimiter));
    onTestFinished(() => vi.unstubAllEnvs());
    expect(readKubeContext({}).cluster).toEqual({
      server: 'https://one',
      'certificate-authority': join(folder, 'sub/ca.crt'),
    });
  });

  test("has paths from its own folder, but a plugin's bare name from PATH", () => {
    const folder = folderWith({
      a: entries('https://one', { exec: { command: './login' }, tokenFile: 'token' }),
      b: entries('https://one', { exec: { command: 'aws' } }),
    });
    const userIn = (file) => readKubeContext({ kubeconfig: join(folder, file) }).user;
    expect(userIn('a')).toMatchObject({ exec: { command: join(folder, 'login') }, tokenFile: join(folder, 'token') });
    expect(userIn('b').exec.command).toBe('aws');
  });

  test('is read as PowerShell saves it', () => {
    const folder = folderWith({
      a: Buffer.from(`\ufeff${JSON.stringify(entries('https://one'), null, 1).replaceAll('\n', '\r\n')}`, 'utf16le'),
    });
    expect(readKubeContext({ kubeconfig: join(folder, 'a') }).cluster.server).toBe('https://one');
  });
});

describe("a config's settings", () => {
  const own = { name: 'batch', drain: { timeout: '2h', replaceFirst: false } };
  const tagged = { tags: { team: '*' }, drain: { timeout: 'unlimited' } };
  const read = (config, group) =>
    readConfigured(
      join(folderWith({ c: { clusterName: 'a', drain: { timeout: '5m', replaceFirst: true }, ...config } }), 'c'),
      group,
    );

  test.each([
    ['a group that has none', ['web', own], 'web', { timeoutSeconds: 300, replaceFirst: true }, []],
    ['a group that has its own', ['web', own], 'batch', { timeoutSeconds: 7200, replaceFirst: false }, []],
    ['the only group', [own], undefined, { timeoutSeconds: 7200 }, []],
    ['a group by its tags', ['web', tagged], 'env=prod,team=ml', { timeoutSeconds: null }, []],
    [
      'no group, of several',
      ['web', own, tagged],
      undefined,
      { timeoutSeconds: 300 },
      [expect.stringContaining('batch; team=*')],
    ],
  ])('for %s', (_title, groups, group, settings, notes) => {
    expect(read({ groups }, group)).toMatchObject({ settings, notes });
  });

  test('have its rules, and say what a plan cannot ask', () => {
    const beforeDrain = 'arn:aws:lambda:us-east-1:111122223333:function:f';
    expect(read({ workloads: [{ namespace: 'ml', onTimeout: 'retain' }], beforeDrain })).toMatchObject({
      settings: { rules: [{ name: 'workloads[0]', namespaces: ['ml'] }] },
      notes: [expect.stringContaining('beforeDrain'), expect.stringContaining('lifecycle policy')],
    });
  });

  test("leave a pod the group's values for what its rule does not set", () => {
    const { settings } = read({ workloads: [{ namespace: 'ml', maxGrace: '5s' }] });
    const expected = { maxGraceSeconds: 5, timeoutSeconds: 300, maxHoldSeconds: 3600, replaceFirst: true };
    expect(settingsFor({ namespace: 'ml', labels: {} }, settings)).toMatchObject(expected);
  });

  test('are refused for a group that it lacks', () => {
    expect(() => read({ groups: ['web', tagged] }, 'wbe')).toThrow('has no group wbe. Give one of: web; team=*');
  });
});

describe('the text', () => {
  const pod = (workload, fields) => ({
    namespace: 'shop',
    name: 'p',
    workload,
    action: 'evict',
    risks: [],
    reason: 'Why.',
    ...fields,
  });
  const node = (name, pods, outcome = 'drained') => ({ name, outcome, latestSeconds: 30, pods });

  test('leads with the worst, has one row for a workload, and counts the rest', () => {
    const held = pod('Deployment/held', { action: 'wait', remedy: 'Move it.' });
    const refused = pod('Deployment/refused', { action: 'override', remedy: 'Loosen it.' });
    const quiet = Array.from({ length: 20 }, (_, n) =>
      node(`n${n}`, [pod('Deployment/ok', { risks: n ? [] : ['loses-emptydir'] })]),
    );
    const nodes = [
      ...quiet,
      node('a', [held, refused], 'forced'),
      node('b', [refused, pod('Job/x', { risks: ['goes-down'] })], 'forced'),
    ];
    expect(formatPlan({ nodes, notes: ['Mind this.'] }, { each: true })).toBe(`\
WORKLOAD                 PODS  EXPECT      ON
shop/Job/x               1     goes down   b
  Why: Why.
shop/Deployment/refused  2     overridden  a, b
  Why: Why.
  Fix: Loosen it.
shop/Deployment/held     1     held        a
  Why: Why.
  Fix: Move it.

Of 20 other pods: 20 evicted at once.
The data in emptyDir volumes is lost by 1 pod: shop/Deployment/ok.

NODE  OUTCOME  WITHIN
a     forced   30s
b     forced   30s
20 other Nodes would drain with no outage, within 30s.
Each Node was planned by itself.

Note: Mind this.`);
  });

  test('and the JSON carry no escape, from whichever field', () => {
    const evil = 'a\u001b[2J\u009b1m\u202e\r\nb';
    const pods = [
      pod(evil, { action: 'override', reason: evil, remedy: evil }),
      pod(evil, { risks: ['loses-emptydir'] }),
    ];
    const result = { nodes: [{ ...node(evil, pods), reason: evil }], notes: [evil] };
    expect(formatPlan(result, { each: false }) + plainJson(result)).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]/u);
    expect(JSON.parse(plainJson(result))).toEqual(result);
  });
});
