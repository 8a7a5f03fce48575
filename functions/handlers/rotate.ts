import { rotatePass } from '../rotation/pass.ts';
import { handlerOf } from '../runtime/index.ts';

/** The function behind the `rotate` machine's Lambda tasks. */
export const handler = handlerOf(rotatePass);
