// How `status` and `rotate` find their account and their stack, and what they say when they cannot.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { explainAwsError, PassingFault } from '../../cli/account/errors.ts';
import { consoleUrl } from '../../cli/account/executions.ts';
import { stacksFor } from '../../cli/account/stacks.ts';
import { chooseTarget, whereaboutsOf } from '../../cli/account/target.ts';
import { OFFLINE } from '../aws-rules/offline.mjs';
import { startCommand } from '../support/operator.ts';

const ARN = 'arn:aws:eks:eu-west-1:111122223333:cluster/prod';
const KEYS = { AWS_ACCESS_KEY_ID: 'made-up', AWS_SECRET_ACCESS_KEY: 'made-up' };
const prod = { cluster: 'prod', region: 'eu-west-1' };
const exec = (command, args, env) => ({ user: { exec: { command, args: args.split(' '), env } } });

test.each([
  ['an ARN', { name: 'alias', clusterEntry: ARN }, { ...prod, account: '111122223333' }],
  ["eksctl's name", { name: 'me@corp.com@prod.eu-west-1.eksctl.io' }, prod],
  ['aws', exec('aws', '--region eu-west-1 eks get-token --cluster-name prod --profile a'), { ...prod, profile: 'a' }],
  ['flags with =', exec('aws', 'eks get-token --cluster-name=prod --region=eu-west-1'), prod],
  [
    'the authenticator, and its environment',
    exec('aws-iam-authenticator', 'token -i prod', [{ name: 'AWS_PROFILE', value: 'a' }]),
    { cluster: 'prod', profile: 'a' },
  ],
  [
    'the endpoint',
    { cluster: { server: 'https://AB.gr7.us-gov-west-1.eks.amazonaws.com' } },
    { region: 'us-gov-west-1' },
  ],
  ['nothing', exec('kubelogin', 'get-token -i x'), {}],
])('a context names its cluster by %s', (_how, context, expected) => {
  const plain = { name: 'it', clusterEntry: 'it', cluster: { server: 'https://127.0.0.1' }, user: {} };
  expect(whereaboutsOf({ ...plain, ...context })).toEqual(expected);
});

describe('the target', () => {
  const profiles = { default: { region: 'us-east-1' }, a: { region: 'us-east-2' }, b: {} };
  const elsewhere = { AWS_REGION: 'us-west-1', AWS_DEFAULT_REGION: 'us-west-2' };

  test.each([
    ['--region goes first', { region: 'ap-south-1' }, prod, elsewhere, { region: 'ap-south-1' }],
    ["the context's region goes before the environment's", {}, prod, elsewhere, prod],
    ['so does that of an ARN', { cluster: ARN }, {}, elsewhere, { ...prod, account: '111122223333' }],
    ['then AWS_REGION', {}, {}, elsewhere, { region: 'us-west-1' }],
    ['then AWS_DEFAULT_REGION', {}, {}, { ...elsewhere, AWS_REGION: '' }, { region: 'us-west-2' }],
    ["then the profile's", {}, {}, { AWS_PROFILE: 'a' }, { region: 'us-east-2' }],
    ['--profile goes before the keys', { profile: 'a' }, {}, KEYS, { profile: 'a', usesKeys: false }],
    ['the keys go before AWS_PROFILE', {}, {}, { ...KEYS, AWS_PROFILE: 'a' }, { usesKeys: true, region: 'us-east-2' }],
    ["AWS_PROFILE goes before the context's", {}, { profile: 'b' }, { AWS_PROFILE: 'a' }, { profile: 'a' }],
    ["the context's profile is the last resort", {}, { profile: 'a' }, {}, { profile: 'a', region: 'us-east-2' }],
  ])('%s', (_rule, options, context, env, expected) => {
    expect(chooseTarget(options, context, env, profiles)).toMatchObject(expected);
  });

  test.each([
    [{ profile: 'c' }, 'no profile c. Give --profile with one of: default, a, b'],
    [{ profile: 'b' }, 'No AWS region is set'],
    [{ region: 'EU West' }, 'EU West is no AWS region'],
  ])('%j is refused', (options, message) => {
    expect(() => chooseTarget(options, {}, {}, profiles)).toThrow(message);
  });
});

