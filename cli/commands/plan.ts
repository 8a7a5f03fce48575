import { Command, Option } from 'commander';
import { notEmpty, withKubeOptions } from '../options.ts';
import type { PlanOptions } from '../plan/run.ts';

const EXAMPLES = `
Examples:
  eks-node-lifecycle plan ip-10-0-1-23.ec2.internal
  eks-node-lifecycle plan i-0123456789abcdef0 --config lifecycle.yaml --group workers
  eks-node-lifecycle plan --selector topology.kubernetes.io/zone=us-east-1a
  eks-node-lifecycle plan --all

Exit status: 1 if a drain would fail or a workload would go down, 2 for bad input or no access, and otherwise 0.`;

async function run(nodes: string[], options: PlanOptions, command: Command): Promise<void> {
  const { config, group } = options;
  // Only a config file needs CDK, whose types its values have.
  if (config) (await import('../peers.ts')).requirePeers();
  const configured = config ? (await import('../plan/settings.ts')).readConfigured(config, group) : undefined;
  await (await import('../live.ts')).runPlan(nodes, options, command, configured);
}

/** `eks-node-lifecycle plan`. */
export function planCommand(): Command {
  const command = new Command('plan')
    .summary('say what a drain would do to each pod, and why')
    .description('Says what a drain would do to each pod, and why. It changes nothing, and needs no deployed stack.')
    .argument('[nodes...]', "Nodes' names or instance ids, planned as going together")
    .option('-l, --selector <labels>', 'the Nodes with these labels, planned as going together', notEmpty('a selector'))
    .addOption(new Option('-A, --all', 'every Node, each planned by itself').conflicts('selector'))
    .option(
      '--config <file>',
      'the config file to take the settings from, in place of the defaults',
      notEmpty('a path'),
    )
    .option('--group <group>', "the config's group: its name, or its tags as key=value,key=value", notEmpty('a group'));
  return withKubeOptions(command).addHelpText('after', EXAMPLES).action(run);
}
