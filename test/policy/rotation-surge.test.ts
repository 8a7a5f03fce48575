// In a surge record, `extra` is what is ours to take back, and `pending` a change that may or may not have been made.
import { describe, expect, test } from 'vitest';
import { moved, raising, reconcile, restoredMax } from '../../functions/policy/rotation/index.ts';
import { formatSurge, parseSurge } from '../../functions/state/surge.ts';
import { aSurge, frozen } from '../support/policy.ts';

describe('a surge record', () => {
  const added = { extra: 2, desired: 7 };
  const raise = { desired: 5, pending: 2 };
  const withdrawal = { ...added, pending: -2 };

  // The columns: the record, desired capacity now, how many of the batch have left, and what changes in the record.
  test.each([
    ['counts a raise that was made before a crash', raise, 7, 0, { extra: 2, desired: 7, seq: 1 }],
    ['counts it under a scale-out', raise, 8, 0, { extra: 2, desired: 8, seq: 2 }],
    ['forgets a raise that was not made', raise, 5, 0, { seq: 1 }],
    ['does not take a smaller scale-out for it', raise, 6, 0, { seq: 1 }],
    ['counts a withdrawal that was made', withdrawal, 5, 0, { extra: 0, desired: 5, seq: 1 }],
    ['counts it under a scale-in', withdrawal, 4, 0, { extra: 0, desired: 5, seq: 1 }],
    ['forgets a withdrawal that was not made', withdrawal, 7, 0, { seq: 1 }],
    ['counts a decrement that was made before a crash', added, 6, 1, { extra: 1, desired: 6, seq: 1 }],
    ['counts no more decrements than capacity fell', added, 6, 2, { extra: 1, desired: 6, seq: 1 }],
    ['is untouched when the group replaces an old instance', added, 7, 1, {}],
    ["leaves an autoscaler's scale-out to it", added, 9, 1, { desired: 9, seq: 1 }],
    ["leaves an autoscaler's scale-in elsewhere to it", added, 5, 0, { desired: 5, seq: 1 }],
    ['takes a fall that nobody watched as ours', added, 3, Infinity, { extra: 0, desired: 3, seq: 1 }],
    ['is untouched while nothing is added', { desired: 7 }, 3, 1, {}],
  ])('%s', (_title, before, desired, departed, change) => {
    expect(reconcile(aSurge(before), desired, departed)).toEqual(aSurge({ ...before, pending: 0, ...change }));
  });

  test('never owes less than nothing', () => {
    expect(moved(aSurge(added), -3)).toEqual(aSurge({ extra: 0, desired: 4, seq: 1 }));
  });

  test('fits a tag and is read back, and a spoiled tag means that nothing was added', () => {
    const full = aSurge({ seq: 99_999, desired: 4, pending: -500, since: 1.8e12, maxWas: 4, maxFrom: 5, maxTo: 7 });
    expect(formatSurge(full)).toMatch(/^[\w =-]{1,256}$/);
    expect(parseSurge(formatSurge(full))).toEqual(full);
    expect(parseSurge('extra=many desired=1.5')).toEqual({ seq: 0, extra: 0, desired: 0, pending: 0, since: 0 });
  });
});

describe("a group's maximum", () => {
  const once = { maxWas: 4, maxFrom: 4, maxTo: 5 };
  const twice = { maxWas: 4, maxFrom: 5, maxTo: 7 };

  test.each([
    ['stays when a raise of 3 from 4 just fits', {}, 7, {}],
    ['is raised as far as needed, and remembered', {}, 6, { maxWas: 6, maxFrom: 6, maxTo: 7 }],
    ['is remembered from before the first of two raises', once, 5, twice],
    ['is remembered anew when someone has set another', once, 6, { maxWas: 6, maxFrom: 6, maxTo: 7 }],
  ])('%s', (_title, before, max, after) => {
    const announced = aSurge({ seq: 1, desired: 4, pending: 3, ...after });
    expect(raising(aSurge(before), frozen({ desired: 4, max }), 3)).toEqual(announced);
  });

  test.each([
    ['goes back after two raises', twice, { desired: 4, max: 7 }, 4],
    ['goes back when the second was never made', twice, { desired: 4, max: 5 }, 4],
    ['never goes below desired capacity', twice, { desired: 6, max: 7 }, 6],
    ['stays when someone has set another', twice, { desired: 4, max: 20 }, 20],
    ['stays when we never raised it', {}, { desired: 4, max: 7 }, 7],
  ])('%s', (_title, surge, group, max) => {
    expect(restoredMax(aSurge(surge), frozen(group))).toBe(max);
  });
});
