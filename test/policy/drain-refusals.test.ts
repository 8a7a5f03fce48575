// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { rivalsOf } from '../../functions/policy/drain/index.ts';
import { aNode, annotated, aPdb, at, checkPass, pod } from '../support/drain.ts';

const [a, b, c] = ['a', 'b', 'c'].map((name) => pod(name));
const refused = (seconds, more) => ({ at: seconds, pods: [a], pdbs: [aPdb()], ...more });
const WEBHOOK = { is: 'refused', byPdb: false, message: 'denied by a webhook' };
const honoured = (seconds) => ({ deleted: [], verdicts: { a: 'hold: refused' }, until: { a: at(seconds) } });
const overrode = (text) => ({ deleted: ['a'], state: { overrides: [`default/a, deleted ${text}`] } });
const api = { labels: { app: 'api' } };
const apiPdb = aPdb({ name: 'api', selector: { matchLabels: api.labels } });

describe('a refusal', () => {
  const tight = { settings: { deadlineSeconds: 300 } };
  const week = { pods: [pod('a', { graceSeconds: 604_800 })] };
  const says = (why) => ({ waitingFor: `1 pod that cannot be evicted yet (default/a, ${why}), until 2026-12-01T10:15:00Z` });
  const three = ['web', 'second', 'third'].map((name) => aPdb({ name }));

  test.each([
    ['holds up no other pod', refused(10, { pods: [a, pod('b', api)] }),
      { verdicts: { a: 'hold: refused', b: 'await-exit: terminating' }, asked: { 'read-owners': [{ pods: [pod('b', api)] }] } }],
    ['is honoured until drain.timeout', refused(899.999), honoured(900)],
    ['is overridden then', refused(900), overrode('at drain.timeout (budget default/web: no room)')],
    ['is timed from the start of its wave', refused(900, { state: { wave: { number: 2, startedAt: at(600) } } }), honoured(1500)],
    ['is honoured until the deadline with no timeout', refused(86_400, { settings: { timeoutSeconds: null } }), honoured(172_460)],
    ['from before the timeout leads to no delete after it', refused(899, { later: [{ at: 901 }] }), honoured(900)],
    ['is honoured until 5 s before the pod needs its grace period', refused(259.999, tight), honoured(260)],
    ['then yields to the deadline', refused(260, tight), overrode('for the deadline (budget default/web: no room)')],
    ['yields to the deadline for every pod at once, with no claim', refused(260, { ...tight, pods: [a, b] }),
      { did: ['evict a', 'evict b', 'delete a', 'delete b'] }],
    ['yields to the deadline behind a pause', refused(260, { ...tight, state: { wave: undefined }, node: annotated('pause', 'true') }),
      { deleted: ['a'], asked: { annotate: [{ key: 'clock' }] } }],
    ['is honoured for a quarter of the time, though a week of grace cannot fit',
      refused(43_124.999, { ...week, settings: { timeoutSeconds: null } }), honoured(43_125)],
    ['then yields to that grace period', refused(43_125, { ...week, settings: { timeoutSeconds: null } }),
      overrode('for the deadline (budget default/web: no room)')],
    ['yields at once on Spot to a grace period that cannot fit', refused(1, { ...week, state: { reclaimedAt: at(120) } }), { deleted: ['a'] }],
    ['of a pod under no budget is overridden with no claim', refused(900, { pdbs: [], replies: { 'evict a': WEBHOOK } }),
      { did: ['evict a', 'delete a'], ...overrode('at drain.timeout (denied by a webhook)') }],
    ['names the budget', refused(10), says('budget default/web: no room')],
    ['names no budget when a webhook refused', refused(10, { replies: { 'evict a': WEBHOOK } }), says('denied by a webhook')],
    ['says at once that a budget can never clear',
      refused(10, { pdbs: [aPdb({ neverClears: true })] }), says('budget default/web can never clear: no room')],
    ['says that several budgets can never clear, and names two',
      refused(10, { pdbs: three }), says('budget default/web and default/second can never clear: no room')],
    ['is not made of a reply that asks for a retry', refused(900, { replies: { 'evict a': { is: 'retry' } } }),
      { did: ['evict a'], waitingFor: '1 pod that cannot be evicted yet (default/a, to be tried again), until 2026-12-03T09:54:20Z' }],
  ])('%s', checkPass);
});

