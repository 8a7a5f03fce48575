// biome-ignore-all format: tables
import { expect, test } from 'vitest';
import { withRecorded } from '../../functions/policy/rotation/index.ts';
import { aNode, at } from '../support/drain.ts';

const recording = (fields, group = 'workers') => aNode({
  annotations: {
    'eks-node-lifecycle/rotation': group,
    'eks-node-lifecycle/overrode': JSON.stringify({ by: 'rotation', at: '2026-12-01T10:01:40Z', pods: ['a'], what: 'a', ...fields }),
  },
});
const took = (...overrides) => ({ overrides, overrodeAt: at(100) });

test.each([
  ['is taken in', {}, [recording()], took('a')],
  ['is taken in from each Node', {}, [recording(), recording({ what: 'b', at: '2026-12-01T10:01:00Z' })], took('a', 'b')],
  ['brings the one that it replaced', {}, [recording({ earlier: { count: 1, what: 'x' } })], took('x', 'a')],
  ['adds to what is known', { overrides: ['x'], overrodeAt: at(99) }, [recording()], took('x', 'a')],
  ['is left out if the rotation knows better', { overrodeAt: at(100) }, [recording()], { overrodeAt: at(100) }],
  ["is left to the hook's drain if that wrote it", {}, [recording({ by: 'hook' })], {}],
  ["is left to another group's rotation", {}, [recording({}, 'other')], {}],
  ['is left out if it has been spoiled', {}, [recording({ at: 'soon' }), aNode()], {}],
])("a Node's record of an override %s", (_title, account, nodes, expected) => {
  expect(withRecorded(account, nodes, 'workers')).toEqual(expected);
});
