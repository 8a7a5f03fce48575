import { describe, expect, test } from 'vitest';
import { isBeingDrained } from '../../functions/policy/launch/readiness.ts';
import { decideWarmNode } from '../../functions/policy/warm-nodes.ts';
import { aNode, at, frozen, T0 } from '../support/policy.ts';

const CORDONED = 'eks-node-lifecycle/cordoned';

describe('the Node of a warm instance', () => {
  const taint = (key) => ({ unschedulable: true, taints: [{ key, value: '1700000000', effect: 'NoSchedule' }] });

  test.each([
    ['is deleted once that has stopped', {}, 'delete'],
    ['is deleted with our cordon', { node: { unschedulable: true, annotations: { [CORDONED]: 'then' } } }, 'delete'],
    ["is deleted with Cluster Autoscaler's cordon", { node: taint('ToBeDeletedByClusterAutoscaler') }, 'delete'],
    ["stays with someone else's cordon", { node: { unschedulable: true } }, 'keep'],
    ['stays with it although it was a candidate', { node: taint('DeletionCandidateOfClusterAutoscaler') }, 'keep'],
    ['stays while it is Ready', { node: { ready: true, unreachableSince: undefined } }, 'later'],
    ['stays while a kubelet reports that it is not', { node: { unreachableSince: undefined } }, 'later'],
    ["stays if it is another instance's", { node: { instanceId: 'i-0b' } }, 'later'],
    ['stays if that is hibernated', { member: { id: 'i-0a', state: 'Warmed:Hibernated' } }, 'later'],
    ['stays if that runs', { member: { id: 'i-0a', state: 'Warmed:Running' } }, 'later'],
    ['stays if that is on its way into service', { member: { id: 'i-0a', state: 'Pending' } }, 'later'],
    ['stays if that has left the pool', { member: undefined }, 'later'],
    ['stays if EC2 has started that again', { instance: { power: 'on' } }, 'later'],
    ['stays if EC2 does not list that', { instance: undefined }, 'later'],
  ])('%s', (_title, given, verdict) => {
    const stopped = { node: {}, member: { id: 'i-0a', state: 'Warmed:Stopped' }, instance: { power: 'off' } };
    const { node, member, instance } = frozen({ ...stopped, ...given });
    const silent = aNode({ ready: false, unreachableSince: T0, ...node });
    expect(decideWarmNode(silent, member, instance, at(60)).do).toBe(verdict);
  });
});

describe('our cordon on a launching Node', () => {
  const rotated = { 'eks-node-lifecycle/rotation': 'workers' };

  test.each([
    ['is left over from its last departure', { [CORDONED]: '2026-12-01T09:00:00Z' }, false],
    ['is left over if that drain set it late', { [CORDONED]: '2026-12-01T10:00:01Z' }, false],
    ['is left over from an earlier rotation', { ...rotated, [CORDONED]: '2026-12-01T09:00:00Z' }, false],
    ['is in use by a rotation that set it since', { ...rotated, [CORDONED]: '2026-12-01T10:00:30Z' }, true],
    ['is in use by a Spot warning', { 'eks-node-lifecycle/reclaimed-at': '2026-12-01T10:02:00Z' }, true],
  ])('%s', (_title, annotations, inUse) => {
    expect(isBeingDrained(aNode({ annotations }), T0, at(60))).toBe(inUse);
  });
});
