import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { configFromContext } from '../../infra/config/context.ts';
import { parseConfig } from '../../infra/config/schema.ts';
import { UNLIMITED } from '../../infra/config/values.ts';
import { readConfigFile } from '../../infra/config/yaml-file.ts';
import { scratch } from '../support/command.ts';

const parse = (config) => parseConfig({ clusterName: 'prod', ...config }, 'the config');

describe('logRetention', () => {
  const days = (logRetention) => parse({ monitoring: { logRetention } }).monitoring.logRetention.toDays();

  test.each([
    ['30d', 30],
    ['P7D', 7],
    ['24h', 1],
    [86_400, 1],
    ['1y', 365],
    ['2 Years', 731],
    ['5y', 1827],
    ['10y', 3653],
    ['Unlimited', UNLIMITED.toDays()],
    [-1, UNLIMITED.toDays()],
  ])('%j is %i days', (written, expected) => expect(days(written)).toBe(expected));

  test.each([
    ['45d', 'The nearest is 30d or 60d'],
    ['3m', 'The nearest is 1d'],
    ['4y', 'The nearest is 1096d or 1827d'],
    ['9999d', 'The nearest is 3653d or unlimited'],
    [30, 'would mean seconds. For days write 30d ('],
    ['45', 'would mean seconds. For days write 30d or 60d'],
    [0, 'To keep logs for ever, write unlimited'],
    ['never', 'is not a duration'],
  ])('%j is refused', (written, message) => expect(() => days(written)).toThrow(message));
});

describe('tags', () => {
  test.each([
    [{ 'AWS:team': 'a' }, 'the key starts with aws:'],
    [{ team: 'aws:a' }, 'tags.team: "aws:a" starts with aws:'],
    [{ team: 'R&D' }, 'has "&", which IAM refuses'],
    [{ 'a,b': 'c' }, 'the key has ","'],
    [{ team: '' }, 'is empty'],
    [{ team: null }, 'tags.team: is required'],
    [{ team: ['a'] }, 'must be text, and is a list'],
    [{ ['k'.repeat(129)]: 'a' }, 'has 129 characters, and may have 128'],
    [{ team: 'v'.repeat(257) }, 'has 257 characters, and may have 256'],
    [{ team: 'a', Team: 'b' }, 'tags.Team: the key differs from "team" only in case'],
    [Object.fromEntries(Array.from({ length: 51 }, (_, n) => [`k${n}`, 'v'])), 'there are 51'],
    ['team=a', 'must be keys with their values'],
  ])('refusal %#', (tags, message) => expect(() => parse({ tags })).toThrow(message));

  test('the longest, and letters of any script, are taken', () => {
    const tags = { ['k'.repeat(128)]: 'v'.repeat(256), équipe: '基盤 a_b.c:d/e=f+g-h@i' };
    expect(parse({ tags }).tags).toEqual(tags);
  });

  test('a number or a boolean in a file keeps its spelling', () => {
    const file = join(scratch(), 'lifecycle.yaml');
    const tags = '{ v: &v 1.30, again: *v, cost: 0042, id: 12345678901234567890, live: True, 007: 1e3 }';
    writeFileSync(file, `tags: ${tags}\n`);
    expect(parse(readConfigFile(file)).tags).toEqual({
      v: '1.30',
      again: '1.30',
      cost: '0042',
      id: '12345678901234567890',
      live: 'True',
      '007': '1e3',
    });
  });
});

test.each(['a b', 'team/', 'arn:aws:iam::111122223333:role/a', 'arn:aws:iam::1:policy/a', 'b'.repeat(129)])(
  'the boundary %s is refused',
  (permissionsBoundary) =>
    expect(() => parse({ permissionsBoundary })).toThrow("is not a managed policy's name or ARN"),
);

describe('ARNs', () => {
  const [OURS, OTHER] = ['111122223333', '444455556666'];
  const clusterName = `arn:aws:eks:eu-west-1:${OURS}:cluster/prod`;
  const group = (region, account) =>
    `arn:aws:autoscaling:${region}:${account}:autoScalingGroup:1-2:autoScalingGroupName/b`;

  test.each([
    [{ groups: `a, ${group('us-east-1', OURS)}` }, 'groups[1] is in region us-east-1, and clusterName in eu-west-1'],
    [{ groups: [{ name: group('eu-west-1', OTHER) }] }, `groups[0] is in account ${OTHER}`],
    [{ permissionsBoundary: `arn:aws:iam::${OTHER}:policy/b` }, `permissionsBoundary is in account ${OTHER}`],
    [{ permissionsBoundary: 'arn:aws-cn:iam::aws:policy/b' }, 'permissionsBoundary is in partition aws-cn'],
    [{ notifications: `arn:aws:sns:us-east-1:${OURS}:a` }, 'notifications is in region us-east-1'],
    [{ afterDrain: `arn:aws:lambda:us-east-1:${OURS}:function:f` }, 'afterDrain is in region us-east-1'],
  ])('%j disagrees with the cluster', (config, message) => {
    expect(() => parse({ clusterName, ...config })).toThrow(message);
  });

  test("a function and a topic may be in another account, and a boundary may be AWS's", () => {
    const config = {
      beforeDrain: `arn:aws:lambda:eu-west-1:${OTHER}:function:f`,
      notifications: `arn:aws:sns:eu-west-1:${OTHER}:a`,
      permissionsBoundary: 'arn:aws:iam::aws:policy/PowerUserAccess',
    };
    expect(parse({ clusterName, ...config })).toMatchObject({ clusterName: 'prod', ...config });
  });

  test('the app holds them to where the CDK CLI points, as far as it says', () => {
    const load = (env) => configFromContext((key) => ({ clusterName })[key], env);
    expect(() => load({ CDK_DEFAULT_ACCOUNT: OTHER })).toThrow(`and the CDK CLI's target in ${OTHER}`);
    expect(() => load({ CDK_DEFAULT_REGION: 'us-east-1' })).toThrow('clusterName is in region eu-west-1');
    for (const env of [{}, { CDK_DEFAULT_ACCOUNT: '' }, { CDK_DEFAULT_ACCOUNT: OURS, CDK_DEFAULT_REGION: 'eu-west-1' }])
      expect(load(env).clusterName).toBe('prod');
  });
});
