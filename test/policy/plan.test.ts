import { describe, expect, test } from 'vitest';
import { DEFAULT_SETTINGS, formatDuration } from '../../functions/model/index.ts';
import { isHarmful, planDrains, startOf } from '../../functions/policy/plan/index.ts';
import { aNode, annotated, aPdb, aPod, at, doNotDisrupt, T0 } from '../support/drain.ts';

/** A Ready pod of the Deployment that its name starts with. It took 8 s to start, so its replacement is given 20. */
function replica(name, fields = {}) {
  const [app] = name.split('-');
  const controller = { kind: 'ReplicaSet', uid: app, name: `${app}-abc` };
  const labels = { app, 'pod-template-hash': 'abc' };
  return aPod({ name, controller, labels, readyChangedAt: at(-3592), resourceVersion: '1', ...fields });
}
const onB = (name, fields) => replica(name, { nodeName: 'b', ...fields });
const ownedBy = (kind, name = 'web') => ({ controller: { kind, uid: name, name } });
const JOB = { ...ownedBy('Job'), runsToCompletion: true };

/** A budget for `web` that needs some healthy pods, has some, and would have some at best. */
function budget(desiredHealthy, currentHealthy, expected = currentHealthy, fields = {}) {
  const disruptionsAllowed = Math.max(0, currentHealthy - desiredHealthy);
  return aPdb({
    desiredHealthy,
    currentHealthy,
    disruptionsAllowed,
    neverClears: desiredHealthy >= expected,
    ...fields,
  });
}

const DENIED = { is: 'refused', byPdb: false, message: 'denied by a webhook' };
const rolling = (fields) => ({ 'default/web': { replicas: 1, rollout: 'surge', minReadySeconds: 0, ...fields } });
const mapOf = (object = {}) => new Map(Object.entries(object));

function plan({ pods, budgets = [], settings, leaving = ['a'], node, others = ['b', 'c'], ...more }) {
  const nodes = [aNode(node), ...others.map((name) => aNode({ name, uid: name }))];
  const facts = {
    ...{ nodes, pods, budgets, keepers: mapOf(more.keepers), exclusiveClaims: mapOf(more.claims) },
    deployments: more.deployments === null ? undefined : mapOf(more.deployments ?? rolling()),
    dryRuns: {
      evictions: mapOf(more.evictions),
      deletes: mapOf(more.deletes),
      releases: mapOf(more.releases),
      cordons: mapOf(more.cordons),
    },
  };
  const batch = nodes.filter(({ name }) => leaving.includes(name));
  return planDrains([batch], facts, { ...DEFAULT_SETTINGS.drain, ...settings }, T0).nodes;
}

/** `outcome` and `seconds` are the first node's, `pods` each pod's action and risks, and `says` a part of their words. */
function check(_title, scene, { outcome = 'drained', seconds, pods, says = [], others = [] }) {
  const nodes = plan(scene);
  const all = nodes.flatMap((node) => node.pods);
  expect(nodes.map((node) => node.outcome)).toEqual([outcome, ...others]);
  expect(all.map(({ action, risks }) => [action, ...risks].join(' '))).toEqual(pods);
  if (seconds) expect(nodes[0].latestSeconds).toEqual(seconds);
  const words = [nodes[0].reason, ...all.flatMap(({ reason, remedy }) => [reason, remedy])].join(' ');
  for (const part of [says].flat()) expect(words).toContain(part);
}

const between = (least, most) => expect.toSatisfy((seconds) => seconds >= least && seconds <= most);
const [one, two, three] = [1, 2, 3].map((length) => Array.from({ length }, (_, n) => replica(`web-${n}`)));

