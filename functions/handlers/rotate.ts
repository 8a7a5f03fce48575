import { rotatePass } from '../rotation/pass.ts';
import { handlerOf } from '../runtime/handler.ts';

/** The function behind the `rotate` machine's Lambda tasks. */
export const handler = handlerOf(rotatePass);