describe('a budget', () => {
  const under = (fields) => refused(10, { pdbs: [aPdb(fields)] });
  const counted = (evicted) => ({ state: { evicted } });
  const room = (disruptionsAllowed, name = 'web') => aPdb({ name, resourceVersion: '2', disruptionsAllowed });
  const changes = (...pdbs) => refused(10, { pods: [a, b, c], later: [{ pdbs }, { at: 11 }] });
  const retried = (...names) => ({ did: ['a', 'b', 'c', ...names].map((name) => `evict ${name}`) });

  test.each([
    ['with an empty selector covers every pod', under({ selector: {} }), counted(0)],
    ['with no selector covers none', under({ selector: undefined }), counted(1)],
    ['in another namespace covers none', under({ namespace: 'other' }), counted(1)],
    ['that has not changed is not asked again', changes(aPdb()), retried()],
    ['that has changed and has no room is not asked again', changes(room(0)), retried()],
    ['with room for one is asked about one pod', changes(room(1)), retried('a')],
    ['with room for two is asked about two', changes(room(2)), retried('a', 'b')],
    ['that refuses in spite of its room is asked once for each change',
      { ...changes(room(1)), replies: { 'evict a': { is: 'refused', byPdb: true, message: 'no room' } } }, retried('a')],
    ['that is deleted lets every pod be tried again', changes(), retried('a', 'b', 'c')],
    ['with room is not asked again while a second covers the pod',
      { ...changes(room(2), room(2, 'second')), pdbs: [aPdb(), aPdb({ name: 'second' })] }, retried()],
  ])('%s', checkPass);
});

