import { describe, expect, test } from 'vitest';
import {
  decideRotationFault,
  endedRotation,
  endOf,
  goOn,
  invalidInput,
  ongoingRotation,
  poll,
} from '../../functions/policy/rotation/index.ts';
import { readRotation } from '../../functions/state/rotation-input.ts';
import { aRotation, at, frozen, someSettings, someWork, T0 } from '../support/policy.ts';

const identity = frozen({ execution: 'this', machine: 'arn' });

describe('a rotation with no group left', () => {
  const dryRun = { order: { dryRun: true }, plan: [{ total: 2 }, { total: 3 }] };
  const rollback = { order: { kind: 'heal' } };
  const left = ['i-1 stays.', 'i-2 stays.'];
  const LEFT = 'Left as it is: i-1 stays. i-2 stays.';
  const STOPPED = 'Why. The rotation stopped after replacing 1 instance, and was rolled back.';

  test.each([
    ['rotated', 'counts what it replaced', { replaced: 2 }, 'Replaced 2 instances, and none is left to replace.'],
    ['rotated', 'says what it left', { left }, `Replaced 0 instances, and none is left to replace. ${LEFT}`],
    [
      'paused',
      'says what is left',
      { replaced: 1, remaining: 2, left: ['Why.'] },
      'Replaced 1 instance, and paused with 2 to go. Why.',
    ],
    ['stopped', 'stays so though an earlier group paused', { stop: 'Why.', replaced: 1, remaining: 2 }, STOPPED],
    ['stopped', 'says why', { stop: 'Why.', replaced: 1 }, STOPPED],
    [
      'stopped',
      'names the groups that it did not begin',
      { stop: 'Why.', replaced: 1, left, groups: ['a', 'b'] },
      `${STOPPED} ${LEFT} Not begun: a; b.`,
    ],
    [
      'planned',
      'counts over all groups',
      dryRun,
      'A rotation would replace 5 instances. Nothing blocks it now. Nothing was changed.',
    ],
    [
      'planned',
      'names its blockers',
      { ...dryRun, blockers: [{ by: 'a PDB' }, { by: 'a policy' }] },
      'A rotation would replace 5 instances. It would wait for: a PDB; a policy. Nothing was changed.',
    ],
    [
      'healed',
      'says how to finish',
      { ...rollback, stop: 'Why.', left },
      `Why. The group is rolled back. Start the rotation again to finish it. ${LEFT}`,
    ],
    ['ignored', 'rolled nothing back', rollback, 'The group needs no rollback, or another rotation has taken it over.'],
  ])('is %s, and %s', (outcome, _title, rotation, message) => {
    expect(endOf(aRotation(rotation))).toEqual({ outcome, message });
  });
});

describe('an execution', () => {
  const done = { replaced: 2, remaining: 3, notes: ['A note.'], left: ['i-1 stays.'] };
  const planned = { plan: [{ total: 2 }], blockers: [{ by: 'a PDB' }], nodes: [{ node: 'a' }], notes: ['A note.'] };

  test.each([
    ['rotated', true, done],
    ['paused', true, done],
    ['planned', true, planned],
    ['healed', true, done],
    ['ignored', true, done],
    ['refused', false, done],
    ['stopped', false, done],
    ['failed', false, done],
  ])('that ends as %s (succeeded: %s) reports what is relevant, and keeps no state', (outcome, succeeded, facts) => {
    expect(endedRotation(identity, frozen({ outcome, message: 'Why.' }), aRotation({ ...done, ...planned }))).toEqual({
      ...identity,
      report: { outcome, message: 'Why.', ...facts },
      next: { done: true, succeeded, waitSeconds: 0 },
    });
  });

  test('with a wrong input fails, and says that nothing was changed', () => {
    expect(endedRotation(identity, invalidInput('batch is wrong.'))).toMatchObject({
      report: { outcome: 'invalid-input', message: 'batch is wrong. Nothing was changed.' },
      next: { done: true, succeeded: false },
    });
  });
});

