// The options that say which stack a command is about. `--help` loads this file, so it imports nothing heavy.
import type { Command } from 'commander';
import type { KubeOptions } from '../kubeconfig.ts';
import { notEmpty, withKubeOptions } from '../options.ts';

/** Those options. */
export interface AccountOptions extends KubeOptions {
  readonly cluster?: string;
  readonly stack?: string;
  readonly region?: string;
  readonly profile?: string;
}

/** Adds them to a command. */
export function withAccountOptions(command: Command): Command {
  const name = notEmpty('a name');
  command
    .optionsGroup('Which stack:')
    .option('--cluster <name>', "the EKS cluster's name or ARN, by default that of the kubeconfig's context", name)
    .option('--stack <name>', 'the CloudFormation stack, where the cluster has several', name)
    .option('--region <name>', "by default the context's, or as for aws", name)
    .option('--profile <name>', "by default as for aws, or the context's", name);
  return withKubeOptions(command);
}
