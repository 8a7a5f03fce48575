// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { annotatedTime, cordon, exclude, isBeingReclaimed, isPaused, undoDrain } from '../../functions/policy/node-changes.ts';
import { aNode, annotated, at, T0 } from '../support/drain.ts';

const LABEL = 'node.kubernetes.io/exclude-from-external-load-balancers';
const NOW = '2026-12-01T10:00:00Z';
const ours = (values) => ({
  annotations: Object.fromEntries(Object.entries(values).map(([key, value]) => [`eks-node-lifecycle/${key}`, value])),
});
const label = (value) => ({ labels: { [LABEL]: value } });

describe('a drain', () => {
  test.each([
    ['cordons a Node, and says that it did', cordon, {}, { unschedulable: true, ...ours({ cordoned: NOW }) }],
    ["leaves someone else's cordon as it is", cordon, { unschedulable: true }, undefined],
    ['excludes a Node from load balancers, and says that it did', exclude, {}, { ...label('true'), ...ours({ excluded: NOW }) }],
    ["leaves someone else's exclusion as it is", exclude, label('true'), undefined],
    ...['false', ''].map((value) => [`keeps the label's value "${value}" for later`,
      exclude, label(value), { ...label('true'), ...ours({ excluded: NOW, 'exclusion-was': value }) }]),
  ])('%s', (_title, change, fields, expected) => expect(change(aNode(fields), T0)).toStrictEqual(expected));
});

describe('undoing a drain', () => {
  test.each([
    ['lifts our cordon', ours({ cordoned: NOW }), { unschedulable: false, ...ours({ cordoned: null }) }],
    ['removes our label', ours({ excluded: NOW }), { ...label(null), ...ours({ excluded: null }) }],
    ...['false', ''].map((value) => [`puts back the label's value "${value}"`,
      ours({ excluded: NOW, 'exclusion-was': value }), { ...label(value), ...ours({ excluded: null, 'exclusion-was': null }) }]),
    ["removes our other annotations, but not the operator's pause",
      ours({ wave: '1', overriding: NOW, 'reclaimed-at': NOW, pause: 'true' }), ours({ wave: null, overriding: null, 'reclaimed-at': null })],
    ["leaves someone else's cordon and label", {}, undefined],
  ])('%s', (_title, fields, change) => {
    expect(undoDrain(aNode({ unschedulable: true, ...label('true'), ...fields }))).toEqual(change);
  });
});

test.each([[NOW, T0], ['soon', undefined], [undefined, undefined]])('the annotation %j is read as the time %j', (value, time) => {
  expect(annotatedTime(aNode(ours({ cordoned: value })), 'eks-node-lifecycle/cordoned')).toBe(time);
});

test.each([['true', true], [' True ', true], ['false', false], ['', false], [undefined, false]])(
  'the annotation pause=%j pauses a drain: %j',
  (value, paused) => expect(isPaused(aNode(annotated('pause', value)))).toBe(paused),
);

test.each([
  ['holds until a minute after its time', NOW, 59.999, true],
  ['has lapsed for a Node that still runs then', NOW, 60, false],
  ['does not hold for a Node without the annotation', undefined, 0, false],
])('a Spot warning %s', (_title, value, seconds, holds) => {
  expect(isBeingReclaimed(aNode(annotated('reclaimed-at', value)), at(seconds))).toBe(holds);
});
