// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { seedState } from '../../functions/model/index.ts';
import { afterClosing, afterFailure, concludeDrain, decideDrainFault, needsHeartbeat, patienceMs, vouchedFor } from '../../functions/policy/drain/index.ts';
import { aDrain, at, checkPass, pod } from '../support/drain.ts';

const inputOf = (more) => {
  const detail = { AutoScalingGroupName: 'workers', LifecycleHookName: 'hook', EC2InstanceId: 'i-0a', ...more };
  return { ...seedState('terminate', 900), event: { detail } };
};
const conclude = (drain, result, seconds, input = inputOf()) => concludeDrain(input, drain, result, at(seconds), 0);
const WAITING = { waitingFor: '1 pod to stop', recheckAt: Infinity };
const RETAIN = { onTimeout: 'retain' };

describe('a drain that ends', () => {
  const RELEASE = 'The instance is retained. To release it: aws autoscaling terminate-instance-in-auto-scaling-group --instance-id i-0a --no-should-decrement-desired-capacity (see the runbook).';
  const REMEDY = 'Make room for replacements, loosen what refused, or raise the limit.';
  const overrides = ['default/web'];

  test.each([
    ['drained succeeds', {}, {}, 'drained', ['drained', true, 'CONTINUE', 'Over.']],
    ['drained after a delete is forced, with the notes in its cause', {}, { deleted: 12, overrides, notes: ['A note.'] }, 'drained',
      ['forced', false, 'CONTINUE', `Over. Overridden: default/web; and 11 more. ${REMEDY} A note.`]],
    ['drained counts the overrides that were no deletes too', {}, { deleted: 1, overridden: 1, overrides }, 'drained',
      ['forced', false, 'CONTINUE', `Over. Overridden: default/web; and 1 more. ${REMEDY}`]],
    ...['node-lost', 'stale'].map((outcome) => [`as ${outcome} after an override is forced`, {}, { overridden: 1, overrides, running: '' }, outcome,
      ['forced', false, 'CONTINUE', `Over. Overridden: default/web. ${REMEDY}`]]),
    ['in failure after an override keeps its outcome', {}, { overridden: 1, overrides }, 'deadline',
      ['deadline', false, 'CONTINUE', `Over. Overridden: default/web. ${REMEDY}`]],
    ['as stale while pods ran was released early', RETAIN, { running: 'default/web' }, 'stale',
      ['released-early', false, 'CONTINUE', expect.stringContaining('Over. It was closed while pods still ran (default/web).')]],
    ['as stale before it has seen its pods was too', {}, {}, 'stale',
      ['released-early', false, 'CONTINUE', expect.stringContaining('before we could see its pods')]],
    ['as stale without ever having held its action succeeds', {}, { heartbeatAt: undefined }, 'stale', ['stale', true, 'CONTINUE', 'Over.']],
    ['as stale after missing its action was released early', {}, { heartbeatAt: undefined, missed: true }, 'stale',
      ['released-early', false, 'CONTINUE', expect.any(String)]],
    ['as node-lost while pods ran succeeds', {}, { running: 'default/web' }, 'node-lost', ['node-lost', true, 'CONTINUE', 'Over.']],
    ['as failed lets the instance go', {}, {}, 'failed', ['failed', false, 'CONTINUE', 'Over.']],
    ...['retained', 'deadline', 'cluster-unreachable', 'failed'].map((outcome) =>
      [`as ${outcome} under retain keeps the instance`, RETAIN, {}, outcome, ['retained', false, 'ABANDON', `Over. ${RELEASE}`]]),
    ...['drained', 'no-node', 'node-lost', 'stale'].map((outcome) =>
      [`as ${outcome} under retain lets the instance go`, RETAIN, { running: '' }, outcome, [outcome, true, 'CONTINUE', 'Over.']]),
  ])('%s', (_title, settings, state, outcome, expected) => {
    const { report, next, completion } = conclude(aDrain(settings, state), { outcome, message: 'Over.' }, 10);
    expect([report.outcome, next.succeeded, completion.result, report.message]).toEqual(expected);
    expect(next.done).toBe(true);
  });

  test.each([
    ['only its machine has seen the action open', { reply: {} }],
    ['a pass that Lambda lost may have', { event: { ...inputOf().event, outage: {} } }],
  ])('was released early if %s', (_title, more) => {
    const ended = conclude(aDrain({}, { heartbeatAt: undefined }), { outcome: 'stale', message: '' }, 10, { ...inputOf(), ...more });
    expect(ended.report.outcome).toBe('released-early');
  });

  test('reports its counts', () => {
    const { report } = conclude(aDrain({}, { evicted: 3, deleted: 1 }), { outcome: 'drained', message: '' }, 10);
    expect(report).toMatchObject({ instance: 'i-0a', node: 'a', evictedPods: 3, deletedPods: 1 });
  });

  test('as stale disarms a completion that has no token, and keeps a token that there is', () => {
    const tokenAfter = (detail) =>
      conclude(aDrain(), { outcome: 'stale', message: '' }, 1, inputOf(detail)).event.detail.LifecycleActionToken;
    expect(tokenAfter({})).toMatch(/^[0-]{36}$/);
    expect(tokenAfter({ LifecycleActionToken: 'real' })).toBe('real');
  });
});

