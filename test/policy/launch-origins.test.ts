// What differs between a new instance and one that has run before.
import { describe, expect, test } from 'vitest';
import { bootedAtOf, needsCluster, warmingDrain } from '../../functions/policy/launch/launch.ts';
import { undoAutoscaler } from '../../functions/policy/launch/readiness.ts';
import { cordon, exclude, undoDrain } from '../../functions/policy/node-changes.ts';
import { aLaunch, aNode, at, frozen, T0 } from '../support/policy.ts';

describe('the cluster is', () => {
  test.each([
    ['needed for the gate', true, {}, true],
    ['needed to drain a warming node', true, { destination: 'WarmPool' }, true],
    ['not needed for a new instance with no gate', false, {}, false],
    ['needed to uncordon a returning Node, even with no gate', false, { origin: 'WarmPool' }, true],
    ['needed when an old event gives no origin', false, { origin: undefined }, true],
    ['not needed on the way to the pool with no gate', false, { origin: undefined, destination: 'WarmPool' }, false],
  ])('%s', (_title, enabled, event, needed) => {
    expect(needsCluster(aLaunch({ event, launch: { enabled } }))).toBe(needed);
  });
});

describe('the time of the boot', () => {
  const running = frozen({ power: 'on', launchedAt: at(3) });

  test.each([
    ['does not matter for a new instance', 'EC2', running, 0],
    ["is EC2's for an instance from the pool", 'WarmPool', running, at(3)],
    ['stays as it was while the instance is stopped', 'WarmPool', { ...running, power: 'off' }, at(1)],
    ['stays as it was when EC2 does not answer', 'WarmPool', undefined, at(1)],
    ["is not EC2's after a new root volume", 'AutoScalingGroup', running, at(1)],
  ])('%s', (_title, origin, instance, bootedAt) => {
    expect(bootedAtOf(aLaunch({ event: { origin }, state: { bootedAt: at(1) } }), instance)).toBe(bootedAt);
  });
});

test("a warming node is drained with its group's settings, on the launch's clock, and without the user's steps", () => {
  const launch = aLaunch({ event: { destination: 'WarmPool' }, drain: { deadlineSeconds: 300 } });
  const { userSteps, ...drain } = warmingDrain(launch);
  expect(drain).toMatchObject({
    kind: 'warming',
    startedAt: T0,
    allowedSeconds: 480,
    settings: { deadlineSeconds: 300 },
  });
  expect(userSteps).toEqual({});
});

describe('a Node that returns after a drain', () => {
  const LABEL = 'node.kubernetes.io/exclude-from-external-load-balancers';
  const restores = (value) => expect.objectContaining({ unschedulable: false, labels: { [LABEL]: value } });
  const theirs = {
    unschedulable: true,
    labels: { [LABEL]: 'true' },
    annotations: { 'eks-node-lifecycle/pause': 'true' },
  };

  test.each([
    ['loses our cordon and our label', {}, restores(null)],
    ["gets back the label's empty value", { labels: { [LABEL]: '' } }, restores('')],
    ["gets back the label's other value", { labels: { [LABEL]: 'false' } }, restores('false')],
    ["keeps an administrator's cordon, pause and label", theirs, undefined],
  ])('%s', (_title, before, change) => {
    const node = aNode(before);
    const annotations = { ...node.annotations, ...cordon(node, T0)?.annotations, ...exclude(node, T0)?.annotations };
    expect(undoDrain(aNode({ annotations }))).toEqual(change);
  });
});

describe("Cluster Autoscaler's taint", () => {
  const doomed = (time) => ({ key: 'ToBeDeletedByClusterAutoscaler', value: String(time / 1000) });
  const candidate = (time) => ({ key: 'DeletionCandidateOfClusterAutoscaler', value: String(time / 1000) });
  const other = { key: 'dedicated' };
  const uncordons = { taints: [other], unschedulable: false };

  test.each([
    ['goes with its cordon when it is from before the launch', [doomed(at(-1))], uncordons],
    ['goes when it is from the moment of the launch', [doomed(T0)], uncordons],
    ['goes when its time cannot be read', [{ ...doomed(T0), value: 'soon' }], uncordons],
    ['stays when it is from this boot', [doomed(at(1))], undefined],
    ['takes no cordon with it when it only names a candidate', [candidate(at(-1))], { taints: [other] }],
    ['goes together with the other of its kind', [candidate(at(-9)), doomed(at(-1))], uncordons],
    ['leaves a newer one its cordon', [candidate(at(-9)), doomed(at(1))], { taints: [doomed(at(1)), other] }],
    ['is the only kind that goes', [], undefined],
  ])('%s', (_title, taints, change) => {
    expect(undoAutoscaler(aNode({ taints: [...taints, other] }), T0)).toEqual(change);
  });
});