describe('a pod', () => {
  // biome-ignore format: a table
  test.each([
    ['with a replica elsewhere is evicted', { pods: [...one, onB('web-1')] }, { pods: ['evict'], seconds: 30 }],
    ['that is the only one goes down', { pods: one }, { pods: ['evict goes-down'], says: 'drain.replaceFirst: true' }],
    ['whose other replica is not Ready goes down', { pods: [...one, onB('web-1', { ready: false })] }, { pods: ['evict goes-down'], says: 'Get its other pods Ready' }],
    ['that is down already is no outage', { pods: [replica('web-0', { ready: false })] }, { pods: ['evict'] }],
    ['that has finished is left alone', { pods: [replica('web-0', { finished: true, ready: false })] }, { pods: ['ignore'] }],
    ['that is a mirror is left alone', { pods: [replica('web-0', { mirror: true, ...ownedBy('Node') })] }, { pods: ['ignore'] }],
    ['of a DaemonSet is left alone', { pods: [replica('web-0', ownedBy('DaemonSet')), onB('web-1', ownedBy('DaemonSet'))] }, { pods: ['ignore'] }],
    ['of a DaemonSet that no other node runs goes down', { pods: [replica('web-0', ownedBy('DaemonSet'))] }, { pods: ['ignore goes-down'] }],
    ['of a DaemonSet on the only node awaits a new one', { pods: [replica('web-0', ownedBy('DaemonSet'))], others: [] }, { pods: ['ignore'] }],
    ['with no controller is not replaced', { pods: [replica('web-0', { controller: undefined })] }, { pods: ['evict no-owner'] }],
    ['whose controller has gone is not replaced', { pods: one, keepers: { web: null } }, { pods: ['evict no-owner'], says: 'has lost its ReplicaSet' }],
    ['loses its emptyDir', { pods: [replica('web-0', { usesEmptyDir: true }), onB('web-1')] }, { pods: ['evict loses-emptydir'] }],
    ['that is stopping is waited for', { pods: [replica('web-0', { graceEndsAt: at(200) })] }, { pods: ['wait'], seconds: 200 }],
    ['of critical priority goes second', { pods: [replica('dns-0', { critical: true }), onB('dns-1'), ...one, onB('web-1')] }, { pods: ['wait', 'evict'], seconds: between(60, 70) }],
    ['that is protected waits for the timeout', { pods: [replica('web-0', doNotDisrupt()), onB('web-1')] }, { pods: ['wait'], seconds: 930, says: 'karpenter.sh/do-not-disrupt' }],
    ['that is a protected job is overridden at maxHold', { pods: [replica('web-0', { ...JOB, ...doNotDisrupt() })] }, { outcome: 'forced', pods: ['override goes-down'], seconds: 3630, says: 'raise drain.maxHold' }],
    ['under a rule has its limits', { pods: one, budgets: [budget(1, 1)], settings: { rules: [{ name: 'workloads[0]', timeoutSeconds: 60 }] } }, { outcome: 'forced', pods: ['override goes-down'], seconds: 90, says: 'workloads[0].timeout' }],
    ['is cut short by a rule', { pods: [...one, onB('web-1')], settings: { rules: [{ name: 'workloads[0]', maxGraceSeconds: 5 }] } }, { pods: ['evict cut-short'], seconds: 5 }],
    ['is cut short by the deadline', { pods: [replica('web-0', { graceSeconds: 900 }), onB('web-1')], settings: { deadlineSeconds: 120 } }, { outcome: 'deadline', pods: ['evict cut-short'], seconds: 115 }],
    ['that stops after the deadline is cut short', { pods: [replica('web-0', { graceEndsAt: at(900) })], settings: { deadlineSeconds: 120 } }, { outcome: 'deadline', pods: ['wait cut-short'] }],
    ['that a webhook guards is overridden', { pods: [...one, onB('web-1')], evictions: { 'web-0': DENIED } }, { outcome: 'forced', pods: ['override'], seconds: 930, says: 'denied by a webhook' }],
    ['that cannot be deleted either goes down with its instance', { pods: one, evictions: { 'web-0': DENIED }, deletes: { 'web-0': DENIED } }, { outcome: 'forced', pods: ['override goes-down cut-short'], says: 'no SIGTERM' }],
  ])('%s', check);
});

