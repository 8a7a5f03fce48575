import { describe, expect, test } from 'vitest';
import {
  cheapestFirst,
  comingFor,
  departuresFrom,
  describeHost,
  failsAt,
  graceToPublish,
  hasCapacity,
  newcomersOf,
  picksNoVictim,
  raiseFor,
  unfilled,
  unlaunched,
  unwatchedDepartures,
  usableNewcomers,
} from '../../functions/policy/rotation/index.ts';
import {
  aHost,
  aNode,
  aSnapshot,
  at,
  cordonedBy,
  frozen,
  someSettings,
  someWork,
  T0,
  WARNED,
} from '../support/policy.ts';

const aNewHost = (id, more = {}) => aHost(id, { launchedAt: T0, ...more });
const launching = { state: 'Pending:Wait' };
const notReady = { node: aNode({ ready: false }) };

test('a message names an instance with its Node, if it has one', () => {
  expect([aHost('i-1'), aHost('i-2', { node: undefined })].map(describeHost)).toEqual(['i-1 (node node-i-1)', 'i-2']);
});

describe('a batch that needs two new nodes', () => {
  test.each([
    ['goes on', 'while both work', {}],
    ['pauses', 'when one leaves service', { state: 'Terminating' }],
    ['pauses', 'when one is stopped', { power: 'off' }],
    ['pauses', 'when one loses its Node', { node: undefined }],
    ['pauses', 'when one is not Ready', notReady],
    ['pauses', 'when one has not reported since it restarted', { launchedAt: at(1) }],
    ['pauses', 'when one is cordoned', { node: aNode({ unschedulable: true }) }],
    ['pauses', 'when one has a Spot warning', { node: aNode(WARNED) }],
    ['pauses', 'when one has yet to pass the checks', { id: 'i-3' }],
  ])('%s %s', (verdict, _title, second) => {
    const snapshot = aSnapshot([aNewHost('i-1'), aNewHost('i-2', second)]);
    expect(hasCapacity(someWork({ vetted: ['i-1', 'i-2'], needed: 2 }), snapshot)).toBe(verdict === 'goes on');
  });
});

describe('a group that desires two, with one old node that works,', () => {
  test.each([
    [0, 'with a new node that is Ready', [aNewHost('i-2')]],
    [0, 'with an old node that has died, for which the template is not to blame', [aHost('i-2', notReady)]],
    [0, 'with a new node that is Ready, and a third that is not', [aNewHost('i-2'), aNewHost('i-3', notReady)]],
    [1, 'with no other instance', []],
    [1, 'with a new node that is not Ready', [aNewHost('i-2', notReady)]],
    [1, 'with a new instance that has no Node', [aNewHost('i-2', { ...launching, node: undefined })]],
    [1, 'with a warm instance', [aNewHost('i-2', { state: 'Warmed:Running' })]],
  ])('is %i short %s', (count, _title, others) => {
    expect(unfilled(someWork({ surge: { since: T0 } }), aSnapshot([aHost('i-1'), ...others], 2))).toBe(count);
  });
});

describe('an instance', () => {
  test.each([
    ['is new', 'if it started as capacity was added', {}],
    ['is not new', 'if it started before', { launchedAt: T0 - 1 }],
    ['is new', 'if it was drawn from a running pool since', { launchedAt: at(-3600), drawnAt: T0 }],
    ['is new', 'while it launches', launching],
    ['is not new', 'in the warm pool', { state: 'Warmed:Running' }],
    ['is not new', 'once it is being removed', { id: 'i-leaving' }],
  ])('%s %s', (verdict, _title, fields) => {
    const [work, host] = [someWork({ surge: { since: T0 }, leaving: ['i-leaving'] }), aNewHost('i-1', fields)];
    expect(newcomersOf(work, aSnapshot([host]))).toEqual(verdict === 'is new' ? [host] : []);
  });
});

test.each([
  [5, 3],
  [2, 0],
  [1, 0],
])('with one instance in service, one launching and one warm, of %i desired %i are yet to launch', (desired, count) => {
  const hosts = [aHost('i-1'), aHost('i-2', launching), aHost('i-3', { state: 'Warmed:Stopped' })];
  expect(unlaunched(aSnapshot(hosts, desired))).toBe(count);
});

