// biome-ignore-all format: tables
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { batchSize, chooseAgain, extrasAmong, nextBatch, spreadOf } from '../../functions/policy/rotation/index.ts';
import { aHost, aNode, aSnapshot, at, frozen, outgoing, someWork, WARNED } from '../support/policy.ts';

const words = (text) => text.match(/\S+/g) ?? [];
/** `b2` is in zone b, and was launched after `a1`. */
const fresh = (ids, more = {}) => words(ids).map((id) => aHost(id, { zone: id[0], launchedAt: at(Number(id.slice(1)) - 9000), ...more }));
const old = (ids, node = {}, more = {}) => fresh(ids, { node: aNode({ ...outgoing(), ...node }), ...more });
function inZones(zones, hosts) {
  const snapshot = aSnapshot(hosts);
  return frozen({ ...snapshot, group: { ...snapshot.group, zones: [...zones] } });
}

test.each([
  ['is the fullest zone less the emptiest', 'abc', fresh('a1 a2 a3 b1 c1 c2'), 2],
  ['leaves out a zone that has no instance', 'abc', fresh('a1 b1'), 0],
  ['leaves out a zone that the group has given up', 'ab', fresh('a1 b1 c1 c2 c3'), 0],
  ['leaves out warm instances', 'ab', [...fresh('a1 b1'), ...fresh('b2', { state: 'Warmed:Stopped' })], 0],
  ['is none in an empty group', 'ab', [], 0],
])("a group's spread %s", (_title, zones, hosts, spread) => expect(spreadOf(inZones(zones, hosts))).toBe(spread));

describe('once its new nodes have landed, a batch', () => {
  /** A new node that is given up again is in brackets. */
  const leaving = (ids, more = {}) => ({
    leaving: words(ids).map((id) => (id[0] === '(' ? { id: id.slice(1, -1), surplus: true } : { id })), ...more,
  });

  // The columns: the batch as it was chosen, the group's other instances, those that have landed, and the choice.
  test.each([
    ['stays as it is where they landed in its zones', 'a2', old('b1 b3 a1 a2'), 'a9', leaving('a2')],
    ['moves to the oldest of the zone where one landed', 'a1', old('a1 a2 b4 b3'), 'b9', leaving('b3')],
    ['spreads over the zones', 'a1 a2 a3', old('a1 a2 a3 b1 b2 b3 c1 c2 c3'), 'a9 b9 c9', leaving('a1 b1 c1'), {}, 'abc'],
    ['takes the last old node of a zone that has a new one', 'b1', [...old('b1'), ...fresh('a8')], 'b9', leaving('b1')],
    ['takes a broken node first, wherever it is', 'b1', [...old('b1 b2 a1'), ...old('a2', { ready: false })], 'b9', leaving('a2')],
    ['takes a node with volumes only where one landed', 'a1', old('a1 a2 a3 b1 b2', { hasVolumes: true }), 'b9', leaving('b1'), { spread: 1 }],
    ['empties a zone that the group has given up', 'c1', [...old('c1'), ...fresh('a8 b8')], 'a9', leaving('c1')],
    ['takes no node twice, and shrinks to what is left', 'a1 a2', old('a1'), 'a9', leaving('a1'), {}, 'a'],
    ['takes nothing when nothing old is left', 'a1', [], 'a9', leaving('')],
    ['takes no untainted node', 'a1', [...old('a1'), ...fresh('b2 b3 b4')], 'a9', leaving('a1'), { spread: 2 }],
    ['takes no instance without a Node', 'a1', [...old('a1'), ...fresh('b2 b3 b4', { node: undefined })], 'a9', leaving('a1'), { spread: 2 }],
    ["takes no node of another group's rotation", 'a1', [...old('a1'), ...old('b2 b3 b4', outgoing('batch'))], 'a9', leaving('a1'), { spread: 2 }],
    ['takes none that is not in service', 'a1', [...old('a1'), ...old('b2 b3 b4', {}, { state: 'Pending' })], 'a9', leaving('a1'), { spread: 2 }],
    ['does not count warm instances', 'a1', [...old('a1'), ...fresh('b8'), ...fresh('b5 b6', { state: 'Warmed:Stopped' })], 'a9', leaving('a1')],
    ['asks for one more in each other zone, rather than empty one', 'a1', [...old('a1'), ...fresh('b8 c8')], 'b9', { wider: 2 }, {}, 'abc'],
    ['then gives up those that it does not need', 'a1', [...old('a1'), ...fresh('b7')], 'b8 a9', leaving('a1 (b8)'), { wider: 1 }],
    ['asks a second time', 'a1', [...old('a1'), ...fresh('b7')], 'b8 b9', { wider: 2 }, { wider: 1 }],
    ["then stops, rather than take a zone's last node", 'a1', [...old('a1'), ...fresh('b6')], 'b7 b8 b9', { stranded: old('a1') }, { wider: 2 }],
    ['or else makes do with uneven zones, and says so', 'a1', [...old('a1'), ...fresh('a4 b5 b6')], 'b7 b8 b9', leaving('a1 (b8) (b9)', { spread: 2 }), { wider: 2 }],
  ])('%s', (_title, chosen, hosts, landed, choice, fields = {}, zones = 'ab') => {
    const work = someWork({ leaving: words(chosen), awaited: words(landed), spread: 0, ...fields });
    expect(chooseAgain(work, inZones(zones, [...hosts, ...fresh(landed)]))).toEqual(choice);
  });
});

