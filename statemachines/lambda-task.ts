import { Duration } from 'aws-cdk-lib';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Errors, JsonPath, TaskInput, Timeout } from 'aws-cdk-lib/aws-stepfunctions';
import { LambdaInvoke } from 'aws-cdk-lib/aws-stepfunctions-tasks';
import type { Construct } from 'constructs';
import { type DrainRequest, LAMBDA_RETRY, PASS_TIMEOUT_SECONDS } from '../functions/contract.ts';

/** A task that gives a function the whole state, and takes its answer as the new one. */
export function lambdaTask(
  scope: Construct,
  name: string,
  handler: IFunction,
  step: DrainRequest['step'],
): LambdaInvoke {
  const task = new LambdaInvoke(scope, name, {
    lambdaFunction: handler,
    payload: TaskInput.fromObject({ step, state: JsonPath.entirePayload }),
    outputPath: '$.Payload',
    taskTimeout: Timeout.duration(Duration.seconds(PASS_TIMEOUT_SECONDS + 5)),
    retryOnServiceExceptions: false,
  });
  // A pass is safe to repeat, whatever ended it.
  task.addRetry({
    errors: [Errors.ALL],
    interval: Duration.seconds(LAMBDA_RETRY.intervalSeconds),
    backoffRate: LAMBDA_RETRY.backoffRate,
    maxDelay: Duration.seconds(LAMBDA_RETRY.maxDelaySeconds),
    maxAttempts: LAMBDA_RETRY.maxAttempts,
  });
  return task;
}
