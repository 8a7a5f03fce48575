import { Aws, Duration } from 'aws-cdk-lib';
import { Choice, Condition, CustomState, Errors, type IChainable } from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import { NO_ACTIVE_ACTION } from '../functions/contract.ts';
import { catchAll } from './catch.ts';

const TIMEOUT_SECONDS = 15;
const TOKEN = '$.event.detail.LifecycleActionToken';

/** Whether a value is there, and a string. Comparing one that is not would fail the execution. */
export function hasString(path: string): Condition {
  return Condition.and(Condition.isPresent(path), Condition.isString(path));
}

/** Whether the event has its action's token. One that the sweeper made has none. */
export function hasToken(): Condition {
  return hasString(TOKEN);
}

/** Whether the caught error says that the action is over. Its name may be that of throttling; its Cause is not. */
export function actionIsClosed(): Condition {
  return Condition.and(hasString('$.error.Cause'), Condition.stringMatches('$.error.Cause', `*${NO_ACTIVE_ACTION}*`));
}

/** One call to Auto Scaling about the event's action. */
export interface LifecycleCall {
  /** The name of the task. */
  readonly name: string;
  /** The name of the Choice before it. */
  readonly question: string;
  readonly api: 'completeLifecycleAction' | 'recordLifecycleActionHeartbeat';
  readonly parameters?: Record<string, string>;
  /** How often a refusal is retried, after pauses that double from 2 s. A Retry cannot tell that the action is closed. */
  readonly retries?: number;
  readonly onSuccess: IChainable;
  readonly onError: IChainable;
}

/**
 * Makes a call as an SDK task, which works while Lambda does not. It goes by token where there is one, because an
 * instance can pass one hook many times and a late call by id would settle a later action.
 */
export function lifecycleCall(scope: Construct, call: LifecycleCall): Choice {
  const task = (name: string, identity: Record<string, string>): CustomState => {
    // CallAwsService would add IAM statements of its own, and ours must follow the list of groups.
    const state = new CustomState(scope, name, {
      stateJson: {
        Type: 'Task',
        Resource: `arn:${Aws.PARTITION}:states:::aws-sdk:autoscaling:${call.api}`,
        Parameters: {
          'AutoScalingGroupName.$': '$.event.detail.AutoScalingGroupName',
          'LifecycleHookName.$': '$.event.detail.LifecycleHookName',
          ...identity,
          ...call.parameters,
        },
        // CDK drops a null here, so the empty reply is kept.
        ResultPath: '$.reply',
        TimeoutSeconds: TIMEOUT_SECONDS,
      },
    });
    if (call.retries) {
      state.addRetry({ errors: [Errors.TASKS_FAILED], interval: Duration.seconds(2), maxAttempts: call.retries });
    }
    catchAll(state, call.onError);
    state.next(call.onSuccess);
    return state;
  };
  return new Choice(scope, call.question)
    .when(hasToken(), task(call.name, { 'LifecycleActionToken.$': TOKEN }))
    .otherwise(task(`${call.name} by instance`, { 'InstanceId.$': '$.event.detail.EC2InstanceId' }));
}