describe('replicas with no budget', () => {
  const slow = { readyChangedAt: at(-3400) };
  const set = (name, fields) => replica(name, { ...ownedBy('StatefulSet'), ...fields });
  // biome-ignore format: a table
  test.each([
    ['keep one until another is Ready', { pods: two }, { pods: ['evict', 'wait'], seconds: between(50, 55) }],
    ['go down if they start more slowly than the last is spared', { pods: [replica('web-0', slow), replica('web-1', slow)] }, { pods: ['evict goes-down', 'wait goes-down'], says: 'about 4m20s to start' }],
    ["go down if a StatefulSet's may stop more slowly than that", { pods: [set('web-0', { graceSeconds: 300 }), set('web-1')] }, { pods: ['evict goes-down', 'wait goes-down'] }],
    ['go down if their replacements may come to the same node', { pods: two.map((pod) => ({ ...pod, toleratesCordon: true })) }, { pods: ['evict goes-down', 'wait goes-down'], says: 'toleration' }],
    ['go down when their nodes go together', { pods: [...two, onB('web-2'), onB('web-3')], leaving: ['a', 'b'] }, { pods: ['evict goes-down', 'evict goes-down', 'evict goes-down', 'wait goes-down'], others: ['drained'], says: 'one by one' }],
    ['stay up on a third node', { pods: [...one, onB('web-1'), replica('web-2', { nodeName: 'c' })], leaving: ['a', 'b'] }, { pods: ['evict', 'evict'], others: ['drained'] }],
  ])('%s', check);
});