describe('an override', () => {
  const overdue = (more) => refused(1000, more);
  const peer = (fields) => overdue({ elsewhere: [pod('far', { nodeName: 'b', ...fields })] });
  const unready = (age, fields) => peer({ ready: false, createdAt: at(1000 - age), ...fields });
  const [goes, waits] = [{ deleted: ['a'] }, { did: ['evict a', 'read-peers a'], verdicts: { a: 'hold: refused' } }];
  const claim = (name) => aNode({ name, uid: name, ...annotated('overriding', '2026-12-01T10:16:39Z') });
  const retain = { settings: { onTimeout: 'retain' } };

  test.each([
    ["reads the budget's pods, claims, asks and reads again, and only then deletes", overdue(),
      { did: ['evict a', 'read-peers a', 'claim a', 'evict a', 'read-peers a', 'delete a', 'release-claim'] }],
    ['takes one pod of a budget at a time', overdue({ pods: [a, b, c] }), goes],
    ['takes a pod that is not Ready first', overdue({ pods: [a, pod('b', { ready: false }), c] }), { deleted: ['b'] }],
    ['takes a pod of each budget, under one claim', overdue({ pods: [a, pod('b', api), c], pdbs: [aPdb(), apiPdb] }),
      { deleted: ['a', 'b'], asked: { claim: [{ pods: [a, pod('b', api)] }] } }],
    ['takes one of two pods that share only some of their budgets',
      overdue({ pods: [a, pod('b', api)], pdbs: [aPdb(), apiPdb, aPdb({ name: 'all', selector: {} })] }), goes],
    ['is not held up by a pod of the budget that was not refused',
      overdue({ pods: [b, a], replies: { 'evict b': { is: 'retry' } } }), goes],
    ['is not held up by an eviction under another budget', overdue({ pods: [a, pod('b', api)] }), goes],
    ['spares a budget that has just let one of our pods go, however idle it looks',
      overdue({ pods: [a, b], replies: { 'evict b': { is: 'accepted' } } }), { did: ['evict a', 'evict b'] }],
    ['spares a budget that only looked idle between a pod and its successor',
      overdue({ during: { 'claim a': { elsewhere: [pod('new', { ready: false, createdAt: at(999) })] } } }),
      { did: ['evict a', 'read-peers a', 'claim a', 'evict a', 'read-peers a', 'release-claim'] }],
    ['turns into an eviction when the budget had only not counted a Ready pod yet',
      overdue({ during: { 'claim a': { replies: { 'evict a': { is: 'accepted' } } } } }), { deleted: [], state: { evicted: 1 } }],
    ['claims afresh after a try that no claim led to',
      { ...peer(), otherNodes: [claim('b')], later: [{ otherNodes: [], pdbs: [aPdb({ resourceVersion: '2', disruptionsAllowed: 1 })] }],
        replies: { 'evict a': WEBHOOK } },
      { deleted: ['a'], asked: { claim: [{}, {}] } }],
    ['waits for a pod of the budget that is shutting down', peer({ graceEndsAt: at(1000.001) }), waits],
    ['waits for a pod that has stopped and is still listed', peer({ graceEndsAt: at(1001), finished: true }), waits],
    ['does not wait for a pod past its grace period', unready(60, { graceEndsAt: at(1000) }), goes],
    ['waits for a pod that is starting', unready(3599.999), waits],
    ['does not wait for a pod that has not been Ready for drain.maxHold', unready(3600), goes],
    ['waits for a new pod to be scheduled', unready(9.999, { nodeName: undefined }), waits],
    ['does not wait for a pod that has had 10 s to be scheduled', unready(10, { nodeName: undefined }), goes],
    ['does not wait for a pod that has failed', unready(1, { finished: true }), goes],
    ['does not wait for a new pod that is Ready', peer({ createdAt: at(999) }), goes],
    ["yields to an earlier claim on another of the budget's nodes", { ...peer(), otherNodes: [claim('c'), claim('b')] }, { deleted: [] }],
    ['ignores a claim on a node without the budget', { ...peer(), otherNodes: [claim('c')] }, goes],
    ["is given up for the pass when the budget's pods cannot be read",
      overdue({ faults: { 'read-peers a': 'other' } }), { did: ['evict a', 'read-peers a'], error: 'read-peers a failed' }],
    ['is not sent twice when the delete fails, and its claim is released',
      overdue({ faults: { 'delete a': 'other' } }), { ...goes, asked: { 'release-claim': [{}] }, error: 'delete a failed' }],
    ['under retain leaves every pod of the budget, and retains the instance', overdue({ ...retain, pods: [a, b] }), {
      deleted: [], verdicts: { a: 'leave: refused', b: 'leave: refused' }, outcome: 'retained',
      message: '2 pods could not be evicted (default/a, budget default/web: no room; default/b, budget default/web: no room).',
    }],
    ['under retain waits for a budget that is recovering', { ...unready(1), ...retain, pods: [a, b] },
      { verdicts: { a: 'hold: refused', b: 'hold: refused' }, outcome: undefined }],
    ['under retain is not hurried by a grace period',
      refused(260, { settings: { onTimeout: 'retain', deadlineSeconds: 300 } }), honoured(295)],
  ])('%s', checkPass);

  test.each([
    ['yields to an earlier claim', 'z', '10:01:39.999', true],
    ['goes before a later claim', 'b', '10:01:40.001', false],
    ['yields to a claim of the same moment on a Node whose name sorts first', 'b', '10:01:40', true],
    ['goes before one on a Node whose name sorts last', 'z', '10:01:40', false],
    ['yields to a claim that is just under a minute old', 'b', '10:00:40.001', true],
    ['ignores an older claim, which a crash left', 'b', '10:00:40', false],
    ['ignores a claim that is not a time', 'b', 'soon', false],
    ['ignores its own claim', 'm', '10:01:39', false],
  ])('%s', (_title, name, time, yields) => {
    const other = aNode({ name, uid: name, ...annotated('overriding', `2026-12-01T${time}Z`) });
    expect(rivalsOf(aNode({ name: 'm', uid: 'm' }), at(100), [other])).toEqual(yields ? [name] : []);
  });
});

