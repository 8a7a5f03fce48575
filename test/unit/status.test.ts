// What `status` makes of histories and instances, and how it lays that out.
import { describe, expect, test } from 'vitest';
import { readProgress } from '../../cli/account/executions.ts';
import { progressIn } from '../../cli/account/history.ts';
import { fitScreen } from '../../cli/follow/screen.ts';
import { endedIn, failedRotations, latestOf, runningIn, worthReading } from '../../cli/status/choose.ts';
import { executionEntry, failedRotationFor, memberEntry, rotationEntryFor } from '../../cli/status/entries.ts';
import { formatChanges, formatStatus } from '../../cli/status/format.ts';
import { readWanted } from '../../cli/status/resolve.ts';
import { exitStatusOf } from '../../cli/status/run.ts';
import { describeIdle } from '../../cli/status/subject.ts';

const report = { outcome: 'draining', message: 'Waiting.' };
const entered = { type: 'TaskStateEntered', stateEnteredEventDetails: { input: JSON.stringify({ report }) } };
const failed = { type: 'TaskFailed', taskFailedEventDetails: { error: 'Lambda.Unknown' } };
const listed = (more) => ({
  machine: 'drain',
  name: 'i-0a-x',
  arn: 'arn',
  status: 'RUNNING',
  startedAt: 1000,
  ...more,
});
const member = (state, more) => ({ id: 'i-0a', group: 'workers', state, managed: true, ...more });

test.each([
  ['has no state yet', [{ type: 'ExecutionStarted' }], { status: 'RUNNING', message: 'It has just started.' }],
  ['is in a pass', [{ type: 'TaskStarted' }, entered, failed], { status: 'RUNNING', message: 'Waiting.' }],
  ['retries its task', [failed, entered], { message: expect.stringContaining('failed with Lambda.Unknown') }],
  ['was stopped', [{ type: 'ExecutionAborted' }, entered], { status: 'ABORTED', outcome: 'aborted' }],
  ['was redriven', [entered, { type: 'ExecutionRedriven' }, { type: 'ExecutionFailed' }], { status: 'RUNNING' }],
  [
    'broke',
    [{ type: 'ExecutionFailed', executionFailedEventDetails: { error: 'States.Runtime', cause: 'Why.' } }, entered],
    { status: 'FAILED', outcome: 'States.Runtime', message: 'Why.' },
  ],
])('reads an execution that %s', (_how, events, expected) => expect(progressIn(events)).toMatchObject(expected));

test('reads only the end of an endless history', async () => {
  let calls = 0;
  const states = { send: async () => ({ events: [failed], nextToken: String(++calls) }) };
  expect([(await readProgress({ states }, 'arn')).status, calls]).toEqual(['RUNNING', 4]);
});

test('a Spot drain has its nearest limit, and ends two minutes after the warning', () => {
  const message = 'Waiting for a, until 1970-01-01T00:01:50Z, and for b, until 1970-01-01T00:00:30Z.';
  const event = { time: '1970-01-01T00:00:01Z', detail: { 'instance-id': 'i-0a' } };
  const state = { report, event, memory: { spot: { group: 'workers' } } };
  expect(executionEntry(listed({ machine: 'interruption' }), { status: 'RUNNING', message, state })).toMatchObject({
    group: 'workers',
    until: '1970-01-01T00:00:30Z',
    deadline: '1970-01-01T00:02:01Z',
  });
});

test.each([
  ['InService', [], undefined],
  ['Warmed:Pending:Retained', [], 'retained'],
  ['Terminating:Wait', ['drain'], undefined],
  ['Terminating:Wait', ['interruption', 'launch'], 'unanswered'],
  ['Warmed:Pending:Wait', ['launch'], undefined],
])('an instance in %s with the executions %j is %s', (state, machines, kind) => {
  const running = machines.map((machine) => listed({ machine }));
  expect(memberEntry(member(state), running)?.kind).toBe(kind);
});

