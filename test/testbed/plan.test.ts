import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { compare } from '../../testbed/chaos/forecast/compare.ts';
import { runForecast } from '../../testbed/chaos/run.ts';
import { send } from '../../testbed/kubernetes/api-server.ts';
import { operate } from '../../testbed/operator.ts';
import { Rig } from '../../testbed/rig.ts';
import { runScenario } from '../../testbed/run.ts';
import { parseScenario } from '../../testbed/scenario/scenario.ts';
import { ROOT } from '../support/command.ts';

const rig = new Rig();
afterAll(() => rig[Symbol.asyncDispose]());

const SHOP = parse(readFileSync(join(ROOT, 'test/fixtures/shop.yaml'), 'utf8'));
const [A, B] = SHOP.instances.map(({ node }) => node);
const RBAC = 'rbac.authorization.k8s.io';

/** Does some work on the shop with more manifests, and gives the requests that it made. */
async function inShop(manifests, work) {
  const scenario = parseScenario({ ...SHOP, manifests: [...SHOP.manifests, ...manifests] }, 'the shop');
  const { requests } = await runScenario(scenario, { rig, realSpeed: true, alongside: work });
  return requests.filter(({ caller }) => caller === 'unknown');
}

async function planned(args, cluster, how) {
  const { status, stdout, stderr } = await operate(['plan', ...args, '--json'], cluster, how);
  expect(stderr).toBe('');
  return { status, ...JSON.parse(stdout) };
}

const actionsIn = ({ nodes }) => nodes.flatMap(({ pods }) => pods.map((it) => `${it.workload} ${it.action}`));

/** A ServiceAccount that may list some resources. */
function reader(name, resources) {
  const head = (kind) => ({ apiVersion: `${RBAC}/v1`, kind, metadata: { name } });
  const subjects = [{ kind: 'ServiceAccount', namespace: 'shop', name }];
  return [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace: 'shop' } },
    { ...head('ClusterRole'), rules: [{ apiGroups: ['*'], resources, verbs: ['list'] }] },
    { ...head('ClusterRoleBinding'), roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name }, subjects },
  ];
}

async function loginOf(name, cluster) {
  const path = `/api/v1/namespaces/shop/serviceaccounts/${name}/token`;
  const request = { method: 'POST', path, headers: { authorization: `Bearer ${cluster.token}` } };
  const server = { ...cluster, port: Number(new URL(cluster.url).port) };
  return { user: { token: (await json(await send(server, request, Buffer.from('{"spec":{}}')))).status.token } };
}

function denial(name, operation, resource, message) {
  const head = (kind) => ({ apiVersion: 'admissionregistration.k8s.io/v1', kind, metadata: { name } });
  const resourceRules = [{ apiGroups: [''], apiVersions: ['*'], operations: [operation], resources: [resource] }];
  const expression = resource === 'nodes' ? '!has(object.spec.unschedulable)' : "!request.name.startsWith('checkout')";
  const validations = [{ expression, message }];
  return [
    { ...head('ValidatingAdmissionPolicy'), spec: { matchConstraints: { resourceRules }, validations } },
    { ...head('ValidatingAdmissionPolicyBinding'), spec: { policyName: name, validationActions: ['Deny'] } },
  ];
}

test('plans by name, instance id, selector and config, and writes nothing', async () => {
  const requests = await inShop([], async (cluster) => {
    const [, command, shown] = /```console\n\$ npx eks-node-lifecycle (plan .*?)\n(.*?)```/s.exec(
      readFileSync(join(ROOT, 'README.md'), 'utf8'),
    );
    expect(await operate(command.split(' '), cluster)).toEqual({ status: 1, stdout: shown, stderr: '' });

    const byId = await planned(['i-0a', `node/${A}`], cluster);
    expect(byId).toMatchObject({ status: 1, notes: [], nodes: [{ name: A, outcome: 'forced', latestSeconds: 930 }] });
    const web = ['evict', 'wait', 'wait'].map((action) => `Deployment/web ${action}`);
    expect(actionsIn(byId)).toEqual(['Deployment/checkout override', 'DaemonSet/logs ignore', ...web]);
    expect((await planned(['--selector', 'pool in (old)'], cluster)).nodes).toEqual(byId.nodes);
    expect((await planned(['--all'], cluster)).nodes).toMatchObject([...byId.nodes, { name: B, outcome: 'drained' }]);
    expect(await planned([B], cluster)).toMatchObject({ status: 0 });
    expect((await planned([A, B], cluster)).notes).toEqual([expect.stringContaining('No other Node takes pods')]);

    const files = { 'c.yaml': '{ clusterName: demo, groups: [a, { name: b, drain: { replaceFirst: true } }] }' };
    const mended = await planned([A, '--config', 'c.yaml', '--group', 'b'], cluster, { files });
    expect([mended.status, actionsIn(mended)[0]]).toEqual([0, 'Deployment/checkout replace-first']);

    const missing = await operate(['plan', 'ip-10-0-1-23'], cluster);
    expect(missing).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(`Did you mean ${A}?`) });
    const unmatched = await operate(['plan', '-l', 'pool=new'], cluster);
    expect(unmatched).toMatchObject({ status: 2, stderr: expect.stringContaining('No Node matches pool=new') });
  });
  const writes = requests.filter(({ operation }) => !operation.startsWith('list '));
  expect(new Set(writes.map(({ operation, dryRun }) => `${operation} ${dryRun}`))).toEqual(
    new Set(['create pods/eviction true']),
  );
});