describe('a new instance that has been awaited since 30 s is given up', () => {
  test.each([
    ['20 s before the gate would abandon it', { ...launching, node: undefined }, 600, 580],
    ['a sixth of a short launch.timeout before', { ...launching, ...notReady }, 60, 50],
    ['by when it was drawn from the pool', { ...launching, ...notReady, drawnAt: at(100) }, 600, 680],
    ['after two timeouts if it is Ready and a hook holds it', launching, 600, 1200],
    ['a timeout after the wait began if it is in service', {}, 600, 630],
    ['a timeout after its start if that was later', { launchedAt: at(50) }, 600, 650],
  ])('%s', (_title, host, timeoutSeconds, seconds) => {
    const { launch } = someSettings({ launch: { timeoutSeconds } });
    expect(failsAt(aNewHost('i-1', host), at(30), launch)).toBe(at(seconds));
  });
});

describe('a rollback terminates', () => {
  test.each([
    ['a broken instance before a launching one', [notReady, 9], [launching, 0]],
    ['a stopped instance before a launching one', [{ ...launching, power: 'off' }, 9], [launching, 0]],
    ['a launching instance before one that works', [launching, 9], [{}, 0]],
    ['the emptier of two', [{}, 1], [{ launchedAt: at(-9) }, 2]],
    ['the older of two that are as full', [{ launchedAt: at(-9) }, 1], [{}, 1]],
  ])('%s', (_title, ...pair) => {
    const [first, second] = pair.map(([host, load], n) => ({ host: aNewHost(`i-${n}`, host), load }));
    expect(cheapestFirst(frozen([first, second]), T0)).toEqual([first, second]);
    expect(cheapestFirst(frozen([second, first]), T0)).toEqual([first, second]);
  });
});

describe('after desired capacity was raised to 2, so that i-new could replace i-old,', () => {
  const [old, fresh, other] = [aHost('i-old'), aNewHost('i-new'), aNewHost('i-other')];
  const surging = { leaving: ['i-old'], awaited: ['i-new'], surge: { extra: 1, desired: 2, since: T0 } };
  const pooled = aHost('i-old', { state: 'Warmed:Pending' });

  // The columns: the instances and desired capacity now, and what follows. `extra` is what is still ours to take back.
  test.each([
    ['nothing changes while both are there', [old, fresh], 2, { extra: 1 }],
    ['an old node that is scaled in is replaced, by our decrement', [fresh], 1, { leavers: ['i-old'], extra: 0 }],
    ['so is one that returns to the pool', [pooled, fresh], 1, { leavers: ['i-old'], extra: 0 }],
    ['an old node that the group replaces leaves a surplus', [fresh, other], 2, { leavers: ['i-old'], extra: 1 }],
    ['a new instance that is abandoned has failed', [old], 2, { failed: ['i-new'], extra: 1 }],
    ['it has failed even as the group scales out', [old], 3, { failed: ['i-new'], extra: 1 }],
    ['one that had worked has not failed', [old], 2, { extra: 1 }, { vetted: ['i-new'] }],
    ['one that is scaled in has not failed, and takes the surge with it', [old], 1, { extra: 0 }],
    ["an autoscaler's instance stands in for it", [old, other], 1, { extra: 1 }],
    ['so does capacity that is yet to launch', [old], 2, { extra: 1 }, { surge: { ...surging.surge, desired: 3 } }],
    ['one scale-in explains one departure', [], 1, { leavers: ['i-old'], failed: ['i-new'], extra: 0 }],
  ])('%s', (_title, hosts, desired, expected, work = {}) => {
    const { leavers, failed, change } = departuresFrom(someWork({ ...surging, ...work }), aSnapshot(hosts, desired));
    expect({ leavers, failed, extra: change.surge.extra }).toEqual({ leavers: [], failed: [], ...expected });
  });
});

test('of two that were added, a scale-in of one old node and one new one leaves nothing to take back', () => {
  const work = someWork({ leaving: ['i-1', 'i-2'], surge: { extra: 2, desired: 5, since: T0 } });
  expect(departuresFrom(work, aSnapshot([aHost('i-2'), aHost('i-3')], 2)).change.surge.extra).toBe(0);
});