test.each([
  [undefined, 'has been terminated'],
  [member('Terminating'), 'has not reached our hook'],
  [member('Terminating:Proceed'), 'past our hook'],
  [member('Pending'), 'on its way into service'],
  [member('Standby'), 'rests in Standby'],
])('says why nothing drains %j', (idle, text) => expect(describeIdle(idle)).toContain(text));

describe('a rotation, for one instance', () => {
  const drain = { startedAt: 0, visitedAt: 0, memory: { graceEndsAt: 9000 } };
  const order = { kind: 'operator', select: 'stale', batch: { size: 1, percent: false }, dryRun: false };
  const entryFor = (work, groups = []) => {
    const all = { group: 'workers', phase: 'drain', phaseAt: 0, ledger: {}, ...work };
    const state = { report, memory: { order, name: 'r', startedAt: 0, groups, work: all } };
    return rotationEntryFor(member('InService'), listed({ machine: 'rotate' }), {
      status: 'RUNNING',
      message: '',
      state,
    });
  };

  test.each([
    [{}, undefined, 'not in the present batch'],
    [{ group: 'batch' }, undefined, 'yet to come to its group'],
    [{ awaited: ['i-0a'] }, 'i-0a', 'new capacity'],
    [{ leaving: [{ id: 'i-0a' }] }, 'i-0a', 'has not begun'],
    [{ leaving: [{ id: 'i-0a', drain, emptied: true }] }, 'i-0a', 'once its workloads are back'],
  ])('%j', (work, instance, text) => {
    expect(entryFor(work, ['workers'])).toMatchObject({ instance, message: expect.stringContaining(text) });
  });

  test('tells of a drain that its own sentence leaves out', () => {
    const message = expect.stringContaining('It is being drained.');
    expect(entryFor({ leaving: [{ id: 'i-0a', drain }] })).toMatchObject({ message, until: '1970-01-01T00:00:09Z' });
  });

  test('is left out if it is for other groups', () => expect(entryFor({ group: 'batch' })).toBeUndefined());
});

test('rotations and Spot drains come first, and then the oldest', () => {
  const all = ['launch', 'drain', 'interruption', 'rotate'].map((machine, startedAt) => listed({ machine, startedAt }));
  expect(runningIn(all).map(({ machine }) => machine)).toEqual(['rotate', 'interruption', 'launch', 'drain']);
});

test("successes, dry runs and other clusters' Spot warnings hide no failure", () => {
  const ended = (name, endedAt, more) => listed({ name, endedAt, status: 'SUCCEEDED', ...more });
  const all = [
    ended('red', 1, { status: 'FAILED' }),
    ...[2, 3, 4, 5].map((at) => ended(`green-${at}`, at)),
    ended('plan-1', 6, { machine: 'rotate' }),
    ended('foreign', 7, { machine: 'interruption', outcome: 'ignored' }),
  ];
  expect(latestOf(worthReading(endedIn(all))).map(({ name }) => name)).toEqual([
    'green-5',
    'green-4',
    'green-3',
    'red',
  ]);
});

test.each([
  ['i-0a', { instance: 'i-0a' }],
  ['node/ip-10-0-0-1.ec2.internal', { node: 'ip-10-0-0-1.ec2.internal' }],
  ['i-0a.ec2.internal', { instance: 'i-0a', node: 'i-0a.ec2.internal' }],
  ['i-love-this-node', { node: 'i-love-this-node' }],
])('the argument %s', (given, expected) => expect(readWanted(given)).toEqual(expected));

test.each([
  ['the cluster, after a failure', undefined, [], 0],
  ['one node, after a failure', {}, [], 1],
  ['one node that is in work again', {}, [{ kind: 'drain', instance: 'i-0a' }], 0],
])('the exit status for %s', (_case, subject, open, status) => {
  expect(exitStatusOf({ subject, open, latest: [{ instance: 'i-0a', status: 'FAILED' }] })).toBe(status);
});

