import { describe, expect, test } from 'vitest';
import { parseSelector } from '../../functions/model/index.ts';
import { invalidInput } from '../../functions/policy/rotation/index.ts';
import { executionName } from '../../functions/state/execution-names.ts';
import { readRotation } from '../../functions/state/rotation-input.ts';

const read = (input) => readRotation(input, 'name', 'us-east-1', 0);

describe("an operator's input", () => {
  test.each([
    [{}, { kind: 'operator', select: 'stale', batch: { size: 1, percent: false }, dryRun: false }],
    [{ groups: ['b', 'a', 'b'] }, { groups: ['b', 'a'] }],
    [{}, { usualBatch: true, soakSeconds: undefined, until: undefined }],
    [{ batch: 1 }, { usualBatch: false }],
    [{ batch: 3 }, { batch: { size: 3, percent: false } }],
    [{ nodes: ['ip-10-0-0-1.ec2.internal', 'b', 'b'] }, { nodes: ['ip-10-0-0-1.ec2.internal', 'b'] }],
    ...['5m', 'PT5M', 300, '300'].map((soak) => [{ soak }, { soakSeconds: 300 }]),
    [{ soak: 0 }, { soakSeconds: 0 }],
    [{ batch: '25%' }, { batch: { size: 25, percent: true } }],
    [
      { select: 'all', dryRun: true },
      { select: 'all', dryRun: true },
    ],
  ])('%j is read', (input, order) => {
    expect(read(input).order).toMatchObject(order);
  });

  test.each([
    ...[0, -1, 1.5, '0%', '101%', 'half', null, [1]].map((value) => ['batch', value]),
    ...[[], 'workers', [1], ['']].map((value) => ['groups', value]),
    ...[[], ['node-a'], 'i-0a'].map((value) => ['instances', value]),
    ...['', {}, 5, 'a b', 'a=b,', 'a in ()', { a: 1 }, { matchLabels: { a: 'b' } }].map((value) => ['selector', value]),
    ...[[], 'a', [''], [1], ['node/a'], Array(1001).fill('a')].map((value) => ['nodes', value]),
    ...['soon', '', -1, '-5m', '366d', true, null].map((value) => ['soak', value]),
    ...['tomorrow', '06:00', '-1h', 1_900_000_000, null].map((value) => ['until', value]),
    ...['2030-01-31', '2030-01-31T06:00:00', '2030-02-30T06:00:00Z'].map((value) => ['until', value]),
    ['unattended', true],
    ['select', 'old'],
    ['dryRun', 'true'],
    ['dryrun', true],
    ['kind', 'heal'],
    ['constructor', 1],
    ['resume', {}],
  ])('is refused with the name of %s, given %j', (field, value) => {
    const message = expect.stringMatching(new RegExp(`^${field} `));
    expect(invalidInput(read({ [field]: value }))).toEqual({ outcome: 'invalid-input', message });
  });

  test.each([
    ['4h', '2030-01-31T06:00:00Z'],
    [90, '2030-01-31T02:01:30Z'],
    [0, '2030-01-31T02:00:00Z'],
    ['2030-01-31T06:00:00Z', '2030-01-31T06:00:00Z'],
    ['2030-01-31T06:00Z', '2030-01-31T06:00:00Z'],
    ['2030-01-31T06:00:00.500Z', '2030-01-31T06:00:00.500Z'],
    ['2030-01-31T06:00:00+01:00', '2030-01-31T05:00:00Z'],
    ['1970-01-01T00:00:00Z', '1970-01-01T00:00:00Z'],
  ])('at 02:00, an "until" of %j is %s', (until, time) => {
    const { order } = readRotation({ until }, 'name', 'us-east-1', Date.parse('2030-01-31T02:00:00Z'));
    expect(order.until).toBe(Date.parse(time));
  });

  test.each([[null], [[]], ['workers']])('%j is no object', (input) => {
    expect(read(input)).toMatch(/^The input must be a JSON object/);
  });
});

test.each([
  ['the sweeper starts', { due: 'workers' }, true],
  ['an operator starts', { groups: ['workers'] }, false],
  ['a maintenance notice starts', { event: { source: 'aws.health', detail: {} } }, false],
])('a rotation that %s (%j) is bound by windows: %s', (_who, input, bound) => {
  expect(Boolean(read(input).order.unattended)).toBe(bound);
});

test.each([
  ['a=b', [['a', 'In', ['b']]]],
  ['example.com/a == b', [['example.com/a', 'In', ['b']]]],
  ['a!=', [['a', 'NotIn', ['']]]],
  [
    'a in (b, c),!d',
    [
      ['a', 'In', ['b', 'c']],
      ['d', 'DoesNotExist', []],
    ],
  ],
  [
    'a, b notin (c)',
    [
      ['a', 'Exists', []],
      ['b', 'NotIn', ['c']],
    ],
  ],
  [{ a: 'b' }, [['a', 'In', ['b']]]],
])('the selector %j is read as kubectl reads it', (selector, terms) => {
  expect(parseSelector(selector)).toEqual(terms.map(([key, operator, values]) => ({ key, operator, values })));
});

describe('a maintenance notice', () => {
  const id = 'i-0a1b2c3d4e5f60001';
  const entity = { entityValue: id, status: 'PENDING' };
  const detail = { statusCode: 'upcoming', eventRegion: 'us-east-1', affectedEntities: [entity] };

  test.each([
    ['an id', {}, [id]],
    ['an ARN', { affectedEntities: [{ entityValue: `arn:aws:ec2:us-east-1:111122223333:instance/${id}` }] }, [id]],
    ['only resources', { affectedEntities: undefined }, ['i-0b']],
    ['a host', { affectedEntities: [{ entityValue: 'h-0123' }] }, []],
    ['an entity that is resolved', { affectedEntities: [{ ...entity, status: 'RESOLVED' }] }, []],
    ['a closed event', { statusCode: 'closed' }, []],
    ['another region', { eventRegion: 'us-west-2' }, []],
  ])('with %s', (_, change, ids) => {
    const event = { source: 'aws.health', resources: ['i-0b'], detail: { ...detail, ...change } };
    expect(read({ event }).order.instances).toEqual(ids);
  });
});

test("an execution's name is valid whatever its group is called", () => {
  expect(executionName(`heal-${'a b/'.repeat(60)}`, 'abc')).toMatch(/^heal-[\w-]{71}-abc$/);
});
