// biome-ignore-all format: tables
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, CfnParameter, Duration, Lazy, Stack, Stage } from 'aws-cdk-lib';
import { AutoScalingGroup } from 'aws-cdk-lib/aws-autoscaling';
import { describe, expect, test } from 'vitest';
import { settingsOf } from '../../functions/policy/rotation/index.ts';
import { configFromContext } from '../../infra/config/context.ts';
import { parseConfig } from '../../infra/config/schema.ts';
import { NodeLifecycle } from '../../infra/index.ts';
import { NodeLifecycleStack } from '../../infra/stack.ts';
import { resolveIntrinsics } from '../../testbed/stack/intrinsics.ts';
import { ROOT, scratch } from '../support/command.ts';
import { quickTemplate } from '../support/full-stack.ts';
import { GROUP, newGroup } from '../support/groups.ts';

const DEFAULTS = { onDrift: false, batch: { size: 1, percent: false }, soakSeconds: 0, windows: [] };
const ROTATION = {
  ...{ onDrift: true, maxAge: Duration.days(30), batch: '25%', soak: Duration.minutes(5) },
  windows: [{ schedule: '0 2 * * SAT', duration: Duration.hours(4), timeZone: 'Europe/Berlin' }],
};
const SETTINGS = {
  ...{ onDrift: true, maxAgeSeconds: 30 * 86_400, batch: { size: 25, percent: true }, soakSeconds: 300 },
  windows: [{ schedule: '0 2 * * SAT', durationSeconds: 4 * 3600, timeZone: 'Europe/Berlin' }],
};

const newApp = () => new App({ outdir: scratch() });

/** A synthesized stack, and the settings that its functions find for a group. A parameter's value is its logical id. */
function deployed(stack) {
  const template = quickTemplate(stack);
  const resource = (type, part) => Object.entries(template.Resources).find(([id, { Type }]) => Type === type && id.includes(part))[1].Properties;
  const functions = ['Rotator', 'Sweeper'].map((name) => resource('AWS::Lambda::Function', name));
  const foundBy = ({ Code, Environment }, group) => {
    const folder = join(stack.node.root.outdir, `asset.${Code.S3Key.replace('.zip', '')}`);
    const { GROUP_NAMES, SETTINGS_KEYS = '[]' } = resolveIntrinsics(Environment.Variables, (id) => id);
    const file = JSON.parse(readFileSync(join(folder, 'settings.json'), 'utf8'));
    return settingsOf(group, file, new Map(JSON.parse(SETTINGS_KEYS)), JSON.parse(GROUP_NAMES).includes(group.name));
  };
  return {
    ...{ template, codes: functions.map(({ Code }) => Code.S3Key), watches: 'ROTATE_ON_DRIFT' in functions[1].Environment.Variables },
    tagsOf: (id) => Object.fromEntries(resource(GROUP, id).Tags.map(({ Key, Value }) => [Key, Value])),
    settings(name, tags = {}) {
      const [rotator, sweeper] = functions.map((it) => foundBy(it, { name, tags }));
      expect(sweeper).toEqual(rotator);
      return rotator;
    },
  };
}

function fromProps(props, more, scope = newApp()) {
  const stack = new Stack(scope, 'Test');
  const lifecycle = new NodeLifecycle(stack, 'Lifecycle', { clusterName: 'prod', groups: [{ name: 'workers' }], ...props });
  more?.(lifecycle, stack);
  return deployed(stack);
}