test.each([
  ['a harmless drain hides no failed launch', ['drain SUCCEEDED', 'launch FAILED'], 1],
  ["a hook's drain hides no failed Spot drain", ['drain SUCCEEDED', 'interruption FAILED'], 1],
  ['a failure from before it last entered service is over', ['launch SUCCEEDED', 'drain FAILED'], 0],
])('%s', (_title, ends, expected) => {
  const latest = ends.map((end) => end.split(' ')).map(([kind, status]) => ({ instance: 'i-0a', kind, status }));
  expect(exitStatusOf({ subject: {}, open: [], latest })).toBe(expected);
});

describe('a rotation that has failed', () => {
  const subject = { instance: 'i-0a', node: 'a', group: 'workers' };
  const times = { startedAt: '1970-01-01T00:00:10Z', endedAt: '1970-01-01T00:00:20Z' };

  test.each([
    ['names the instance', 'It stopped at i-0a.', [], { instance: 'i-0a' }],
    ['ran when its drain began', 'Overridden: default/web', [listed({ startedAt: 15_000 })], { instance: 'i-0a' }],
    ['stopped on its group', 'Group workers: i-0ab never joined.', [], {}],
    ['is about others', 'Group batch: i-0ab took a while.', [listed({ startedAt: 25_000 })], undefined],
  ])('%s', (_title, message, own, expected) => {
    const entry = failedRotationFor({ kind: 'rotate', message, ...times }, subject, own);
    expect(entry && { instance: entry.instance }).toEqual(expected);
  });

  test('is read if it is among the latest, or ran at the time', () => {
    const rotation = (startedAt, status) => listed({ machine: 'rotate', startedAt, endedAt: startedAt + 5, status });
    const all = [
      rotation(50, 'FAILED'),
      ...[40, 30].map((at) => rotation(at, 'SUCCEEDED')),
      rotation(20, 'FAILED'),
      rotation(10, 'ABORTED'),
    ];
    expect(failedRotations(all, [listed({ startedAt: 12 })]).map(({ startedAt }) => startedAt)).toEqual([50, 10]);
  });

  test.each([
    [{ latest: [{ kind: 'rotate' }] }, 'Mend what stopped'],
    [{ open: [{ kind: 'rotate' }] }, 'may come to it'],
    [{}, 'To replace it'],
  ])('or still runs is not advised again: %j', (entries, text) => {
    expect(describeIdle(member('InService'), entries)).toContain(text);
  });
});

test.each([
  ['It is being drained.', true],
  ['It is new capacity for the present batch.', false],
])('in a blocked rotation, a node of which "%s" is offered a pause: %s', (own, isOffered) => {
  const open = [{ kind: 'rotate', instance: 'i-0a', message: `${own} Waiting for 1 pod that cannot be evicted yet.` }];
  const status = {
    stacks: ['s'],
    at: '2030-01-01T00:00:00Z',
    subject: { instance: 'i-0a', node: 'a' },
    open,
    latest: [],
  };
  expect(formatStatus(status).join().includes('/pause=true')).toBe(isOffered);
});

test('a log gets a line for a change, and none for the passing of time', () => {
  const open = [{ kind: 'drain', instance: 'i-0a', message: 'One.', startedAt: '2030-01-01T00:00:00Z' }];
  const earlier = { cluster: 'c', region: 'r', stacks: ['s'], at: '2030-01-01T00:00:00Z', open, latest: [] };
  const later = { ...earlier, at: '2030-01-01T00:05:00Z' };
  expect(formatChanges(earlier, later)).toEqual([]);
  expect(formatChanges(earlier, { ...later, open: [{ ...open[0], message: 'Two.' }] })).toEqual([
    '2030-01-01T00:05:00Z Draining i-0a: Two.',
  ]);
});

test.each([
  [8, ['head', 'a long message', 'https://a', 'another message', 'https://b']],
  [7, ['head', 'a long message', 'https://a', 'another message']],
  [6, ['head', 'a long message', 'https://a', 'another m…']],
  [4, ['head', 'a long me…', '…']],
])('a screen of %i rows', (rows, expected) => {
  const lines = ['head', 'a long message', 'https://a', 'another message', 'https://b'];
  expect(fitScreen(lines, { columns: 10, rows })).toEqual(expected);
});