describe('a budget', () => {
  const unready = { ready: false, readyChangedAt: undefined };
  const bare = { controller: undefined };
  const set = (name, fields) => replica(name, { ...ownedBy('StatefulSet'), ...fields });
  const revised = (hash) => ({ labels: { app: 'web', 'controller-revision-hash': hash } });
  const stuckSet = (update, length = 1) => ({
    pods: [
      ...['web-0', 'web-1'].slice(0, length).map((name) => set(name, revised('old'))),
      set('web-2', { nodeName: 'b', ...unready, ...revised('new'), createdAt: at(-2), startedAt: at(-2) }),
    ],
    budgets: [budget(length, length, length + 1)],
    keepers: { web: { update: { revision: 'new', ...update } } },
  });
  const setWithDeadFirst = {
    pods: [set('web-0', { nodeName: 'b', ...unready }), set('web-1'), set('web-2')],
    budgets: [budget(1, 2, 3)],
  };
  // biome-ignore format: a table
  test.each([
    ['with room paces its pods, though each dry run is allowed', { pods: three, budgets: [budget(2, 3)] }, { pods: ['evict', 'wait', 'wait'], seconds: between(70, 80) }],
    ['that never clears is overridden', { pods: one, budgets: [budget(1, 1)] }, { outcome: 'forced', pods: ['override goes-down'], seconds: 930, says: ['default/web can never clear', 'Run two replicas'] }],
    ['that never clears is overridden one pod at a time', { pods: two, budgets: [budget(2, 2)] }, { outcome: 'forced', pods: ['override', 'override'], seconds: between(950, 1030), says: 'Change the budget to maxUnavailable: 1' }],
    ['that never clears keeps a retained instance', { pods: one, budgets: [budget(1, 1)], settings: { onTimeout: 'retain' } }, { outcome: 'retained', pods: ['wait'], seconds: 900, says: 'Stays' }],
    ['is honoured until the deadline with no timeout', { pods: one, budgets: [budget(1, 1)], settings: { timeoutSeconds: null } }, { outcome: 'forced', pods: ['override goes-down'], seconds: between(172_400, 172_500) }],
    ['paces too slowly for the deadline', { pods: three.map((pod) => ({ ...pod, readyChangedAt: at(-3500) })), budgets: [budget(2, 3)], settings: { deadlineSeconds: 200 } }, { outcome: 'forced', pods: ['evict', 'wait', 'override'], says: 'Raise drain.deadline' }],
    ['that a broken pod has used up is overridden', { pods: [...one, onB('web-1', unready)], budgets: [budget(1, 1, 2)] }, { outcome: 'forced', pods: ['override goes-down'], says: "budget's other pods" }],
    ['waits for a pod that is just starting', { pods: [...one, onB('web-1', { ...unready, createdAt: at(-2), startedAt: at(-2) })], budgets: [budget(1, 1, 2)] }, { pods: ['wait'] }],
    ['that is met lets an unready pod go', { pods: [replica('web-0', unready), onB('web-1')], budgets: [budget(1, 1, 2)] }, { pods: ['evict'] }],
    ['that is not met keeps an unready pod', { pods: [replica('web-0', unready)], budgets: [budget(1, 0, 2)] }, { outcome: 'forced', pods: ['override'], says: 'AlwaysAllow' }],
    ['with AlwaysAllow lets it go', { pods: [replica('web-0', unready)], budgets: [budget(1, 0, 2, { letsUnreadyGo: true })] }, { pods: ['evict'] }],
    ['lets a Pending pod go', { pods: [replica('web-0', { ...unready, pending: true })], budgets: [budget(1, 0, 2)] }, { pods: ['evict'] }],
    ['beside a second one refuses for good', { pods: [...one, onB('web-1')], budgets: [budget(1, 2), budget(0, 2, 2, { name: 'all' })] }, { outcome: 'forced', pods: ['override'], says: 'one budget covers' }],
    ['that cannot be counted refuses for good', { pods: [...one, onB('web-1')], budgets: [budget(1, 2, 2, { disruptionsAllowed: 0, fault: 'no scale' })] }, { outcome: 'forced', pods: ['override'], says: 'no scale' }],
    ['is believed when a dry run refuses in spite of its figures', { pods: [...one, onB('web-1')], budgets: [budget(1, 2)], evictions: { 'web-0': { ...DENIED, byPdb: true } } }, { outcome: 'forced', pods: ['override'] }],
    ['that allows all its pods to go keeps none', { pods: two, budgets: [budget(0, 2)] }, { pods: ['evict goes-down', 'evict goes-down'], says: ['lets 2 pods go', 'Change that budget'] }],
    ['never recovers from a rollout that is stuck, however lately', stuckSet({}), { outcome: 'forced', pods: ['override goes-down'], says: 'undo its rollout' }],
    ['recovers below the partition of that rollout', stuckSet({ partition: 1 }, 2), { outcome: 'forced', pods: ['override', 'override'] }],
    ['never recovers from pods that are tied to the node', { pods: two.map((pod) => ({ ...pod, placement: [{ matchLabels: { 'kubernetes.io/hostname': 'a' } }] })), budgets: [budget(1, 2)] }, { outcome: 'forced', pods: ['evict goes-down', 'override goes-down'], says: 'this node alone' }],
    ['never recovers from pods that nothing replaces', { pods: [replica('web-0', bare), replica('web-1', bare)], budgets: [budget(1, 2)] }, { outcome: 'forced', pods: ['evict no-owner', 'override no-owner'] }],
    ['never recovers behind a broken pod of an ordered StatefulSet', { ...setWithDeadFirst, keepers: { web: { ordered: true } } }, { outcome: 'forced', pods: ['evict goes-down', 'override goes-down'] }],
    ['recovers where the StatefulSet is parallel', setWithDeadFirst, { pods: ['evict', 'wait'] }],
    ['paces two nodes, of which either may be last', { pods: [...one, onB('web-1')], budgets: [budget(1, 2)], leaving: ['a', 'b'] }, { pods: ['evict', 'wait'], seconds: between(50, 55), others: ['drained'] }],
    ['is overridden on two nodes in turn, of which either may be last', { pods: [...one, onB('web-1')], budgets: [budget(2, 2)], leaving: ['a', 'b'] }, { outcome: 'forced', pods: ['override', 'override'], seconds: between(950, 1020), others: ['forced'] }],
    ['may fail either of two nodes', { pods: [replica('web-0', bare), onB('web-1', bare)], budgets: [budget(1, 2)], leaving: ['a', 'b'] }, { outcome: 'forced', pods: ['override no-owner', 'override no-owner'], others: ['forced'], says: 'which drain comes first' }],
  ])('%s', check);
});

