// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { attemptToRecord, groundsFor, isAged, openSince, reasonToPause, settingsOf } from '../../functions/policy/rotation/index.ts';
import { aRotation, at, frozen, rotating, T0 } from '../support/policy.ts';

const [MINUTE, DAY_SECONDS] = [60_000, 86_400];
const aWindow = (schedule, hours, timeZone = 'UTC') => ({ schedule, durationSeconds: hours * 3600, timeZone });
const aGroup = (tags = {}, name = 'workers') => frozen({ name, tags });

/** The spans of a UTC day in which a window is open, as seen every quarter of an hour. */
function openOn(day, windows) {
  const times = Array.from({ length: 97 }, (_, n) => Date.parse(day) + n * 15 * MINUTE);
  const isOpen = times.map((time, n) => n < 96 && openSince({ windows }, time) !== undefined);
  const edges = times.filter((_, n) => isOpen[n] !== (isOpen[n - 1] ?? false));
  return edges.map((time, n) => new Date(time).toISOString().slice(11, 16) + (n % 2 ? ' ' : '-')).join('').trim();
}

describe('a window', () => {
  const berlin = (schedule, hours) => [aWindow(schedule, hours, 'Europe/Berlin')];

  // Berlin goes from 02:00 to 03:00 on 28 March 2027, and from 03:00 to 02:00 on 31 October. Both are at 01:00 UTC.
  test.each([
    ['is open on its day', '2027-01-02', [aWindow('0 2 * * SAT', 4)], '02:00-06:00'],
    ['is closed on another', '2027-01-03', [aWindow('0 2 * * SAT', 4)], ''],
    ['stays open past midnight', '2027-01-03', [aWindow('0 22 * * SAT', 4)], '00:00-02:00'],
    ['follows its zone in winter', '2027-01-02', berlin('0 2 * * SAT', 4), '01:00-05:00'],
    ['follows its zone in summer', '2027-07-03', berlin('0 2 * * SAT', 4), '00:00-04:00'],
    ['has the weekday of its zone', '2027-01-01', [aWindow('0 2 * * SAT', 4, 'Asia/Tokyo')], '17:00-21:00'],
    ['that starts in the skipped hour opens as the clocks jump', '2027-03-28', berlin('30 2 * * SUN', 2), '01:00-03:00'],
    ['that starts in the doubled hour opens once, the first time', '2027-10-31', berlin('30 2 * * SUN', 0.5), '00:30-01:00'],
    ['that spans the change in spring keeps its length', '2027-03-28', berlin('30 1 * * SUN', 4), '00:30-04:30'],
    ['that spans the change in autumn keeps its length', '2027-10-31', berlin('0 2 * * SUN', 4), '00:00-04:00'],
    ['that starts after the change in spring has the new time', '2027-03-28', berlin('0 4 * * *', 4), '02:00-06:00'],
    ['that starts after the change in autumn has the new time', '2027-10-31', berlin('0 4 * * *', 4), '03:00-07:00'],
    ['west of Greenwich opens in spite of the skipped hour', '2027-03-14', [aWindow('0 2 * * SUN', 1, 'America/New_York')], '07:00-08:00'],
    ['west of Greenwich opens once in the doubled hour', '2027-11-07', [aWindow('0 1 * * SUN', 0.5, 'America/New_York')], '05:00-05:30'],
    ['is one of several, each in its own zone', '2027-01-02', [aWindow('0 20 * * *', 1), ...berlin('0 2 * * SAT', 1)], '01:00-02:00 20:00-21:00'],
    ['may overlap another', '2027-01-02', [aWindow('0 2 * * *', 2), aWindow('0 3 * * *', 2)], '02:00-05:00'],
    ['that outlasts its period never closes', '2027-01-02', [aWindow('0 * * * *', 2)], '00:00-00:00'],
    ['need not be given, and then any time will do', '2027-01-02', [], '00:00-00:00'],
  ])('%s', (_title, day, windows, spans) => expect(openOn(day, frozen(windows))).toBe(spans));

  test.each([[-0.001, undefined], [0, T0], [3599.999, T0], [3600, undefined]])('of an hour is, %d s after its start, open since %s', (seconds, since) => {
    expect(openSince({ windows: [aWindow('0 10 * * *', 1)] }, at(seconds))).toBe(since);
  });
});

