// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { wouldMove } from '../../functions/policy/drain/index.ts';
import { at, checkPass, doNotDisrupt, pod } from '../support/drain.ts';

const one = (fields, more) => ({ at: 100, pods: [pod('web', fields)], ...more });
const evicted = (...notes) => ({ did: ['evict web'], notes });
const ignored = (reason, ...notes) => ({ did: [], verdicts: { web: `ignore: ${reason}` }, outcome: 'drained', notes });
const leftAlone = (words) => ({ ...ignored('left-alone'), words: { web: words } });
const daemon = { controller: { kind: 'DaemonSet', uid: 'agent' } };

describe('a pod', () => {
  const stopped = (...finalizers) => one({ finished: true, graceEndsAt: at(500), finalizers });
  const JOB_TRACKING = 'batch.kubernetes.io/job-tracking';
  const cameBack = ignored('came-back', 'default/web came to the node in spite of the cordon, and was not waited for.');
  const returning = { state: { returningSince: { web: at(5) } } };

  test.each([
    ['of a Deployment is evicted', one(), { ...evicted(), asked: { evict: [{ reason: { is: 'due' } }] } }],
    ['with no owner is evicted, and noted',
      one({ controller: undefined }), evicted('default/web has no controller, so nothing will replace it.')],
    ['with an emptyDir is evicted, and noted',
      one({ usesEmptyDir: true }), evicted('default/web lost the data in its emptyDir volumes.')],
    ['whose owner is missing is evicted, and noted', one({}, { answers: { owners: { missing: [pod('web')] } } }),
      evicted('default/web has lost its ReplicaSet, so nothing will replace it.')],
    ['whose owner cannot be looked up is evicted, and noted', one({}, { answers: { owners: { unknown: [pod('web')] } } }),
      evicted('default/web is replaced only if its owner, a ReplicaSet that we cannot look up, exists.')],
    ['of a DaemonSet is left alone', one(daemon), leftAlone('belongs to a DaemonSet')],
    ['of a DaemonSet is waited for when it is terminating already', one({ ...daemon, graceEndsAt: at(500) }),
      { did: [], verdicts: { web: 'await-exit: terminating' }, state: { graceEndsAt: at(500) } }],
    ['that is a mirror is not, since its static pod runs on', one({ mirror: true, graceEndsAt: at(500) }), leftAlone('is a mirror pod')],
    ['that is a mirror is left alone', one({ mirror: true }), leftAlone('is a mirror pod')],
    ['that has finished is left alone', one({ finished: true, finalizers: ['example.com/keep'] }), ignored('finished')],
    ['that is terminating is waited for, for its whole grace period', one({ graceEndsAt: at(43_200) }),
      { did: [], waitingFor: '1 pod to stop (default/web), until 2026-12-01T22:00:00Z', recheckAt: at(43_260) }],
    ['just under a minute past its grace period is waited for',
      one({ graceEndsAt: at(40.001) }), { verdicts: { web: 'await-exit: terminating' } }],
    ['a minute past its grace period counts as gone', one({ graceEndsAt: at(40) }),
      ignored('overdue', 'default/web was still listed a minute after its grace period, and counts as gone.')],
    ['whose containers have ended counts as gone', stopped(), ignored('finished')],
    ['that a finalizer keeps is noted', stopped('a.io/keep', JOB_TRACKING, 'b.io/keep'),
      ignored('finalizer', 'default/web has stopped, and a finalizer keeps its object: a.io/keep, b.io/keep.')],
    ["that only its Job's finalizer keeps is not noted", stopped(JOB_TRACKING), ignored('finished')],
    ['that tolerates the cordon, and is no newer, is evicted', one({ createdAt: at(0), toleratesCordon: true }), evicted()],
    ['that came after the cordon is evicted', one({ createdAt: at(1) }), evicted()],
    ['that came after the cordon and tolerates it is left', one({ createdAt: at(0.001), toleratesCordon: true }), cameBack],
    ['that succeeds a latecomer which we evicted is left', one({ createdAt: at(5.001) }, returning), cameBack],
    ['that was there when we evicted a latecomer is no successor', one({ createdAt: at(5) }, returning), evicted()],
    ['that is older than the cordon is no successor', one({ createdAt: at(-1) }, returning), evicted()],
  ])('%s', checkPass);

  test.each([
    ['of a Deployment would', {}, true],
    ['of a DaemonSet would not', daemon, false],
    ['that is a mirror would not', { mirror: true }, false],
    ['that has finished would not', { finished: true }, false],
  ])('%s have to move if its instance went', (_title, fields, moves) => expect(wouldMove(pod('web', fields))).toBe(moves));
});

