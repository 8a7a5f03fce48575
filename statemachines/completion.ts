import { Choice, Condition, Fail, type IChainable, Pass, Wait, WaitTime } from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import { actionIsClosed, hasString, hasToken, lifecycleCall } from './lifecycle-call.ts';

/**
 * The pause after attempt n is random, up to n + 2 seconds, which spreads out many throttled drains. 90 attempts take
 * about 35 minutes, and by then the hook has timed out by itself.
 */
const MOST_RETRIES = 90;
/** A late call by instance id could settle a later action, so after half a minute it is left to the sweeper. */
const MOST_RETRIES_BY_ID = 8;

const UNVOUCHED = '$.next.unvouched';

/** Fails a drain whose action is found closed where no heartbeat has followed its last pod, unless we may have closed it. */
function heedUnvouched(scope: Construct, closed: Choice): void {
  const released = new Fail(scope, 'Closed under its pods', { error: 'released-early', causePath: UNVOUCHED });
  const wasThrottled = Condition.and(
    hasString('$.error.Cause'),
    Condition.stringMatches('$.error.Cause', '*Rate exceeded*'),
  );
  const forget = new Pass(scope, 'It may have worked', {
    parameters: { done: true, succeeded: true },
    resultPath: '$.next',
  });
  closed
    .when(Condition.and(hasString(UNVOUCHED), actionIsClosed()), released)
    .when(Condition.and(hasString(UNVOUCHED), Condition.not(wasThrottled)), forget.next(closed));
}

/**
 * Completes the event's action with `$.completion.result`, then goes on. Retrying is a loop, since a Retry cannot read
 * the Cause: it would go on calling after the action had closed.
 */
export function completion(scope: Construct, next: IChainable, { vouches = false } = {}): Choice {
  const closed = new Choice(scope, 'Closed already?');
  const complete = lifecycleCall(scope, {
    name: 'CompleteLifecycleAction',
    question: 'Complete by token?',
    api: 'completeLifecycleAction',
    parameters: { 'LifecycleActionResult.$': '$.completion.result' },
    onSuccess: next,
    onError: closed,
  });
  const count = new Pass(scope, 'Count the attempt', {
    parameters: {
      'result.$': '$.completion.result',
      'attempts.$': 'States.MathAdd($.completion.attempts, 1)',
      'waitSeconds.$': 'States.MathRandom(1, States.MathAdd($.completion.attempts, 3))',
    },
    resultPath: '$.completion',
  });
  const backOff = new Wait(scope, 'Back off', { time: WaitTime.secondsPath('$.completion.waitSeconds') });
  const giveUp = new Fail(scope, 'Could not complete', {
    error: 'failed',
    cause:
      "Auto Scaling did not accept CompleteLifecycleAction, so the sweeper or the hook's own timeout ends the action. " +
      "This state's input has the last error and the report.",
  });

  if (vouches) heedUnvouched(scope, closed);
  closed
    .when(actionIsClosed(), next)
    .when(Condition.numberGreaterThanEquals('$.completion.attempts', MOST_RETRIES), giveUp)
    .when(
      Condition.and(
        Condition.not(hasToken()),
        Condition.numberGreaterThanEquals('$.completion.attempts', MOST_RETRIES_BY_ID),
      ),
      giveUp,
    )
    .otherwise(count.next(backOff).next(complete));
  return complete;
}
