// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../functions/model/index.ts';
import {
  abortRequestsAt, allowedSecondsOf, atDeadline, cutoffOf, deadlineOf, isHeartbeatDue, waitSeconds, watchLimit, withHookLimits,
} from '../../functions/policy/deadlines.ts';
import { aDrain, at, T0 } from '../support/drain.ts';

const within = (deadlineSeconds, state) => aDrain({ deadlineSeconds }, state);
const hook = (heartbeatSeconds, globalSeconds = heartbeatSeconds * 100) => ({ hook: { heartbeatSeconds, globalSeconds } });

test.each([
  ['a termination for drain.deadline', 'terminate', 'EC2', 172_800],
  ['a return to the warm pool for drain.deadline', 'terminate', 'WarmPool', 172_800],
  ['a launch for launch.timeout', 'launch', 'AutoScalingGroup', 600],
  ['a launch into the warm pool for its warm-up and a drain', 'launch', 'WarmPool', 172_980],
])('the settings hold %s', (_title, transition, destination, seconds) => {
  expect(allowedSecondsOf(transition, destination, DEFAULT_SETTINGS)).toBe(seconds);
});

describe('the deadline', () => {
  test.each([
    ['is that of the settings', within(600), 600],
    ['is 5 minutes short of the 48 hours that AWS allows', aDrain(), 172_500],
    ["is 5 minutes short of the hook's own limit", aDrain({}, hook(30)), 2700],
    ['is 3 s before Spot takes the instance', within(600, { reclaimedAt: at(120) }), 117],
    ['is not put off by a Spot warning', within(60, { reclaimedAt: at(120) }), 60],
  ])('%s', (_title, wait, seconds) => expect(deadlineOf(wait)).toBe(at(seconds)));

  test('leaves 5 s for the completion', () => expect(cutoffOf(within(600))).toBe(at(595)));

  test.each([
    ['is noted when the hook shortens it', 2701, 3000, ['The hook allows less than the config asks for, so the deadline is 2700 s.']],
    ['is not noted when the hook just allows it', 2700, 3000, []],
    ['is not noted when the hook allows all that AWS does', 172_800, 172_800, []],
  ])('%s', (_title, seconds, globalSeconds, warnings) => {
    const limits = withHookLimits(within(seconds, { warnings: ['Earlier.'] }), { name: 'hook', heartbeatSeconds: 30, globalSeconds });
    expect(limits).toEqual({ ...hook(30, globalSeconds), warnings: ['Earlier.', ...warnings] });
  });

  const waiting = { waitingFor: 'a pod', recheckAt: Infinity };
  const drained = { outcome: 'drained', message: 'Drained.' };
  const missed = (remedy) => ({ outcome: 'deadline', message: `The deadline came while waiting for a pod. ${remedy}` });

  test.each([
    ['lets a wait go on until 5 s before it', waiting, {}, 294.999, waiting],
    ['then ends it', waiting, {}, 295, missed('Raise drain.deadline, or shorten the grace periods.')],
    ['of a Spot instance cannot be raised', waiting, { reclaimedAt: at(120) }, 112, missed('A Spot instance gets two minutes.')],
    ['changes no ending', drained, {}, 400, drained],
  ])('%s', (_title, result, state, seconds, expected) => expect(atDeadline(result, within(300, state), at(seconds))).toEqual(expected));
});

test.each([
  ['2 s before the deadline', 10, 298],
  ['after 3 s when it starts just before the deadline', 299.999, 302.999],
  ['after 15 s when the deadline has been missed', 300, 315],
])('a pass gives up on its requests %s', (_title, start, end) => expect(abortRequestsAt(within(300), at(start))).toBe(at(end)));

test.each([
  ['is due at first, however late', { heartbeatAt: undefined }, 400, undefined, true],
  ['is not due within a minute of the last', {}, 59.999, undefined, false],
  ['is due after a minute', {}, 60, undefined, true],
  ['is due sooner for a caller that needs a fresh one', {}, 1, 1000, true],
  ["is not due within a third of a short hook's timeout", hook(30), 9.999, undefined, false],
  ['is due after that third', hook(30), 10, undefined, true],
  ['is due until waiting ends', {}, 294.999, undefined, true],
  ['is not due from then on', {}, 295, undefined, false],
])('a heartbeat %s', (_title, state, seconds, maxAgeMs, due) => {
  expect(isHeartbeatDue(within(300, state), at(seconds), maxAgeMs)).toBe(due);
});

test.each([
  ['two thirds of the heartbeat timeout', aDrain(), 1200],
  ["two thirds of a short hook's timeout", aDrain({}, hook(30)), 20],
  ['the end of waiting', within(300), 295],
  ['the end of waiting where no heartbeat is sent', within(7200, { heartbeatAt: undefined }), 7195],
])('watching stops at %s', (_title, wait, seconds) => expect(watchLimit(wait)).toBe(at(seconds)));

describe('the wait between passes', () => {
  const failing = { failingSince: T0 };

  test.each([
    ['is a second for the first 30 s', { age: 29.999 }, 1],
    ['is 4 s from then on', { age: 30 }, 4],
    ['is 5% of the age, less a second for the pass', { age: 1000 }, 49],
    ['is under 2 minutes', { age: 43_200 }, 118],
    ['is at most a third of the heartbeat timeout', { age: 1000, state: hook(30) }, 10],
    ['ends just after the next check is due', { age: 1000, due: 1006.2 }, 7],
    ['is a second when that is overdue', { age: 1000, due: 900 }, 1],
    ['ends when waiting does', { age: 172_490 }, 5],
    ['grows with a run of faults', { age: 8, state: failing }, 8],
    ['grows to 15 s that way', { age: 25, state: failing }, 15],
    ['is spread out by the jitter then', { age: 25, state: failing, jitter: 0.5 }, 7],
    ['does not grow for an instance that Spot is reclaiming', { age: 25, state: { ...failing, reclaimedAt: at(120) } }, 1],
  ])('%s', (_title, { age, state, due = Infinity, jitter = 1 }, seconds) => {
    expect(waitSeconds(aDrain({}, state), at(age), at(due), jitter)).toBe(seconds);
  });

  test('fits 48 hours in 15,000 history events, at 9 a pass', () => {
    const drain = aDrain();
    let now = T0;
    for (let events = 9; events < 15_000; events += 9) now += waitSeconds(drain, now, Infinity, 0) * 1000;
    expect(now).toBeGreaterThanOrEqual(at(172_500));
  });
});
