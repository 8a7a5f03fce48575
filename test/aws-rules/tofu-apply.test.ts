// The exported module under the real AWS provider, from its first apply to its destruction.
import { expect, test } from 'vitest';
import { scratch } from '../support/command.ts';
import { exportIn } from '../support/export.ts';
import { startStackService } from './stack-service.ts';
import { openRootModule } from './tofu.ts';

// The object stands for a user's group: it takes the hooks, and the stand-in sees when it comes and goes.
const ROOT_MODULE = `provider "aws" {}

module "lifecycle" {
  source = "./lifecycle"
  bucket = "code"
}

resource "aws_s3_object" "group" {
  bucket  = "user"
  key     = "group"
  content = jsonencode(module.lifecycle.hook_definitions)
}

output "stack" {
  value = module.lifecycle.stack_outputs
}
`;

const configWith = (maxHold) => ({ clusterName: 'prod', groups: ['a'], workloads: [{ namespace: 'ml', maxHold }] });

test('the zips are there for each deployment and rollback, and the group lives within the life of the stack', async () => {
  const folder = scratch();
  const { service, endpoint } = await startStackService();
  await exportIn(folder, configWith('1h'));
  const tofu = await openRootModule(folder, ROOT_MODULE, endpoint);
  const run = async (command) => {
    const result = await tofu(command, '-auto-approve');
    const calls = service.calls.splice(0).map((call) => call.replace(/ \/code\/eks-node-lifecycle-prod\/.*/, ' code'));
    expect(service.problems).toEqual([]);
    return { ...result, calls: calls.filter((call, index) => call !== calls[index - 1]) };
  };

  expect(await run('apply')).toMatchObject({
    stderr: '',
    stdout: expect.stringContaining('"Status" = "CREATE_COMPLETE"'),
    calls: ['PUT code', 'CreateStack', 'PUT /user/group'],
  });
  expect(service.objects.get('/user/group').toString()).toBe('[]');

  const { template } = await exportIn(folder, configWith('2h'));
  service.rollsBack = true;
  expect(await run('apply')).toMatchObject({
    stderr: expect.stringContaining('UPDATE_ROLLBACK_COMPLETE'),
    calls: ['PUT code', 'UpdateStack'],
  });

  service.rollsBack = false;
  expect(await run('apply')).toMatchObject({ stderr: '', calls: ['UpdateStack', 'DELETE code'] });
  expect(JSON.parse(service.stack.template)).toEqual(template);
  expect(await tofu('plan', '-detailed-exitcode')).toMatchObject({ status: 0 });

  expect(await run('destroy')).toMatchObject({
    stderr: '',
    calls: ['DELETE /user/group', 'DeleteStack', 'DELETE code'],
  });
  expect(service.objects.size).toBe(0);
});
