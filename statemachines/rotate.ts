import { Aws } from 'aws-cdk-lib';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import {
  Choice,
  Condition,
  CustomState,
  Fail,
  type IChainable,
  Pass,
  Wait,
  WaitTime,
} from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import { ROTATION_TASKS } from '../functions/contract.ts';
import { catchAll } from './catch.ts';
import { lambdaTask, type Retries } from './lambda-task.ts';
import { ending, isDone } from './loop.ts';

type Step = keyof typeof ROTATION_TASKS;

const ALREADY_STARTED = 'StepFunctions.ExecutionAlreadyExistsException';

/** Eight minutes in all. A rotation holds no action open, and its function allows for six retries in its history. */
const RETRIES: Retries = { intervalSeconds: 3, backoffRate: 3, maxDelaySeconds: 180, maxAttempts: 6 };

/** Starts this machine again. CDK's own task would need the machine's ARN in its definition, which is a cycle. */
function continuation(scope: Construct, next: IChainable): CustomState {
  const task = new CustomState(scope, 'Continue in a new execution', {
    stateJson: {
      Type: 'Task',
      Resource: `arn:${Aws.PARTITION}:states:::states:startExecution`,
      Parameters: { 'StateMachineArn.$': '$.machine', 'Name.$': '$.next.successor', Input: { 'resume.$': '$.memory' } },
      ResultPath: '$.started',
      TimeoutSeconds: 15,
    },
  });
  task.addRetry({ errors: [ALREADY_STARTED], maxAttempts: 0 });
  // The pauses double from 1 s, and come to about four minutes.
  task.addRetry({ maxAttempts: 8 });
  task.addCatch(next, { errors: [ALREADY_STARTED], resultPath: '$.started' });
  task.next(next);
  return task;
}

/** The `rotate` machine. Every task is a pass of the same function, under the name of what that pass is for. */
export function rotateDefinition(scope: Construct, handler: IFunction): IChainable {
  const start = new Pass(scope, 'Start', {
    parameters: { 'input.$': '$', 'execution.$': '$$.Execution.Name', 'machine.$': '$$.StateMachine.Id' },
  });
  const task = (step: Step) => ({ step, state: lambdaTask(scope, ROTATION_TASKS[step], handler, step, RETRIES) });
  const first = task('admit');
  const others = (Object.keys(ROTATION_TASKS) as Step[]).filter((step) => step !== first.step).map(task);
  const wait = new Wait(scope, 'Wait', { time: WaitTime.secondsPath('$.next.waitSeconds') });
  const route = new Choice(scope, 'What next?');
  const end = ending(scope);
  const handOver = continuation(scope, end);
  const failed = new Fail(scope, 'Could not go on', {
    error: 'failed',
    cause:
      "A task kept failing. This state's input has the last error. The sweeper rolls the group back as soon as it can. " +
      'Then start the rotation again.',
  });

  start.next(first.state);
  for (const { state } of [first, ...others]) {
    state.next(wait);
    catchAll(state, failed);
  }
  wait.next(route);
  route.when(Condition.isPresent('$.next.successor'), handOver).when(isDone(), end);
  for (const { step, state } of others) route.when(Condition.stringEquals('$.next.step', step), state);
  route.otherwise(first.state);
  catchAll(handOver, failed);
  return start;
}
