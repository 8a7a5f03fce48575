import * as sfn from '@aws-sdk/client-sfn';
import { PASS_TIMEOUT_SECONDS } from '../model/index.ts';
import { CLIENT_CONFIG, unless } from './client.ts';

const client = new sfn.SFNClient(CLIENT_CONFIG);
const paged = { client, pageSize: 1000 };

/** The names of a machine's running executions. */
export async function runningExecutions(stateMachineArn: string, abortSignal: AbortSignal): Promise<string[]> {
  const pages = sfn.paginateListExecutions(paged, { stateMachineArn, statusFilter: 'RUNNING' }, { abortSignal });
  return (await Array.fromAsync(pages)).flatMap(({ executions = [] }) => executions.map(({ name = '' }) => name));
}

/** The instances after which a machine's running executions are named. */
export async function instancesInWork(machine: string, signal: AbortSignal): Promise<Set<string>> {
  return new Set((await runningExecutions(machine, signal)).flatMap((name) => /^i-[^-]+/.exec(name)?.[0] ?? []));
}

/** The names of a machine's executions that have started since a time. They are listed newest first. */
export async function executionsSince(machine: string, since: number, abortSignal: AbortSignal): Promise<string[]> {
  const names: string[] = [];
  const pages = sfn.paginateListExecutions(paged, { stateMachineArn: machine }, { abortSignal });
  for await (const { executions = [] } of pages) {
    const recent = executions.filter(({ startDate }) => Number(startDate) >= since);
    names.push(...recent.map(({ name = '' }) => name));
    if (recent.length < executions.length) break;
  }
  return names;
}

/** Starts an execution. Resolves with false when its name is taken, unless by one that runs with the same input. */
export function startExecution(machine: string, name: string, input: object, signal: AbortSignal): Promise<boolean> {
  const command = new sfn.StartExecutionCommand({ stateMachineArn: machine, name, input: JSON.stringify(input) });
  return client
    .send(command, { abortSignal: signal })
    .catch(unless(/ExecutionAlreadyExists/))
    .then(Boolean);
}

/** When an execution started and, if it has, ended, in epoch milliseconds. It ends with an output, as JSON, or an error. */
type Run = {
  readonly startedAt?: number;
  readonly endedAt?: number;
  readonly output?: string;
  readonly error?: string;
  /** It has failed, and an operator has had it go on. */
  readonly redriven?: boolean;
};

/** An execution's times, or undefined when there is none of that name. */
export async function readExecution(machine: string, name: string, abortSignal: AbortSignal): Promise<Run | undefined> {
  const executionArn = `${machine.replace(':stateMachine:', ':execution:')}:${name}`;
  const call = client.send(new sfn.DescribeExecutionCommand({ executionArn }), { abortSignal });
  const reply = await call.catch(unless(/ExecutionDoesNotExist|InvalidArn/));
  if (!reply) return undefined;
  const { startDate, stopDate, output, error, redriveCount } = reply;
  return {
    startedAt: startDate?.getTime(),
    endedAt: stopDate?.getTime(),
    output,
    error,
    redriven: Boolean(redriveCount),
  };
}

/** Whether an execution runs, or has ended so lately that its last pass may: StopExecution does not end an invocation. */
export async function mayStillAct(machine: string, name: string, now: number, signal: AbortSignal): Promise<boolean> {
  const execution = await readExecution(machine, name, signal);
  if (!execution) return false;
  return execution.endedAt === undefined || now < execution.endedAt + PASS_TIMEOUT_SECONDS * 1000;
}
