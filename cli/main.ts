#!/usr/bin/env node
// The command `eks-node-lifecycle`. Each of its commands loads what it needs when it runs, so that `--help` is quick.
import { Command } from 'commander';
import { appCommand } from './commands/app.ts';
import { exportCommand } from './commands/export.ts';
import { reportFailure } from './output.ts';
import { ownPackage } from './package.ts';

const program = new Command('eks-node-lifecycle')
  .description('Drains an EKS node before EC2 Auto Scaling removes its instance.')
  .version(ownPackage().version)
  .option('--json', 'print the result, or the error, as JSON')
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Add --help to see the usage.')
  .addHelpText('after', '\nExit status: 0, 1 for a finding or a failure, 2 for bad input or no access.')
  .exitOverride();

for (const command of [exportCommand(), appCommand()]) program.addCommand(command.copyInheritedSettings(program));

program.parseAsync().catch((error: unknown) => {
  process.exitCode = reportFailure(program, error);
});
