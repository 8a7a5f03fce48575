import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Activity } from '../../testbed/time/activity.ts';
import { Clock, realSleep } from '../../testbed/time/clock.ts';
import { Pacer } from '../../testbed/time/pacer.ts';

const HOUR = 3600_000;

function setUp(participants = []) {
  const clock = new Clock();
  const activity = new Activity();
  onTestFinished(clock.install());
  return { clock, activity, pacer: new Pacer(clock, activity, participants) };
}

test('jumps through every kind of timer in order, and Date follows', async () => {
  const { pacer } = setUp();
  const start = Date.now();
  const hours = [];
  const note = () => hours.push(Math.floor((Date.parse(new Date().toISOString()) - start) / HOUR));
  setTimeout(note, 3 * HOUR);
  AbortSignal.timeout(HOUR).addEventListener('abort', note);
  clearTimeout(setTimeout(note, 2 * HOUR));
  await pacer.during(sleep(1000 * HOUR).then(note));
  expect(hours).toEqual([1, 3, 1000]);
});

test('does not jump while the testbed or a participant is at work', async () => {
  let idle = false;
  const { pacer, clock, activity } = setUp([{ idleUntil: async () => (idle ? Number.POSITIVE_INFINITY : undefined) }]);
  const done = pacer.during(sleep(HOUR));
  await realSleep(50);
  const end = activity.begin();
  idle = true;
  await realSleep(50);
  expect(clock.offsetMs).toBe(0);
  end();
  await done;
  expect(clock.offsetMs).toBeGreaterThan(HOUR / 2);
});

test("jumps no further than a participant's next timer", async () => {
  const due = Date.now() + HOUR;
  const { pacer } = setUp([{ idleUntil: async () => due }]);
  setTimeout(() => {}, 5 * HOUR);
  await pacer.runUntil(() => Date.now() >= due);
  expect(Date.now()).toBeLessThan(due + HOUR);
});
