// What `status` makes of histories and instances, and how it lays that out.
import { describe, expect, test } from 'vitest';
import { readProgress } from '../../cli/account/executions.ts';
import { progressIn } from '../../cli/account/history.ts';
import { fitScreen } from '../../cli/follow/screen.ts';
import { endedIn, latestOf, runningIn, worthReading } from '../../cli/status/choose.ts';
import { executionEntry, memberEntry, rotationEntryFor } from '../../cli/status/entries.ts';
import { formatChanges } from '../../cli/status/format.ts';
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
  const drain = { startedAt: 0, visitedAt: 0, memory: { running: 'default/web', graceEndsAt: 9000 } };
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
    const message = expect.stringContaining('still has default/web');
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
  expect(exitStatusOf({ subject, open, latest: [{ status: 'FAILED' }] })).toBe(status);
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
