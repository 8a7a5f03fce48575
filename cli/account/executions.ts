// Reads executions, in a number of calls that grows neither with how many there are nor with their histories.
import { GetExecutionHistoryCommand, type HistoryEvent, ListExecutionsCommand } from '@aws-sdk/client-sfn';
import type { Account } from './account.ts';
import { type Progress, progressIn, stateIn } from './history.ts';
import type { Machine, Stack } from './stacks.ts';

/** The most that one call lists. */
export const MOST_LISTED = 1000;
/** An event may hold 256 KB. A state is within five events of the end, and within 40 while a task is retried. */
const EVENTS_PER_PAGE = 10;
const MOST_PAGES = 4;

const CONSOLES: Readonly<Record<string, string>> = {
  'aws-cn': 'console.amazonaws.cn',
  'aws-us-gov': 'console.amazonaws-us-gov.com',
};

/** An execution as a list shows it. Times are epoch milliseconds. */
export interface Listed {
  readonly machine: Machine;
  readonly stack: string;
  readonly name: string;
  readonly arn: string;
  readonly status: string;
  readonly startedAt: number;
  readonly endedAt?: number;
}

/** The ARN of a machine's execution. */
export const executionArn = (machineArn: string, name: string): string =>
  `${machineArn.replace(':stateMachine:', ':execution:')}:${name}`;

/** An execution's page in the AWS console. */
export function consoleUrl(arn: string): string {
  const [, partition = '', , region] = arn.split(':');
  return `https://${CONSOLES[partition] ?? 'console.aws.amazon.com'}/states/home?region=${region}#/v2/executions/details/${arn}`;
}

/** The latest page of a machine's executions, and whether it has them all. */
export async function listExecutions(
  { states }: Account,
  stack: Stack,
  machine: Machine,
  statusFilter?: 'RUNNING',
): Promise<{ executions: Listed[]; complete: boolean }> {
  const query = { stateMachineArn: stack.machines[machine], statusFilter, maxResults: MOST_LISTED };
  const { executions = [], nextToken } = await states.send(new ListExecutionsCommand(query));
  return {
    executions: executions.map(({ name = '', executionArn: arn = '', status = '', startDate, stopDate }) => ({
      ...{ machine, stack: stack.name, name, arn, status },
      ...{ startedAt: Number(startDate), endedAt: status === 'RUNNING' ? undefined : stopDate?.getTime() },
    })),
    complete: !nextToken,
  };
}

/** What an execution is doing, or how it ended. */
export async function readProgress({ states }: Account, arn: string): Promise<Progress> {
  const events: HistoryEvent[] = [];
  let nextToken: string | undefined;
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const query = { executionArn: arn, reverseOrder: true, maxResults: EVENTS_PER_PAGE, nextToken };
    const page = await states.send(new GetExecutionHistoryCommand(query));
    events.push(...(page.events ?? []));
    nextToken = page.nextToken;
    if (!nextToken || page.events?.some(stateIn)) break;
  }
  return progressIn(events);
}
