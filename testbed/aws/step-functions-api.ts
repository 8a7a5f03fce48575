import { randomUUID } from 'node:crypto';
import type { Execution } from './execution.ts';
import { AwsError, type Operation, type Parameters, page, type Service } from './service.ts';
import { describeExecution, type StepFunctions } from './step-functions.ts';

function onTheWire(execution: Execution): Record<string, unknown> {
  const { startDate, stopDate, ...rest } = describeExecution(execution);
  const fields = { ...rest, startDate: startDate / 1000, stopDate: stopDate && stopDate / 1000 };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}

/** The Step Functions API. */
export function stepFunctionsApi(stepFunctions: StepFunctions): Service {
  const onMachine: Omit<Operation, 'run'> = {
    subject: ({ stateMachineArn }) => ({ resource: String(stateMachineArn) }),
    target: ({ stateMachineArn: arn }) =>
      stepFunctions.has(String(arn)) ? stepFunctions.machine(String(arn)).name : undefined,
  };
  const onExecution: Omit<Operation, 'run'> = {
    subject: ({ executionArn }) => ({ resource: String(executionArn) }),
    target: ({ executionArn }) => String(executionArn).split(':').at(-1),
  };

  function executionIn({ executionArn }: Parameters): Execution {
    const execution = stepFunctions.executions.get(String(executionArn));
    if (!execution) throw new AwsError(400, 'ExecutionDoesNotExist', `Execution Does Not Exist: '${executionArn}'`);
    return execution;
  }

  return {
    StartExecution: {
      ...onMachine,
      run({ stateMachineArn, name = randomUUID(), input = '{}' }) {
        const execution = stepFunctions.start(String(stateMachineArn), String(name), String(input));
        const { executionArn, startDate } = onTheWire(execution);
        return { executionArn, startDate };
      },
    },
    ListExecutions: {
      ...onMachine,
      run({ stateMachineArn, statusFilter, maxResults, nextToken: token }) {
        const { arn } = stepFunctions.machine(String(stateMachineArn));
        const newestFirst = [...stepFunctions.executions.values()]
          .filter(({ machine, record }) => machine.arn === arn && record.status === (statusFilter ?? record.status))
          .reverse();
        const [items, nextToken] = page(newestFirst, token, maxResults || 100, 1000);
        const executions = items.map(onTheWire).map(({ input, output, error, cause, ...summary }) => summary);
        return { executions, nextToken };
      },
    },
    DescribeExecution: { ...onExecution, run: (parameters) => onTheWire(executionIn(parameters)) },
    GetExecutionHistory: { ...onExecution, run: (parameters) => executionIn(parameters).history.page(parameters) },
  };
}
