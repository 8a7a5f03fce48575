import {
  Choice,
  Condition,
  Fail,
  type IChainable,
  type INextable,
  Succeed,
  Wait,
  WaitTime,
} from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import { mustBePatient } from './rounds.ts';

/** Whether the last pass found an ending. */
export function isDone(): Condition {
  return Condition.booleanEquals('$.next.done', true);
}

/**
 * Repeats a pass until it is done. One more state in this loop would break the history limit before 48 hours are up.
 * `patient` is the same pass, for an execution that must spare its history.
 */
export function repeatUntilDone(
  scope: Construct,
  pass: IChainable & INextable,
  question: string,
  next: IChainable,
  patient?: IChainable & INextable,
): void {
  const wait = (name: string): Wait => new Wait(scope, name, { time: WaitTime.secondsPath('$.next.waitSeconds') });
  const choice = new Choice(scope, question).when(isDone(), next);
  if (patient) choice.when(mustBePatient(), wait('Wait patiently').next(patient));
  choice.otherwise(wait('Wait').next(pass));
  for (const task of [pass, patient]) task?.next(choice);
}

/** Ends an execution with its report: as its output, or as its error and cause so that it shows red. */
export function ending(scope: Construct): Choice {
  return new Choice(scope, 'Went well?')
    .when(Condition.booleanEquals('$.next.succeeded', true), new Succeed(scope, 'Done', { outputPath: '$.report' }))
    .otherwise(new Fail(scope, 'Needs attention', { errorPath: '$.report.outcome', causePath: '$.report.message' }));
}
