// A row is a title, what differs from a launch 10 s old that follows a Ready Node, and the decision.
import { describe, expect, test } from 'vitest';
import { decideLaunch } from '../../functions/policy/launch/decide.ts';
import { aLaunch, aNode, aPod, at, frozen } from '../support/policy.ts';

const node = aNode();

function decides(_title, { now = 10, event, launch, drain, state, ...seen }, decision) {
  const snapshot = frozen({ returnBy: at(now + 40), stage: 'following', node, ...seen });
  expect(decideLaunch(aLaunch({ event, launch, drain, state }), snapshot, at(now))).toEqual(decision);
}

const does = (action, more = {}) => ({ actions: [{ do: action, ...more }] });
const watches = (seconds) => ({ watchUntil: at(seconds) });
const settles = (since, until) => ({ completeSince: at(since), watchUntil: at(until) });
const ends = (outcome, message) => ({ result: { outcome, message } });
const endsWith = (outcome, words) => ends(outcome, expect.stringContaining(words));
const waits = (what, more = {}) => ({
  result: { waitingFor: `${what}, until 2026-12-01T10:10:00Z`, recheckAt: at(600), ...more },
});

const searching = { stage: 'searching', node: undefined };
const notReady = { node: aNode({ ready: false }) };
const ungated = { launch: { enabled: false } };
const toPool = { event: { destination: 'WarmPool' } };
const stale = { outcome: 'stale', message: 'Something else closed the action.' };
const tainted = (...keys) => ({ node: aNode({ taints: keys.map((key) => ({ key, effect: 'NoSchedule' })) }) });
const settled = { completeSince: at(8), confirmedAfter: at(10) };
const confirms = (since, after) => ({ ...does('confirm', { node, after: at(after) }), completeSince: at(since) });
const unbound = (meantFor, kind = 'DaemonSet') => ({
  ...aPod('logs', kind, false),
  meantFor,
  unschedulable: 'No cpu.',
});
const ourCordon = { 'eks-node-lifecycle/cordoned': '2026-12-01T10:00:05Z' };
const cordonedByUs = { node: aNode({ unschedulable: true, annotations: ourCordon }), heartbeat: 'open' };
const starting = tainted('node.kubernetes.io/not-ready');

describe('a launch', () => {
  const UNGATED = ends('ungated', 'launch.enabled is false, so nothing was checked.');

  test.each([
    ['begins by finding its Node', { stage: undefined, node: undefined }, does('find-node')],
    ['watches for a Node that has not registered', searching, watches(50)],
    ['clears the Node that it finds', { stage: 'searching' }, does('welcome-back', { node })],
    ['clears it even with no gate', { stage: 'searching', ...ungated }, does('welcome-back', { node })],
    ['checks nothing with no gate', { ...notReady, ...ungated }, UNGATED],
    ['does not watch for a Node with no gate', { ...searching, ...ungated }, UNGATED],
    ['ends when something else has closed its action', { heartbeat: stale }, { result: stale }],
  ])('%s', decides);
});

describe('a watch', () => {
  const long = { ...notReady, launch: { timeoutSeconds: 3600 } };
  const shortHook = { hook: { heartbeatSeconds: 30, globalSeconds: 3000 } };
  const leftToMachine = { result: expect.objectContaining({ recheckAt: at(3600) }) };

  test.each([
    ['lasts until the pass must return', notReady, watches(50)],
    ['stops at launch.timeout', { ...notReady, now: 599.999 }, watches(600)],
    ['stops in time for the next heartbeat', { ...notReady, state: shortHook }, watches(20)],
    ['outlasts launch.warmup on the way into service', { ...notReady, now: 170 }, watches(210)],
    ['does not begin when the pass must return', { ...searching, returnBy: at(10) }, waits('its Node to register')],
    ['is not tried again once it has broken', { ...notReady, watchBroke: true }, waits('node a to report Ready')],
    ['may begin in the first 15 minutes', { ...long, now: 899.999, returnBy: at(940) }, watches(940)],
    ['gives way to polling after them', { ...long, now: 900 }, leftToMachine],
  ])('%s', decides);
});