describe('a budget that is recovering', () => {
  const settings = { timeoutSeconds: 60, maxHoldSeconds: 180 };
  const draining = [aNode({ name: 'c', uid: 'c', ...annotated('cordoned', '2026-12-01T10:00:00Z') })];
  const far = (name, nodeName, fields) => pod(name, { nodeName, ...fields });
  // A pod is always starting somewhere. `record` is the second of the last progress, and the pods that had yet to leave.
  const churn = (seconds, record, others = [], more = {}) => refused(seconds, {
    ...{ settings, otherNodes: draining, state: { refusals: { web: record } } },
    ...{ elsewhere: [far('new', 'b', { ready: false, createdAt: at(seconds - 1) }), ...others], ...more },
  });
  const atMaxHold = overrode('at drain.maxHold (budget default/web: no room)');
  const renewed = (count) => ({ ...honoured(480), state: { refusals: { web: [300, count] } } });

  test.each([
    ['outlasts drain.timeout by drain.maxHold', churn(239.999, [0, 1]), honoured(240)],
    ['and no longer, whatever starts elsewhere', churn(240, [0, 1]), atMaxHold],
    ['is timed from its last progress', churn(300, [200, 1]), honoured(380)],
    ['is timed from our first sight of its pods', churn(300, [0]), renewed(1)],
    ['makes progress when a pod has left another node that is being drained', churn(300, [0, 3], [far('x', 'c')]), renewed(2)],
    ['makes progress while a pod is shutting down there', churn(300, [0, 2], [far('x', 'c', { graceEndsAt: at(9000) })]), renewed(2)],
    ['makes progress while a pod is shutting down here', churn(300, [0, 2], [], { pods: [a, pod('b', { graceEndsAt: at(9000) })] }),
      { deleted: [], state: renewed(2).state }],
    ['makes progress when we evict a pod', churn(300, [0, 2], [], { pods: [a, b], replies: { 'evict b': { is: 'accepted' } } }),
      { deleted: [], state: { refusals: { web: [300, 2] } } }],
    ['makes none by a pod that is shutting down on a node in service', churn(300, [0, 1], [far('x', 'b', { graceEndsAt: at(9000) })]), atMaxHold],
    ['makes none by a pod that came to a cordoned node',
      churn(300, [0, 1], [far('x', 'c', { createdAt: at(1), graceEndsAt: at(9000) })]), atMaxHold],
    ['makes none by a pod that is stuck past its grace period', churn(300, [0, 2], [far('x', 'c', { graceEndsAt: at(300) })]), atMaxHold],
    ['makes none by a pod that is listed as shutting down on a lost node',
      churn(300, [0, 1], [far('x', 'c', { graceEndsAt: at(9000) })], { otherNodes: [{ ...draining[0], unreachableSince: at(0) }] }), atMaxHold],
    ['makes none when another node begins to be drained', churn(300, [0, 1], [far('x', 'c')]), atMaxHold],
    ['does not hold pods that are not Ready', churn(60, [0, 2], [], { pods: [pod('a', { ready: false }), pod('b', { ready: false })] }),
      { did: ['evict a', 'evict b', 'delete a', 'delete b'] }],
    ['is protected from a fault of ours until then', churn(100, [0, 1]), { state: { refusalEndsAt: at(240) } }],
    ['under retain is left at that limit', churn(240, [0, 1], [], { settings: { ...settings, onTimeout: 'retain' } }), { deleted: [], outcome: 'retained' }],
  ])('%s', checkPass);
});

