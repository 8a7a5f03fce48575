// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { annotatedTime, cordon, exclude, isAskedTo, isBeingReclaimed, leaveNote, undoDrain } from '../../functions/policy/node-changes.ts';
import { aNode, annotated, at, T0 } from '../support/drain.ts';

const LABEL = 'node.kubernetes.io/exclude-from-external-load-balancers';
const NOW = '2026-12-01T10:00:00Z';
const ours = (values) => ({
  annotations: Object.fromEntries(Object.entries(values).map(([key, value]) => [`eks-node-lifecycle/${key}`, value])),
});
const withScaleDown = (value, values = {}) =>
  ({ annotations: { 'cluster-autoscaler.kubernetes.io/scale-down-disabled': value, ...ours(values).annotations } });
const label = (value) => ({ labels: { [LABEL]: value } });

describe('a drain', () => {
  test.each([
    ['cordons a Node, and says that it did', cordon, {}, { unschedulable: true, ...withScaleDown('true', { cordoned: NOW, 'scale-down-was': '' }) }],
    ["keeps the user's own say on scale-down for later", cordon, withScaleDown('false'),
      { unschedulable: true, ...withScaleDown('true', { cordoned: NOW, 'scale-down-was': 'false' }) }],
    ["leaves the user's own protection from scale-down as it is", cordon, withScaleDown('true'), { unschedulable: true, ...ours({ cordoned: NOW }) }],
    ["takes over a rotation's", cordon, withScaleDown('true', { shielded: 'true' }),
      { unschedulable: true, ...withScaleDown('true', { cordoned: NOW, 'scale-down-was': '' }) }],
    ["leaves someone else's cordon as it is", cordon, { unschedulable: true }, undefined],
    ['excludes a Node from load balancers, and says that it did', exclude, {}, { ...label('true'), ...ours({ excluded: NOW }) }],
    ["leaves someone else's exclusion as it is", exclude, label('true'), undefined],
    ...['false', ''].map((value) => [`keeps the label's value "${value}" for later`,
      exclude, label(value), { ...label('true'), ...ours({ excluded: NOW, 'exclusion-was': value }) }]),
  ])('%s', (_title, change, fields, expected) => expect(change(aNode(fields), T0)).toStrictEqual(expected));
});

test.each([
  ['comes with a label', {}, { at: 1 }, '{"at":1}', 'true'],
  ['is taken back with its label', { 'search-note': '{"at":1}' }, undefined, null, null],
])('a note %s', (_title, before, note, text, labelled) => {
  const key = 'eks-node-lifecycle/search-note';
  expect(leaveNote(aNode(ours(before)), key, note)).toEqual({ annotations: { [key]: text }, labels: { [key]: labelled } });
  expect(leaveNote(aNode({ annotations: text ? { [key]: text } : {} }), key, note)).toBeUndefined();
});

describe('undoing a drain', () => {
  test.each([
    ['lifts our cordon', ours({ cordoned: NOW }), { unschedulable: false, ...ours({ cordoned: null }) }],
    ['lets Cluster Autoscaler have the Node again', ours({ 'scale-down-was': '' }), withScaleDown(null, { 'scale-down-was': null })],
    ["puts back the user's say on that", ours({ 'scale-down-was': 'false' }), withScaleDown('false', { 'scale-down-was': null })],
    ['removes a force, which was for that drain', ours({ wave: '1', force: 'true' }), ours({ wave: null, force: null })],
    ['leaves a force that waits for a drain', ours({ force: 'true' }), undefined],
    ['removes a note with its label', ours({ 'group-note': '{}' }), { labels: { 'eks-node-lifecycle/group-note': null }, ...ours({ 'group-note': null }) }],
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
  (value, paused) => expect(isAskedTo(aNode(annotated('pause', value)), 'pause')).toBe(paused),
);

test.each([
  ['holds until a minute after its time', NOW, 59.999, true],
  ['has lapsed for a Node that still runs then', NOW, 60, false],
  ['does not hold for a Node without the annotation', undefined, 0, false],
])('a Spot warning %s', (_title, value, seconds, holds) => {
  expect(isBeingReclaimed(aNode(annotated('reclaimed-at', value)), at(seconds))).toBe(holds);
});
