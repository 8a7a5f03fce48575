// The exported module, in the root module that the manual shows.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { exampleIn, exportIn } from '../support/export.ts';
import { openRootModule } from './tofu.ts';

/** What the example leaves to its reader. */
const SURROUNDINGS = `
variable "subnet_ids" {
  default = ["subnet-0123456789abcdef0"]
}

variable "cluster" {
  default = "prod"
}

resource "aws_launch_template" "workers" {}

resource "aws_eks_cluster" "prod" {
  name     = var.cluster
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  vpc_config {
    subnet_ids = var.subnet_ids
  }
}

output "tags" {
  value = module.lifecycle.hook_definitions[*].tags
}
`;

const folder = mkdtempSync(join(tmpdir(), 'lifecycle-tofu-'));
let exported;
let tofu;
beforeAll(async () => {
  exported = await exportIn(folder, exampleIn('yaml'));
  tofu = await openRootModule(folder, exampleIn('hcl') + SURROUNDINGS);
});
afterAll(() => rmSync(folder, { recursive: true }));

/** Changes one of the export's files until the test ends. */
function edit(name, from, to) {
  const path = join(exported.folder, name);
  const text = readFileSync(path, 'utf8');
  expect(text).toContain(from);
  writeFileSync(
    path,
    text.replace(from, () => to),
  );
  onTestFinished(() => writeFileSync(path, text));
}

async function findings() {
  const { diagnostics } = JSON.parse((await tofu('validate', '-json')).stdout);
  return diagnostics.map(({ summary, detail }) => `${summary}: ${detail}`);
}

test('tofu validate passes it, with no warning', async () => {
  expect(await findings()).toEqual([]);
});

test('tofu validate finds an argument that the provider lacks', async () => {
  edit('main.tf', 'capabilities =', 'capability =');
  expect(await findings()).toEqual([expect.stringContaining('"capability" is not expected')]);
});

test('tofu fmt changes no file, which the next export would take for an edit', async () => {
  expect(await tofu('fmt', '-check', 'lifecycle')).toMatchObject({ status: 0, stdout: '' });
  edit('main.tf', 'capabilities =', 'capabilities=');
  expect((await tofu('fmt', '-check', 'lifecycle')).stdout).toContain('main.tf');
});

test("the first plan knows the group's hooks, and takes what looks like HCL for text", async () => {
  const text = ['$', '{var.bucket} %', '{ if true }'].join('');
  edit('template.json', String.raw`[{\"tags\":{`, String.raw`[{\"tags\":{\"text\":\"${text}\",`);
  expect(await tofu('plan', '-out=plan')).toMatchObject({ status: 0, stderr: '' });
  const { planned_values: planned } = JSON.parse((await tofu('show', '-json', 'plan')).stdout);

  const [, output] = Object.entries(exported.template.Outputs).find(([id]) => id.includes('HookDefinitions'));
  const [{ tags, hooks }] = JSON.parse(output.Value);
  expect(hooks).toHaveLength(2);
  // A plan leaves out a value that it does not know.
  const group = planned.root_module.resources.find(({ type }) => type === 'aws_autoscaling_group');
  for (const hook of hooks) {
    expect(group.values.initial_lifecycle_hook.find(({ name }) => name === hook.LifecycleHookName)).toMatchObject({
      lifecycle_transition: hook.LifecycleTransition,
      heartbeat_timeout: hook.HeartbeatTimeout,
      default_result: hook.DefaultResult,
      notification_metadata: hook.NotificationMetadata,
    });
  }
  expect(planned.outputs.tags.value).toEqual([{ ...tags, text }]);
});

test("a plan refuses another cluster's export", async () => {
  expect(await tofu('plan', '-var=cluster=staging')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('This export is for the cluster prod'),
  });
});
