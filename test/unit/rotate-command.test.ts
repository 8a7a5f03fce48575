// The flags of `rotate`, how it follows an execution, and its words.
import { expect, test } from 'vitest';
import { rotateCommand } from '../../cli/commands/rotate.ts';
import { follow } from '../../cli/rotate/execution.ts';
import { formatLeaving, formatProgress } from '../../cli/rotate/format.ts';
import { inputOf } from '../../cli/rotate/input.ts';
import { formatPlan, hasFinding, readPlan } from '../../cli/rotate/plan.ts';
import { readRotation } from '../../functions/state/rotation-input.ts';

function inputFor(flags) {
  const command = rotateCommand();
  command.parseOptions(flags.split(' '));
  return inputOf(command.opts(), Date.parse('2030-01-01T00:00:00Z'));
}

test("there is a flag for each key of the machine's input", () => {
  const keys = /The fields are (.*)\./.exec(String(readRotation({ unknown: true }, '', '', 0)))[1].split(', ');
  expect(rotateCommand().options.map((option) => option.attributeName())).toEqual(expect.arrayContaining(keys));
});

test.each([
  ['--yes', {}],
  ['--groups a,b --groups c\\,d', { groups: ['a', 'b', 'c,d'] }],
  ['--instances i-0a --select all --batch 2', { instances: ['i-0a'], select: 'all', batch: 2 }],
  ['--nodes a -l team=web --batch 25%', { nodes: ['a'], selector: 'team=web', batch: '25%' }],
  ['--soak 0 --until 2030-01-31T06:00:00Z', { soak: '0', until: '2030-01-31T06:00:00Z' }],
])('%s is the input %j', (flags, input) => expect(inputFor(flags)).toEqual(input));

test.each([
  ['--groups ', '--groups must be a list'],
  ['--select old', '--select must be "stale" or "all"'],
  ['--instances a', '--instances must be'],
  ['--selector ==', '--selector must be a label selector'],
  ['--batch 101%', '--batch must be'],
  ['--soak soon', '--soak must be a duration'],
  ['--until 2030-01-31T06:00', 'a time with its zone'],
  ['--until 2029-01-31T06:00:00Z', '--until must be in the future'],
])('`%s` is refused', (flags, message) => expect(() => inputFor(flags)).toThrow(message));

test('follows a rotation into the execution that carries it on, which may not show at once', async () => {
  const ending = (outcome, successor) => {
    const input = JSON.stringify({ report: { outcome, message: '' }, next: { successor } });
    return { events: [{ type: 'ExecutionSucceeded' }, { stateEnteredEventDetails: { input } }] };
  };
  const replies = [ending('continued', 'second'), undefined, ending('rotated')];
  const missing = Object.assign(new Error('No.'), { name: 'ExecutionDoesNotExist' });
  const states = { send: async () => replies.shift() ?? Promise.reject(missing) };
  const pace = { signal: new AbortController().signal, onFault() {} };
  const seen = await Array.fromAsync(follow({ states }, { machines: { rotate: 'a:stateMachine:m' } }, 'first', pace));
  expect(seen).toMatchObject([{ status: 'RUNNING' }, { arn: 'a:execution:m:second', outcome: 'rotated' }]);
});

test("a plan stays short and plain, and an earlier release's is read", () => {
  const batches = Array.from({ length: 40 }, () => Array.from({ length: 50 }, (_, at) => `i-${at}`));
  const blockers = [{ by: 'a policy', reason: 'No.\x1b[2J\nFine' }];
  const plan = readPlan({ message: 'Sum.', plan: [{ group: 'g', batches, warm: [], total: 2000 }], blockers });
  expect(formatPlan(plan).slice(-5)).toEqual([
    '  Batch 15: i-0, i-1, i-2, i-3, i-4, and 45 more',
    '  and 25 more',
    'It would wait for, and stop at:',
    '  a policy: No. [2J Fine',
    'Sum.',
  ]);
});

test.each([
  ['goesDown', true],
  ['lost', false],
])('a finding in %s fails a dry run: %s', (list, fails) => {
  expect(hasFinding(readPlan({ message: '', nodes: [{ instance: 'i-0a', node: 'a', [list]: ['web'] }] }))).toBe(fails);
});

test('progress may pass the plan', () => {
  const state = { report: { replaced: 3 }, next: { step: 'retire' } };
  expect(formatProgress({ state }, 2)).toMatchObject({ step: '3 of 3 replaced. Drain and terminate' });
});

test("the command that pauses a rotation keeps a group's name from the shell", () => {
  const [, , pause] = formatLeaving({ name: 'r', arn: 'arn' }, ["it's $(x)"], {
    region: 'eu-west-1',
    profile: 'my ops',
  });
  expect(pause).toContain(`--profile 'my ops' --tags '[{"ResourceId":"it'\\''s $(x)",`);
});

test('no pause is offered where the release would ignore the tag', () => {
  const order = { kind: 'operator', select: 'stale', batch: { size: 1, percent: false }, dryRun: false };
  const state = { memory: { order, name: 'r', startedAt: 0 } };
  expect(formatLeaving({ name: 'r', arn: 'arn', state }, ['g'], { region: 'r' })[1]).toContain('cannot pause');
});