test('a rotation forgets the instances that have left, and those it terminated once no read shows them', () => {
  const both = ['i-here', 'i-left'];
  const work = someWork({ leaving: both, awaited: both, vetted: both, gone: ['i-lagging', 'i-vanished'] });
  const { surge: _surge, ...lists } = departuresFrom(work, aSnapshot([aHost('i-here'), aHost('i-lagging')])).change;
  expect(lists).toEqual({ leaving: [{ id: 'i-here' }], awaited: ['i-here'], vetted: ['i-here'], gone: ['i-vanished'] });
});

test.each([
  ['is published if it outlasts drain.timeout', 901, undefined, 900, at(901)],
  ['is not if a drain that cannot see it would wait that long anyway', 900, undefined, 900, undefined],
  ['is not with no timeout', 9000, undefined, null, undefined],
  ['is not published again', 9001, at(9000), 900, undefined],
  ['is published again when it has moved', 9002, at(9000), 900, at(9002)],
])('the end of a grace period %s', (_title, seconds, graceEndsAt, timeoutSeconds, expected) => {
  const leaving = [{}, ...[5, seconds].map((it) => ({ drain: { state: { graceEndsAt: at(it) } } }))];
  expect(graceToPublish({ leaving, graceEndsAt }, { timeoutSeconds }, T0)).toBe(expected);
});

test.each([
  ['counts on a new instance', {}, 1],
  ['does not count on one with a Spot warning', { node: aNode(WARNED) }, 0],
  ['does not count on a Spot instance that has been taken', { isSpot: true, power: 'terminated' }, 0],
])('a batch %s', (_title, fields, count) => {
  const work = someWork({ leaving: ['i-old'], surge: { extra: 1, since: T0 } });
  const snapshot = aSnapshot([aHost('i-old'), aNewHost('i-new', fields)]);
  expect([usableNewcomers(work, snapshot).length, comingFor(work, snapshot)]).toEqual([count, count]);
});

describe('a batch of two raises desired capacity', () => {
  const olds = (more) => ['i-1', 'i-2', 'i-3'].map((id) => aHost(id, more));

  // The columns: the instances, desired capacity, how much of that is ours, and the raise.
  test.each([
    ['by two', olds(), 3, 0, 2],
    ['by one when an earlier raise has left an instance', [...olds(), aNewHost('i-4')], 4, 1, 1],
    ['by nothing when it has asked already', olds(), 5, 2, 0],
    ['by two when that instance has a Spot warning', [...olds(), aNewHost('i-4', { node: aNode(WARNED) })], 4, 1, 2],
    ["by two though an autoscaler's instance is new", [...olds(), aNewHost('i-4')], 4, 0, 2],
    ['by more when protection keeps more instances than are desired', olds({ isProtected: true }), 1, 0, 4],
    ['by more when it needs a node in another zone', olds(), 5, 2, 2, { wider: 2 }],
  ])('%s', (_title, hosts, desired, extra, raise, fields = {}) => {
    const work = someWork({ leaving: ['i-1', 'i-2'], surge: { extra, since: T0 }, ...fields });
    expect(raiseFor(work, aSnapshot(hosts, desired))).toBe(raise);
  });
});

test.each([
  ['none', 'while it has no more than it desires', [{}, {}], 2],
  ['one', 'when it has more', [{}, { isProtected: true }], 1],
  ['none', 'when all are protected', [{ isProtected: true }, { isProtected: true }], 1],
  ['none', 'for a warm instance', [{}, { state: 'Warmed:Stopped' }], 1],
])('Auto Scaling terminates %s %s', (verdict, _title, hosts, desired) => {
  expect(picksNoVictim(frozen(hosts.map((it, n) => aHost(`i-${n}`, it))), desired)).toBe(verdict === 'none');
});

describe('of the one instance that a dead rotation added, a scale-in', () => {
  const [cordoned, added] = [aHost('i-old', { node: aNode(cordonedBy()) }), aNewHost('i-new')];

  test.each([
    ['has taken none back while both nodes are there', [cordoned, added], 1, 0],
    ['may have taken it back if the cordoned node is gone', [added], 1, 1],
    ['may have taken it back if the new node is gone', [cordoned], 1, 1],
    ['has taken none back if nothing was cordoned and the new node is there', [added], 0, 0],
    ["may have taken any number back by an earlier release's record", [cordoned, added], undefined, Infinity],
  ])('%s', (_title, hosts, draining, count) => {
    const work = someWork({ surge: { extra: 1, since: T0, draining } });
    expect(unwatchedDepartures(work, aSnapshot(hosts))).toBe(count);
  });
});
