import { expect, test } from 'vitest';
import { volumeFor } from '../../testbed/kubernetes/provisioner.ts';
import { shortfallsIn } from '../../testbed/kubernetes/shortfalls.ts';
import { kindOf } from '../../testbed/kubernetes/volumes.ts';
import { Recorder } from '../../testbed/report/recorder.ts';

const NOTHING = {
  deployments: [],
  replicaSets: [],
  replicationControllers: [],
  statefulSets: [],
  daemonSets: [],
  jobs: [],
  pods: [],
  events: [],
};
const object = (name, rest, owner) => ({
  metadata: { namespace: 'ns', name, uid: name, ownerReferences: owner && [{ uid: owner, controller: true }] },
  ...rest,
});
const ready = { status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] } };
const pending = { status: { conditions: [{ type: 'PodScheduled', message: 'Insufficient cpu. preemption: no use' }] } };
const web = (spec) => ({ deployments: [object('web', { spec })], replicaSets: [object('web-1', { spec }, 'web')] });
const refusal = { reason: 'FailedCreate', message: 'exceeded quota', involvedObject: { uid: 'web-1' } };

test.each([
  [{ ...web({ replicas: 1 }), pods: [object('p', ready, 'web-1')] }, []],
  [{ jobs: [object('j', { spec: { suspend: true } })] }, []],
  [
    { ...web({ replicas: 2 }), pods: [object('p', ready, 'web-1'), object('q', pending, 'web-1')] },
    ['Deployment ns/web has 1 of 2 pods Ready: q has no node: Insufficient cpu'],
  ],
  [{ ...web({ replicas: 1 }), events: [refusal] }, ['Deployment ns/web has 0 of 1 pods Ready: exceeded quota']],
  [web({ replicas: 1, paused: true }), ['Deployment ns/web has 0 of 1 pods Ready: it is paused']],
  [
    { pods: [object('p', { spec: { schedulerName: 'batch' } }, 'operator')] },
    ['Pod ns/p has 0 of 1 pods Ready: p has no node: its scheduler, batch, does not run'],
  ],
  [{ daemonSets: [object('d', {})] }, [expect.stringContaining('DaemonSet ns/d has no pods')]],
])('a workload that is short of pods gets one warning, with the reason (%#)', (contents, expected) => {
  expect(shortfallsIn({ ...NOTHING, ...contents }).map(({ subject, message }) => `${subject} ${message}`)).toEqual(
    expected,
  );
});

test('a warning has nothing that a terminal would act on', () => {
  const recorder = new Recorder(() => {});
  recorder.warn({ subject: 'Kind\u001b[2J', message: 'one\ntwo\u009b' });
  expect(recorder.warnings).toEqual([{ subject: 'Kind [2J', message: 'one two ' }]);
});

test.each([
  ['ReadWriteOnce', undefined, 'disk'],
  ['ReadWriteOncePod', 'kubernetes.io/aws-ebs', 'disk'],
  ['ReadWriteMany', undefined, 'share'],
  ['ReadWriteOnce', 'efs.csi.aws.com', 'share'],
  ['ReadWriteOnce', 'kubernetes.io/no-provisioner', 'local'],
])('a claim that is %s, of a class with the provisioner %s, gets a %s volume', (mode, provisioner, kind) => {
  expect(kindOf(volumeFor(object('data', { spec: { accessModes: [mode] } }), provisioner))).toBe(kind);
});