test('logs in as kubectl does, and says what its rights do not allow', async () => {
  const roles = [reader('reader', ['nodes', 'pods', 'poddisruptionbudgets']), reader('short', ['nodes', 'pods'])];
  await inShop(roles.flat(), async (cluster) => {
    const credential = JSON.stringify({ kind: 'ExecCredential', status: { token: cluster.token } });
    const exec = {
      command: process.execPath,
      args: ['-p', 'process.env.OUT'],
      env: [{ name: 'OUT', value: credential }],
    };
    const full = await planned([A], cluster, { user: { exec } });

    const readOnly = await planned([A], cluster, await loginOf('reader', cluster));
    expect(readOnly).toMatchObject({ status: 1, nodes: [{ outcome: 'forced', latestSeconds: 930 }] });
    expect(actionsIn(readOnly)).toEqual(actionsIn(full));
    expect(readOnly.notes).toEqual([
      expect.stringContaining('eviction of 4 pods: you lack the right to create pods/eviction'),
      expect.stringContaining('Could not list deployments, jobs, replicasets'),
    ]);

    const short = await operate(['plan', A], cluster, await loginOf('short', cluster));
    expect(short).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/A right is missing.*poddisruptionbudgets/),
    });
    const expired = await operate(['plan', A], cluster, { user: { token: 'old' } });
    expect(expired).toMatchObject({ status: 2, stderr: expect.stringContaining('log in again') });
  });
});

test('asks admission policies with dry runs alone, and keeps their messages text', async () => {
  const policies = [
    denial('evictions', 'CREATE', 'pods/eviction', 'ask \u001b]0;title\u0007 \u202e the owner'),
    denial('deletes', 'DELETE', 'pods', 'never deleted'),
    denial('releases', 'UPDATE', 'pods', 'never changed'),
    denial('cordons', 'UPDATE', 'nodes', 'never cordoned'),
  ];
  const requests = await inShop(policies.flat(), async (cluster) => {
    const messages = ['the owner', 'never deleted', 'never cordoned', 'never changed', 'It was asked as you'];
    const files = { 'c.yaml': '{ clusterName: demo, drain: { replaceFirst: true } }' };
    let text = '';
    // The API server loads a policy within a second or so.
    for (let tries = 0; tries < 20 && !messages.every((it) => text.includes(it)); tries++) {
      await sleep(500);
      text = (await operate(['plan', A, '--config', 'c.yaml'], cluster, { files })).stdout.replace(/\n */g, ' ');
    }
    for (const message of messages) expect(text).toContain(message);
    expect(text).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(actionsIn(await planned([A], cluster))).toHaveLength(5);
  });
  const writes = requests.filter(({ operation }) => !operation.startsWith('list '));
  expect(new Set(writes.map(({ operation, dryRun }) => `${operation} ${dryRun}`))).toEqual(
    new Set(['create pods/eviction true', 'delete pods true', 'patch nodes true', 'patch pods true']),
  );
});

describe('against the drain that follows', () => {
  test('a plan is borne out, and the check notices each way in which one could be wrong', async ({ signal }) => {
    const { report, broken, warnings } = await runForecast(14, { rig, signal });
    expect([broken, warnings.given > 0]).toEqual([[], true]);
    const blind = { nodes: [{ name: 'victim-0', outcome: 'drained', latestSeconds: 0, pods: [] }] };
    const found = compare(blind, { ...report, outages: [{ namespace: 'a', owner: 'Job/b' }] }).broken.join('\n');
    for (const words of ['ended forced', 'is not in the plan', 'at the latest', 'an override of', 'an outage of'])
      expect(found).toContain(words);
  });
});