describe('the next pass', () => {
  const afterPass = (rotation, progress, passAt, now = passAt) =>
    ongoingRotation(identity, aRotation({ dueAt: T0, ...rotation }), frozen(progress), frozen({ passAt, now }));

  test('follows progress in a second, with the state as it is', () => {
    expect(
      afterPass({ replaced: 2, groups: [], work: someWork({ phase: 'drain' }) }, goOn('Did it.'), T0, at(7)),
    ).toEqual({
      ...identity,
      report: { outcome: 'rotating', message: 'Did it.', replaced: 2 },
      next: { done: false, succeeded: false, waitSeconds: 1, step: 'retire' },
      memory: expect.objectContaining({ replaced: 2, dueAt: at(8), events: 9 }),
    });
  });

  test.each([
    ['polls a new wait after 5 s', 0, undefined, 5],
    ['polls after a tenth of the age, rounded up', 101, undefined, 11],
    ['polls at least every 30 s', 3600, undefined, 30],
    ['comes when the time is up', 3600, at(3606.5), 7],
    ['comes in a second when that is past', 3600, at(3000), 1],
  ])('%s', (_title, now, until, waitSeconds) => {
    expect(afterPass({}, poll('a node', T0, until), at(now))).toMatchObject({
      report: { message: 'Waiting for a node.' },
      next: { waitSeconds },
    });
  });

  test.each([
    ['counts 9 history events after a pass that was on time', 100, 2.499, 109],
    ['counts 27 after one so late that it may have been retried', 100, 2.5, 127],
    ['stays in this execution below 22,000 events', 21_990, 0, 21_999],
  ])('%s', (_title, events, late, total) => {
    expect(afterPass({ events }, goOn(''), at(late), at(40))).toMatchObject({
      next: { done: false },
      memory: { events: total },
    });
  });

  test('is left to a new execution at 22,000 events', () => {
    const state = afterPass({ events: 21_991, part: 1, replaced: 2 }, goOn(''), T0);
    const message = `The rotation is not over. It goes on in the execution ${state.next.successor}.`;
    expect(state).toMatchObject({
      report: { outcome: 'continued', message, replaced: 2 },
      next: { done: true, succeeded: true, successor: expect.stringMatching(/^first-part3-[0-9a-f]{12}$/) },
      memory: { events: 0, part: 2, predecessor: 'this' },
    });
  });

  test.each([
    ['no pass', 0, 9],
    ['every pass', 480_000, 27],
  ])('is handed over within the history limit when %s is retried', (_title, lateMs, eventsPerPass) => {
    let state = { memory: aRotation(), next: {} };
    let events = 0;
    for (; !state.next.done && events < 25_000; events += eventsPerPass) {
      const now = (state.memory.dueAt ?? T0) + lateMs;
      state = ongoingRotation(identity, state.memory, { message: '', waitSeconds: 5 }, { passAt: now, now });
    }
    expect(events).toBeGreaterThan(20_000);
    expect(events).toBeLessThan(24_000);
    expect(readRotation({ resume: state.memory }, state.next.successor, '', 0)).toMatchObject({ predecessor: 'this' });
  });
});

describe('a run of faults', () => {
  const GAVE_UP =
    "Gave up after failing since 2026-12-01T10:00:00Z (timed out). Check the function's log, its rights and its way to the cluster.";
  const STUCK = `Group workers could not be put back, which the sweeper will try again. ${GAVE_UP}`;
  const waits = (since, until, clock) => ({
    message: `Waiting for a fault to clear (timed out), until 2026-12-01T${clock}Z.`,
    ...{ since: at(since), until: at(until) },
  });
  const fails = (message) => ({ outcome: 'failed', message });
  const during = (phase) => ({ work: someWork({ phase }) });

  test.each([
    ['is waited out for drain.timeout', { now: 59.999 }, waits(0, 60, '10:01:00')],
    ['begins with its first fault', { failingSince: undefined }, waits(60, 120, '10:02:00')],
    ['is waited out for 15 minutes if that is unlimited', { timeoutSeconds: null }, waits(0, 900, '10:15:00')],
    ['then fails a rotation between groups', { replaced: 2 }, fails(`${GAVE_UP} Replaced so far: 2.`)],
    ['then fails one that has claimed no group', during('queue'), fails(`${GAVE_UP} Replaced so far: 0.`)],
    ['then stops one that is under way', during('drain'), { stop: GAVE_UP, ...during('drain') }],
    ['then leaves a rollback to the sweeper', during('restore'), fails(STUCK)],
    ['keeps the reason for that rollback', { ...during('shed'), stop: 'Why.' }, fails(`Why. ${STUCK}`)],
  ])('%s', (_title, { now = 60, timeoutSeconds = 60, ...fields }, decision) => {
    const { drain } = someSettings({ drain: { timeoutSeconds } });
    const rotation = aRotation({ failingSince: T0, ...fields });
    expect(decideRotationFault('timed out', rotation, drain, at(now))).toEqual(decision);
  });
});

test.each([
  ['rotated', ['a'], 'forced', 'Over. Overridden: a.'],
  ['healed', ['a', 'b', 'c'], 'forced', 'Over. Overridden: a; b; c.'],
  ['stopped', ['a', 'b', 'c', 'd'], 'stopped', 'Over. Overridden: a; b; c; and more.'],
])('a rotation that is %s after overriding %j fails as %s', (found, overrides, outcome, message) => {
  const ended = endedRotation(identity, { outcome: found, message: 'Over.' }, aRotation({ overrides }));
  expect(ended).toMatchObject({ report: { outcome, message }, next: { succeeded: false } });
});
