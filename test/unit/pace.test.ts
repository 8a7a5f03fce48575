import { expect, test } from 'vitest';
import { deadlineOf, waitSeconds } from '../../functions/policy/deadlines.ts';
import { watchFor } from '../../functions/policy/drain/index.ts';
import { noticeLimitSeconds } from '../../testbed/bench/cost.ts';
import { usageOf } from '../../testbed/report/usage.ts';

const at = (seconds) => seconds * 1000;
const drain = { startedAt: 0, allowedSeconds: 48 * 3600, state: {} };
const NEVER = Number.POSITIVE_INFINITY;
/** From the end of a wait to the next pass's read of the pods. */
const PASS_SECONDS = 1;

test.each([
  [0, 2],
  [29.9, 2],
  [30, 5],
  [200, 10],
  [43_200, 120],
])('a pod that ends %d s into a drain must be noticed within %d s', (age, limit) => {
  expect(noticeLimitSeconds(age)).toBe(limit);
});

test('a pod that ends just after a pass has read the pods is noticed in time, at every age', () => {
  const late = [];
  for (let age = 0; at(age) < deadlineOf(drain); age += 0.25) {
    if (waitSeconds(drain, at(age), NEVER, 1) + PASS_SECONDS > noticeLimitSeconds(age)) late.push(age);
  }
  expect(late).toEqual([]);
});

test('a drain is watched without a break while its limit is 2 s', () => {
  const { watchUntil } = watchFor({ recheckAt: NEVER }, { drain, seen: { returnBy: NEVER }, now: 0 });
  expect(watchUntil).toBeGreaterThan(at(30));
});

test('12 hours of passes cost under 6 cents, even if each takes a second of 1 GB', () => {
  const passes = [];
  for (let now = 0; now < at(12 * 3600); now += waitSeconds(drain, now, NEVER, 0) * 1000) {
    passes.push({ gbSeconds: PASS_SECONDS });
  }
  expect(usageOf([{ transitions: 3 * passes.length }], passes, []).dollars).toBeLessThan(0.06);
});
