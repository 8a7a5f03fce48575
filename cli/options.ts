// Options that several commands have.
import { type Command, InvalidArgumentError } from 'commander';

/** An unset variable of the shell must not stand for a default, or for the current folder. */
export function notEmpty(what: string): (given: string) => string {
  return (given) => {
    if (given === '') throw new InvalidArgumentError(`Give ${what}.`);
    return given;
  };
}

/** Adds the options that `readKubeContext` takes. */
export function withKubeOptions(command: Command): Command {
  return command
    .option('--kubeconfig <file>', 'by default $KUBECONFIG, or ~/.kube/config', notEmpty('a path'))
    .option('--context <name>', "by default the kubeconfig's current context", notEmpty('a name'));
}
