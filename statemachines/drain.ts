import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Choice, type IChainable } from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import { completion } from './completion.ts';
import { lambdaTask } from './lambda-task.ts';
import { ending, isDone, repeatUntilDone } from './loop.ts';
import { outage } from './outage.ts';
import { outageEndings } from './outage-endings.ts';
import { awaitRotationGrace } from './rotation-grace.ts';
import { BRIEF, PATIENT } from './rounds.ts';

/**
 * The `drain` machine: empties an instance's Node, and completes its lifecycle action whatever happens. A rotation's
 * grace periods can take its count-down as far below zero as `floorSeconds`.
 */
export function drainDefinition(scope: Construct, handler: IFunction, floorSeconds: number): IChainable {
  const cordon = lambdaTask(scope, 'Cordon node', handler, 'cordon', BRIEF);
  const evict = lambdaTask(scope, 'Evict pods', handler, 'evict', BRIEF, { vouches: true });
  const patient = lambdaTask(scope, 'Evict pods patiently', handler, 'evict', PATIENT, { vouches: true });
  const complete = completion(scope, ending(scope), { vouches: true });

  cordon.next(new Choice(scope, 'Nothing to drain?').when(isDone(), complete).otherwise(evict));
  repeatUntilDone(scope, evict, 'Drained?', complete, patient);
  outage(scope, {
    brief: [evict, cordon],
    patient,
    ...outageEndings(scope, 'terminate', complete),
    overtime: (states) => awaitRotationGrace(scope, states, floorSeconds),
  });
  return cordon;
}