describe('a drain that waits', () => {
  test.each([
    ['does not count a pass at the usual pace', {}, Infinity, 49, undefined],
    ['counts one that a limit brings forward', {}, at(1010), 10, 1],
    ['brings 300 forward', { hastened: 299 }, at(0), 1, 300],
    ['then keeps to the usual pace', { hastened: 300 }, at(0), 49, 300],
    ['unless the deadline calls for a pod', { hastened: 300, nextEvictionBy: at(1020) }, at(0), 20, 300],
  ])('%s', (_title, state, recheckAt, waitSeconds, hastened) => {
    const { next, memory } = conclude(aDrain({}, state), { ...WAITING, recheckAt }, 1000);
    expect([next.waitSeconds, memory.hastened]).toEqual([waitSeconds, hastened]);
  });

  test('names its overrides, which the machine repeats if Lambda then fails', () => {
    const { report } = conclude(aDrain({}, { deleted: 1, overrides: ['default/db-0, deleted'] }), WAITING, 200);
    expect(report.message).toBe('Waiting for 1 pod to stop. Overridden: default/db-0, deleted.');
  });

  test('says what for, and when to come back', () => {
    expect(conclude(aDrain({}, { evicted: 3 }), WAITING, 200)).toMatchObject({
      report: { outcome: 'draining', message: 'Waiting for 1 pod to stop.', evictedPods: 3, deletedPods: 0 },
      next: { done: false, waitSeconds: 9 },
      memory: { dueAt: at(209) },
      completion: { result: 'CONTINUE' },
    });
  });

  test.each([
    ['released-early', { running: 'default/web', deleted: 1 }],
    ['released-early', {}],
    ['forced', { running: '', overridden: 1 }],
    ['forced', { running: '', deleted: 1 }],
    ['stale', { running: '' }],
    [undefined, { heartbeatAt: undefined }],
  ])('tells the machine to end as %s if it finds the action closed, given %j', (outcome, state) => {
    expect(conclude(aDrain({}, state), WAITING, 10).next.ifClosed).toBe(outcome);
  });

  test('under retain has the machine keep the instance if Lambda then fails', () => {
    expect(conclude(aDrain(RETAIN), WAITING, 10).completion.result).toBe('ABANDON');
  });

  test('ends as deadline when the time is up, and says what it waited for', () => {
    expect(conclude(aDrain({ deadlineSeconds: 60 }), WAITING, 55)).toMatchObject({
      report: { outcome: 'deadline', message: expect.stringContaining('1 pod to stop') },
      next: { done: true, succeeded: false },
    });
  });

  // The next pass is at 11 s.
  test.each([
    ['for drain.timeout', {}, {}, '10:15:11', 900],
    ['for 8 minutes, however short that is', { timeoutSeconds: 30 }, {}, '10:08:11', 480],
    ['while a pod has grace', {}, { graceEndsAt: at(43_200) }, '22:00:01', 43_190],
    ['while a pod that the next pass may evict has grace', {}, { longestGraceSeconds: 3600 }, '11:01:41', 3690],
    ['for what is left of drain.timeout once it is failing', {}, { failingSince: at(5) }, '10:15:05', 894],
    ['while a pod that a pass may delete at its limit has grace', {}, { longestGraceSeconds: 600, refusalEndsAt: at(900) }, '10:26:30', 1579],
    ['while a pod that a pass may evict after its hold has grace', {}, { longestGraceSeconds: 600, holdEndsAt: at(900) }, '10:26:30', 1579],
    ['no longer than the deadline', { deadlineSeconds: 300 }, { longestGraceSeconds: 3600 }, '10:04:55', 284],
  ])('has the machine outlast an outage of Lambda %s', (_title, settings, state, time, secondsLeft) => {
    expect(conclude(aDrain(settings, state), WAITING, 10).outage).toEqual({ giveUpAt: `2026-12-01T${time}.000Z`, secondsLeft });
  });
});

