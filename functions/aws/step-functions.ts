import { DescribeExecutionCommand, ListExecutionsCommand, SFNClient, StartExecutionCommand } from '@aws-sdk/client-sfn';
import { CLIENT_CONFIG } from './client-config.ts';
import { allPages } from './pages.ts';

/** One client for the function, so that its connections last. */
export const stepFunctions: SFNClient = new SFNClient(CLIENT_CONFIG);

/** The names of a machine's running executions. */
export function runningExecutions(stateMachineArn: string, abortSignal: AbortSignal): Promise<string[]> {
  return allPages(async (nextToken) => {
    const command = new ListExecutionsCommand({
      stateMachineArn,
      statusFilter: 'RUNNING',
      maxResults: 1000,
      nextToken,
    });
    const page = await stepFunctions.send(command, { abortSignal });
    return [page.executions?.map(({ name = '' }) => name), page.nextToken];
  });
}

/** The instances after which a machine's running executions are named. */
export async function instancesInWork(machine: string, signal: AbortSignal): Promise<Set<string>> {
  return new Set((await runningExecutions(machine, signal)).flatMap((name) => /^i-[^-]+/.exec(name)?.[0] ?? []));
}

/** The names of a machine's executions that have started since a time. They are listed newest first. */
export function executionsSince(stateMachineArn: string, since: number, abortSignal: AbortSignal): Promise<string[]> {
  return allPages(async (nextToken) => {
    const command = new ListExecutionsCommand({ stateMachineArn, maxResults: 1000, nextToken });
    const { executions = [], nextToken: next } = await stepFunctions.send(command, { abortSignal });
    const recent = executions.filter(({ startDate }) => Number(startDate) >= since);
    return [recent.map(({ name = '' }) => name), recent.length === executions.length ? next : undefined];
  });
}

/** Starts an execution. Resolves with false when its name is taken, unless by one that runs with the same input. */
export async function startExecution(
  stateMachineArn: string,
  name: string,
  input: object,
  abortSignal: AbortSignal,
): Promise<boolean> {
  try {
    const command = new StartExecutionCommand({ stateMachineArn, name, input: JSON.stringify(input) });
    await stepFunctions.send(command, { abortSignal });
    return true;
  } catch (error) {
    if (error instanceof Error && error.name === 'ExecutionAlreadyExists') return false;
    throw error;
  }
}

/** When an execution started and, if it has, ended, in epoch milliseconds. Undefined when there is none of that name. */
export async function readExecution(
  stateMachineArn: string,
  name: string,
  abortSignal: AbortSignal,
): Promise<{ startedAt?: number; endedAt?: number } | undefined> {
  const executionArn = `${stateMachineArn.replace(':stateMachine:', ':execution:')}:${name}`;
  try {
    const reply = await stepFunctions.send(new DescribeExecutionCommand({ executionArn }), { abortSignal });
    return { startedAt: reply.startDate?.getTime(), endedAt: reply.stopDate?.getTime() };
  } catch (error) {
    if (error instanceof Error && ['ExecutionDoesNotExist', 'InvalidArn'].includes(error.name)) return undefined;
    throw error;
  }
}

/** When an execution started, in epoch milliseconds, or undefined when there is none of that name. */
export async function executionStart(machine: string, name: string, signal: AbortSignal): Promise<number | undefined> {
  return (await readExecution(machine, name, signal))?.startedAt;
}
