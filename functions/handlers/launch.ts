import { launchPass } from '../launch/pass.ts';
import { handlerOf } from '../runtime/index.ts';

/** The function behind the `launch` machine's Lambda tasks. */
export const handler = handlerOf(launchPass);
