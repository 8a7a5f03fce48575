import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Duration, Lazy } from 'aws-cdk-lib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../functions/contract.ts';
import { configFromContext } from '../../infra/config/context.ts';
import { parseSeconds } from '../../infra/config/duration.ts';
import { parseConfig } from '../../infra/config/schema.ts';
import { withOptions } from '../../infra/settings.ts';
import { scratch } from '../support/command.ts';

const parse = (config) => parseConfig({ clusterName: 'prod', ...config }, 'the config');
const settingsOf = (drain) => withOptions(DEFAULT_SETTINGS, parse({ drain })).drain;
const fromContext = (context) => configFromContext((key) => context[key]);

function fromFile(content) {
  const config = join(scratch(), 'lifecycle.yaml');
  writeFileSync(config, content);
  return fromContext({ config });
}

describe('a duration', () => {
  test.each([
    ['90s', 90],
    ['15m', 900],
    ['1h30m', 5400],
    ['1.5h', 5400],
    ['PT15M', 900],
    ['P1DT1S', 86_401],
    ['15M', 900],
    ['15 min', 900],
    ['1 hour 30 Minutes', 5400],
    ['15\u00a0m', 900],
    [90, 90],
    ['90', 90],
  ])('%j is %i seconds', (text, seconds) => expect(parseSeconds(text)).toBe(seconds));

  test.each([
    '',
    'soon',
    'm',
    'PT',
    'P1M',
    '30m1h',
    '500ms',
    '1h30',
    '1e3',
    '1 5m',
    '1 month',
    '1,5h',
    true,
    [],
    Number.NaN,
  ])('%j is none', (text) => {
    expect(parseSeconds(text)).toBeUndefined();
  });
});

describe('drain settings', () => {
  test.each([undefined, null, {}, { timeout: null }])('are the defaults given %j', (drain) => {
    expect(settingsOf(drain)).toMatchObject({ timeoutSeconds: 900, maxHoldSeconds: 3600, deadlineSeconds: 172_800 });
  });

  test.each([-1, '-1', 'unlimited'])('have no timeout given %j', (timeout) => {
    expect(settingsOf({ timeout, deadline: '1h' }).timeoutSeconds).toBeNull();
  });

  test('never round a short timeout down to none', () => {
    expect(settingsOf({ timeout: Duration.millis(200) }).timeoutSeconds).toBe(1);
  });

  test.each([0, '0s', -5, '-1m', Duration.seconds(0)])(
    'refuse the timeout %s, with both things it may mean',
    (timeout) => {
      expect(() => parse({ drain: { timeout } })).toThrow(/drain\.timeout: .* write unlimited.* such as 30s/);
    },
  );
});