describe('the functions find', () => {
  test('the defaults where nothing is configured', () => expect(fromProps({}).settings('workers')).toEqual(DEFAULTS));

  test("the stack's settings and a group's own, from a file", () => {
    const config = join(ROOT, 'test/fixtures/rotation.yaml');
    const { settings } = deployed(new NodeLifecycleStack(newApp(), configFromContext((key) => ({ config })[key])));
    const windows = [{ schedule: '30 22 * * MON-FRI', durationSeconds: 5400, timeZone: 'UTC' }];
    expect(settings('workers')).toEqual(SETTINGS);
    expect(settings('batch')).toEqual({ onDrift: true, batch: { size: 3, percent: false }, soakSeconds: 0, windows });
  });

  test("each key that a named group overrides, and the stack's for the rest", () => {
    const overrides = [
      [{}, {}],
      [{ onDrift: false }, { onDrift: false }],
      [{ maxAge: Duration.days(1) }, { maxAgeSeconds: 86_400 }],
      [{ maxAge: NodeLifecycle.UNLIMITED }, { maxAgeSeconds: undefined }],
      [{ batch: '2' }, { batch: { size: 2, percent: false } }],
      [{ soak: Duration.seconds(0) }, { soakSeconds: 0 }],
      [{ windows: [] }, { windows: [] }],
    ];
    const groups = overrides.map(([rotation], n) => ({ name: `group-${n}`, rotation }));
    const { settings } = fromProps({ rotation: ROTATION, groups });
    expect(groups.map(({ name }) => settings(name))).toEqual(overrides.map(([, own]) => ({ ...SETTINGS, ...own })));
  });

  test('those of groups whose names only the deployment knows', () => {
    const { settings } = fromProps({}, (lifecycle, stack) => {
      const named = (id, name = new CfnParameter(stack, id).valueAsString) => AutoScalingGroup.fromAutoScalingGroupName(stack, `${id}Group`, name);
      lifecycle.addAutoScalingGroup(named('First'), { rotation: ROTATION });
      lifecycle.addAutoScalingGroup(named('Second'), { rotation: { batch: '2' } });
      lifecycle.addAutoScalingGroup(named('Third'));
      lifecycle.addAutoScalingGroup(named('Lazy', Lazy.string({ produce: () => 'lazy' })), { rotation: ROTATION });
    });
    const second = { ...DEFAULTS, batch: { size: 2, percent: false } };
    expect(['First', 'Second', 'Third', 'lazy'].map((name) => settings(name))).toEqual([SETTINGS, second, DEFAULTS, SETTINGS]);
  });

  test('those of groups that the app defines, by a tag that their instances do not get', () => {
    const { settings, tagsOf, template } = fromProps({ rotation: ROTATION }, (lifecycle, stack) => {
      lifecycle.addAutoScalingGroup(newGroup(stack, 'Own'), { rotation: { onDrift: false } });
      lifecycle.addAutoScalingGroup(newGroup(stack, 'Plain'));
    });
    expect(['Own', 'Plain'].map((id) => settings('generated', tagsOf(id)))).toEqual([{ ...SETTINGS, onDrift: false }, SETTINGS]);
    const tags = Object.values(template.Resources).flatMap(({ Type, Properties }) => (Type === GROUP ? Properties.Tags : []));
    expect(tags.filter(({ Key }) => Key === 'eks-node-lifecycle/settings')).toMatchObject(Array(2).fill({ PropagateAtLaunch: false }));
  });

  test('those of a stack in a stage', () => {
    expect(fromProps({ rotation: ROTATION }, undefined, new Stage(newApp(), 'Prod')).settings('workers')).toEqual(SETTINGS);
  });

  test('those of their own stack, where an app has two', () => {
    const app = newApp();
    const stacks = [ROTATION, {}].map((rotation, n) => {
      const stack = new Stack(app, `Test${n}`);
      new NodeLifecycle(stack, 'Lifecycle', { clusterName: `prod${n}`, groups: [{ name: `workers${n}` }], rotation });
      return stack;
    });
    expect(stacks.map((stack, n) => deployed(stack).settings(`workers${n}`))).toEqual([SETTINGS, DEFAULTS]);
  });
});

test.each([
  ['a batch and a soak', { rotation: { batch: '2', soak: Duration.minutes(1) } }, false],
  ['maxAge', { rotation: { maxAge: Duration.days(30) } }, true],
  ["one group's onDrift", { groups: [{ name: 'workers', rotation: { onDrift: true } }] }, true],
])('the sweeper looks for work and may read templates only where something starts by itself: %s', (_title, props, expected) => {
  const { watches, template } = fromProps(props);
  const policies = Object.entries(template.Resources).filter(([id]) => id.includes('DrainerRole'));
  expect([watches, JSON.stringify(policies).includes('ec2:DescribeLaunchTemplates')]).toEqual([expected, expected]);
});

test('rotation settings change no logical id and no hook, and new ones deploy new code', () => {
  const own = (lifecycle, stack) => lifecycle.addAutoScalingGroup(newGroup(stack));
  const [none, ...others] = [undefined, { onDrift: true }, ROTATION].map((rotation) => fromProps({ rotation }, own));
  const groupsAndHooks = ({ template }) => Object.values(template.Resources).filter(({ Type }) => Type.startsWith('AWS::AutoScaling::'));
  for (const other of others) {
    expect(Object.keys(other.template.Resources).sort()).toEqual(Object.keys(none.template.Resources).sort());
    expect(groupsAndHooks(other)).toEqual(groupsAndHooks(none));
  }
  expect(new Set([none, ...others].flatMap(({ codes }) => codes)).size).toBe(6);
  expect(fromProps({ rotation: ROTATION }, own).codes).toEqual(others[1].codes);
});

