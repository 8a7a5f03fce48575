// The simulated kubelets and controllers, on instances of a group that has no hooks, so that the product takes no part.
import { json } from 'node:stream/consumers';
import { afterAll, expect, test } from 'vitest';
import { send } from '../../testbed/kubernetes/api-server.ts';
import { Rig } from '../../testbed/rig.ts';
import { runScenario } from '../../testbed/run.ts';
import { parseScenario } from '../../testbed/scenario/scenario.ts';

const rig = new Rig();
afterAll(() => rig[Symbol.asyncDispose]());

function run(scenario, options) {
  const instances = [{ id: 'i-0a', node: 'a', group: 'plain' }];
  return runScenario(parseScenario({ instances, ...scenario }, 'test.yaml'), { rig, ...options });
}

const object = (kind, name, rest, metadata) => ({ apiVersion: 'v1', kind, metadata: { name, ...metadata }, ...rest });
const pod = (name, spec, metadata) =>
  object('Pod', name, { spec: { nodeName: 'a', containers: [{ name: 'main', image: 'app' }], ...spec } }, metadata);
const remove = (at, kind, name) => ({ at, delete: { apiVersion: 'v1', kind, name } });
const between = (least, most) => expect.toSatisfy((time) => time >= least && time <= most);

/** Makes requests through the product's endpoint, as an administrator. */
function clientOf({ url, certificate, token }) {
  const server = { port: Number(new URL(url).port), certificate, adminToken: token };
  return async (path, options, body) => json(await send(server, { path, agent: false, ...options }, body));
}

test('a run finds nothing of the last one, not even an object with a finalizer', async () => {
  const stuck = { finalizers: ['example.com/never'] };
  const manifests = [object('Namespace', 'old'), pod('stuck', {}, { ...stuck, namespace: 'old' })];
  expect((await run({ manifests })).pods).toHaveLength(1);
  let namespace;
  async function alongside(cluster) {
    namespace = await clientOf(cluster)('/api/v1/namespaces/old');
  }
  expect(await run({ instances: [] }, { alongside })).toMatchObject({ pods: [], nodes: [] });
  expect(namespace.code).toBe(404);
});

test('a control plane is shared after a small run, and replaced after a crowded one', async () => {
  const clusters = [];
  async function alongside(cluster) {
    clusters.push((await clientOf(cluster)('/api/v1/namespaces/kube-system')).metadata.uid);
  }
  for (const count of [1, 201, 0]) {
    await run({ manifests: Array.from({ length: count }, (_, index) => pod(`pod-${index}`)) }, { alongside });
  }
  expect(clusters[1]).toBe(clusters[0]);
  expect(clusters[2]).not.toBe(clusters[1]);
});

test("a silent kubelet stops no pod until it is back, and the taint's 300 s run in the testbed's time", async () => {
  const { pods, capacity } = await run({
    manifests: [pod('deleted'), pod('tainted')],
    timeline: [{ at: 0, kubeletDown: 'a' }, remove(0, 'Pod', 'deleted'), { at: '7m', kubeletUp: 'a' }],
    until: '8m',
  });
  expect(pods).toMatchObject([
    { signalledAt: between(0, 20), endedAt: between(420, 440), ended: 'exited' },
    { signalledAt: between(350, 370), signalledBy: 'other', ended: 'exited' },
  ]);
  expect(capacity).toEqual([
    { at: between(0, 1), readyNodes: 1 },
    { at: between(50, 70), readyNodes: 0 },
    { at: between(420, 440), readyNodes: 1 },
  ]);
});

test('an instance that comes back from the pool keeps its Node, and runs its pods again', async () => {
  const { pods, nodes } = await run({
    instances: [{ id: 'i-0a', node: 'a', group: 'plain', unschedulable: true }],
    manifests: [pod('agent', { tolerations: [{ operator: 'Exists' }] })],
    timeline: [
      { at: 0, terminate: 'i-0a', to: 'WarmPool' },
      { at: '2m', launch: 'i-0a', from: 'WarmPool' },
    ],
  });
  expect(pods).toMatchObject([{ ended: 'instance-lost' }, { readyAt: between(150, 170), ended: null }]);
  expect(nodes).toMatchObject([
    { name: 'a', unschedulable: true, taints: [{ key: 'node.kubernetes.io/unschedulable' }] },
  ]);
});

test('an attachment goes after the last pod that uses it', async () => {
  const storage = { accessModes: ['ReadWriteOnce'] };
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
  const attachment = {
    apiVersion: 'storage.k8s.io/v1',
    spec: { attacher: 'ebs', nodeName: 'a', source: { persistentVolumeName: 'pv' } },
  };
  const report = await run({
    manifests: [
      object('PersistentVolumeClaim', 'data', {
        spec: { ...storage, volumeName: 'pv', resources: { requests: { storage: '1Gi' } } },
      }),
      object('VolumeAttachment', 'va', attachment, { annotations: { 'testbed/detach': '40s' } }),
      ...['one', 'two'].map((name) => pod(name, { volumes })),
    ],
    timeline: [remove(0, 'Pod', 'one'), remove('1m', 'Pod', 'two')],
    until: '3m',
  });
  expect(report.volumes).toEqual([{ name: 'va', node: 'a', detachedAt: between(101, 120) }]);
});

test('the proxy pages lists awkwardly, passes Accept on, and knows a dry run', async () => {
  const pages = [];
  async function alongside(cluster) {
    const call = clientOf(cluster);
    const headers = { accept: 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1' };
    await new Promise((resolve) => setTimeout(resolve, 1000));
    for (let token = ''; pages.length < 3; token = pages.at(-1).metadata.continue) {
      pages.push(await call(`/api/v1/pods?limit=500&continue=${token}`, { headers }));
    }
    const eviction = {
      apiVersion: 'policy/v1',
      kind: 'Eviction',
      metadata: { name: 'one' },
      deleteOptions: { dryRun: ['All'] },
    };
    await call('/api/v1/namespaces/default/pods/one/eviction', { method: 'POST' }, JSON.stringify(eviction));
  }
  const scenario = { manifests: [pod('one'), pod('two')], timeline: [{ at: 0, paging: { size: 1 } }] };
  const { requests, pods } = await run(scenario, { alongside, realSpeed: true });
  expect(pages).toMatchObject([{ kind: 'PartialObjectMetadataList', items: [{}] }, { items: [] }, { code: 410 }]);
  expect([requests.at(-1), pods[0]]).toMatchObject([{ dryRun: true, status: 201 }, { signalledAt: null }]);
});

test('a sweep that the end of the run cuts off is not told as a failure', async () => {
  const lines = [];
  const scenario = { timeline: [{ at: 0, fault: 'autoscaling', mode: 'hang' }], until: '62s' };
  const { requests } = await run(scenario, { onEntry: ({ text }) => lines.push(text) });
  expect(requests).toContainEqual(expect.objectContaining({ caller: 'sweeper', status: null }));
  expect(lines).not.toContainEqual(expect.stringContaining('fails a sweep'));
});

test('a step whose request never comes is reported', async () => {
  const { problems } = await run({ timeline: [{ on: { operation: 'patch nodes' }, kill: 'i-0a' }] });
  expect(problems).toEqual([expect.stringMatching(/kill step.*never taken/)]);
});