describe('a delete that is refused', () => {
  const dns = pod('dns', { critical: true, labels: {} });
  const denied = (seconds, undeletable, more) =>
    ({ at: seconds, pods: [a, dns], replies: { 'evict a': WEBHOOK, 'delete a': WEBHOOK }, state: { undeletable }, ...more });
  const LINE = 'default/a, whose delete at drain.timeout was refused too (denied by a webhook)';

  test.each([
    ['is no fault, and no override yet', denied(900), {
      did: ['evict a', 'delete a'], error: undefined, notes: ['A delete of default/a was refused: denied by a webhook'],
      state: { undeletable: { a: 900 }, deleted: 0, overridden: 0 },
    }],
    ['is tried for a minute', denied(959.999, { a: 900 }), { did: ['evict a', 'delete a'], state: { undeletable: { a: 900 } } }],
    ['is then reported, and the rest of the drain happens', denied(960, { a: 900 }, { later: [{ pods: [a] }] }), {
      did: ['evict a', 'delete a', 'evict dns'], outcome: 'drained', state: { overridden: 1, overrides: [LINE] },
    }],
    ['is given up sooner for the deadline', denied(280, { a: 260 }, { settings: { deadlineSeconds: 300 } }), { state: { undeletable: { a: 'stranded' } } }],
    ['is not sent again, though the pod may still be evicted', denied(1000, { a: 'stranded' }, { pods: [a], replies: {} }), { did: ['evict a'], state: { evicted: 1 } }],
    ["does not keep its budget's other pods waiting", denied(900, undefined, { pods: [a, b], pdbs: [aPdb()] }), { deleted: ['a', 'b'] }],
    ['goes after them in the next pass', denied(910, { a: 900 }, { pods: [a, b], pdbs: [aPdb()] }), { deleted: ['b'] }],
    ['under retain keeps the instance, and its critical pods',
      denied(1000, { a: 'stranded' }, { settings: { onTimeout: 'retain' }, node: annotated('force', 'true') }), { did: ['evict a'], outcome: 'retained' }],
  ])('%s', checkPass);
});

describe('where a refused pod could move', () => {
  const to = (is, more) => refused(100, { answers: { destination: { is } }, ...more });
  const reads = (count) => ({ asked: { 'read-destination': Array(count).fill({}) } });
  const again = { later: [{ at: 101, pdbs: [aPdb({ resourceVersion: '2', disruptionsAllowed: 1 })] }], replies: { 'evict a': WEBHOOK } };

  test.each([
    ['is asked once for all pods', to('group', { pods: [a, b] }), { ...reads(1), state: { groupSeenAt: at(100) } }],
    ['is not asked for 30 s after the group had room', to('none', { state: { groupSeenAt: at(70.001) } }), reads(0)],
    ['is asked again then', to('group', { state: { groupSeenAt: at(70) } }), reads(1)],
    ['may be a node outside the group', to('other-nodes'), { ...honoured(900), state: { groupSeenAt: undefined } }],
    ['is then asked after each refusal', to('other-nodes', again), reads(2)],
    ['is not asked between a claim and its delete', to('other-nodes', { at: 900, during: { 'claim a': { at: 902 } } }), reads(1)],
    ['is not taken for nowhere after one read', to('none'), { ...honoured(900), state: { nowhereSince: at(100) } }],
    ['nor after just under 20 s', to('none', { state: { nowhereSince: at(80.001) } }), honoured(900)],
    ['is counted afresh once there has been a node', to('other-nodes', { state: { nowhereSince: at(5) } }), { state: { nowhereSince: undefined } }],
    ['may be nowhere for 20 s, and then no refusal is waited for',
      to('none', { state: { nowhereSince: at(80) } }), overrode('as no node is left to move to (budget default/web: no room)')],
  ])('%s', checkPass);
});
