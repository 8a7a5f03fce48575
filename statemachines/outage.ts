import { Choice, Condition, type IChainable, Pass } from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import type { Outcome, Transition } from '../functions/contract.ts';
import { QUICK_ROUND_SECONDS, SLOW_ROUND_SECONDS } from './lambda-task.ts';
import { actionIsClosed, lifecycleCall } from './lifecycle-call.ts';

/** How the cause starts when a machine ends without its function. */
export const WITHOUT_FUNCTION = 'The function kept failing';

const NOW = '$$.State.EnteredTime';
const GIVE_UP_AT = '$.outage.giveUpAt';

/**
 * The side loop for when a Lambda task has used up its retries: keeps the action open and tries again, for as long as
 * the last good pass said.
 */
export function outage(scope: Construct, transition: Transition, tryAgain: IChainable, complete: IChainable): Choice {
  const end = (name: string, outcome: Outcome, succeeded: boolean, message: string): IChainable =>
    new Pass(scope, name, {
      parameters: {
        'event.$': '$.event',
        'completion.$': '$.completion',
        report: { outcome, 'message.$': message, 'instance.$': '$.event.detail.EC2InstanceId' },
        next: { done: true, succeeded },
      },
    }).next(complete);
  const failing = (name: string, outcome: Outcome, consequence: string): IChainable =>
    end(
      name,
      outcome,
      false,
      `States.Format('${WITHOUT_FUNCTION} with {}, so ${consequence}. ` +
        "Check its log and concurrency. Its last report: {}', $.error.Error, $.report.message)",
    );
  const giveUp =
    transition === 'launch'
      ? failing('Give up', 'unverified', 'the instance goes on unchecked')
      : new Choice(scope, 'Retain?')
          .when(
            Condition.stringEquals('$.completion.result', 'ABANDON'),
            failing('Retain', 'retained', 'the instance is retained'),
          )
          .otherwise(failing('Give up', 'failed', 'pods may have been cut short'));
  const stale = end(
    'Action is over',
    'stale',
    true,
    "States.Format('The lifecycle action of {} is no longer open.', $.event.detail.EC2InstanceId)",
  );
  const heartbeat = lifecycleCall(scope, {
    name: 'Send heartbeat',
    question: 'Heartbeat by token?',
    api: 'recordLifecycleActionHeartbeat',
    onSuccess: tryAgain,
    onError: new Choice(scope, 'Still open?').when(actionIsClosed(), stale).otherwise(tryAgain),
  });

  // The estimate serves before the first good pass, and in an interpreter that does not tell the time.
  const hasClock = Condition.and(Condition.isPresent(NOW), Condition.isTimestamp(GIVE_UP_AT));
  const keepTrying = new Choice(scope, 'Keep trying?')
    .when(Condition.and(hasClock, Condition.timestampGreaterThanEqualsJsonPath(NOW, GIVE_UP_AT)), giveUp)
    .when(Condition.and(Condition.not(hasClock), Condition.numberLessThanEquals('$.outage.secondsLeft', 0)), giveUp)
    .otherwise(heartbeat);
  const count = (name: string, seconds: number): IChainable =>
    new Pass(scope, name, {
      parameters: { 'giveUpAt.$': GIVE_UP_AT, 'secondsLeft.$': `States.MathAdd($.outage.secondsLeft, ${-seconds})` },
      resultPath: '$.outage',
    }).next(keepTrying);
  // States.Timeout, Sandbox.Timedout, and Middy's TimeoutError.
  return new Choice(scope, 'Timed out?')
    .when(Condition.stringMatches('$.error.Error', '*Time*'), count('Count a slow round', SLOW_ROUND_SECONDS))
    .otherwise(count('Count a quick round', QUICK_ROUND_SECONDS));
}