describe('a pass from 100 s that fails at 105 s', () => {
  const failing = { failingSince: at(20) };
  const late = { dueAt: at(97), longestGraceSeconds: 600 };

  test.each([
    ['begins a failure', {}, {}, { failingSince: at(100) }],
    ['goes on with one', failing, {}, failing],
    ['goes on with one of the first heartbeat', { ...failing, heartbeatAt: undefined }, {}, failing],
    ['begins another after the first heartbeat', { ...failing, heartbeatAt: undefined }, { heartbeatAt: at(100) }, { failingSince: at(100) }],
    ['allows for a grace period that a lost pass began', { ...failing, ...late }, {}, { ...failing, graceEndsAt: at(700), passLost: true }],
    ['keeps a longer one', { ...failing, ...late, graceEndsAt: at(900) }, {}, { ...failing, graceEndsAt: at(900), passLost: true }],
    ['remembers a lost pass while the failure lasts', { ...failing, passLost: true }, {}, { ...failing, passLost: true }],
    ['forgets one that a good pass has followed', { passLost: true }, {}, { failingSince: at(100) }],
    ['allows for none if it came on time', { ...failing, ...late, dueAt: at(97.001) }, {}, failing],
  ])('%s', (_title, state, learnt, gained) => {
    const given = aDrain({}, state).state;
    expect(afterFailure({ ...given, ...learnt }, { given, startedAt: at(100) }, at(105))).toEqual(gained);
  });

  test('has been failing only since its last request, if it lasts long', () => {
    const given = aDrain().state;
    expect(afterFailure(given, { given, startedAt: at(100) }, at(140))).toEqual({ failingSince: at(130) });
  });
});

test.each([
  ['the whole pass if no pod waits for it', {}, 50_000],
  ['the time until the deadline calls for a pod', { nextEvictionBy: at(112) }, 12_000],
  ['2 s once it has', { nextEvictionBy: at(99) }, 2000],
  ['2 s if it did so during the last pass', { nextEvictionBy: at(500), evictionDue: true }, 2000],
])('a call to AWS that a drain can do without may take %s', (_title, state, ms) => {
  expect(patienceMs(aDrain({}, state), at(100))).toBe(ms);
});

describe('a drain that has been failing since 100 s', () => {
  const decide = (seconds, state, settings, fields, ofCluster = true) =>
    decideDrainFault({ reason: 'got 403', ofCluster }, aDrain(settings, { failingSince: at(100), ...state }, fields), at(seconds));

  test.each([
    ['after drain.timeout', {}, {}, {}, 1000],
    ['a second after a grace period that has begun, which the API rounds down', { graceEndsAt: at(43_200) }, {}, {}, 43_201],
    ['once a hold is over', { holdEndsAt: at(3600) }, {}, {}, 3600],
    ['once a refusal is over', { refusalEndsAt: at(4500) }, {}, {}, 4500],
    ['after drain.timeout, though an operator has forced it', { hurried: true }, {}, {}, 1000],
    ['when the hook would, if no heartbeat has succeeded', { heartbeatAt: undefined }, {}, {}, 1800],
    ['30 minutes after a late first pass, if none has', { heartbeatAt: undefined, firstPassAt: at(90) }, {}, {}, 1890],
    ['after drain.timeout where there is no hook', { heartbeatAt: undefined }, {}, { action: undefined }, 1000],
    ['after a short drain.timeout', {}, { timeoutSeconds: 30 }, {}, 130],
    ['after the two minutes of a Spot warning that it may have missed', { isSpot: true }, { timeoutSeconds: 30 }, {}, 220],
    ['just before the deadline with no timeout', {}, { timeoutSeconds: null, deadlineSeconds: 7200 }, {}, 7195],
  ])('gives up %s', (_title, state, settings, fields, seconds) => {
    expect(decide(seconds - 0.001, state, settings, fields).recheckAt).toBe(at(seconds));
    expect(decide(seconds, state, settings, fields).outcome).toBe('cluster-unreachable');
  });

  test.each([
    ['node-lost', 'no pass was lost', { running: 'default/db-0' }, true],
    ['node-lost', 'its pods had stopped before a pass was lost', { passLost: true, running: '' }, true],
    ['cluster-unreachable', 'a lost pass may have overridden something', { passLost: true, running: 'default/db-0' }, true],
    ['failed', 'the same, and the fault is of AWS', { passLost: true }, false],
    ['cluster-unreachable', 'no pass of a Spot drain has ever returned', {}, true, { kind: 'spot' }],
    ['node-lost', 'one has, and none was lost', { dueAt: at(100) }, true, { kind: 'spot' }],
  ])('ends at once as %s when its instance has gone, and %s', (outcome, _title, state, ofCluster, fields) => {
    const drain = aDrain({}, { failingSince: at(100), ...state }, fields);
    expect(decideDrainFault({ reason: 'got 403', ofCluster }, drain, at(101), { power: 'terminated' }).outcome).toBe(outcome);
  });

  test.each([
    ['when the deadline calls for a pod', 200, { nextEvictionBy: at(300) }, {}, 300],
    ['five times within drain.timeout', 200, {}, {}, 380],
    ['at its usual pace after that, while a grace period runs', 1100, { graceEndsAt: at(4999) }, {}, 5000],
    ['no later than it would give up', 900, { nextEvictionBy: at(2000) }, {}, 1000],
    ['in a fifth of the time left when the deadline is near', 200, {}, { deadlineSeconds: 255 }, 210],
  ])('tries again %s', (_title, now, state, settings, seconds) => {
    expect(decide(now, state, settings).recheckAt).toBe(at(seconds));
  });

  test('says what failed, and until when it waits', () => {
    expect(decide(200).waitingFor).toBe('a fault to clear (got 403), until 2026-12-01T10:16:40Z');
  });

  test.each([
    ['cluster-unreachable', true, 'Check that the function can reach the cluster, and its access entry and ClusterRole.'],
    ['failed', false, "Check the function's IAM policy and its log."],
  ])('ends as %s, and names the remedy', (outcome, ofCluster, remedy) => {
    const message = `Gave up after failing since 2026-12-01T10:01:40Z (got 403). ${remedy}`;
    expect(decide(1000, {}, {}, {}, ofCluster)).toEqual({ outcome, message });
  });
});