describe('do-not-disrupt', () => {
  const [SAFE, CYCLOPS] = ['cluster-autoscaler.kubernetes.io/safe-to-evict', 'cyclops.atlassian.com/do-not-disrupt'];
  const WHY = '(protected by karpenter.sh/do-not-disrupt)';
  const service = (seconds, more) => one(doNotDisrupt(), { at: seconds, ...more });
  const job = (seconds, more, fields) => one({ ...doNotDisrupt(), runsToCompletion: true, ...fields }, { at: seconds, ...more });
  const held = (seconds) => ({ did: [], verdicts: { web: 'hold: do-not-disrupt' }, until: { web: at(seconds) } });
  const heldBy = (key) =>
    ({ waitingFor: `1 pod that cannot be evicted yet (default/web, protected by ${key}), until 2026-12-01T10:15:00Z` });
  const forced = (limit) => ({ ...evicted(), state: { overridden: 1, overrides: [`default/web, evicted ${limit} ${WHY}`] } });
  const left = (key, when) =>
    ({ did: [], outcome: 'retained', message: `1 pod could not be evicted (default/web, protected by ${key}, and still running ${when}).` });
  const tight = { settings: { deadlineSeconds: 300 } };
  const retain = { settings: { deadlineSeconds: 7200, onTimeout: 'retain' } };

  test.each([
    ['is read from the annotation of Karpenter', one(doNotDisrupt(' True ')), heldBy('karpenter.sh/do-not-disrupt')],
    ['is read from safe-to-evict', one({ annotations: { [SAFE]: 'false' } }), heldBy(SAFE)],
    ['is read from the annotation of Cyclops', one({ annotations: { [CYCLOPS]: 'true' } }), heldBy(CYCLOPS)],
    ['is read from the label of Cyclops', one({ labels: { [CYCLOPS]: 'true' } }), heldBy(CYCLOPS)],
    ['is not read into the opposite values', one({ annotations: { [SAFE]: 'true', [CYCLOPS]: 'false' } }), evicted()],
    ...['false', '', 'soon', '90', '-5h', '2h!', '2d'].map((value) =>
      [`is not read into "${value}"`, one({ ...doNotDisrupt(value), startedAt: at(200) }), evicted()]),
    ...[['0.125h', 450], ['.25h', 900], ['1m30.5s', 90.5], ['20500ms', 20.5], ['20000000us', 20], ['20000000µs', 20],
      ['20000000000ns', 20]].map(([value, seconds]) => [`of "${value}" lasts ${seconds} s from the pod's start`,
      one({ ...doNotDisrupt(value), startedAt: at(-5) }, { at: 10 }), held(seconds - 5)]),
    ['that has lapsed is no override', job(1800, {}, doNotDisrupt('90m')), { ...evicted(), state: { overridden: 0 } }],
    ['holds a service until drain.timeout', service(899.999), held(900)],
    ['of a service is then only noted', service(900),
      { ...evicted(`default/web was evicted at drain.timeout ${WHY}.`), state: { overridden: 0, overrides: [] } }],
    ['holds a job until drain.maxHold', job(3599.999), held(3600)],
    ['of a job is then overridden', job(3600), forced('at drain.maxHold')],
    ['holds a pod until 5 s before it needs its grace period', job(259.999, tight), held(260)],
    ['of a job then yields to the deadline', job(260, tight), forced('for the deadline')],
    ['of a service then yields too', service(260, tight), evicted(`default/web was evicted for the deadline ${WHY}.`)],
    ['under retain holds a job whatever its grace period', job(10, retain, { graceSeconds: 43_200 }), held(3600)],
    ['under retain leaves a job at drain.maxHold, and retains the instance', job(3600, retain), {
      did: [], verdicts: { web: 'leave: unfinished' }, outcome: 'retained',
      message: '1 pod could not be evicted (default/web, protected by karpenter.sh/do-not-disrupt, and still running at drain.maxHold).',
    }],
    ['under retain holds a service whatever its grace period', one({ ...doNotDisrupt(), graceSeconds: 43_200 }, retain), held(900)],
    ['under retain leaves a service at drain.timeout', service(900, retain), left('karpenter.sh/do-not-disrupt', 'at drain.timeout')],
    ['in a rotation leaves it too', service(900, { drain: { kind: 'rotation' } }), left('karpenter.sh/do-not-disrupt', 'at drain.timeout')],
    ['under retain with no timeout leaves it at the deadline',
      service(7195, { settings: { ...retain.settings, timeoutSeconds: null } }), left('karpenter.sh/do-not-disrupt', 'at the deadline')],
    ['of Cyclops under retain outranks safe-to-evict',
      one({ annotations: { [SAFE]: 'false', [CYCLOPS]: 'true' } }, { at: 900, ...retain }), left(CYCLOPS, 'at drain.timeout')],
    ['of safe-to-evict under retain lets a service go', one({ annotations: { [SAFE]: 'false' } }, { at: 900, ...retain }), { did: ['evict web'] }],
    ['that has lapsed leaves another in force', one({ annotations: { ...doNotDisrupt('1m').annotations, [SAFE]: 'false' } }), heldBy(SAFE)],
    ['holds a pod until it has been Pending for 10 minutes', job(10, {}, { pending: true, createdAt: at(-500) }), held(100)],
    ['then lapses, which is no override', job(100, retain, { pending: true, createdAt: at(-500) }), { ...evicted(), state: { overridden: 0 } }],
    ['holds a job for a quarter of the time, though its grace period cannot fit', job(10, tight, { graceSeconds: 604_800 }), held(75)],
  ])('%s', checkPass);
});