describe('the gate', () => {
  const unready = waits('node a to report Ready');
  const passes = settles(10, 12);
  const asks = does('ask-step', { node, by: at(50) });
  const labelled = (labels) => ({ launch: { requiredLabels: { gpu: 'on', cni: 'up' } }, node: aNode({ labels }) });
  const daemons = [aPod('cni', 'DaemonSet', false), aPod('dns', 'DaemonSet', true), aPod('csi', 'DaemonSet', false)];

  // With its watch broken, a launch says what it lacks.
  test.each([
    ['waits for a Node to register', { node: undefined }, waits('its Node to register')],
    ['waits for Ready', notReady, unready],
    ['ignores a Ready from before this boot', { state: { bootedAt: at(1) } }, unready],
    ['dates an unknown boot from the launch', { node: aNode({ reportedAt: at(-1) }) }, unready],
    ...[
      'node.kubernetes.io/not-ready',
      'node.kubernetes.io/unreachable',
      'node.kubernetes.io/unschedulable',
      'node.kubernetes.io/network-unavailable',
      'node.cloudprovider.kubernetes.io/uninitialized',
      'node.cloudprovider.kubernetes.io/shutdown',
    ].map((key) => [`waits for the taint ${key} to go`, tainted(key), waits(`start-up taints to go (${key})`)]),
    ...['disk', 'memory', 'pid']
      .map((what) => `node.kubernetes.io/${what}-pressure`)
      .map((key) => [`waits for the taint ${key} to go`, tainted(key), waits(`pressure taints to go (${key})`)]),
    [
      'waits for a DaemonSet pod that cannot be scheduled',
      { ...settled, unscheduled: [unbound('a')] },
      waits('DaemonSet pods to be Ready (kube-system/logs, which cannot be scheduled: No cpu.)'),
    ],
    ['blames nobody else for a cordon of ours', cordonedByUs, waits('our own cordon of node a to go')],
    [
      'waits for launch.startupTaints, and names each once',
      { ...tainted('booting', 'dedicated', 'booting'), launch: { startupTaints: ['booting'] } },
      waits('start-up taints to go (booting)'),
    ],
    ['waits for required labels', labelled({}), waits('required labels (gpu=on; cni=up)')],
    ["waits for a label's right value", labelled({ gpu: 'loading', cni: 'up' }), waits('required labels (gpu=on)')],
    [
      'waits for DaemonSet pods',
      { pods: daemons },
      waits('DaemonSet pods to be Ready (kube-system/cni; kube-system/csi)'),
    ],
  ])('%s', (title, given, decision) => decides(title, { watchBroke: true, ...given }, decision));

  test.each([
    ['watches a Ready Node that lacks something', starting, watches(50)],
    ['takes a Ready from the second of the boot', { state: { bootedAt: at(0.999) } }, passes],
    ['takes any Ready on a first boot', { state: { bootedAt: 0 }, node: aNode({ reportedAt: at(-5) }) }, passes],
    ['ignores a taint that is meant to stay', tainted('dedicated'), passes],
    ['is content with the required labels', labelled({ gpu: 'on', cni: 'up' }), passes],
    ['ignores other pods that are not Ready', { pods: [aPod('web', 'ReplicaSet', false), aPod('bare')] }, passes],
    ['lets a complete Node settle for 2 s', { completeSince: at(10), now: 11.999 }, settles(10, 12)],
    ['starts those 2 s again when something lacks', { ...starting, completeSince: at(9) }, watches(50)],
    ['reads afresh after them', { completeSince: at(8) }, confirms(8, 10)],
    ['waits them out when it cannot watch', { watchBroke: true }, confirms(10, 12)],
    ['waits out the rest when its watch breaks', { completeSince: at(9), watchBroke: true }, confirms(9, 11)],
    [
      'does not count a read from before they began again',
      { ...settled, completeSince: at(11), now: 13 },
      confirms(11, 13),
    ],
    ['asks launchCheck once that read lacks nothing', settled, asks],
    ["ignores another node's unscheduled pod", { ...settled, unscheduled: [unbound('b'), unbound(undefined)] }, asks],
    ['ignores an unscheduled pod of no DaemonSet', { ...settled, unscheduled: [unbound('a', 'Job')] }, asks],
    [
      'goes by the bound pod when it is in both lists',
      { ...settled, unscheduled: [unbound('a')], pods: [aPod('logs', 'DaemonSet', true)] },
      asks,
    ],
    ['watches a cordon of ours', cordonedByUs, watches(50)],
    ['gives launchCheck until the timeout', { ...settled, now: 590 }, does('ask-step', { node, by: at(600) })],
    ['gives launchCheck at least 5 s', { ...settled, now: 599 }, does('ask-step', { node, by: at(604) })],
    [
      'polls a launchCheck that is not done',
      { launchCheck: { notDone: 'no GPU' } },
      waits('the step launchCheck (no GPU)', { polled: true }),
    ],
    [
      'opens once launchCheck is done',
      { launchCheck: {}, state: { node: { name: 'a', uid: 'node-uid' } } },
      ends('ready', 'Node a is Ready.'),
    ],
    ["asks whether a cordon is a terminate drain's", { node: aNode({ unschedulable: true }) }, does('heartbeat')],
    [
      'lets in a Ready Node that someone else has cordoned',
      { node: aNode({ unschedulable: true }), heartbeat: 'open' },
      ends('degraded', 'Node a is Ready, but someone else has cordoned it. Uncordon it when it should serve.'),
    ],
  ])('%s', decides);
});

