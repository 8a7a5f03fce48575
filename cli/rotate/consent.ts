// Asks the operator. The question goes to standard error, so that the result can be piped.
import { createInterface } from 'node:readline';
import { InputError } from '../../infra/config/input-error.ts';

/** Refuses to go on where nobody could be asked. An answer that is piped in is no consent. */
export function requireTerminal(): void {
  if (process.stdin.isTTY && process.stderr.isTTY) return;
  throw new InputError(
    'There is no terminal to ask on, so nothing was started. Add --yes to start the rotation, or --dry-run to see its plan.',
  );
}

/** Whether the answer is yes. The end of the input, and the signal, are no. */
export async function confirm(question: string, signal: AbortSignal): Promise<boolean> {
  process.stderr.write(`${question} [y/N] `);
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  for await (const line of lines) {
    lines.close();
    return /^y(es)?$/i.test(line.trim());
  }
  process.stderr.write('\n');
  return false;
}
