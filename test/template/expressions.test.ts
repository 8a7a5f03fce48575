// The testbed's interpreter, asl-validator and cfn-lint all accept expressions for which AWS refuses a machine.
import { describe, expect, test } from 'vitest';
import { expressionFaults } from '../support/expression-faults.ts';
import { fullMachines, REGIONS } from '../support/full-machines.ts';

describe.each([undefined, ...REGIONS])('with every option on, and the region %s', (region) => {
  const machines = fullMachines(region);

  test('there are six machines', () => {
    expect(Object.keys(machines).sort()).toEqual(['drain', 'intake', 'interruption', 'launch', 'notify', 'rotate']);
  });

  test.each(Object.entries(machines))("%s keeps to AWS's rules for paths and functions", (_name, definition) => {
    expect(expressionFaults(definition)).toEqual([]);
  });

  test.each(Object.entries(machines))('%s has no expression that the rules overlook', (_name, definition) => {
    let spoiled = 0;
    const spoil = (_key, value) =>
      typeof value === 'string' && /^(\$|States\.\w+\()/.test(value) ? `${value}-${spoiled++}` : value;
    const faults = expressionFaults(JSON.parse(JSON.stringify(definition), spoil));
    expect(spoiled).toBeGreaterThan(0);
    expect(faults).toHaveLength(spoiled);
  });
});

const faultsOf = (state) => expressionFaults({ States: { 'Pick a Path': state } });
const nested = (calls) => `${'States.Array('.repeat(calls)}${')'.repeat(calls)}`;

describe('an expression', () => {
  const faultsIn = (expression) => faultsOf({ Parameters: { list: [{ 'value.$': expression }] } });

  test.each([
    '$',
    '$$.Execution.Name',
    "$['detail-type']",
    "$.a.['b c'][0].é_1",
    '$.pods[?(@.ready == true)].name',
    '$..names[1:]',
    'States.UUID()',
    "States.Format('{}-{}', $.detail['instance-id'], $.id)",
    "States.Format('a, (b) {}', $['c, d)'])",
    String.raw`States.Format('it\'s \{\} \\{}', $.a)`,
    'States.Format($.template, $.a, $.b)',
    'States.MathRandom(1, States.MathAdd($.a, -3))',
    'States.JsonMerge($.a, $.b, false)',
    nested(10),
  ])('may be %s', (expression) => expect(faultsIn(expression)).toEqual([]));

  test.each([
    ["States.Format('{}-{}', $.detail.instance-id, $.id)", '$.detail.instance-id is not a path'],
    ['States.Array(States.ArrayLength($.a:b))', '$.a:b is not a path'],
    ['$.detail.instance-id', 'needs brackets'],
    ['$.1st', 'is not a path'],
    ['$.a.', 'is not a path'],
    ["$['a]", 'is not a path'],
    ['detail.id', 'is not a path'],
    [7, 'is not a path'],
    ['States.Concat($.a, $.b)', 'no function States.Concat'],
    ['States.MathAdd(1)', 'does not take 1 arguments'],
    ['States.UUID(1)', 'does not take 1 arguments'],
    ['States.MathAdd(1 2)', 'expected a comma'],
    ['States.MathAdd(1, 2', 'expected a comma'],
    ['States.MathAdd(1, 2,)', 'expected an argument'],
    ['States.MathAdd(1, 2) + 3', 'expected the end'],
    ['States.Format("{}", $.a)', 'expected an argument'],
    ["States.Format('it's {}', $.a)", 'expected a comma'],
    [String.raw`States.Format('a\nb')`, 'can be escaped'],
    ["States.Format('{a}')", 'brace must be escaped'],
    ["States.Array('{}')", 'brace must be escaped'],
    ["States.Format('{} {}', $.a)", '2 placeholders have 1 values'],
    [String.raw`States.Format('\{\}', $.a)`, '0 placeholders have 1 values'],
    ['States.Format(1)', 'must be a string'],
    [nested(11), 'only 10 functions'],
    [`States.Array(${nested(5)}, ${nested(5)})`, 'only 10 functions'],
  ])('may not be %s', (expression, fault) => expect(faultsIn(expression)).toEqual([expect.stringContaining(fault)]));
});

describe('a state', () => {
  test.each([
    { InputPath: '$.pods[*]', ResultPath: null, OutputPath: null },
    { CausePath: "States.Format('{}', $.a)", ErrorPath: '$.b' },
    { Choices: [{ Variable: '$$.State.EnteredTime', TimestampLessThanPath: '$.until' }] },
    { Parameters: { filePath: '/tmp', Variable: 'x', price: '$5' } },
    { Result: { 'a.$': 'data', OutputPath: 'data' } },
  ])('may have %j', (state) => expect(faultsOf(state)).toEqual([]));

  test.each([
    [{ OutputPath: '$.a-b' }, '/OutputPath: $.a-b is not a path'],
    [{ InputPath: 'States.UUID()' }, 'is not a path'],
    [{ SecondsPath: null }, 'is not a path'],
    [{ SecondsPath: '$..seconds' }, 'not a reference path'],
    [{ ResultPath: '$$.a' }, 'cannot be written'],
    [{ Catch: [{ ResultPath: '$.errors[*]' }] }, '/Catch/0/ResultPath: $.errors[*] is not a reference path'],
    [{ Choices: [{ And: [{ Not: { Variable: '$.detail-type' } }] }] }, '/Not/Variable'],
    [{ Choices: [{ Variable: '$.a', StringEqualsPath: 'b' }] }, '/StringEqualsPath'],
    [{ ErrorPath: '$.a[0,1]' }, 'not a reference path'],
    [{ CausePath: 'States.Array($.a)' }, 'gives no string'],
    [{ CausePath: "States.Format('{}')" }, 'placeholders'],
    [{ ResultSelector: { 'a.$': '$.b c' } }, 'is not a path'],
    [{ Parameters: { a: 1, 'a.$': '$.a' } }, 'twice'],
    [{ Parameters: { a: '$.a' } }, 'only text'],
    [{ 'Seconds.$': '$.a' }, 'no place for an expression'],
    [{ Branches: [{ States: { Inner: { InputPath: 'a' } } }] }, '/Inner/InputPath'],
  ])('may not have %j', (state, fault) => expect(faultsOf(state)).toEqual([expect.stringContaining(fault)]));
});