describe('a launch whose instance', () => {
  const warned = (at) => aNode({ unschedulable: true, annotations: { 'eks-node-lifecycle/reclaimed-at': at } });
  const reclaimed = { node: warned('2026-12-01T10:02:00Z') };
  const taken = endsWith('node-lost', 'EC2 is taking Spot instance i-0a back');
  const destroyed = endsWith('node-lost', 'Instance i-0a was stopped or terminated');
  const is = (power, isSpot = false) => ({ ...searching, instance: { power, isSpot } });

  test.each([
    ['has a Spot warning ends as lost', reclaimed, taken],
    ['has one ends so before its Node is Ready', { node: { ...reclaimed.node, ready: false } }, taken],
    ['has one ends so although launchCheck is done', { ...reclaimed, launchCheck: {} }, taken],
    ['has one from an earlier boot goes on', { node: warned('2026-12-01T09:00:00Z') }, does('heartbeat')],
    ['has been terminated ends as lost', is('terminated'), destroyed],
    ['has been terminated is not abandoned at the timeout', { ...is('terminated'), now: 600 }, destroyed],
    ['is Spot and has been stopped ends as lost', is('off', true), destroyed],
    ['is still shown as stopped on its way from the pool goes on', is('off'), watches(50)],
  ])('%s', decides);
});

