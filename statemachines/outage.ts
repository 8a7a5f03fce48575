import { Choice, Condition, type IChainable, Pass, type TaskStateBase } from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import { catchAll } from './catch.ts';
import { type Retries, roundSeconds, TIMEOUTS } from './lambda-task.ts';
import { actionIsClosed, lifecycleCall } from './lifecycle-call.ts';
import { BRIEF, mustBePatient, PATIENT, ROUNDS } from './rounds.ts';

/** The time. An interpreter other than AWS's may not tell it. */
export const NOW = '$$.State.EnteredTime';
const GIVE_UP_AT = '$.outage.giveUpAt';

/** Whether the count-down has come to a number of seconds. */
export const isDownTo = (seconds: number): Condition => Condition.numberLessThanEquals('$.outage.secondsLeft', seconds);

/** Whether no pass has succeeded, so that only the count-down says when to give up. */
export const hasHadNoPass = (): Condition => Condition.not(Condition.isTimestamp(GIVE_UP_AT));

/** The Choice that follows each heartbeat, and two of the ways on from it. */
export interface Overtime {
  readonly keepTrying: Choice;
  readonly tryAgain: IChainable;
  readonly giveUp: IChainable;
}

/** What the side loop joins. */
export interface OutageRoutes {
  /** The tasks that retry as `BRIEF`. The first is the one to try again. */
  readonly brief: readonly [TaskStateBase, ...TaskStateBase[]];
  /** The same pass, with `PATIENT`. */
  readonly patient: TaskStateBase;
  readonly giveUp: IChainable;
  readonly closed: IChainable;
  /** Adds the rules for a count-down that ends before any pass has succeeded. Without it the machine gives up then. */
  readonly overtime?: (states: Overtime) => void;
}

/** Takes from the count-down the least that a round can have lasted, so that it never runs faster than the clock. */
function countDown(
  scope: Construct,
  kind: string,
  tasks: readonly TaskStateBase[],
  retries: Retries,
  next: IChainable,
): void {
  const count = (how: string, seconds: number): IChainable =>
    new Pass(scope, `${kind} round ${how}`, {
      parameters: {
        'giveUpAt.$': GIVE_UP_AT,
        'secondsLeft.$': `States.MathAdd($.outage.secondsLeft, ${-seconds})`,
        // A heartbeat's error would take its place.
        'error.$': '$.error.Error',
      },
      resultPath: '$.outage',
    }).next(next);
  for (const { how, errors, seconds } of TIMEOUTS) {
    const timedOut = count(how, roundSeconds(retries, seconds));
    for (const task of tasks) task.addCatch(timedOut, { errors: [...errors], resultPath: '$.error' });
  }
  const failed = count('failed', roundSeconds(retries));
  for (const task of tasks) catchAll(task, failed);
}

/**
 * The side loop for when a Lambda task has used up its retries: keeps the action open and tries again, for as long as
 * the last good pass said.
 */
export function outage(scope: Construct, { brief, patient, giveUp, closed, overtime }: OutageRoutes): void {
  const keepTrying = new Choice(scope, 'Keep trying?');
  const heartbeat = lifecycleCall(scope, {
    name: 'Send heartbeat',
    question: 'Heartbeat by token?',
    api: 'recordLifecycleActionHeartbeat',
    // After 2, 4 and 8 s, and then again with each round. A late heartbeat settles nothing, so it is safe by id too.
    retries: 3,
    onSuccess: keepTrying,
    onError: new Choice(scope, 'Still open?').when(actionIsClosed(), closed).otherwise(keepTrying),
  });
  countDown(scope, 'Brief', brief, BRIEF, heartbeat);
  countDown(scope, 'Patient', [patient], PATIENT, heartbeat);
  const tally = (name: string, parameters: Record<string, unknown>): IChainable =>
    new Pass(scope, name, { parameters, resultPath: '$.event.outage' }).next(brief[0]);

  const hasClock = Condition.and(Condition.isPresent(NOW), Condition.isTimestamp(GIVE_UP_AT));
  const heartbeatFailed = Condition.stringMatches('$.error.Error', 'AutoScaling.*');
  const isCountedOut = [Condition.not(hasClock), isDownTo(0), ...(overtime ? [Condition.isTimestamp(GIVE_UP_AT)] : [])];
  const countRound = tally('Count the round', { 'rounds.$': `States.MathAdd(${ROUNDS}, 1)` });
  overtime?.({ keepTrying, tryAgain: brief[0], giveUp });
  keepTrying
    .when(Condition.and(hasClock, Condition.timestampGreaterThanEqualsJsonPath(NOW, GIVE_UP_AT)), giveUp)
    .when(Condition.and(...isCountedOut), giveUp)
    .when(mustBePatient(heartbeatFailed), patient)
    .when(Condition.isPresent(ROUNDS), countRound)
    .otherwise(tally('Count the first round', { rounds: 1 }));
}
