import { describe, expect, test } from 'vitest';
import { seedState } from '../../functions/model/index.ts';
import { concludeLaunch, decideLaunchFault } from '../../functions/policy/launch/launch.ts';
import { aLaunch, at, frozen } from '../support/policy.ts';

const toPool = { event: { destination: 'WarmPool' } };
const UNSEEN = 'we did not watch all of it';

describe('a launch', () => {
  test.each([
    ['has no gap when it is first seen within 200 s', {}, 200, undefined],
    ['has a gap when it is first seen later', {}, 200.001, UNSEEN],
    ['has no gap 200 s after its last good pass', { seenAt: at(300) }, 500, undefined],
    ['has a gap after longer', { seenAt: at(300) }, 500.001, UNSEEN],
    ['keeps its first gap', { gap: 'an outage' }, 500, 'an outage'],
  ])('%s', (_title, state, now, gap) => {
    expect(aLaunch({ state }, at(now)).state.gap).toBe(gap);
  });
});

describe('a fault', () => {
  const fault = frozen({ reason: 'timed out', ofCluster: true });
  const FAILED = 'our checks failed for a time (timed out)';
  const inGrace = (seconds) => ({ ...toPool, drain: { deadlineSeconds: 300 }, state: { graceEndsAt: at(seconds) } });

  test.each([
    ['until launch.timeout', {}, 600, '10:10:00'],
    ['until launch.warmup on the way to the pool', toPool, 180, '10:03:00'],
    ['until launch.warmup if grace periods end sooner', inGrace(100), 180, '10:03:00'],
    ['until a pod on a warming node has had its grace period', inGrace(400), 401, '10:06:41'],
    ['until a hold there is over', { ...toPool, state: { holdEndsAt: at(400) } }, 400, '10:06:40'],
    ['until a refusal there is over', { ...toPool, state: { refusalEndsAt: at(400) } }, 400, '10:06:40'],
    ['no longer than the deadline allows', inGrace(9000), 475, '10:07:55'],
  ])('is waited out %s, and then the instance goes on unverified', (_title, given, limit, clock) => {
    const resultAt = (now) => decideLaunchFault(fault, aLaunch(given), now).result;
    const waitingFor = `a fault to clear (timed out), until 2026-12-01T${clock}Z`;
    expect(resultAt(at(limit) - 1)).toEqual({ waitingFor, recheckAt: at(limit), polled: true });
    expect(resultAt(at(limit))).toEqual({ outcome: 'unverified', message: expect.stringContaining(FAILED) });
  });

  test.each([
    ['of the cluster leaves a gap', true, undefined, FAILED],
    ['of AWS leaves no gap', false, undefined, undefined],
    ['of AWS keeps an earlier gap', false, 'an outage', 'an outage'],
  ])('%s', (_title, ofCluster, gap, after) => {
    expect(decideLaunchFault({ ...fault, ofCluster }, aLaunch({ state: { gap } }), at(10)).gap).toBe(after);
  });

  test('does not hold an instance that has no gate', () => {
    expect(decideLaunchFault(fault, aLaunch({ launch: { enabled: false } }), at(10)).result.outcome).toBe('ungated');
  });
});

describe('after a pass, the machine', () => {
  const input = frozen({ ...seedState('launch', 600), event: {} });
  const long = { launch: { timeoutSeconds: 3600 } };
  const cordoned = { state: { cordonedAt: at(5) } };

  test.each([
    ['ready', true, 'CONTINUE'],
    ['warmed', true, 'CONTINUE'],
    ['ungated', true, 'CONTINUE'],
    ['stale', true, 'CONTINUE'],
    ['degraded', false, 'CONTINUE'],
    ['unverified', false, 'CONTINUE'],
    ['deadline', false, 'CONTINUE'],
    ['not-ready', false, 'ABANDON'],
  ])('ends a launch that is %s (succeeded: %s) with %s', (outcome, succeeded, result) => {
    expect(concludeLaunch(input, aLaunch(), frozen({ outcome, message: 'Why.' }), at(10))).toMatchObject({
      report: { outcome, message: 'Why.', instance: 'i-0a' },
      next: { done: true, succeeded },
      completion: { result },
    });
  });

  test.each([
    ['warmed', { deleted: 1, overrides: ['default/web'] }, { outcome: 'forced', deletedPods: 1 }],
    ['stale', { running: 'default/web' }, { outcome: 'released-early' }],
    ['stale', { running: '' }, { outcome: 'stale' }],
  ])('ends a warming drain that is %s, given %j, with %j', (outcome, state, report) => {
    const launch = aLaunch({ ...toPool, state: { ...cordoned.state, ...state } });
    expect(concludeLaunch(input, launch, { outcome, message: 'Why.' }, at(10)).report).toMatchObject(report);
  });

  test.each([
    ['released-early', { ...toPool, state: { ...cordoned.state, running: 'default/web' } }],
    ['stale', toPool],
  ])('ends as %s if it finds the action closed', (outcome, given) => {
    expect(concludeLaunch(input, aLaunch(given), { waitingFor: '', recheckAt: 0 }, at(10)).next.ifClosed).toBe(outcome);
  });

  test("names a warming drain's overrides while it waits, and counts a pass that it brings forward", () => {
    const launch = aLaunch({ ...toPool, state: { ...cordoned.state, deleted: 1, overrides: ['default/web'] } });
    expect(concludeLaunch(input, launch, { waitingFor: 'a pod', recheckAt: 0 }, at(200))).toMatchObject({
      report: { message: 'Waiting for a pod. Overridden: default/web.' },
      memory: { hastened: 1 },
    });
  });

  // The last two columns: the seconds until the next pass, and when to give up if Lambda fails from then on.
  test.each([
    ['goes straight back to watching', {}, 200, {}, 1, 600],
    ['polls every 5 s for what no watch shows', {}, 200, { polled: true }, 5, 600],
    ['watches for 15 minutes', long, 899.999, {}, 1, 3600],
    ['then waits for about 5% of the age', long, 900, {}, 44, 3600],
    ['comes back sooner when asked to', long, 900, { recheckAt: at(907) }, 7, 3600],
    ['watches a warming instance until launch.warmup', toPool, 100, {}, 1, 180],
    ['paces a warming drain, and gives it drain.timeout', { ...toPool, ...cordoned }, 200, {}, 9, 209 + 900],
    ['never takes a launch into service for a drain', cordoned, 200, {}, 1, 600],
  ])('%s', (_title, given, now, more, waitSeconds, giveUp) => {
    const result = frozen({ waitingFor: 'a Node', recheckAt: at(9000), ...more });
    expect(concludeLaunch(input, aLaunch(given), result, at(now))).toMatchObject({
      report: { outcome: 'checking', message: 'Waiting for a Node.' },
      next: { done: false, waitSeconds },
      completion: { result: 'CONTINUE' },
      outage: { giveUpAt: new Date(at(giveUp)).toISOString(), secondsLeft: Math.ceil(giveUp - now - waitSeconds) },
    });
  });
});