describe('a rotation', () => {
  const [open, closed] = ['0 10 * * *', '0 2 * * *'].map((schedule) => ({ windows: [aWindow(schedule, 1)] }));
  const tagged = (value) => ({ 'eks-node-lifecycle/pause': value });

  test.each([
    ['that started by itself goes on in its window', { unattended: true }, {}, open, undefined],
    ['that started by itself pauses when its window has closed', { unattended: true }, {}, closed, /window/],
    ["of an operator's is not bound by windows", {}, {}, closed, undefined],
    ['for a maintenance notice is not bound by windows', { kind: 'maintenance' }, {}, closed, undefined],
    ['goes on before "until"', { until: T0 + 1 }, {}, {}, undefined],
    ['pauses at "until"', { until: T0 }, {}, {}, /"until".*2026-12-01T10:00:00Z/],
    ['pauses for the tag', {}, tagged('true'), open, /eks-node-lifecycle\/pause/],
    ['pauses for the tag as a person types it', {}, tagged('True '), {}, /eks-node-lifecycle\/pause/],
    ['goes on when the tag is false', {}, tagged('false'), {}, undefined],
  ])('%s', (_title, order, tags, settings, reason) => {
    expect(reasonToPause(aRotation({ order }).order, aGroup(tags), rotating(settings), T0)).toEqual(reason && expect.stringMatching(reason));
  });
});

test.each([
  ['is too old at maxAge', 60, 60, true],
  ['is not a moment before', 60, 59.999, false],
  ['never is with no maxAge', undefined, 9999 * DAY_SECONDS, false],
])('an instance %s', (_title, maxAgeSeconds, seconds, aged) => {
  expect(isAged({ launchedAt: T0 }, rotating({ maxAgeSeconds }), at(seconds))).toBe(aged);
});

describe('with the template "v2"', () => {
  const BOTH = { onDrift: true, maxAgeSeconds: 30 * DAY_SECONDS };
  const tried = (value) => aGroup(value && { 'eks-node-lifecycle/tried-template': value });
  const TIMED = 'v2 2026-12-01T10:00:00Z';

  test.each([
    ['nothing by default', {}, undefined, 0, []],
    ['drift with onDrift', { onDrift: true }, undefined, 0, ['drift']],
    ['age with maxAge, which needs no onDrift', { maxAgeSeconds: 1 }, undefined, 0, ['age']],
    ['both after a failure with another template', BOTH, 'v1 2026-12-01T10:00:00Z', 0, ['drift', 'age']],
    ['nothing for a day after a failure with this one', BOTH, TIMED, DAY_SECONDS - 1, []],
    ['age again after that day, and not for drift', BOTH, TIMED, DAY_SECONDS, ['age']],
    ['age alone where the tag has no time, as an earlier release wrote it', BOTH, 'v2', 0, ['age']],
  ])('a group is rotated for %s', (_title, settings, tag, seconds, grounds) => {
    const found = groundsFor(tried(tag), 'v2', rotating(settings), at(seconds));
    expect(Object.keys(found).filter((key) => found[key])).toEqual(grounds);
  });

  test.each([
    ['as an earlier release reads it, with onDrift alone', { onDrift: true }, undefined, 0, 'v2'],
    ['over that of another template', { onDrift: true }, 'v1', 0, 'v2'],
    ['once', { onDrift: true }, 'v2', 0, undefined],
    ['with its time under maxAge', BOTH, undefined, 0.5, TIMED],
    ['once, though the tag drops the milliseconds', BOTH, TIMED, 0.5, undefined],
    ['anew by a later rotation', BOTH, TIMED, 60, 'v2 2026-12-01T10:01:00Z'],
  ])('an attempt is recorded %s', (_title, settings, tag, seconds, value) => {
    expect(attemptToRecord(tried(tag), 'v2', rotating(settings), at(seconds))).toBe(value);
  });
});

describe('a group', () => {
  const [stack, named, keyed] = [1, 2, 3].map((soakSeconds) => rotating({ onDrift: true, maxAgeSeconds: 60, soakSeconds }));
  const FILE = frozen({ rotation: stack, byName: { batch: named }, byKey: { k1: keyed }, tagged: true });
  const key = (value) => ({ 'eks-node-lifecycle/settings': value });

  test.each([
    ['has the defaults where nothing is configured', aGroup(), true, rotating(), {}],
    ["has the stack's settings", aGroup(), true, stack],
    ['has its own by name', aGroup({}, 'batch'), true, named],
    ['has its own by the key of its deployed name', aGroup({}, 'deployed'), true, keyed],
    ['that the app defines has its own by its tag', aGroup(key('k1')), false, keyed],
    ["that the app defines has the stack's if its tag leads to none", aGroup(key('k2')), false, stack],
    ['that the app defines does not start by itself before it has its tag', aGroup(), false, { ...stack, onDrift: false, maxAgeSeconds: undefined }],
    ['that the app defines needs no tag where none has its own', aGroup(), false, stack, { rotation: stack }],
    ["that is named cannot take another's by a tag", aGroup(key('k1')), true, stack],
    ['may be called "constructor"', aGroup({}, 'constructor'), true, stack],
  ])('%s', (_title, group, isNamed, expected, file = FILE) => {
    expect(settingsOf(group, file, new Map([['deployed', 'k1']]), isNamed)).toEqual(expected);
  });
});
