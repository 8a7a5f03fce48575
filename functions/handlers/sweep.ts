import { handlerOf } from '../runtime/handler.ts';
import { sweep } from '../sweeper/sweep.ts';

/** The function that the schedule invokes each minute. */
export const handler = handlerOf(sweep);
