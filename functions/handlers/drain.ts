import { drainPass } from '../drain/pass.ts';
import { handlerOf } from '../runtime/index.ts';

/** The function behind the `drain` and `interruption` machines' Lambda tasks. */
export const handler = handlerOf(drainPass);
