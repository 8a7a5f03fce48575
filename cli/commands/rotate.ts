import { Command } from 'commander';
import { type AccountOptions, withAccountOptions } from '../account/options.ts';
import { notEmpty } from '../options.ts';

/** The options of `rotate`. Most are keys of the machine's input. */
export interface RotateOptions extends AccountOptions {
  readonly groups?: string[];
  readonly select?: string;
  readonly instances?: string[];
  readonly nodes?: string[];
  readonly selector?: string;
  readonly batch?: string;
  readonly soak?: string;
  readonly until?: string;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
}

/** A group's name may hold a comma, which is written `\,`. */
function list(given: string, earlier: string[] = []): string[] {
  return [...earlier, ...given.split(/(?<!\\),/).map((item) => item.trim().replaceAll('\\,', ','))];
}

const AFTER = `
Ctrl-C leaves the rotation running, and says how to pause it. The same command then follows it again.

Examples:
  eks-node-lifecycle rotate --dry-run
  eks-node-lifecycle rotate --groups workers --batch 25% --soak 5m
  eks-node-lifecycle rotate --cluster prod --nodes ip-10-0-1-23.ec2.internal --yes`;

/** `eks-node-lifecycle rotate`. */
export function rotateCommand(): Command {
  const command = new Command('rotate')
    .summary('replace nodes, with new capacity first')
    .description('Shows the plan of a rotation, asks, starts it, and follows it to its end.')
    .option('--groups <names>', 'these groups, in this order, by default every managed one', list)
    .option('--select <which>', '"stale" instances, which is the default, or "all"')
    .option('--instances <ids>', 'only these instances. For one that is not stale, add --select all', list)
    .option('--nodes <names>', 'only these Nodes, stale or not', list)
    .option('-l, --selector <labels>', 'only the instances whose Node has these labels', notEmpty('a selector'))
    .option('--batch <size>', 'how many go at once, such as 2 or 25%, by default rotation.batch')
    .option('--soak <duration>', 'the wait between batches, by default rotation.soak')
    .option('--until <when>', 'begin no batch after this: a duration, or a time with its zone')
    .option('--dry-run', 'only show the plan. The exit status is 1 if something blocks or would go down')
    .option('-y, --yes', 'start without asking');
  return withAccountOptions(command)
    .addHelpText('after', AFTER)
    .action(async (options) => (await import('../live.ts')).runRotate(options, command));
}
