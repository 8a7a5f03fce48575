// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { annotated, aPdb, at, checkPass, doNotDisrupt, playPass, pod } from '../support/drain.ts';

const [a, b] = [pod('a'), pod('b')];
const many = (count, fields) => Array.from({ length: count }, (_, index) => pod(`p${index}`, fields));
const graceEnds = (seconds) => ({ state: { graceEndsAt: at(seconds) } });

describe('the state', () => {
  const graced = (name, graceSeconds, fields) => pod(name, { ...doNotDisrupt(), graceSeconds, ...fields });
  const tight = { settings: { deadlineSeconds: 300 }, seen: { cordonOnly: true } };
  const late = { createdAt: at(1) };
  const returning = (returningSince) => ({ state: { returningSince } });
  const owners = (count) => Object.fromEntries(many(count).map(({ name }) => [name, at(1)]));

  test.each([
    ['counts evictions', { pods: [a, b], state: { evicted: 3 } }, { state: { evicted: 5, deleted: 0, overridden: 0, overrides: [] } }],
    ['counts a delete apart from them', { at: 900, pods: [a], pdbs: [aPdb()], state: { deleted: 3 } },
      { notes: [], state: { evicted: 0, deleted: 4, overridden: 0, graceEndsAt: at(930) } }],
    ['counts no refusal', { pods: [a], pdbs: [aPdb()] }, { state: { evicted: 0, graceEndsAt: 0 } }],
    ['has the last end of a grace period', { pods: [pod('slow', { graceSeconds: 600 }), a] }, graceEnds(610)],
    ["times a grace period from the server's reply", { pods: [a], during: { 'evict a': { at: 13 } } }, graceEnds(43)],
    ["takes the server's word for its end", { pods: [a], later: [{ pods: [pod('a', { graceEndsAt: at(39) })] }] }, graceEnds(39)],
    ['forgets the grace period of a pod that has gone', { pods: [a], later: [{ pods: [] }] }, { state: { graceEndsAt: 0 } }],
    ['has the last end of a hold, and the longest grace period that is yet to begin',
      { pods: [graced('job', 60, { runsToCompletion: true }), graced('web', 90), pod('slow', { graceSeconds: 600 })] },
      { state: { holdEndsAt: at(3600), longestGraceSeconds: 90 } }],
    ['has the next time at which the deadline calls for a pod',
      { ...tight, pods: [graced('a', 30), graced('b', 60), graced('due', 280)], at: 80 }, { state: { nextEvictionBy: at(230) } }],
    ['notes that it did so while the pass was busy',
      { ...tight, pods: [graced('a', 30)], at: 250, during: { 'read-pods': { at: 260 } }, faults: { 'evict a': 'other' } }, { state: { evictionDue: true } }],
    ['but not that it did so before', { ...tight, pods: [a], at: 261, faults: { 'evict a': 'other' } }, { state: { evictionDue: undefined } }],
    ['has no such time once every pod is evicted', { pods: [a] }, { state: { nextEvictionBy: undefined } }],
    ["has the time at which we evicted an owner's latecomer",
      { pods: [pod('late', late), a], during: { 'evict late': { at: 13 } } }, returning({ late: at(10) })],
    ['keeps the first such time', { pods: [pod('late', late)], ...returning({ late: at(5) }) }, returning({ late: at(5) })],
    ['has none for a latecomer with no owner', { pods: [pod('late', { ...late, controller: undefined })] }, returning({})],
    ['has room for a 20th such owner', { pods: [pod('late', late)], ...returning(owners(19)) }, returning({ ...owners(19), late: at(10) })],
    ['has no room for a 21st', { pods: [pod('late', late)], ...returning(owners(20)) }, returning(owners(20))],
  ])('%s', checkPass);

  test('keeps 10 notes and 3 overrides, however many pods there are', () => {
    const pods = many(110, { ...doNotDisrupt(), runsToCompletion: true, usesEmptyDir: true });
    const { notes, overrides, overridden } = playPass({ at: 3600, pods }).state;
    expect([notes.length, overrides.length, overridden]).toEqual([10, 3, 110]);
  });

  test('keeps 600 characters of an override', () => {
    const replies = { 'evict a': { is: 'refused', byPdb: false, message: 'no'.repeat(500) } };
    expect(playPass({ at: 900, pods: [a], replies }).state.overrides[0]).toHaveLength(600);
  });
});

