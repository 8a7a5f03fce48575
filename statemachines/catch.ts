import { type CatchProps, Errors, type IChainable } from 'aws-cdk-lib/aws-stepfunctions';

/** A state that can have a Catch. */
export interface Catching {
  addCatch(handler: IChainable, props?: CatchProps): unknown;
}

/** Sends every error that can be caught to a state, under `$.error`. `States.ALL` alone misses an oversized result. */
export function catchAll(task: Catching, next: IChainable): void {
  task.addCatch(next, { errors: ['States.DataLimitExceeded'], resultPath: '$.error' });
  task.addCatch(next, { errors: [Errors.ALL], resultPath: '$.error' });
}