test.each([
  [{ drain: { timeout: 'soon' } }, /drain\.timeout: "soon" is not a duration/],
  [{ drain: { deadline: '49h' } }, /drain\.deadline: "49h" is out of range/],
  [{ drain: { deadline: 'unlimited' } }, /drain\.deadline: "unlimited" is not a duration/],
  [{ drain: { maxHold: 0 } }, /drain\.maxHold: 0 is not allowed/],
  [{ drain: { timeout: '2h', deadline: '1h' } }, /drain\.timeout: 2 hours is longer than the deadline/],
  [
    { drain: { timeout: Duration.seconds(Lazy.number({ produce: () => 1 })) } },
    /drain\.timeout: must be known at synth/,
  ],
  [{ groups: ['a', { name: 'a' }] }, /groups\[1\]: a is listed twice/],
  [{ groups: ['workers-*'] }, /groups\[0\]\.name: "workers-\*" is not a group's name/],
  [{ groups: [Lazy.string({ produce: () => 'a' })] }, /must be a literal name/],
  [{ groups: [2026] }, /2026 must be put in quotes/],
  [{ groups: [null] }, /groups\[0\]/],
  [{ groups: 7 }, /groups: must be a list/],
  [{ clusterName: undefined }, /clusterName: is required/],
  [{ clusterName: null }, /clusterName: is required/],
  [{ clusterName: 'a b' }, /clusterName: "a b" is not a cluster's name/],
  [{ drain: '15m' }, /drain: must be a block with the keys timeout, .* and is "15m"/],
  [{ drain: { onTimeout: 'keep' } }, /drain\.onTimeout: must be one of delete, retain/],
  [{ drain: { deadline: '1h' }, groups: [{ name: 'a', drain: { timeout: '2h' } }] }, /groups\[0\]\.drain\.timeout: 2/],
  [{ launch: { timeout: 0 } }, /launch\.timeout: 0 is not allowed.*launch\.enabled/],
  [{ launch: { warmup: -1 } }, /launch\.warmup: -1 is not allowed/],
  [{ launch: { startupTaints: ['prêt'] } }, /startupTaints\[0\]: "prêt" is not a taint's key/],
  [{ launch: { requiredLabels: { version: 1.3 } } }, /requiredLabels\.version: 1\.3 must be put in quotes/],
  [{ launch: { requiredLabels: { 'a b': 'c' } } }, /requiredLabels\.a b: is not a label's key/],
  [{ launch: { requiredLabels: ['a=b'] } }, /requiredLabels: must be labels with their values/],
  [{ launch: { startupTaints: Array(20).fill('t'.repeat(50)) } }, /launch: .* a hook carries at most 1023/],
  [{ groups: [{ name: 'a', warmPool: { minSize: 1.5 } }] }, /warmPool\.minSize: must be a whole number/],
  [{ groups: [{ name: 'a', warmPool: { minSize: 3, maxPrepared: 2 } }] }, /maxPrepared: 2 is less than minSize, 3/],
  [{ groups: 'workers batch' }, /groups: "workers batch" may be one entry or several/],
  [{ groups: Array.from({ length: 100 }, (_, n) => `${n}`.padEnd(30, 'g')) }, /groups: .* Lambda's 4 KB/],
  [{ beforeDrain: 'my-function' }, /beforeDrain: "my-function" is not a function's ARN/],
  [{ notifications: 'arn:aws:sns:us-east-1:111122223333:a.fifo' }, /is not a standard topic's ARN/],
  [{ network: { vpcId: 'vpc-1', subnetIds: [] } }, /network\.subnetIds: must name at least one/],
  [{ network: { subnetIds: ['sg-1'] } }, /network\.vpcId: is required.*subnetIds\[0\]: "sg-1" is not an id/s],
  [{ clusterName: 'prod\u200b' }, /"prod\\u\{200b\}" is not a cluster's name/],
  [{ installRbac: 'no' }, /installRbac: must be true or false/],
])('a config is refused, with the key and the cause: %#', (config, message) => {
  expect(() => parse(config)).toThrow(message);
});

test('unknown keys and contradictions come in one message', () => {
  const config = {
    colour: 1,
    groups: ['a', 'a', { name: 'b', size: 2 }],
    drain: { timeout: '2h', deadline: '1h', x: 1 },
  };
  for (const problem of [
    'colour: unknown',
    'groups[1]: a is',
    'groups[2].size: unknown',
    'drain.x: unknown',
    'drain.timeout',
  ]) {
    expect(() => parse(config)).toThrow(problem);
  }
});

test('a bad value hides no contradiction, and causes none', () => {
  const launch = { startupTaints: 7, enabled: 'maybe' };
  const groups = [{ name: 'a', warmPool: { minSize: 2, maxPrepared: 1, state: 'off' } }, 'a', 1, 2];
  const config = { launch, groups, drain: { timeout: '2h', deadline: '1h', maxHold: 'long' }, network: {} };
  expect(() => parse(config)).toThrow(/^Cannot use the config:(\n {2}- .*){11}$/);
});

test('any value at any key is accepted or refused, and never crashes', () => {
  const keys = (...names) => fc.dictionary(fc.constantFrom(...names), fc.jsonValue({ maxDepth: 2 }));
  const options = {
    drain: keys('timeout', 'deadline', 'onTimeout'),
    launch: keys('enabled', 'timeout', 'startupTaints', 'requiredLabels'),
  };
  const group = fc.record({ name: fc.jsonValue(), ...options, warmPool: keys('minSize', 'maxPrepared', 'state') });
  const configs = fc.oneof(
    keys('groups', 'drain', 'launch', 'network', 'rotation', 'clusterName'),
    fc.record({ ...options, groups: fc.array(fc.oneof(group, fc.jsonValue())) }),
  );
  const check = (config) => {
    try {
      parse(config);
    } catch (error) {
      if (error.name !== 'InputError') throw error;
    }
  };
  return fc.assert(fc.property(configs, check), { seed: 1, numRuns: 500 });
});

test.each([
  [{ drian: {} }, 'drian: unknown key. Did you mean drain?'],
  [{ cluster: 'prod' }, 'cluster: unknown key. Did you mean clusterName?'],
  [{ install_rbac: true }, 'Did you mean installRbac?'],
  [{ drain: { timeoutSeconds: 5 } }, 'drain.timeoutSeconds: unknown key. Did you mean timeout?'],
  [{ groups: [{ name: 'a', warmpool: {} }] }, 'groups[0].warmpool: unknown key. Did you mean warmPool?'],
  [{ colour: 1 }, 'colour: unknown key. The keys here are'],
])('the unknown key in %j gets a suggestion, or the list of keys', (config, message) => {
  expect(() => parse(config)).toThrow(message);
});

test.each([
  [{ clusterName: 'arn:aws-cn:eks:cn-north-1:111122223333:cluster/prod' }, {}],
  [{ clusterName: ' prod ', $schema: './config.schema.json' }, {}],
  [{ groups: 'a , b,' }, { groups: ['a', 'b'] }],
  [{ groups: ['a,', ' b'] }, { groups: ['a', 'b'] }],
  [{ groups: 'a b,' }, { groups: [{ name: 'a b' }] }],
  [
    { groups: ['arn:aws:autoscaling:us-east-1:111122223333:autoScalingGroup:1-2:autoScalingGroupName/a'] },
    { groups: ['a'] },
  ],
  [{ installRbac: 'False' }, { installRbac: false }],
  [{ drain: { timeout: '900', onTimeout: 'Retain' } }, { drain: { timeout: '15m', onTimeout: 'retain' } }],
  [
    { launch: { startupTaints: ['a/b=c:NoSchedule', 'd:NoExecute'], requiredLabels: { e: true } } },
    { launch: { startupTaints: ['a/b', 'd'], requiredLabels: { e: 'true' } } },
  ],
  [
    { groups: [{ name: 'a', warmPool: { minSize: '2', state: 'Stopped' } }] },
    { groups: [{ name: 'a', warmPool: { minSize: 2, state: 'stopped' } }] },
  ],
])('%j means the same as its clean form', (typed, clean) => {
  const { arns: _written, ...config } = parse(typed);
  expect(config).toEqual(parse(clean));
});

test("a group's keys override the stack's one by one", () => {
  const config = parse({
    drain: { onTimeout: 'retain', waitForVolumes: false },
    launch: { warmup: '5m', startupTaints: ['a'], requiredLabels: { b: 'c' } },
    groups: [{ name: 'g', drain: { waitForLoadBalancers: false }, launch: { enabled: false, startupTaints: [] } }],
  });
  expect(withOptions(withOptions(DEFAULT_SETTINGS, config), config.groups[0])).toEqual({
    drain: { ...DEFAULT_SETTINGS.drain, onTimeout: 'retain', waitForVolumes: false, waitForLoadBalancers: false },
    launch: { enabled: false, timeoutSeconds: 600, warmupSeconds: 300, startupTaints: [], requiredLabels: { b: 'c' } },
  });
});

describe('the app', () => {
  const clean = 'clusterName: prod\ngroups: [a, b]\n';
  const expected = { clusterName: 'prod', groups: [{ name: 'a' }, { name: 'b' }] };

  test('reads a list of groups with spaces and a trailing comma', () => {
    expect(fromContext({ clusterName: 'prod', groups: 'a, b,' })).toEqual(expected);
  });

  test.each([
    ['# nothing\n', /it is empty/],
    [`${clean}---\n${clean}`, /holds 2 documents/],
    [`${clean}clusterName: other\n`, /unique/],
    ['clusterName: [prod\n', /Cannot read .*line 2/s],
  ])('refuses the file %j', (content, message) => expect(() => fromFile(content)).toThrow(message));

  test('refuses a file over 1 MB', () => {
    expect(() => fromFile(clean.padEnd(1_000_001, '#'))).toThrow(/larger than 1 MB/);
  });

  test('names a file that is missing', () => {
    expect(() => fromContext({ config: 'nowhere.yaml' })).toThrow(/Cannot read nowhere\.yaml: ENOENT/);
  });

  test('refuses to choose between a file and context values', () => {
    expect(() => fromContext({ config: 'x.yaml', groups: 'a' })).toThrow(/not both/);
  });
});