describe('of the constructs in an account', () => {
  const construct = (name, cluster) => ({ name, cluster, machines: { rotate: 'arn:aws:states:r:444455556666:x' } });
  const found = [construct('platform', 'prod'), construct('platform', 'dev'), construct('old', 'prod')];

  test("each of the cluster's is taken", () => {
    expect(stacksFor(prod, found, []).map(({ name }) => name)).toEqual(['platform', 'old']);
  });

  test.each([
    [{ ...prod, cluster: 'pro' }, 'for the cluster pro in eu-west-1. These clusters have one: dev, prod, test.'],
    [{ region: 'eu-west-1' }, 'looks after several clusters. Give --cluster'],
    [{ ...prod, account: '111122223333' }, 'your AWS login is for 444455556666'],
  ])('none is taken for %j', (target, message) => {
    expect(() => stacksFor(target, found, ['test'])).toThrow(message);
  });
});

test.each([
  ['ExpiredTokenException', 400, false, '`aws sso login --profile a`'],
  ['UnrecognizedClientException', 400, false, 'has expired, or is not valid'],
  ['AccessDeniedException', 400, false, 'You lack the AWS right states:ListExecutions.'],
  ['StateMachineDoesNotExist', 400, false, 'the stack has been deleted'],
  ['ThrottlingException', 400, true, 'AWS throttles'],
  ['InternalFailure', 500, true, 'AWS failed to answer'],
  ['ServiceUnavailable', 503, true, 'AWS failed to answer'],
  ['RequestTimeout', 408, true, 'AWS failed to answer'],
  ['TimeoutError', undefined, true, 'Cannot reach AWS in eu-west-1'],
])('the error %s is explained', (name, httpStatusCode, mayPass, text) => {
  const error = Object.assign(new Error('No.'), { name, $metadata: { httpStatusCode } });
  const explained = explainAwsError(error, 'states:ListExecutions', { ...prod, profile: 'a' });
  expect([explained.name, explained instanceof PassingFault]).toEqual(['InputError', mayPass]);
  expect(explained.message).toContain(text);
});

test.each(['ExecutionAlreadyExists', 'ExecutionDoesNotExist', 'ValidationError'])(
  'the answer %s stays as it is, even if it has shown our clock to be off',
  (name) => {
    const error = Object.assign(new Error('No.'), {
      name,
      $metadata: { httpStatusCode: 400, clockSkewCorrected: true },
    });
    expect(explainAwsError(error, 'states:StartExecution', prod)).toBe(error);
  },
);

test.each([
  ['aws-cn', 'console.amazonaws.cn'],
  ['aws-us-gov', 'console.amazonaws-us-gov.com'],
])('a link in the partition %s leads to %s', (partition, host) => {
  expect(new URL(consoleUrl(`arn:${partition}:states:r:1:execution:m:e`)).host).toBe(host);
});

describe('the built command', () => {
  const NO_KEYS = { AWS_ACCESS_KEY_ID: '', AWS_SECRET_ACCESS_KEY: '' };
  const SSO = 'sso_start_url=https://127.0.0.1:0\nsso_region=eu-west-1\nsso_account_id=1\nsso_role_name=r';
  const run = (args, env, files) =>
    startCommand(args.split(' '), { env: { ...OFFLINE, AWS_MAX_ATTEMPTS: '1', ...env }, files }).ended;

  test.each([
    ['status', {}, /^There is no kubeconfig at .*\nOr give the EKS cluster's name with --cluster/],
    [`status --cluster ${ARN}`, NO_KEYS, /^There are no AWS credentials/],
    [`status --cluster ${ARN}`, {}, /^Cannot reach AWS in eu-west-1 for cloudformation:DescribeStacks/],
    ['status a_b', {}, /is neither a Node's name nor an instance's id/],
    ['status --interval 0', {}, /^--interval must be/],
    ['rotate --yes --batch 0 --nodes a,', {}, /^--nodes must be .*\n--batch must be /],
  ])('refuses `%s` with %j', async (args, env, message) => {
    expect(await run(args, env)).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  });

  test('says how to log in again when a profile has no session', async () => {
    const { AWS_CONFIG_FILE, ...env } = OFFLINE;
    const files = { 'aws-config': `[profile a]\n${SSO}` };
    const { status, stderr } = await startCommand(['status', '--cluster', ARN, '--profile', 'a'], { env, files }).ended;
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/^Your AWS login has expired.*login --profile a`\.\n$/s),
    ]);
  });

  test('goes through HTTPS_PROXY', async () => {
    const tunnels = [];
    const proxy = createServer().on('connect', ({ url }, socket) => {
      tunnels.push(url);
      socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => proxy.close());
    const address = `127.0.0.1:${proxy.address().port}`;
    await run(`status --cluster ${ARN}`, { AWS_ENDPOINT_URL: `https://${address}`, HTTPS_PROXY: `http://${address}` });
    expect(tunnels).toEqual([address]);
  });
});
