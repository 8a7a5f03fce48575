import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { IChainable } from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import { completion } from './completion.ts';
import { lambdaTask } from './lambda-task.ts';
import { ending, repeatUntilDone } from './loop.ts';
import { outage } from './outage.ts';
import { outageEndings } from './outage-endings.ts';
import { BRIEF, PATIENT } from './rounds.ts';

/** The `launch` machine: holds an instance until its Node works, and completes its lifecycle action whatever happens. */
export function launchDefinition(scope: Construct, handler: IFunction): IChainable {
  const check = lambdaTask(scope, 'Check node', handler, 'check', BRIEF);
  const patient = lambdaTask(scope, 'Check node patiently', handler, 'check', PATIENT);
  const complete = completion(scope, ending(scope));

  repeatUntilDone(scope, check, 'Ready?', complete, patient);
  outage(scope, { brief: [check], patient, ...outageEndings(scope, 'launch', complete) });
  return check;
}
