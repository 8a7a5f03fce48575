import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, CfnParameter, Stack } from 'aws-cdk-lib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { GUARDS, HOOKS_TAG, matches } from '../../functions/contract.ts';
import { configFromContext } from '../../infra/config/context.ts';
import { parseConfig } from '../../infra/config/schema.ts';
import { NodeLifecycle } from '../../infra/index.ts';
import { allows } from '../../testbed/aws/policy.ts';
import { alarmsOf } from '../support/alarms.ts';
import { scratch } from '../support/command.ts';
import { quickTemplate } from '../support/full-stack.ts';
import { createdBefore, HOOK, idsOf } from '../support/groups.ts';
import { resourcesOf, templateOf } from '../support/template.ts';

const ENTRIES = [
  { tags: { 'kubernetes.io/cluster/prod': 'owned', team: '*' }, launch: { enabled: false } },
  { tags: { 'eks:nodegroup-name': 'big' } },
];
const MATCHING = { 'kubernetes.io/cluster/prod': 'owned', team: 'a' };
const HOOKS = 'Custom::EksNodeLifecycleHooks';
const template = templateOf({ groups: [{ name: 'named' }, ...ENTRIES] });
const policies = ['Policy', 'ManagedPolicy'].flatMap((type) => resourcesOf(template, `AWS::IAM::${type}`));

/** The roles that may make a call on a group with these tags. */
function whoMay(action, tags, tagKeys) {
  const resource = 'arn:aws:autoscaling:us-east-1:111122223333:autoScalingGroup:1:autoScalingGroupName/any';
  const byRole = Map.groupBy(policies, ({ Roles }) => /([A-Z][a-z]+)Role\w{8}$/.exec(Roles[0])[1]);
  const may = (own) =>
    allows(
      own.map((it) => it.PolicyDocument),
      `autoscaling:${action}`,
      { resource, tags, tagKeys },
    );
  return [...byRole].flatMap(([role, own]) => (may(own) ? role : [])).sort();
}

describe('the rights', () => {
  const hooked = { [HOOKS_TAG]: 'prod proven x' };
  const ANSWERING = ['Drain', 'Drainer', 'Hooks', 'Launch', 'Rotator'];

  test.each([
    ['PutLifecycleHook', 'matches', MATCHING, ['Hooks']],
    ['PutLifecycleHook', 'has only our tag', hooked, []],
    ['DeleteLifecycleHook', 'matches', MATCHING, ['Hooks']],
    ['DeleteLifecycleHook', 'has only our tag', hooked, ['Hooks']],
    ['DeleteLifecycleHook', 'has neither', { team: 'a' }, []],
    ['CompleteLifecycleAction', 'matches', MATCHING, ANSWERING],
    ['CompleteLifecycleAction', 'has only our tag', hooked, ANSWERING],
    ['CompleteLifecycleAction', 'has neither', { team: 'a' }, []],
    ['SetDesiredCapacity', 'has only our tag', hooked, ['Rotator']],
    ['SetDesiredCapacity', "has another cluster's", { [HOOKS_TAG]: 'prod-2 proven x' }, []],
  ])('to %s on a group that %s', (action, _title, tags, roles) => expect(whoMay(action, tags)).toEqual(roles));

  test.each([
    ['CreateOrUpdateTags', {}, [HOOKS_TAG], ['Hooks']],
    ['CreateOrUpdateTags', {}, ['team'], []],
    ['CreateOrUpdateTags', {}, [], []],
    ['DeleteTags', MATCHING, ['team'], ['Rotator']],
    ['DeleteTags', {}, [HOOKS_TAG], []],
  ])('to %s on a group with %j, for the keys %j', (action, tags, keys, roles) => {
    expect(whoMay(action, tags, keys)).toEqual(roles);
  });

  test('to put a hook cover exactly the groups that match', () => {
    const keys = fc.constantFrom('kubernetes.io/cluster/prod', 'team', 'eks:nodegroup-name');
    const agree = (tags) =>
      whoMay('PutLifecycleHook', tags).length > 0 === ENTRIES.some((it) => matches(it.tags, tags));
    fc.assert(fc.property(fc.dictionary(keys, fc.constantFrom('owned', 'big', '', '*')), agree), {
      seed: 1,
      numRuns: 300,
    });
  });
});

test('a stack with no such entry has nothing of this', () => {
  const text = JSON.stringify(templateOf({ groups: [{ name: 'named' }] }));
  expect(text.match(/ByTag|BY_TAG|(Put|Delete)LifecycleHook|interim|lifecycle:hooks|HookDefinitions/g)).toBeNull();
});

test.each([
  ['the hooks by tag come after the preflight', [HOOKS], [GUARDS.preflight]],
  ['they go while every right on their groups is there', [HOOKS], ['AWS::IAM::ManagedPolicy', 'AWS::EKS::AccessEntry']],
  ["a named group's hooks come after they have made way", [HOOK], [HOOKS]],
  ['the guards are asked before they go', [GUARDS.lastCheck], [HOOKS]],
])('%s', (_title, later, earlier) => {
  const ids = (types) => types.flatMap((type) => idsOf(template, type));
  expect(ids(later).length * ids(earlier).length).toBeGreaterThan(0);
  for (const id of ids(later)) expect(createdBefore(template, id)).toEqual(expect.arrayContaining(ids(earlier)));
});

