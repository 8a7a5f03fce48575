// What a command prints, and its exit status. Standard output has only the result, so that it can be piped.
import { debuglog } from 'node:util';
import { type Command, CommanderError } from 'commander';
import { plainJson, plainText } from './plain-text.ts';

/** The exit status for a finding, or a failure. */
export const FAILED = 1;
const BAD_INPUT = 2;
const UNEXPECTED =
  'This was not expected. Run it again with NODE_DEBUG=eks-node-lifecycle, and report what that prints.';

const wantsJson = (command: Command): boolean => command.optsWithGlobals().json === true;

/** Prints a result: as JSON if that was asked for, and otherwise its text, if it has any. */
export function printResult(command: Command, result: object, text?: string): void {
  if (wantsJson(command)) console.log(plainJson(result, 2));
  else if (text) console.log(text);
}

/** Says why a command failed, with no stack trace, and gives its exit status. */
export function reportFailure(program: Command, error: unknown): number {
  if (error instanceof CommanderError) {
    // Commander has printed the help, the version or its complaint.
    if (error.exitCode === 0) return 0;
    const message = error.code === 'commander.help' ? 'Name a command.' : error.message.replace(/^error: /, '');
    printResult(program, { error: message });
    return BAD_INPUT;
  }
  const { name, message } = error instanceof Error ? error : new Error(String(error));
  // By its name, since the class would bring the config's libraries into `--help`.
  const isRefusal = name === 'InputError';
  console.error(plainText(isRefusal ? message : `${message}\n${UNEXPECTED}`));
  debuglog('eks-node-lifecycle')('%o', error);
  printResult(program, { error: message });
  return isRefusal ? BAD_INPUT : FAILED;
}
