import { expect, test } from 'vitest';
import { adapt } from '../../testbed/kubernetes/adapt/adapt.ts';

const VERSIONS = { Database: 'example.com/v1', Rollout: 'example.com/v1' };
const object = (kind, name, rest = {}, metadata = {}) => ({
  apiVersion: VERSIONS[kind] ?? 'v1',
  kind,
  metadata: { name, ...metadata },
  ...rest,
});
const dumped = (kind, name, rest, metadata) => object(kind, name, rest, { uid: 'old', ...metadata });
const ownedBy = (kind, name) => ({ ownerReferences: [{ apiVersion: VERSIONS[kind] ?? 'v1', kind, name }] });
const applied = (manifests) => adapt(manifests, ['a']).applications.map(({ manifest }) => manifest);
const namesOf = (manifests) => applied(manifests).map(({ kind, metadata }) => `${kind} ${metadata.name}`);
const complete = { status: { conditions: [{ type: 'Complete', status: 'True' }] } };

test.each([
  [
    'a pod that its owner makes again',
    [dumped('Pod', 'p', {}, ownedBy('StatefulSet', 'db')), dumped('StatefulSet', 'db')],
    ['StatefulSet db'],
  ],
  [
    "a Deployment's pod, without the ReplicaSet between them",
    [
      dumped('Pod', 'p', {}, { ...ownedBy('ReplicaSet', 'web-5d'), labels: { 'pod-template-hash': '5d' } }),
      dumped('Deployment', 'web'),
    ],
    ['Deployment web'],
  ],
  ["a pod's ephemeral claim", [dumped('PersistentVolumeClaim', 'p-tmp', {}, ownedBy('Pod', 'p'))], []],
  [
    'what has finished or is going',
    [
      dumped('Job', 'j', complete),
      dumped('Pod', 'p', { status: { phase: 'Failed' } }),
      dumped('Pod', 'q', {}, { deletionTimestamp: 'then' }),
    ],
    [],
  ],
  [
    'pods that are tied to a node',
    [dumped('Pod', 'p', {}, ownedBy('Node', 'n')), dumped('Pod', 'q', {}, ownedBy('DaemonSet', 'd'))],
    [],
  ],
  [
    "another cluster's records, but not a written Node",
    [
      dumped('Event', 'e'),
      dumped('Node', 'n'),
      dumped('PersistentVolume', 'v'),
      object('Service', 'kubernetes'),
      object('Node', 'a'),
    ],
    ['Node a'],
  ],
  [
    'what would be called',
    [object('MutatingWebhookConfiguration', 'w'), object('APIService', 's', { spec: { service: {} } })],
    [],
  ],
  [
    "a release's test, but not its hook's account",
    ['Pod', 'ServiceAccount'].map((kind) => object(kind, 't', {}, { annotations: { 'helm.sh/hook': 'test' } })),
    ['ServiceAccount t'],
  ],
])('leaves out %s', (_what, manifests, names) => expect(namesOf(manifests)).toEqual(names));

test('what others need comes first, and an owner before what it owns', () => {
  const manifests = [
    dumped('ReplicaSet', 'r', {}, ownedBy('Rollout', 'r')),
    dumped('Job', 'j', {}, ownedBy('CronJob', 'c')),
    dumped('PersistentVolumeClaim', 'data', {}, ownedBy('StatefulSet', 'db')),
    ...[dumped('StatefulSet', 'db'), dumped('CronJob', 'c'), dumped('Rollout', 'r')],
    ...[object('CustomResourceDefinition', 'd'), object('Namespace', 'n')],
  ];
  expect(namesOf(manifests).join(', ')).toBe(
    'Namespace n, CustomResourceDefinition d, PersistentVolumeClaim data, Rollout r, ReplicaSet r, CronJob c, Job j, StatefulSet db',
  );
});

const jobTemplate = (labels) => ({ template: { metadata: { labels } } });

test.each([
  ['Service', { clusterIP: '172.20.0.9', ports: [{ port: 80, nodePort: 30080 }] }, { ports: [{ port: 80 }] }],
  ['Service', { clusterIP: 'None', ports: 'wrong' }, { clusterIP: 'None', ports: 'wrong' }],
  ['Pod', { nodeName: 'elsewhere', priority: 5 }, {}],
  ['Pod', { nodeName: 'a' }, { nodeName: 'a' }],
  ['Job', { selector: {}, ...jobTemplate({ 'controller-uid': 'old', app: 'j' }) }, jobTemplate({ app: 'j' })],
  ['Job', { manualSelector: true, selector: {} }, { manualSelector: true, selector: {} }],
  ['CustomResourceDefinition', { conversion: { strategy: 'Webhook' } }, {}],
])('a dumped %s with %j keeps %j', (kind, spec, kept) => {
  const metadata = { resourceVersion: '7', finalizers: ['example.com/keep'] };
  expect(applied([dumped(kind, 'x', { spec, status: {} }, metadata)])).toEqual([object(kind, 'x', { spec: kept })]);
});

test('of an object that comes twice, the last counts', () => {
  const last = object('ConfigMap', 'c', { data: { a: '2' } }, { namespace: 'default' });
  expect(applied([object('ConfigMap', 'c', { data: { a: '1' } }), last])).toEqual([last]);
});

test.each([
  [undefined, 3],
  [5, 5],
  [0, 0],
])("%s replicas are %s under an autoscaler's minimum of 3", (replicas, expected) => {
  const spec = { minReplicas: 3, scaleTargetRef: { kind: 'Deployment', name: 'web' } };
  const [web] = applied([
    object('Deployment', 'web', { spec: { replicas } }),
    object('HorizontalPodAutoscaler', 'h', { spec }),
  ]);
  expect(web.spec.replicas).toBe(expected);
});

test.each([
  [1, 'ReadWriteOnce'],
  [2, 'ReadWriteMany'],
])('only a dump gets stand-ins for what it lacks: for %i pods, a claim that is %s', (replicas, mode) => {
  const pod = { runtimeClassName: 'kata', volumes: [{ persistentVolumeClaim: { claimName: 'data' } }] };
  const rest = { spec: { replicas, template: { spec: pod } } };
  expect(applied([dumped('Deployment', 'web', rest)])).toMatchObject([
    { kind: 'RuntimeClass', metadata: { name: 'kata' } },
    { kind: 'PersistentVolumeClaim', spec: { accessModes: [mode] } },
    { kind: 'Deployment' },
  ]);
  expect(namesOf([object('Deployment', 'web', rest)])).toEqual(['Deployment web']);
});

test('one warning names the first custom resources of a kind', () => {
  const { warnings } = adapt(
    [...'abcdefg'].map((name) => object('Database', name)),
    [],
  );
  expect(warnings).toEqual([
    { subject: 'Database.example.com', message: expect.stringContaining('(a, b, c, d, e and 2 more)') },
  ]);
});