describe('replacing first', () => {
  const settings = { replaceFirst: true };
  // biome-ignore format: a table
  test.each([
    ['keeps a single replica up', { pods: one, settings }, { pods: ['replace-first'], seconds: between(50, 55) }],
    ['gives a budget room', { pods: one, budgets: [budget(1, 1)], settings }, { pods: ['replace-first'] }],
    ['keeps replicas up whose nodes go together', { pods: [...one, onB('web-1')], deployments: rolling({ replicas: 2 }), leaving: ['a', 'b'], settings }, { pods: ['replace-first', 'replace-first'], others: ['drained'] }],
    ['does not apply to the strategy Recreate', { pods: one, deployments: rolling({ rollout: 'recreate' }), settings }, { pods: ['evict goes-down'], says: 'Recreate' }],
    ['does not apply to a claim that one node mounts', { pods: one, claims: { 'web-0': 'data' }, settings }, { pods: ['evict goes-down'], says: 'claim data' }],
    ['is not counted on where Deployments cannot be read', { pods: one, deployments: null, settings }, { pods: ['evict goes-down'], says: 'could not be read' }],
    ['does not happen where a policy refuses the release', { pods: one, releases: { 'web-0': DENIED }, settings }, { pods: ['evict goes-down'], says: 'denied by a webhook' }],
    ['does not help a Deployment that names its node', { pods: one, deployments: rolling({ nodeName: 'a' }), settings }, { pods: ['evict goes-down'], says: 'this node alone' }],
    ['does not get a pod past a webhook', { pods: one, evictions: { 'web-0': DENIED }, settings }, { outcome: 'forced', pods: ['override'] }],
    ['fails where the new pod is slower than every limit', { pods: [replica('web-0', { readyChangedAt: at(-3000) })], settings: { ...settings, timeoutSeconds: 60, maxHoldSeconds: 60 } }, { pods: ['wait goes-down'], says: 'given back' }],
  ])('%s', check);
});

describe('a node', () => {
  const guarded = { pods: one, budgets: [budget(1, 1)] };
  // biome-ignore format: a table
  test.each([
    ['with no pod is drained', { pods: [] }, { pods: [] }],
    ['that is forced waits for nothing', { ...guarded, node: annotated('force', 'true') }, { outcome: 'forced', pods: ['override goes-down'], seconds: 30 }],
    ['that is paused waits for the deadline', { pods: [...one, onB('web-1')], node: annotated('pause', 'true') }, { outcome: 'deadline', pods: ['wait'], seconds: between(172_400, 172_500), says: 'paused' }],
    ['that has long been silent is lost', { pods: [replica('web-0', { ready: false })], node: { unreachableSince: at(-600) } }, { outcome: 'node-lost', pods: ['ignore'] }],
    ['whose cordon is refused is forced', { pods: [...one, onB('web-1')], cordons: { a: 'no cordons' } }, { outcome: 'forced', pods: ['wait'], says: 'no cordons' }],
  ])('%s', check);
});

test.each([
  ['drained', ['no-owner', 'loses-emptydir', 'cut-short'], false],
  ['node-lost', [], false],
  ['drained', ['goes-down'], true],
  ['forced', [], true],
  ['retained', [], true],
  ['deadline', [], true],
])('%s with the risks %j is a finding: %s', (outcome, risks, expected) => {
  expect(isHarmful({ outcome, pods: [{ risks }] })).toBe(expected);
});

test("a plan starts by the cluster's clock where that is ahead", () => {
  expect(startOf({ pods: one }, T0)).toBe(T0);
  expect(startOf({ pods: [replica('web-0', { createdAt: at(50) })] }, T0)).toBe(at(50));
});

test.each([
  [0, '0s'],
  [0.2, '1s'],
  [930, '15m30s'],
  [3600, '1h'],
  [3630, '1h1m'],
])('%d seconds are written %s', (seconds, text) => expect(formatDuration(seconds)).toBe(text));
