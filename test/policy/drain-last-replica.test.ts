// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { sharedLabels } from '../../functions/policy/drain/index.ts';
import { aPdb, aPod, at, checkPass, doNotDisrupt, pod } from '../support/drain.ts';

const replica = (number, fields) =>
  aPod({ name: `web-${number}`, controller: { kind: 'StatefulSet', uid: '0123abcd-4567' }, ...fields });
const pair = (fields, more) => ({ pods: [replica(1, fields), replica(2, fields)], ...more });
const [spared, both] = [{ did: ['evict web-1'] }, { did: ['evict web-1', 'evict web-2'] }];

describe("an owner's last Ready replica", () => {
  const far = (fields) => pair({}, { elsewhere: [replica(3, { nodeName: 'b', ...fields })] });
  const left = (seconds, more) => ({ at: seconds, pods: [replica(2)], state: { spared: { '0123abcd': 10 } }, ...more });
  const tight = { settings: { deadlineSeconds: 100 } };

  test.each([
    ['stays for 2 minutes while the others go', pair({}, { at: 9.5 }), {
      ...spared, state: { spared: { '0123abcd': 10 } },
      waitingFor: expect.stringContaining("(default/web-2, it is its owner's last Ready replica), until 2026-12-01T10:02:10Z"),
    }],
    ['is known before any pod goes', { pods: [pod('api'), replica(1), replica(2)] }, {
      log: [
        'cordon', 'read-pods', 'check-group', 'read-pdbs', 'read-replicas web-1 web-2', 'evict api, evict web-1',
        'read-owners api web-1',
      ],
    }],
    ['is the one that a StatefulSet recreates last', { pods: [replica(10), replica(9)] }, { did: ['evict web-9'] }],
    ['is never one that is not Ready',
      { pods: [replica(1), replica(2), replica(3, { ready: false })] }, { did: ['evict web-1', 'evict web-3'] }],
    ['still stays in a later pass', left(129.999), { did: [] }],
    ['goes after 2 minutes', left(130), { did: ['evict web-2'] }],
    ['stays until 5 s before it needs its grace period', left(59.999, tight), { did: [] }],
    ['then yields to the deadline', left(60, tight), { did: ['evict web-2'] }],
    ['goes as soon as a replacement is Ready', pair({}, { later: [{ elsewhere: [replica(3, { nodeName: 'b' })] }] }), both],
    ['is not here when another node has one', far(), both],
    ['is here when the one on another node is not Ready', far({ ready: false }), spared],
    ['is here when the one on another node is terminating', far({ graceEndsAt: at(30) }), spared],
    ["is here when the pod on another node is another owner's", far({ controller: { kind: 'ReplicaSet', uid: 'other' } }), spared],
    ['is not spared when it is the only one', { pods: [replica(1)] }, { ...spared, state: { spared: {} } }],
    ['is not spared when it is the only one that is Ready', { pods: [replica(1, { ready: false }), replica(2)] }, both],
    ['is not spared while do-not-disrupt holds another', { pods: [replica(1), replica(2), replica(3, doNotDisrupt())] }, both],
    ["is spared while do-not-disrupt holds another owner's pod", { pods: [replica(1), replica(2), pod('api', doNotDisrupt())] }, spared],
    ['is left to its budget', pair({}, { pdbs: [aPdb({ disruptionsAllowed: 2 })] }), both],
    ['is not spared for a job', pair({ runsToCompletion: true }), both],
    ['is not sought among pods with no owner', pair({ controller: undefined }), both],
  ])('%s', checkPass);
});

describe('replacements are sought by', () => {
  const perPod = { 'statefulset.kubernetes.io/pod-name': 'web-1', 'apps.kubernetes.io/pod-index': '1', 'controller-revision-hash': 'x' };
  const alike = { 'my-controller-revision-hash': 'x', 'controller-revision-hash-of': 'x' };

  test.each([
    ['the labels that the pods share', [{ app: 'web', zone: 'a', tier: '1' }, { app: 'web', zone: 'b' }], { app: 'web' }],
    ['no label that a successor may have another value of', [{ app: 'web', ...perPod }], { app: 'web' }],
    ['labels whose names only resemble those', [alike], alike],
    ['nothing when there are no pods', [], {}],
  ])('%s', (_title, labelSets, shared) => expect(sharedLabels(labelSets.map((labels) => aPod({ labels })))).toEqual(shared));
});
