import { setTimeout as sleep } from 'node:timers/promises';
import { describeError } from '../model/index.ts';
import { disconnect } from '../runtime/index.ts';

const FIRST_RETRY_MS = 2_000;
const LONGEST_RETRY_MS = 15_000;

/** What fails the deployment. Its message says what to do. */
export class Refused extends Error {
  override readonly name = 'Refused';
}

/** A refusal that may pass by itself, and so stands only when time is up. */
export class NotYet extends Error {
  override readonly name = 'NotYet';
}

/** Makes the message for a fault that lasts. */
type Explain = (fault: string) => string;

/** Tries until the signal aborts, because a new access entry, IAM policy or security group rule takes a while to work. */
export async function persist<T>(signal: AbortSignal, explain: Explain, work: (now: number) => Promise<T>): Promise<T> {
  let message: string | undefined;
  for (let waitMs = FIRST_RETRY_MS; ; waitMs = Math.min(2 * waitMs, LONGEST_RETRY_MS)) {
    // A connection that was kept may be to a cluster that has gone since.
    disconnect();
    try {
      return await work(Date.now());
    } catch (error) {
      if (error instanceof Refused) throw error;
      const said = error instanceof NotYet ? error.message : explain(describeError(error));
      // An attempt that the signal cut short says less than the one before it.
      if (!signal.aborted || !message) message = said;
    }
    await sleep(waitMs, undefined, { signal }).catch(() => {});
    if (signal.aborted) throw new Refused(message);
  }
}
