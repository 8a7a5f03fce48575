// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { instancesToCheck, shortfallOf } from '../../functions/policy/drain/index.ts';
import { aDrain, annotated, at, checkPass, pod } from '../support/drain.ts';

const pods = [pod('web')];
const tight = { settings: { deadlineSeconds: 300 } };
const goes = { did: ['evict web'] };

describe('a pause', () => {
  const paused = { pods, node: annotated('pause', 'true'), ...tight };

  test.each([
    ['holds every pod, and nothing else is asked', { ...paused, drain: { userSteps: { beforeDrain: 'arn' } } }, {
      log: ['cordon', 'read-pods', 'annotate'], verdicts: { web: 'hold: paused' }, recheckAt: at(260), polled: true,
      waitingFor: 'the annotation eks-node-lifecycle/pause to go, until 2026-12-01T10:04:55Z',
    }],
    ['holds an empty node, and through a fault', { ...paused, pods: [] }, { recheckAt: at(295), state: { holdEndsAt: at(295) } }],
    ['ends when the annotation goes', { ...paused, later: [{ node: {} }] }, { ...goes, state: { holdEndsAt: 0 } }],
    ['holds a pod until 5 s before it needs its grace period', { ...paused, at: 259.999 }, { did: [] }],
    ['then yields to the deadline', { ...paused, at: 260 }, goes],
  ])('%s', checkPass);
});

describe('a cordon that is refused', () => {
  const denied = (seconds, more) => ({ at: seconds, pods, node: { unschedulable: false }, answers: { cordon: { refused: 'no' } }, ...more });
  const overrode = (limit) => ({ ...goes, state: { uncordoned: true, overridden: 1, overrides: [`the cordon, passed over ${limit} (no)`] } });

  test.each([
    ['is honoured for drain.timeout', denied(899.999), { did: [], waitingFor: "the Node's cordon (no), until 2026-12-01T10:15:00Z" }],
    ['is then passed over, so that the pods get their SIGTERM', denied(900), overrode('at drain.timeout')],
    ['is passed over in time for a grace period', denied(260, tight), overrode('for the deadline')],
    ['is passed over once', denied(950, { state: { uncordoned: true } }), { ...goes, state: { overridden: 0 } }],
    ['does not hold an empty node', denied(10, { pods: [] }), { outcome: 'drained' }],
    ['under retain retains the instance', denied(900, { settings: { onTimeout: 'retain' } }),
      { did: [], outcome: 'retained', message: 'The cordon was not done at drain.timeout (no).' }],
  ])('%s', checkPass);
});

describe('the wait for the group', () => {
  const lacking = (lacks, more) => ({ pods, answers: { group: { lacks } }, state: { cordonedAt: at(5) }, ...more });
  const short = (more) => lacking({ is: 'capacity', ready: 2, desired: 3 }, more);
  const CAPACITY = "a replacement (2 of the group's 3 nodes are Ready)";
  const waits = (what) => ({
    did: [], waitingFor: `${what}, until 2026-12-01T10:05:05Z`, recheckAt: at(305), until: { web: at(305) },
    state: { siblingsCordoned: true, groupReady: undefined },
  });
  const over = (...warnings) => ({ state: { siblingsCordoned: true, groupReady: true, warnings } });
  const unwanted = { ...over(), outcome: 'drained', asked: { 'check-group': [{ wantsReplacement: false }] } };

  test.each([
    ['is over at once when it lacks nothing', { pods }, { ...goes, ...over(), asked: { 'check-group': [{ wantsReplacement: true }] } }],
    ['is not repeated', short({ state: { groupReady: true } }), { ...goes, asked: { 'check-group': [] } }],
    ['holds a Ready node with no pod to evict, in its load balancers', short({ pods: [] }), { recheckAt: at(305), asked: { 'leave-load-balancers': [] } }],
    ['holds such a node until 30 s before the last moment', short({ pods: [], ...tight }), { recheckAt: at(260) }],
    ['and then lets it go', short({ pods: [], ...tight, at: 260 }), unwanted],
    ['does not hold an empty node that is not Ready', short({ pods: [], node: { ready: false } }), unwanted],
    ['does not hold an empty node that leaves the warm pool', short({ pods: [], drain: { leavesPool: true } }), unwanted],
    ['does not hold an empty node that returns to it', short({ pods: [], drain: { comesBack: true } }), unwanted],
    ['does not hold the pods for a new root volume', short({ drain: { renews: true } }), { ...goes, ...over() }],
    ['is put off by a pause', short({ at: 400, state: { cordonedAt: at(5), pausedMs: 100_000 } }), { recheckAt: at(405) }],
    ['holds the pods for a replacement', short(), waits(CAPACITY)],
    ['holds them for an instance that is launching', lacking({ is: 'launching' }), waits('a replacement (one is launching)')],
    ['holds them for the other cordons', lacking({ is: 'siblings' }), waits("the group's other terminating nodes to be cordoned")],
    ['holds them while it cannot be read',
      lacking({ is: 'group-unread', message: 'throttled' }), waits('a read of the group (throttled)')],
    ['lasts until 5 minutes after the cordon', short({ at: 304.999 }), { did: [] }],
    ['then ends with a warning', short({ at: 305 }), { ...goes, ...over(`Went on after waiting 5 minutes for ${CAPACITY}.`) }],
    ['is ended only by an answer from after that time', short({ at: 304, later: [{ at: 306 }] }), { did: [] }],
  ])('%s', checkPass);
});

