#!/usr/bin/env node
// The command `eks-node-lifecycle`. Each of its commands loads what it needs when it runs, so that `--help` is quick.
import { Command } from 'commander';
import { appCommand } from './commands/app.ts';
import { exportCommand } from './commands/export.ts';
import { planCommand } from './commands/plan.ts';
import { rotateCommand } from './commands/rotate.ts';
import { statusCommand } from './commands/status.ts';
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

for (const command of [planCommand(), statusCommand(), rotateCommand(), exportCommand(), appCommand()])
  program.addCommand(command.copyInheritedSettings(program));

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => process.exit());

program.parseAsync().catch((error: unknown) => {
  process.exitCode = reportFailure(program, error);
});
