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
    [{ batch: 3 }, { batch: { size: 3, percent: false } }],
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

  test.each([[null], [[]], ['workers']])('%j is no object', (input) => {
    expect(read(input)).toMatch(/^The input must be a JSON object/);
  });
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
