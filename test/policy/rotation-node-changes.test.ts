// A row is a title, a Node, and the change to it, in which null removes a key. The rotation is of the group `workers`.
import { describe, expect, test } from 'vitest';
import {
  isOutgoing,
  setAside,
  shield,
  taint,
  taintAhead,
  undoRotation,
} from '../../functions/policy/rotation/index.ts';
import { aNode, at, T0 } from '../support/policy.ts';

const GROUP = 'eks-node-lifecycle/rotation';
const CORDONED = 'eks-node-lifecycle/cordoned';
const SHIELDED = 'eks-node-lifecycle/shielded';
const NO_SCALE_DOWN = 'cluster-autoscaler.kubernetes.io/scale-down-disabled';
const outgoing = { key: 'eks-node-lifecycle/outgoing', effect: 'PreferNoSchedule' };
const dedicated = { key: 'dedicated', effect: 'NoSchedule' };

const ours = (annotations = {}) => ({ annotations: { [GROUP]: 'workers', ...annotations } });
const theirs = { annotations: { [GROUP]: 'batch' } };
const tainted = { taints: [dedicated, outgoing] };
const shielded = ours({ [NO_SCALE_DOWN]: 'true', [SHIELDED]: 'true' });
const noScaleDown = { [NO_SCALE_DOWN]: 'true', 'eks-node-lifecycle/scale-down-was': '' };
const cordoned = { unschedulable: true, ...ours({ [CORDONED]: '2026-12-01T10:00:00Z' }) };

describe('a rotation', () => {
  test.each([
    ['taints an old node, and keeps its other taints', taint, { taints: [dedicated] }, { ...tainted, ...ours() }],
    ['taints a node that it has changed before', taint, ours(), { taints: [outgoing], ...ours() }],
    ['taints a node once', taint, { ...tainted, ...ours() }, undefined],
    ["takes over the taint of an earlier group's rotation", taint, { ...tainted, ...theirs }, ours()],
    ["taints a later group's node in its own name", taintAhead, {}, { taints: [outgoing], ...ours() }],
    ["leaves a later group's node that another rotation has", taintAhead, theirs, undefined],
    ['shields a new node from Cluster Autoscaler', shield, {}, shielded],
    ["leaves a user's own say in that", shield, { annotations: { [NO_SCALE_DOWN]: 'false' } }, undefined],
    [
      'cordons a node that is to be drained',
      setAside,
      {},
      { ...cordoned, ...ours({ ...cordoned.annotations, ...noScaleDown }) },
    ],
    ['cordons a node once', setAside, cordoned, undefined],
    ["does not claim someone else's cordon", setAside, { unschedulable: true }, ours()],
  ])('%s', (_title, decide, node, change) => {
    expect(decide(aNode(node), 'workers', T0)).toEqual(change);
  });

  test.each([
    ['knows an old node by its taint', { ...tainted, ...ours() }, true],
    ['does not take a shielded node for one', shielded, false],
    ["does not take another rotation's node for one", { ...tainted, ...theirs }, false],
  ])('%s', (_title, node, isOld) => {
    expect(isOutgoing(aNode(node), 'workers')).toBe(isOld);
  });
});

describe('a rollback', () => {
  const removes = (...keys) => ({
    annotations: Object.fromEntries([GROUP, ...keys].map((key) => [key, null])),
    taints: [],
  });
  const reclaimed = ours({ ...cordoned.annotations, 'eks-node-lifecycle/reclaimed-at': '2026-12-01T10:02:00Z' });

  test.each([
    ['removes our taint and no other', { ...tainted, ...ours() }, { ...removes(), taints: [dedicated] }],
    ['removes our shield', shielded, removes(SHIELDED, NO_SCALE_DOWN)],
    [
      'leaves a shield that a drain has taken over',
      { ...ours({ ...noScaleDown, [SHIELDED]: 'true' }), stays: false },
      removes(SHIELDED),
    ],
    ["leaves a user's own shield", ours({ [NO_SCALE_DOWN]: 'true' }), removes()],
    ['removes our cordon', cordoned, { ...removes(CORDONED), unschedulable: false }],
    ["leaves someone else's cordon", { unschedulable: true, ...ours() }, removes()],
    ['leaves the cordon of an instance that is terminating', { ...cordoned, stays: false }, removes()],
    ['leaves the cordon of a Spot instance that is going', { ...cordoned, ...reclaimed }, removes()],
    ["leaves the node of another group's rotation", { ...tainted, ...theirs }, undefined],
  ])('%s', (_title, { stays = true, ...node }, change) => {
    expect(undoRotation(aNode(node), 'workers', stays, at(60))).toEqual(change);
  });
});
