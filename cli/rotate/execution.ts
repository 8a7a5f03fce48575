// Starts an execution of the `rotate` machine, and follows it to its end.
import { StartExecutionCommand } from '@aws-sdk/client-sfn';
import { unless } from '../../functions/aws/client.ts';
import type { Account } from '../account/account.ts';
import { PassingFault } from '../account/errors.ts';
import { executionArn, readProgress } from '../account/executions.ts';
import type { Progress } from '../account/history.ts';
import type { Stack } from '../account/stacks.ts';
import { type Pace, poll } from '../follow/poll.ts';

/** A dry run takes a few seconds, and a rotation's passes are 5 s apart or more. */
const pauseMs = (answers: number): number => Math.min(500 + answers * 250, 5000);

/** An execution, and what it was last seen to do. */
export interface Followed extends Progress {
  readonly name: string;
  readonly arn: string;
}

/** An execution of which nothing has been read yet. */
export function unread({ machines }: Stack, name: string): Followed {
  return { name, arn: executionArn(machines.rotate, name), status: 'RUNNING', message: 'It has just started.' };
}

/** Starts one under a new name. So if that is taken, it is by our own first attempt, whose reply was lost. */
export async function start({ states }: Account, { machines }: Stack, name: string, input: object): Promise<void> {
  const command = new StartExecutionCommand({ stateMachineArn: machines.rotate, name, input: JSON.stringify(input) });
  await states.send(command).catch(unless(/^ExecutionAlreadyExists/));
}

/** Each state of an execution and of those that carry it on, up to the end or the signal. */
export async function* follow(
  account: Account,
  stack: Stack,
  first: string,
  pace: Omit<Pace, 'pauseMs'>,
): AsyncGenerator<Followed> {
  let current = unread(stack, first);
  const ask = (): Promise<Progress> =>
    readProgress(account, current.arn).catch((error: Error) => {
      // Step Functions' reads lag behind a start.
      throw error.name === 'ExecutionDoesNotExist' ? new PassingFault(`AWS does not show ${current.name} yet.`) : error;
    });
  for await (const progress of poll(ask, { ...pace, pauseMs })) {
    const successor = progress.outcome === 'continued' ? progress.state?.next?.successor : undefined;
    current = successor
      ? { ...progress, ...unread(stack, successor), outcome: undefined }
      : { ...current, ...progress };
    yield current;
    if (current.status !== 'RUNNING') return;
  }
}