describe('a window', () => {
  const parsed = (change) => parseConfig({ clusterName: 'prod', rotation: { windows: [{ ...ROTATION.windows[0], ...change }] } }, 'the config').rotation.windows[0];

  test.each([
    [{ schedule: ' 0  2\t* *\u00a0sat ' }, { schedule: '0 2 * * sat' }],
    [{ schedule: '@weekly' }, { schedule: '@weekly' }],
    [{ timeZone: 'europe/berlin ' }, { timeZone: 'Europe/Berlin' }],
    [{ timeZone: 'utc' }, { timeZone: 'UTC' }],
    [{ timeZone: null }, { timeZone: undefined }],
  ])('with %j is read as %j', (change, expected) => expect(parsed(change)).toMatchObject(expected));
});

describe('synth refuses, and says where and why,', () => {
  const window = (change) => ({ windows: [{ ...ROTATION.windows[0], ...change }] });

  test.each([
    ['a schedule in words', window({ schedule: 'Saturday night' }), /schedule.*Saturday night.*five fields/],
    ["a schedule with EventBridge's six fields", window({ schedule: '0 2 ? * SAT *' }), /schedule.*five fields/],
    ['an hour that does not exist', window({ schedule: '0 25 * * *' }), /schedule.*hour: 25/],
    ['a date that never comes', window({ schedule: '0 2 30 2 *' }), /schedule.*No date matches/],
    ['a schedule that is a token', window({ schedule: Lazy.string({ produce: () => '@daily' }) }), /schedule.*token/],
    ['a window with no schedule', window({ schedule: undefined }), /schedule.*required/],
    ['a window with no duration', window({ duration: undefined }), /duration.*required/],
    ['a window that the sweeper could miss', window({ duration: 4 }), /duration.*4 is too short/],
    ['a duration in words', window({ duration: 'all night' }), /duration.*all night.*not a duration/],
    ['a time zone that does not exist', window({ timeZone: 'Europe/Berln' }), /timeZone.*Europe\/Berln.*not a time zone/],
    ['BST, which would mean Bangladesh', window({ timeZone: 'BST' }), /timeZone.*BST.*abbreviation/],
    ['EST, which would have no summer time', window({ timeZone: 'est' }), /timeZone.*est.*abbreviation/],
    ['a misspelled key', window({ timezone: 'UTC' }), /timezone.*timeZone/],
    ['a window that is not in a list', { windows: ROTATION.windows[0] }, /windows.*must be a list/],
    ['a batch of none', { batch: '0' }, /batch.*whole number from 1.*"0"/],
    ['a batch of more than all', { batch: '101%' }, /batch.*100%.*"101%"/],
    ['a share as a fraction', { batch: 0.25 }, /batch.*percentage.*0\.25/],
    ['an age of nothing', { maxAge: Duration.seconds(0) }, /maxAge.*30d, or unlimited/],
    ['an age with no unit, which may be days', { maxAge: 30 }, /maxAge.*Write 30d, or 30s/],
    ['an age in months', { maxAge: '1 month' }, /maxAge.*1 month.*not a duration/],
    ['a soak below zero', { soak: '-5m' }, /soak.*0 for none/],
  ])('%s', (_title, rotation, message) => {
    const construct = (props) => new NodeLifecycle(new Stack(), 'Lifecycle', { clusterName: 'prod', ...props });
    expect(() => construct({ rotation })).toThrow(message);
    expect(() => construct({ groups: [{ name: 'workers', rotation }] })).toThrow(message);
    expect(() => parseConfig({ clusterName: 'prod', groups: [{ name: 'workers', rotation }] }, 'the config')).toThrow(message);
  });

  test('a bad window of a group that is added later', () => {
    const add = (lifecycle, stack) => lifecycle.addAutoScalingGroup(newGroup(stack), { rotation: window({ schedule: 'soon' }) });
    expect(() => fromProps({}, add)).toThrow(/rotation\.windows.*schedule.*five fields/);
  });
});