test("an output has each entry's hooks, which differ from a named group's only in saying whose they are", () => {
  const [, { Value }] = Object.entries(template.Outputs).find(([id]) => id.includes('HookDefinitions'));
  const definitions = JSON.parse(Value.replaceAll('\\"byTag\\":true,', ''));
  const named = resourcesOf(template, HOOK).map(({ id, DependsOn, AutoScalingGroupName, ...hook }) => hook);
  expect(definitions.map(({ tags }) => tags)).toEqual(ENTRIES.map(({ tags }) => tags));
  expect(definitions[1].hooks).toEqual(named);
  expect(JSON.parse(JSON.parse(Value)[0].hooks[0].NotificationMetadata)).toMatchObject({
    byTag: true,
    launch: { enabled: false },
  });
});

test('the alarm for the set-up also goes off when the function that puts the hooks dies', () => {
  const { metrics } = alarmsOf(template).find(({ name }) => name === 'SetupBroken');
  expect(metrics).toMatchObject([
    { name: 'SetupProblems' },
    { namespace: 'AWS/Lambda', name: 'Errors', dimensions: { FunctionName: expect.stringContaining('ByTagHooks') } },
  ]);
});

test("the cluster's name may be one that only the deployment knows", () => {
  const stack = new Stack(new App(), 'Test');
  new NodeLifecycle(stack, 'Lifecycle', {
    clusterName: new CfnParameter(stack, 'Name').valueAsString,
    groups: ENTRIES,
  });
  expect(JSON.stringify(quickTemplate(stack))).toContain(`${HOOKS_TAG}":{"Fn::Join":["",[{"Ref":"Name"}," *"]]}`);
});

describe('the config', () => {
  const groupsOf = (...groups) => parseConfig({ clusterName: 'prod', groups }, 'it').groups;

  test.each([
    [
      { ' team ': ' a ', gpu: true, empty: '' },
      { team: 'a', gpu: 'true', empty: '' },
    ],
    ['team=a, expr=x=y,', { team: 'a', expr: 'x=y' }],
  ])('reads %j', (tags, expected) => expect(groupsOf({ tags })).toEqual([{ tags: expected }]));

  test.each([
    [[{}], 'groups[0].name: is required, unless the entry has tags'],
    [[{ tags: null }], 'groups[0].name: is required'],
    [[{ tags: {} }], 'would select every group'],
    [[{ tags: ['a'] }], 'must be tags with their values'],
    [[{ tags: { a: null } }], 'For any value write "*"'],
    [[{ tags: { a: 1.3 } }], 'must be put in quotes'],
    [[{ tags: { a: ['x', 'y'] } }], 'Write an entry for each'],
    [[{ tags: { a: 'prod-*' } }], 'has a pattern'],
    [[{ tags: { a: ['$', '{aws:username}'].join('') } }], 'cannot go into an IAM policy'],
    [[{ tags: { 'a/*': 'x' } }], "is not a tag's key"],
    [[{ tags: { チーム: 'x' } }], "is not a tag's key"],
    [[{ tags: { a: 'x', A: 'y' } }], 'is given twice'],
    [[{ tags: { [HOOKS_TAG]: '*' } }], 'one that we set'],
    [[{ name: 'a', tags: { a: 'x' } }], 'has both name and tags'],
    [[{ tags: { a: 'x' }, warmPool: {} }], "groups[0].warmPool: needs the group's name"],
    [[{ tags: { a: '*' } }, { tags: { a: 'x', b: 'y' } }], 'groups[1]: is unreachable'],
  ])('refuses %j', (groups, message) => expect(() => groupsOf(...groups)).toThrow(message));

  test("takes an entry for EKS's own groups after a wider one, which leaves those out", () => {
    expect(groupsOf({ tags: { a: '*' } }, { tags: { a: 'x', 'eks:nodegroup-name': '*' } })).toHaveLength(2);
  });

  test("keeps the spelling of a file's values, and says that * needs quotes", () => {
    const read = (tags) => {
      const path = join(scratch(), 'config.yaml');
      writeFileSync(path, `clusterName: prod\ngroups:\n  - tags: ${tags}\n`);
      return configFromContext((key) => ({ config: path })[key], {}).groups;
    };
    expect(read('{ gpu: True, version: 1.30 }')).toEqual([{ tags: { gpu: 'True', version: '1.30' } }]);
    expect(() => read('{ team: * }')).toThrow('starts with * needs quotes');
  });

  test('comes from the context key groupTags too', () => {
    const from = (values) => configFromContext((key) => values[key], {});
    const { groups } = from({ clusterName: 'prod', groups: 'a', groupTags: 'kubernetes.io/cluster/prod=owned,team=*' });
    expect(groups).toEqual([{ name: 'a' }, { tags: ENTRIES[0].tags }]);
    expect(() => from({ clusterName: 'prod', groupTags: 'team' })).toThrow('groupTags: the tag "team" has no value');
    expect(() => from({ config: 'a.yaml', groupTags: 'a=b' })).toThrow('but not both');
  });
});