describe('a fault', () => {
  const failing = (faults, more) => ({ at: 1000, pods: [a], faults, ...more });
  // The second pod is overdue and refused, so a pass that goes on deletes it.
  const withRefused = { pods: [a, b], replies: { 'evict b': { is: 'refused', byPdb: false, message: 'no' } } };
  const slow = pod('a', { graceSeconds: 43_200 });

  test.each([
    ['in a read ends the pass', failing({ 'read-pods': 'other' }), { log: ['cordon', 'read-pods'], error: 'read-pods failed', verdicts: {} }],
    ['in an eviction leads to no delete, and the other pods still go', failing({ 'evict a': 'other' }, { pods: [a, b] }),
      { did: ['evict a', 'evict b'], error: 'evict a failed', state: { evicted: 1 } }],
    ['in an eviction holds up no override', failing({ 'evict a': 'other' }, withRefused), { deleted: ['b'], error: 'evict a failed' }],
    ['that is throttling ends the pass', failing({ 'evict a': 'throttled' }, withRefused), { deleted: [], error: 'evict a failed' }],
    ['after throttling changes neither that nor the error',
      failing({ 'evict a': 'throttled', 'evict c': 'other' }, { ...withRefused, pods: [a, b, pod('c')] }),
      { deleted: [], error: 'evict a failed' }],
    ['that ends the pass keeps the grace periods that have begun',
      failing({ 'evict c': 'throttled' }, { pods: [slow, b, pod('c')] }), graceEnds(44_200)],
    ['that the server sent begins no grace period', failing({ 'evict a': 'other' }), { state: { graceEndsAt: 0 } }],
    ['with no answer may have begun the grace period, though the pod is still to be evicted',
      failing({ 'evict a': 'unanswered' }, { pods: [slow] }),
      { verdicts: { a: 'hold: retry' }, state: { graceEndsAt: at(44_200), evicted: 1, unconfirmed: { a: 'evict' } } }],
    ['with no answer begins it now, however long other requests have failed',
      failing({ 'evict a': 'unanswered' }, { pods: [slow], state: { failingSince: at(100) } }), graceEnds(44_200)],
    ['with no answer does not begin it anew once a try is known to have failed',
      failing({ 'evict a': 'unanswered' }, { pods: [slow], state: { failingSince: at(100), evicted: 1, unconfirmed: { a: 'evict' } } }),
      { state: { graceEndsAt: at(43_300), evicted: 1 } }],
    ['in the cordon evicts nothing, and still learns of grace periods', failing({ cordon: 'other' }, { pods: [a, pod('b', { graceEndsAt: at(9000) })] }),
      { log: ['cordon', 'read-pods'], error: 'cordon failed', ...graceEnds(9000) }],
    ['in one eviction holds the second wave back at first',
      failing({ 'evict a': 'other' }, { pods: [a, pod('dns', { critical: true })], state: { failingSince: at(100.001) } }), { did: ['evict a'] }],
    ['but not once the drain is about to give up',
      failing({ 'evict a': 'other' }, { pods: [a, pod('dns', { critical: true })], state: { failingSince: at(100) } }),
      { did: ['evict a', 'evict dns'], error: 'evict a failed', ...graceEnds(1030) }],
    ['with no answer to a read begins none', failing({ 'read-pdbs': 'unanswered' }), { state: { graceEndsAt: 0 } }],
  ])('%s', checkPass);
});

