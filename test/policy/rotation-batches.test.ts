import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  allBatches,
  batchOf,
  batchSize,
  isNarrowed,
  isTarget,
  nextBatch,
} from '../../functions/policy/rotation/index.ts';
import { aHost, aNode, aRotation, at, frozen, rotating, T0, version, WARNED } from '../support/policy.ts';

const ZONES = ['a', 'b', 'c'];

/** `b2` is in zone b, and was launched after `a1`. */
const placed = (id, more = {}) => aHost(id, { zone: id[0], launchedAt: at(Number(id.slice(1)) - 3600), ...more });
const hostsOf = (ids, more = {}) => frozen((ids.match(/\S+/g) ?? []).map((id) => placed(id, more)));
const idsOf = (hosts) => hosts.map(({ id }) => id).join(' ');

describe('a rotation to version 2 that began at 5.5 s', () => {
  const current = (launched = 0) => ({ source: version(2), launchedAt: at(launched) });
  const selecting = (operator) => ({ selector: [{ key: 'team', operator, values: [] }] });
  const all = { select: 'all' };

  test.each([
    ['replaces', 'a stale instance', {}, {}],
    ['keeps', 'a current one', current(), {}],
    ['replaces', 'a current one under "all"', current(4), all],
    ['keeps', 'one that was launched in the second of its start, under "all"', current(5), all],
    ['replaces', 'even that one if it is named', current(5), { ...all, instances: ['i-1'] }],
    ['keeps', 'a current one that is named, without "all"', current(), { instances: ['i-1'] }],
    ['keeps', 'one that is not named', {}, { instances: ['i-2'] }],
    ['replaces', 'one whose Node is selected', { node: aNode({ labels: { team: 'web' } }) }, selecting('Exists')],
    ['keeps', 'one whose Node is not', {}, selecting('Exists')],
    ['keeps', 'one with no Node to select', { node: undefined }, selecting('DoesNotExist')],
    ['replaces', 'a stale warm instance', { state: 'Warmed:Stopped', power: 'off' }, {}],
    ['keeps', 'a warm one that is terminated already', { state: 'Warmed:Stopped', power: 'terminated' }, {}],
    ['replaces', 'a terminated one that still counts as in service', { power: 'terminated' }, {}],
    ['keeps', 'everything in a rollback', {}, { kind: 'heal' }],
    ['replaces', 'a current one whose Node is named', current(), { instances: ['i-1'], named: ['i-1'] }],
    ['replaces', 'a current one that had reached maxAge', current(-54.5), {}, { maxAgeSeconds: 60 }],
    ['keeps', 'one that reaches maxAge on the way', current(-54), {}, { maxAgeSeconds: 60 }],
    ['keeps', 'an aged one that is not selected', current(-99), selecting('Exists'), { maxAgeSeconds: 60 }],
    ['replaces', 'a stale one by itself with onDrift', {}, { unattended: true }, { onDrift: true }],
    ['keeps', 'a stale one when it runs for age alone', {}, { unattended: true }, { maxAgeSeconds: 9000 }],
  ])('%s %s', (verdict, _title, host, order, settings = {}) => {
    const [rotation, template] = [
      aRotation({ order, startedAt: at(5.5) }),
      frozen({ source: version(2), overrides: [] }),
    ];
    expect(isTarget(aHost('i-1', host), rotation, template, rotating(settings))).toBe(verdict === 'replaces');
  });
});

test.each([
  ['covers the whole group by default', {}, false],
  ['is narrowed by instances', { instances: ['i-1'] }, true],
  ['is narrowed by a selector', { selector: [] }, true],
  ['is narrowed to nothing in a rollback', { kind: 'heal' }, true],
])('an order %s', (_title, order, narrowed) => {
  expect(isNarrowed(aRotation({ order }).order)).toBe(narrowed);
});

describe('a batch', () => {
  test.each([
    ['is a count, whatever the size of the group', 30, false, 10, 30],
    ['is a percentage, rounded up', 21, true, 10, 3],
    ['is at least one', 1, true, 0, 1],
    ['is at most 500', 100, true, 501, 500],
  ])('%s', (_title, size, percent, groupSize, count) => {
    expect(batchSize(frozen({ size, percent }), groupSize)).toBe(count);
  });

  test.each([
    ['takes the oldest first', 'a3 a1 a2', 2, 'a1 a2'],
    ['goes by age and not by id', 'a10 a9', 1, 'a9'],
    ['goes by id at the same age', 'c1 a1 b1', 3, 'a1 b1 c1'],
    ['lets zones take turns', 'a1 a2 b3 b4', 3, 'a1 b3 a2'],
    ['begins in the zone with the most left', 'a1 b2 b3', 2, 'b2 a1'],
    ['takes what is left', 'a1', 5, 'a1'],
  ])('%s', (_title, targets, size, batch) => {
    expect(idsOf(nextBatch(hostsOf(targets), size, T0))).toBe(batch);
  });

  test.each([
    ['is not Ready', { node: aNode({ ready: false }) }],
    ['has no Node', { node: undefined }],
    ['is stopped', { power: 'off' }],
    [
      'is short of disk',
      { node: aNode({ taints: [{ key: 'node.kubernetes.io/disk-pressure', effect: 'NoSchedule' }] }) },
    ],
    ['has a Spot warning', { node: aNode(WARNED) }],
  ])('begins with an instance that %s, though it is the youngest', (_title, fields) => {
    expect(idsOf(nextBatch(frozen([...hostsOf('a1 a2'), placed('b3', fields)]), 2, T0))).toBe('b3 a1');
  });

  test.each([
    ["is the group's where the input gave none", { usualBatch: true }, 25],
    ["is the input's where it gave one", {}, 1],
  ])('%s', (_title, order, size) => {
    expect(batchOf(aRotation({ order }).order, rotating({ batch: { size: 25, percent: true } })).size).toBe(size);
  });
});

describe('a plan', () => {
  test('begins with one node, and goes on in whole batches', () => {
    expect(allBatches(hostsOf('a1 a2 a3 a4'), 2, T0).map(idsOf)).toEqual(['a1', 'a2 a3', 'a4']);
  });

  test('holds each instance once, and each batch takes from as many zones as it can', () => {
    const zonesIn = (hosts) => new Set(hosts.map(({ zone }) => zone)).size;
    const someZones = fc.array(fc.constantFrom(...ZONES), { minLength: 1 });
    const property = fc.property(someZones, fc.integer({ min: 1, max: 6 }), (zones, size) => {
      const batches = allBatches(frozen(zones.map((zone, index) => aHost(`i-${index}`, { zone }))), size, T0);
      expect(batches.flat()).toHaveLength(zones.length);
      expect(new Set(batches.flat()).size).toBe(zones.length);
      expect(batches[0]).toHaveLength(1);
      for (const [index, batch] of batches.entries()) {
        expect(zonesIn(batch)).toBe(Math.min(batch.length, zonesIn(batches.slice(index).flat())));
      }
    });
    return fc.assert(property, { seed: 1 });
  });
});
