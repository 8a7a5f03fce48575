import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { runProgram } from './program.ts';

/** What a provider block needs to work with no account. It is merged into the root module's own. */
const PROVIDER_OVERRIDE = `provider "aws" {
  region                      = "us-east-1"
  max_retries                 = 1
  s3_use_path_style           = true
  skip_credentials_validation = true
  skip_requesting_account_id  = true
}
`;

/** conda-forge files the provider under Terraform's registry, and OpenTofu looks under its own. */
function mirrorIn(folder) {
  const installed = join(process.env.TASK_ENVIRONMENT, 'plugins/registry.terraform.io/hashicorp/aws');
  const [version] = readdirSync(installed);
  const [platform] = readdirSync(join(installed, version));
  const link = join(folder, 'registry.opentofu.org/hashicorp/aws', version, platform);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(join(installed, version, platform), link);
  return folder;
}

/** Initializes a root module in a folder, and gives a function that runs OpenTofu there. It can download nothing. */
export async function openRootModule(folder, source, endpoint) {
  writeFileSync(join(folder, 'main.tf'), source);
  writeFileSync(join(folder, 'override.tf'), PROVIDER_OVERRIDE);
  const mirror = JSON.stringify(mirrorIn(join(folder, 'mirror')));
  writeFileSync(
    join(folder, 'tofurc'),
    `provider_installation {\n  filesystem_mirror {\n    path = ${mirror}\n  }\n}\n`,
  );
  const env = {
    HOME: folder,
    TF_CLI_CONFIG_FILE: join(folder, 'tofurc'),
    ...(endpoint && { AWS_ENDPOINT_URL: endpoint }),
  };
  const tofu = (command, ...args) => runProgram('tofu', [`-chdir=${folder}`, command, '-no-color', ...args], '', env);
  expect(await tofu('init')).toMatchObject({ status: 0, stderr: '' });
  return tofu;
}