describe('at launch.timeout, the gate', () => {
  const TIMED_OUT = 'launch.timeout passed while waiting for';
  const peer = aNode({ name: 'b', instanceId: 'i-0b' });
  const deadPeer = aNode({ name: 'c', instanceId: 'i-0c', ready: false });
  const listing = (...nodes) => ({ node: undefined, recheck: { nodes, lacked: 'a kubelet' } });
  const managed = ['i-0a', 'i-0b', 'i-0c'];
  const degraded = (what) => ends('degraded', `${TIMED_OUT} ${what}. The Node is Ready, so it enters service.`);
  const unverified = (doubt) =>
    ends(
      'unverified',
      `The instance goes on unchecked, because ${TIMED_OUT} a kubelet, and ${doubt}. Check that its Node turns Ready.`,
    );
  const readsHistory = does('read-history', { since: at(-6 * 3600) });
  const description = 'Launching a new EC2 instance: i-0z';
  const earlier = { instanceId: 'i-0z', description, startedAt: at(-610), endedAt: at(-10), abandoned: true };
  const alone = unverified('no other managed instance is a Ready Node');
  const abandoned = ends(
    'not-ready',
    `${TIMED_OUT} a kubelet, so the instance is abandoned. Check its image, user data and console output.`,
  );

  test.each([
    ['has waited until the last millisecond', { node: undefined, now: 599.999 }, waits('its Node to register')],
    ['first reads what became of earlier launches', { history: undefined, ...notReady }, readsHistory],
    ['reads that for a Ready Node too', { history: undefined, ...starting }, readsHistory],
    [
      'does not read it when launch.timeout is an hour',
      { history: undefined, ...searching, launch: { timeoutSeconds: 3600 }, now: 3600 },
      does('recheck', { lacked: 'its Node to register' }),
    ],
    [
      'extends a launch that follows an abandoned one',
      { ...notReady, history: { activities: [earlier] } },
      does('extend', { extension: { seconds: 1200, note: expect.stringContaining('the launch of i-0z') } }),
    ],
    ['goes on watching one that it has extended', { ...notReady, state: { extendedSeconds: 1200 } }, watches(640)],
    [
      'extends it once, and then abandons it',
      { ...listing(peer), managed, history: { activities: [earlier] }, state: { extendedSeconds: 1200 }, now: 1200 },
      endsWith('not-ready', 'The extended launch.timeout passed'),
    ],
    [
      'spares a launch when the earlier ones cannot be read',
      { ...listing(peer), managed, history: { activities: [], fault: 'throttled' } },
      unverified('we could not learn whether it is due more time (throttled)'),
    ],
    [
      "spares an instance with no Node whose group may be another cluster's",
      { ...listing(peer), managed, doubted: [] },
      unverified("nothing shows that group workers is this cluster's"),
    ],
    [
      'abandons one of such a group that has registered here',
      { ...listing(notReady.node, peer), managed, doubted: [] },
      abandoned,
    ],
    [
      'abandons one of such a group that has another Node here',
      { ...listing(peer), managed, doubted: [peer.instanceId] },
      abandoned,
    ],
    ['lets in a Node that lacks something', starting, degraded('start-up taints to go (node.kubernetes.io/not-ready)')],
    [
      'lets in a Node with launchCheck undone',
      { launchCheck: { notDone: 'no' } },
      degraded('the step launchCheck (no)'),
    ],
    ['reads afresh when it has seen no Node', searching, does('recheck', { lacked: 'its Node to register' })],
    ['reads afresh when it has seen no Ready', notReady, does('recheck', { lacked: 'node a to report Ready' })],
    ['goes on with a Node that the fresh read shows Ready', { ...listing(node), node }, settles(600, 602)],
    ['spares a Node whose Ready may be old', listing(node, peer), unverified('its Ready condition may be an old one')],
    ['spares a launch with a gap', { ...listing(peer), state: { gap: 'we slept' } }, unverified('we slept')],
    ['asks which instances are managed', listing(peer), does('read-managed')],
    ['abandons an instance with no Node while another works', { ...listing(deadPeer, peer), managed }, abandoned],
    ['abandons one that is not Ready', { ...listing(notReady.node, peer), managed }, abandoned],
    ['spares it when no other Node is Ready', { ...listing(deadPeer), managed }, alone],
    ['spares it when only unmanaged Nodes are Ready', { ...listing(peer), managed: ['i-0a'] }, alone],
    [
      'does not take its own earlier Node for another',
      { ...listing(aNode({ name: 'earlier', reportedAt: at(-60) }), notReady.node), managed },
      alone,
    ],
  ])('%s', (title, given, decision) => decides(title, { now: 600, history: { activities: [] }, ...given }, decision));
});

describe('a launch into the warm pool', () => {
  const emptied = { state: { cordonedAt: at(5) }, drained: { outcome: 'drained', message: 'Drained.' } };
  const draining = { waitingFor: '1 pod to stop', recheckAt: at(900) };
  const slowDrain = { state: emptied.state, drained: draining, drain: { deadlineSeconds: 300 } };
  const warming = { result: { waitingFor: 'the instance to warm up, until 2026-12-01T10:03:00Z', recheckAt: at(180) } };
  const warmedUp = ends('warmed', 'Instance i-0a has had its warm-up.');

  test.each([
    ['watches for a Node until launch.warmup', { ...searching, now: 179.999 }, watches(180)],
    ['waits out the warm-up when it cannot watch', { ...searching, now: 179.999, watchBroke: true }, warming],
    ['ends at launch.warmup with no Node', { ...searching, now: 180 }, warmedUp],
    ['drains a Node that joins', { stage: 'searching' }, does('drain', { node })],
    ['ends early with a Ready, empty Node', emptied, ends('warmed', 'Node a is Ready, cordoned and empty.')],
    ['does not end early without a cordon', { drained: emptied.drained }, warming],
    ['watches an empty Node that is not Ready', { ...emptied, ...notReady }, watches(50)],
    ['ends at launch.warmup if it stays so', { ...emptied, ...notReady, now: 180 }, warmedUp],
    ['waits out the warm-up if its Node has gone', { ...emptied, node: undefined }, warming],
    ['waits for its drain beyond launch.warmup', { ...slowDrain, now: 474.999 }, { result: draining }],
    [
      'gives up 5 s before launch.warmup plus drain.deadline',
      { ...slowDrain, now: 475 },
      endsWith('deadline', 'waiting for 1 pod to stop'),
    ],
    ['ends when its drain finds the action closed', { ...emptied, drained: stale }, { result: stale }],
  ])('%s', (title, given, decision) => decides(title, { ...toPool, ...given }, decision));
});
