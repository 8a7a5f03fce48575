import { Duration } from 'aws-cdk-lib';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Errors, JsonPath, TaskInput, Timeout } from 'aws-cdk-lib/aws-stepfunctions';
import { LambdaInvoke } from 'aws-cdk-lib/aws-stepfunctions-tasks';
import type { Construct } from 'constructs';
import { PASS_TIMEOUT_SECONDS, type PassRequest, type ROTATION_TASKS } from '../functions/contract.ts';

const TIMEOUT_SECONDS = PASS_TIMEOUT_SECONDS + 5;

/** How a task retries. */
export interface Retries {
  readonly intervalSeconds: number;
  readonly backoffRate: number;
  readonly maxDelaySeconds: number;
  readonly maxAttempts: number;
  /** The retries, a second apart, of an attempt that timed out. Without it, a timeout is an error like any other. */
  readonly afterTimeout?: number;
}

/** The errors that show how long an attempt took. Middy ends a pass up to 3 s before Lambda would. */
export const TIMEOUTS = [
  { how: 'hung', errors: [Errors.TIMEOUT], seconds: TIMEOUT_SECONDS },
  { how: 'timed out', errors: ['Sandbox.Timedout', 'TimeoutError'], seconds: PASS_TIMEOUT_SECONDS - 3 },
] as const;

/** The least time in which a task uses up its retries: with attempts that fail at once, or that time out. */
export function roundSeconds(retries: Retries, timeoutSeconds?: number): number {
  const { intervalSeconds, backoffRate, maxDelaySeconds, maxAttempts, afterTimeout = 0 } = retries;
  if (timeoutSeconds) return timeoutSeconds + afterTimeout * (timeoutSeconds + 1);
  const pauses = Array.from({ length: maxAttempts }, (_, retry) => intervalSeconds * backoffRate ** retry);
  return pauses.reduce((sum, pause) => sum + Math.min(pause, maxDelaySeconds), 0);
}

/** A task that gives a function the whole state, and takes its answer as the new one. */
export function lambdaTask(
  scope: Construct,
  name: string,
  handler: IFunction,
  step: PassRequest['step'] | keyof typeof ROTATION_TASKS,
  retries: Retries,
  abilities?: Pick<PassRequest, 'vouches'>,
): LambdaInvoke {
  const task = new LambdaInvoke(scope, name, {
    lambdaFunction: handler,
    payload: TaskInput.fromObject({ step, state: JsonPath.entirePayload, ...abilities }),
    outputPath: '$.Payload',
    taskTimeout: Timeout.duration(Duration.seconds(TIMEOUT_SECONDS)),
    retryOnServiceExceptions: false,
  });
  if (retries.afterTimeout !== undefined) {
    const errors = TIMEOUTS.flatMap((timeout) => timeout.errors);
    task.addRetry({ errors, interval: Duration.seconds(1), backoffRate: 1, maxAttempts: retries.afterTimeout });
  }
  // A pass is safe to repeat, whatever ended it.
  task.addRetry({
    errors: [Errors.ALL],
    interval: Duration.seconds(retries.intervalSeconds),
    backoffRate: retries.backoffRate,
    maxDelay: Duration.seconds(retries.maxDelaySeconds),
    maxAttempts: retries.maxAttempts,
  });
  return task;
}
