import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { configJsonSchema } from '../../infra/config/json-schema.ts';
import { configSchema } from '../../infra/config/schema.ts';
import { ROOT } from '../support/command.ts';

const WINDOW = { schedule: '0 2 * * SAT', duration: '4h' };

const read = (path) => readFileSync(join(ROOT, path), 'utf8');

/** JSON with its short parts on one line. */
function format(value, indent = '') {
  const line = JSON.stringify(value);
  if (typeof value !== 'object' || line.length <= 100) return line;
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  const label = (key) => (Array.isArray(value) ? '' : `"${key}": `);
  const parts = Object.entries(value).map(([key, it]) => `${indent}  ${label(key)}${format(it, `${indent}  `)}`);
  return `${open}\n${parts.join(',\n')}\n${indent}${close}`;
}

function verdicts(config) {
  const shipped = z.fromJSONSchema(JSON.parse(read('config.schema.json')));
  return [shipped, configSchema].map((schema) => schema.safeParse({ clusterName: 'prod', ...config }).success);
}

test('the JSON Schema is current (`npm run test:unit -- -u` rewrites it)', async () => {
  await expect(`${format(JSON.parse(JSON.stringify(configJsonSchema())))}\n`).toMatchFileSnapshot(
    '../../config.schema.json',
  );
});

test('the package ships it', () => expect(JSON.parse(read('package.json')).files).toContain('config.schema.json'));

test("it and the parser accept the manual's example", () => {
  expect(verdicts(parse(/```yaml\n(.*?)```/s.exec(read('docs/configuration.md'))[1]))).toEqual([true, true]);
});

test.each([
  {},
  { drain: null, groups: null },
  ...['90s', '1h30m', 'PT15M', 90, '90', 'unlimited', -1].map((timeout) => ({ drain: { timeout } })),
  { groups: ['a', { name: 'b', launch: { enabled: false }, warmPool: { minSize: 0, state: 'hibernated' } }] },
  { launch: { startupTaints: ['example.com/a'], requiredLabels: { b: '' } } },
  { interruptions: { spot: false }, rotation: { onDrift: true } },
  { rotation: { maxAge: '30d', batch: '25%', soak: '5m', windows: [{ ...WINDOW, timeZone: 'Europe/Berlin' }] } },
  { groups: [{ name: 'a', rotation: { onDrift: false, maxAge: 'unlimited', batch: 3, soak: 0, windows: [] } }] },
  { rotation: { soak: '0s', batch: '3', windows: [WINDOW, { schedule: '@daily', duration: 60 }] } },
  ...['30s', 366].map((maxAge) => ({ rotation: { maxAge } })),
  { launchCheck: 'arn:aws:lambda:us-east-1:111122223333:function:f:live' },
  { network: { vpcId: 'vpc-1', subnetIds: ['subnet-1'] } },
  ...['30d', '1y', '10y', 86_400, 'unlimited'].map((logRetention) => ({ monitoring: { alarms: false, logRetention } })),
  { permissionsBoundary: 'team/boundary', tags: { team: 'platform', cost: 42, live: true } },
  { drain: { replaceFirst: true }, groups: [{ name: 'a', drain: { replaceFirst: false } }] },
  {
    workloads: [
      { namespace: 'ml', maxHold: '6h' },
      { namespace: ['a', 'b'], maxGrace: '2m', waitForRecovery: false },
    ],
  },
  {
    workloads: [
      { selector: 'a=b', timeout: 'unlimited', onTimeout: 'retain' },
      { selector: { tier: 'edge' }, replaceFirst: true },
    ],
  },
])('it and the parser accept %j', (config) => expect(verdicts(config)).toEqual([true, true]));

test.each([
  { clusterName: undefined },
  { clusterName: 'a b' },
  { colour: 1 },
  ...[0, '0s', -5, 'soon', '', true].map((timeout) => ({ drain: { timeout } })),
  { drain: { deadline: 10 } },
  { drain: { onTimeout: 'keep' } },
  { launch: { timeout: 'unlimited' } },
  { groups: ['a*'] },
  { groups: [{ drain: {} }] },
  { groups: [{ name: 'a', warmPool: { minSize: -1 } }] },
  ...[0, 1.5, '0%', '101%', 'half'].map((batch) => ({ rotation: { batch } })),
  ...[{ maxAge: 0 }, { maxAge: 365 }, { soak: -1 }, { soak: 'soon' }, { windows: WINDOW }].map((rotation) => ({
    rotation,
  })),
  ...[
    { schedule: undefined },
    { schedule: '0 0 2 * * SAT' },
    { duration: undefined },
    { duration: 59 },
    { zone: 'UTC' },
  ].map((change) => ({ groups: [{ name: 'a', rotation: { windows: [{ ...WINDOW, ...change }] } }] })),
  ...[
    { namespace: 'A' },
    { selector: '' },
    { selector: 1 },
    { namespace: 'a', maxGrace: 0 },
    { namespace: 'a', deadline: 60 },
  ].map((rule) => ({ workloads: [rule] })),
  { notifications: 'alerts' },
  ...[30, '4y', 0].map((logRetention) => ({ monitoring: { logRetention } })),
  { permissionsBoundary: 'arn:aws:iam::111122223333:role/boundary' },
  { tags: ['team'] },
  { tags: { team: null } },
  { network: { vpcId: 'vpc-1' } },
  { network: { vpcId: 'vpc-1', subnetIds: [] } },
])('it and the parser refuse %j', (config) => expect(verdicts(config)).toEqual([false, false]));