describe('an override', () => {
  const LINE = 'default/a, deleted at drain.timeout (no)';
  const overdue = (more) => ({ at: 1000, pods: [a], replies: { 'evict a': { is: 'refused', byPdb: false, message: 'no' } }, ...more });
  const unconfirmed = { deleted: 1, overrides: [LINE, 'default/ab, deleted'], notes: ['default/a lost data.'], unconfirmed: { a: 'delete' } };
  const record = (fields) => JSON.stringify({ by: 'hook', at: '2026-12-01T10:16:40.000Z', pods: ['a'], what: LINE, ...fields });
  const found = (value, more) => ({ at: 1010, node: annotated('overrode', value), ...more });
  const none = { state: { overridden: 0, overrides: [] } };

  test.each([
    ['with no reply counts as made', overdue({ faults: { 'delete a': 'unanswered' } }), { state: { deleted: 1, overrides: [LINE] } }],
    ['that the server rejected does not', overdue({ faults: { 'delete a': 'other' } }), { state: { deleted: 0, overrides: [] } }],
    ['with no reply still counts when its pod has gone', { state: unconfirmed }, { state: { deleted: 1 } }],
    ['with no reply still counts when its pod is stopping', { state: unconfirmed, pods: [pod('a', { graceEndsAt: at(30) })] }, { state: { deleted: 1 } }],
    ['with no reply is taken back when its pod turns out untouched', { state: unconfirmed, pods: [a] },
      { notes: [], state: { deleted: 0, evicted: 1, overrides: ['default/ab, deleted'] } }],
    ['of a job with no reply is taken back too', { state: { evicted: 1, overridden: 1, unconfirmed: { a: 'forced-evict' } }, pods: [a], pdbs: [aPdb()] },
      { state: { evicted: 0, overridden: 0 } }],
    ['is written on the Node before it is made', overdue(),
      { asked: { 'record-override': [{ key: 'eks-node-lifecycle/overrode', value: record() }] }, state: { overrodeAt: at(1000) } }],
    ['is not made while that write is all that has happened', overdue({ faults: { 'record-override a': 'other' } }), { deleted: [] }],
    ['that only the Node records is counted', found(record({ pods: ['a', 'b'] })), { state: { overridden: 2, overrides: [LINE], overrodeAt: at(1000) } }],
    ['is counted though the instance has died since', found(record(), { seen: { instance: { power: 'terminated' } } }),
      { outcome: 'node-lost', state: { overridden: 1 } }],
    ['that the state knows of is not counted again', found(record(), { state: { overrodeAt: at(1000) } }), none],
    ['whose pod is untouched was never made', found(record(), { pods: [a] }), none],
    ['is counted though the first pod of its record is untouched', found(record({ pods: ['a', 'b'] }), { pods: [a] }),
      { state: { overridden: 1, overrides: ['a pod whose UID starts with b, at 2026-12-01T10:16:40.000Z'] } }],
    ['is then named, if the record has its name', found(record({ pods: ['a', 'b'], others: ['default/b'] }), { pods: [a] }),
      { state: { overrides: ['default/b, at 2026-12-01T10:16:40.000Z'] } }],
    ['is written with those before it', overdue({ state: { deleted: 1, overridden: 1, overrides: ['x', 'y'] } }),
      { asked: { 'record-override': [{ value: record({ earlier: { count: 2, what: 'x' } }) }] } }],
    ['whose record a later one replaced is counted', found(record({ earlier: { count: 2, what: 'x' } }), { pods: [a] }),
      { state: { overridden: 2, overrides: ['x'] } }],
    ['whose record a later one replaced is not counted again',
      found(record({ earlier: { count: 1, what: 'x' } }), { state: { deleted: 1, overrides: ['x'] } }), { state: { overridden: 1, overrides: ['x', LINE] } }],
    ['of another kind of drain is for that one to report', found(record({ by: 'rotation' })), none],
    ["of a Spot warning's drain has a record of its own", overdue({ drain: { kind: 'spot' } }),
      { asked: { 'record-override': [{ key: 'eks-node-lifecycle/overrode-for-spot' }] } }],
    ['of an earlier drain is not counted', found(record({ at: '2026-12-01T09:59:59.000Z' })), none],
    ...['', '{', '[]', record({ at: 'soon' })].map((value) => [`is not read into ${value.slice(0, 24)}`, found(value), none]),
  ])('%s', checkPass);
});