describe('a whole rotation, in a group that launches into its emptiest zone,', () => {
  /** Gives the zones' sizes after each batch. `ties` say which of several emptiest zones gets each launch. */
  function rotate(sizes, batch, ties, node = {}) {
    const zones = [...'abcd'.slice(0, sizes.length)];
    let launches = 0;
    let hosts = zones.flatMap((zone, index) => Array.from({ length: sizes[index] }, () => old(zone + launches++, node)).flat());
    const [stale, total, spread] = [new Set(hosts), hosts.length, spreadOf(inZones(zones, [...hosts]))];
    const sizeOf = (zone) => hosts.filter((host) => host.zone === zone).length;
    const launch = () => {
      const emptiest = zones.filter((zone) => sizeOf(zone) === Math.min(...zones.map(sizeOf)));
      hosts = [...hosts, ...fresh(emptiest[ties[launches % ties.length] % emptiest.length] + launches++)];
      return hosts.at(-1).id;
    };
    const history = [];
    for (let left = hosts; left.length > 0; left = hosts.filter((host) => stale.has(host))) {
      expect(history.length, 'batches').toBeLessThan(total);
      const leaving = nextBatch(left, history.length === 0 ? 1 : batchSize(batch, total), at(0)).map(({ id }) => id);
      const awaited = [];
      let choice = { wider: 0 };
      while ('wider' in choice) {
        while (awaited.length < leaving.length + choice.wider) awaited.push(launch());
        choice = chooseAgain(someWork({ leaving, awaited: [...awaited], spread, wider: choice.wider }), inZones(zones, hosts));
      }
      expect(Object.keys(choice)).toEqual(['leaving']);
      hosts = hosts.filter((host) => !choice.leaving.some(({ id }) => id === host.id));
      expect(hosts).toHaveLength(total);
      history.push(zones.map(sizeOf));
    }
    return history;
  }

  const spreadIn = (sizes) => Math.max(...sizes) - Math.min(...sizes);
  const ties = fc.array(fc.nat(11), { minLength: 1, maxLength: 20 });
  const batches = fc.oneof(
    fc.record({ size: fc.integer({ min: 1, max: 12 }), percent: fc.constant(false) }),
    fc.record({ size: fc.integer({ min: 1, max: 100 }), percent: fc.constant(true) }),
  );

  test.each([['without', false], ['with', true]])('ends, leaves each zone a node and the zones as even as they began, %s volumes', (_title, hasVolumes) => {
    const sizes = fc.array(fc.nat(8), { minLength: 1, maxLength: 4 });
    const property = fc.property(sizes, batches, ties, (before, batch, choices) => {
      const history = rotate(before, batch, choices, { hasVolumes });
      for (const after of history) expect(after.filter((size, zone) => size === 0 && before[zone] > 0)).toEqual([]);
      expect(spreadIn(history.at(-1) ?? before)).toBeLessThanOrEqual(spreadIn(before));
    });
    return fc.assert(property, { seed: 1, numRuns: 300, examples: [[[9, 4, 3], { size: 86, percent: true }, [4, 3, 11, 5]]] });
  });

  test.each([[[14, 13, 13]], [[20, 20, 20]]])('leaves %j as even at 25%, in few batches', (before) => {
    const property = fc.property(ties, (choices) => {
      const history = rotate(before, { size: 25, percent: true }, choices);
      expect(history.at(-1).toSorted()).toEqual(before.toSorted());
      expect(history.length).toBeLessThanOrEqual(7);
    });
    return fc.assert(property, { seed: 1, numRuns: 20 });
  });
});

describe('a rollback gives up', () => {
  const weighed = (hosts, load = 0) => hosts.map((host) => ({ host, load }));

  test.each([
    ['a new node that failed, then a doomed old one, then a new one that works',
      weighed([...fresh('a8'), ...fresh('a9', { node: undefined })]), weighed(old('a1', WARNED)), '', 3, 'a9 a1 a8'],
    ['a launching instance before one that works', weighed([...fresh('a8'), ...fresh('b9', { state: 'Pending:Wait' })]), [], 'a1', 1, 'b9'],
    ['the emptier of two in a zone', [...weighed(fresh('a8'), 5), ...weighed(fresh('a9'))], [], '', 1, 'a9'],
    ['one from the fullest zone, though it has more pods', [...weighed(fresh('a8')), ...weighed(fresh('b9'), 5)], [], 'b1', 1, 'b9'],
    ['from the zones in turn', weighed(fresh('a6 a7 b8 b9')), [], '', 2, 'a6 b8'],
    ['no more than there are', weighed(fresh('a9')), [], 'a1', 2, 'a9'],
  ])('%s', (_title, added, doomed, others, count, ids) => {
    const hosts = [...[...added, ...doomed].map(({ host }) => host), ...old(others)];
    expect(extrasAmong(frozen(added), frozen(doomed), count, inZones('ab', hosts)).map(({ host }) => host.id)).toEqual(words(ids));
  });
});
