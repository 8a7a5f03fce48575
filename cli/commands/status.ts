import { Command } from 'commander';
import { type AccountOptions, withAccountOptions } from '../account/options.ts';

/** The options of `status`. */
export interface StatusOptions extends AccountOptions {
  readonly watch?: boolean;
  readonly interval: string;
}

const AFTER = `
For one node, the exit status is 1 if it is retained, or if its launch, drain or rotation failed.

Examples:
  eks-node-lifecycle status
  eks-node-lifecycle status ip-10-0-1-23.ec2.internal --watch
  eks-node-lifecycle status i-0123456789abcdef0 --cluster prod --region eu-west-1`;

/** `eks-node-lifecycle status`. */
export function statusCommand(): Command {
  const command = new Command('status')
    .summary('say why a node is still here')
    .description(
      'Shows what is draining, launching and rotating, what each waits for and until when, and how the latest ended. ' +
        'It only reads.',
    )
    .argument('[node]', "only this Node or instance. A Node's name is looked up with the kubeconfig")
    .option('-w, --watch', 'follow it, until Ctrl-C or until the one node has gone')
    .option('--interval <duration>', 'the pause between two reads of --watch', '10s');
  return withAccountOptions(command)
    .addHelpText('after', AFTER)
    .action(async (node, options) => (await import('../live.ts')).runStatus(node, options, command));
}