describe('the pods that run', () => {
  const gone = (heartbeatAt, more) => ({ at: 100, state: { running: 'default/web', heartbeatAt: at(heartbeatAt) }, ...more });
  const closed = { outcome: 'stale', message: 'Closed.' };

  test.each([
    ['are named, whether they are stopping or not',
      { pods: [pod('a', { graceEndsAt: at(30) }), pod('b'), pod('static', { mirror: true })] }, { state: { running: 'default/a; default/b' } }],
    ['are forgotten after a heartbeat', gone(95), { asked: { heartbeat: [{}] }, state: { running: '' }, outcome: 'drained' }],
    ['need none just after one', gone(95.001), { asked: { heartbeat: [] }, state: { running: '' } }],
    ['are kept if that finds the action closed', gone(50, { answers: { heartbeat: { closed } } }), { ...closed, state: { running: 'default/web' } }],
    ['are none without a Node', { node: null, state: { node: undefined } }, { state: { running: '' } }],
    ['are kept when the Node has gone', gone(50, { node: null }), { outcome: 'node-lost', state: { running: 'default/web' } }],
    ['are not followed where there is no action', { pods: [pod('a')], drain: { action: undefined } }, { state: { running: undefined } }],
  ])('%s', checkPass);

  test.each([
    [{ outcome: 'node-lost' }, 'default/web', true],
    [{ outcome: 'node-lost' }, undefined, true],
    [{ outcome: 'node-lost' }, '', false],
    [{ outcome: 'stale' }, 'default/web', false],
    [{ outcome: 'deadline' }, 'default/web', false],
    [WAITING, 'default/web', false],
  ])('make the result %j, with "%s" running, need a heartbeat: %s', (result, running, needs) => {
    expect(needsHeartbeat(result, aDrain({}, { running }))).toBe(needs);
  });
});

test.each([
  ['was missed if the instance went while our passes failed', at(1), { power: 'terminated' }, { missed: true }],
  ['was not if the instance runs on', at(1), { power: 'on' }, {}],
  ['was not if EC2 does not know the instance', at(1), undefined, {}],
  ['was not if the first pass finds it so', undefined, { power: 'terminated' }, {}],
])('an action that is found closed %s', (_title, failingSince, instance, gained) => {
  expect(afterClosing({ failingSince }, instance)).toEqual(gained);
});

test.each([
  ['stands if the action is open', 'open', { outcome: 'node-lost' }],
  ['gives way to a closed action', { outcome: 'stale' }, { outcome: 'stale' }],
  ['waits while Auto Scaling does not say', undefined, { waitingFor: expect.stringContaining('Auto Scaling') }],
])('a lost node that had pods %s', (_title, answer, result) => {
  expect(vouchedFor({ outcome: 'node-lost' }, answer, aDrain())).toMatchObject(result);
});
