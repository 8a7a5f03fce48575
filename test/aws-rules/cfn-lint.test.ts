import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readConfigFile } from '../../infra/config/yaml-file.ts';
import { NodeLifecycle } from '../../infra/index.ts';
import { ROOT, scratch } from '../support/command.ts';
import { exportIn } from '../support/export.ts';
import { REGIONS, templateIn } from '../support/full-machines.ts';
import { fullLifecycle } from '../support/full-stack.ts';
import { idsOf } from '../support/groups.ts';
import { runProgram } from './program.ts';

// Both are about how CDK writes any template, and neither changes what is deployed.
const IGNORED = [
  'W3005', // A DependsOn that a reference implies already.
  'I1022', // Fn::Join where Fn::Sub would do.
];

// The `cfn-lint` command of conda-forge's package is broken.
const CFN_LINT = ['-c', 'from cfnlint.runner import main; main()'];

const smallest = (stack) => new NodeLifecycle(stack, 'Lifecycle', { clusterName: 'prod', groups: [{ name: 'a' }] });

/** What cfn-lint finds, at every level. */
async function findingsIn(template, regions) {
  const file = join(scratch(), 'template.json');
  writeFileSync(file, JSON.stringify(template, null, 1));
  const checks = ['--include-checks', 'I', '--ignore-checks', ...IGNORED];
  const args = ['--template', file, '--format', 'json', '--regions', ...regions, ...checks];
  const { status, stdout, stderr } = await runProgram('python', [...CFN_LINT, ...args]);
  expect(stderr).toBe('');
  const findings = JSON.parse(stdout).map(
    ({ Rule, Location, Message }) => `${Rule.Id} at ${Location.Path?.join('.')}: ${Message}`,
  );
  expect(status === 0, `cfn-lint ended with ${status}`).toBe(findings.length === 0);
  return findings;
}

describe.each([
  ['smallest', smallest],
  ['fullest', fullLifecycle],
])('cfn-lint passes the %s template', (_size, fill) => {
  test.each(REGIONS)('made for %s', async (region) => {
    expect(await findingsIn(templateIn(region, fill), [region])).toEqual([]);
  });

  test('made for no region, in all of those', async () => {
    expect(await findingsIn(templateIn(undefined, fill), REGIONS)).toEqual([]);
  });
});

describe('cfn-lint on an export', () => {
  test.each([
    ['the smallest, in every region', { clusterName: 'prod', groups: ['a'] }, REGIONS],
    ["the fullest, in its ARNs' region", readConfigFile(join(ROOT, 'test/fixtures/full-config.yaml')), ['us-east-1']],
  ])('passes %s', async (_size, config, regions) => {
    const { template } = await exportIn(scratch(), config);
    expect(await findingsIn(template, regions)).toEqual([]);
  });

  test("finds that the bucket's parameter is missing", async () => {
    const { template } = await exportIn(scratch(), { clusterName: 'prod', groups: ['a'] });
    delete template.Parameters.CodeBucket;
    expect(await findingsIn(template, ['us-east-1'])).toContainEqual(expect.stringContaining('Code.S3Bucket'));
  });
});

test('cfn-lint finds a timeout that Lambda does not allow, and a service that the region lacks', async () => {
  const template = templateIn(undefined, smallest);
  const [id] = idsOf(template, 'AWS::Lambda::Function');
  template.Resources[id].Properties.Timeout = 901;
  template.Resources.Absent = { Type: 'AWS::Lightsail::StaticIp', Properties: { StaticIpName: 'absent' } };
  expect((await findingsIn(template, ['cn-north-1'])).sort()).toEqual([
    expect.stringContaining('at Resources.Absent.Type'),
    expect.stringContaining(`at Resources.${id}.Properties.Timeout`),
  ]);
});