describe('a group', () => {
  const group = (desired, serving, others = [], weighted = false) => {
    const states = [...Array(serving).fill('InService'), ...others];
    return { desired, weighted, instances: states.map((state, index) => ({ id: `i-${index}`, state })) };
  };
  const capacity = (ready, desired) => ({ is: 'capacity', ready, desired });

  test.each([
    ['lacks nothing after a plain scale-in', group(2, 2, ['Terminating:Wait']), 0, undefined],
    ['is short while a replacement launches', group(3, 2, ['Pending']), 0, capacity(2, 3)],
    ['is short while a node in service is not Ready', group(3, 3), 1, capacity(2, 3)],
    ['with weights is short while any instance launches', group(1, 2, ['Pending:Wait'], true), 0, { is: 'launching' }],
    ['with weights lacks nothing otherwise', group(16, 2, [], true), 0, undefined],
  ])('%s', (_title, given, notReady, reason) => expect(shortfallOf(given, notReady)).toEqual(reason));

  test('has the Nodes of its instances in service read', () => {
    expect(instancesToCheck(group(2, 2, ['Pending']), aDrain())).toEqual(['i-0', 'i-1']);
  });

  test.each([
    ['with too few instances in service has no Node read', group(3, 2), false, 0],
    ['that desires none has no Node read', group(0, 2), false, 0],
    ['with weights has no Node read', group(2, 2, [], true), false, 0],
    ['of 10 behind the launch gate has every Node read', group(10, 10), true, 10],
    ['of 11 behind the launch gate has no Node read', group(11, 11), true, 0],
    ['of 11 with no launch gate has every Node read', group(11, 11), false, 11],
  ])('%s', (_title, given, launchesAreGated, count) => {
    expect(instancesToCheck(given, aDrain({}, {}, { launchesAreGated }))).toHaveLength(count);
  });
});

describe.each([['beforeDrain', pods], ['afterDrain', []]])("the user's step %s", (step, pods) => {
  const done = (more) => ({ pods, drain: { userSteps: { [step]: 'arn' } }, ...more });
  const progress = (seconds, over) => ({ [step]: { askedAt: at(seconds), over } });
  const busy = (seconds, more) => done({ at: seconds, state: progress(5, false), answers: { [step]: { notDone: 'busy' } }, ...more });
  const wentOn = step === 'beforeDrain' ? goes : { outcome: 'drained' };
  const retain = { settings: { onTimeout: 'retain' } };

  test.each([
    ['is asked, and has until the end of the pass', done(), { ...wentOn, asked: { 'ask-step': [{ step, by: at(50) }] } }],
    ['is timed from when it was first asked', done({ during: { [`ask-step ${step}`]: { at: 12 } } }), { state: progress(10, true) }],
    ['is not asked once it is done', busy(10, { state: progress(5, true) }), { ...wentOn, asked: { 'ask-step': [] } }],
    ['holds the drain while it is not done', busy(10),
      { did: [], waitingFor: `the step ${step} (busy), until 2026-12-01T10:15:05Z`, polled: true, state: progress(5, false) }],
    ['holds it no longer than the deadline', busy(10, tight), { waitingFor: `the step ${step} (busy), until 2026-12-01T10:04:55Z` }],
    ['holds it for drain.timeout', busy(904.999), { did: [], outcome: undefined }],
    ['is then overridden', busy(905), {
      ...wentOn, state: { ...progress(5, true), overridden: 1, overrides: [`the step ${step}, passed over at drain.timeout (busy)`] },
    }],
    ['under retain then retains the instance', busy(905, retain),
      { did: [], outcome: 'retained', message: `The step ${step} was not done at drain.timeout (busy).` }],
    ['under retain first lets a terminating pod finish', busy(905, { ...retain, pods: [pod('web', { graceEndsAt: at(930) })] }),
      { waitingFor: '1 pod to stop (default/web), until 2026-12-01T10:15:30Z' }],
  ])('%s', checkPass);
});

describe('a slow step is cut off', () => {
  const by = (seconds) => ({ asked: { 'ask-step': [{ by: at(seconds) }] } });
  const scene = { ...tight, drain: { userSteps: { beforeDrain: 'arn' } } };

  test.each([
    ['for a pod that the deadline calls for', { ...scene, at: 250, pods }, by(260)],
    ['for the deadline', { ...scene, at: 280 }, by(295)],
  ])('%s', checkPass);
});
