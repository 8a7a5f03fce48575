import { resolve } from 'node:path';
import { Command } from 'commander';
import { notEmpty } from '../options.ts';
import { printResult } from '../output.ts';

interface Options {
  readonly config: string;
  readonly out: string;
}

const path = notEmpty('a path');

async function run({ config, out }: Options, command: Command): Promise<void> {
  (await import('../peers.ts')).requirePeers();
  const { exportToFolder } = await import('../export/export.ts');
  const result = exportToFolder(config, out);
  for (const warning of result.warnings) console.error(`Warning: ${warning}`);
  const text = [
    `Exported the stack ${result.stackName} to ${out}:`,
    ...result.files.map((file) => `  ${file}`),
    'The folder is a Terraform module. docs/terraform.md in this package has the other ways to deploy it.',
  ];
  printResult(command, { directory: resolve(out), ...result }, text.join('\n'));
}

/** `eks-node-lifecycle export`. */
export function exportCommand(): Command {
  return new Command('export')
    .summary('write the stack as a CloudFormation template and a Terraform module')
    .description(
      "Writes a CloudFormation template, the functions' zips, and a Terraform module that deploys them. " +
        "It calls no AWS API, and what it writes needs no CDK bootstrap. It replaces only an earlier export's files.",
    )
    .requiredOption('--config <file>', 'the config file, in YAML or JSON', path)
    .requiredOption('--out <dir>', 'the folder to write to', path)
    .addHelpText('after', '\nExample:\n  npx eks-node-lifecycle export --config lifecycle.yaml --out lifecycle')
    .action(run);
}
