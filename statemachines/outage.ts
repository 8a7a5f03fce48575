import { Choice, Condition, type IChainable, Pass } from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import type { Outcome } from '../functions/contract.ts';
import { actionIsClosed, lifecycleCall } from './lifecycle-call.ts';

const NOW = '$$.State.EnteredTime';

/**
 * The side loop for when a Lambda task has used up its retries: keeps the action open and tries again, for as long as
 * the last good pass said. The count of rounds is exact when attempts fail fast, and the time when they hang.
 */
export function outage(scope: Construct, tryAgain: IChainable, complete: IChainable): Choice {
  const end = (name: string, outcome: Outcome, succeeded: boolean, message: string): IChainable =>
    new Pass(scope, name, {
      parameters: {
        'event.$': '$.event',
        'completion.$': '$.completion',
        report: { outcome, 'message.$': message, 'instance.$': '$.event.detail.EC2InstanceId' },
        next: { done: true, succeeded },
      },
    }).next(complete);
  const giveUp = end(
    'Give up',
    'failed',
    false,
    "States.Format('The drain function kept failing with {}, so pods may have been cut short. " +
      "Check its log and concurrency. Its last report: {}', $.error.Error, $.report.message)",
  );
  const stale = end(
    'Action is over',
    'stale',
    true,
    "States.Format('The lifecycle action of {} is no longer open.', $.event.detail.EC2InstanceId)",
  );
  const count = new Pass(scope, 'Count the round', {
    parameters: { 'roundsLeft.$': 'States.MathAdd($.outage.roundsLeft, -1)', 'giveUpAt.$': '$.outage.giveUpAt' },
    resultPath: '$.outage',
  });
  const heartbeat = lifecycleCall(scope, {
    name: 'Send heartbeat',
    question: 'Heartbeat by token?',
    api: 'recordLifecycleActionHeartbeat',
    onSuccess: tryAgain,
    onError: new Choice(scope, 'Still open?').when(actionIsClosed(), stale).otherwise(tryAgain),
  });

  // Step Functions always has the time, but not every interpreter does.
  const timeIsUp = Condition.and(
    Condition.isPresent(NOW),
    Condition.timestampGreaterThanEqualsJsonPath(NOW, '$.outage.giveUpAt'),
  );
  return new Choice(scope, 'Keep trying?')
    .when(Condition.or(Condition.numberLessThanEquals('$.outage.roundsLeft', 0), timeIsUp), giveUp)
    .otherwise(count.next(heartbeat));
}
