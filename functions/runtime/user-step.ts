import * as z from 'zod/mini';
import { clip, describeError, type UserSteps } from '../model/index.ts';
import { parseJson } from '../state/fields.ts';
import { ourCluster, ourUserSteps } from './environment.ts';
import { abortAt, abortWithin } from './handler.ts';

/** The longest that one call may take. A step that needs more answers that it is not done, and is asked again. */
const CALL_MS = 30_000;

const answer = z.object({ done: z.boolean(), reason: z.nullish(z.string()) });

/** What a step is told. */
type Subject = { readonly instance: string; readonly group: string; readonly node: string };

/** Asks a user's step once, until `by` at most. Resolves with why it is not done, or undefined when it is or is absent. */
export async function askUserStep(step: keyof UserSteps, subject: Subject, by: number): Promise<string | undefined> {
  const arn = ourUserSteps()[step];
  if (!arn) return undefined;
  const signal = abortWithin(CALL_MS, abortAt(by));
  try {
    const { invoke } = await import('../aws/lambda.ts');
    const text = await invoke(arn, { step, cluster: ourCluster(), ...subject }, signal);
    const reply = parseJson(answer, text);
    if (!reply) return `it answered ${clip(text, 100)}, and not { "done": boolean, "reason": string }`;
    return reply.done ? undefined : clip(reply.reason || 'it is not done', 200);
  } catch (error) {
    return signal.aborted ? 'it did not answer in time' : `it failed: ${clip(describeError(error), 200)}`;
  }
}
