import { setTimeout as sleep } from 'node:timers/promises';
import { isThrottled } from '../aws/index.ts';

/** Auto Scaling publishes no rate. Of 10 calls a second, this leaves drains three. */
const GAP_MS = 140;
/** So many calls go with no gap, which is all that a run makes for up to 15 groups. */
const BURST = 7;
const THROTTLED_PAUSE_MS = 2_000;

/** Makes one call to Auto Scaling, in its turn. */
export type Paced = <T>(call: () => Promise<T>) => Promise<T>;

/** For calls that are made one after another. One that is throttled is repeated until the signal aborts. */
export function pacing(signal: AbortSignal): Paced {
  let [calls, gap] = [0, Promise.resolve()];
  return async (call) => {
    for (;;) {
      await gap;
      if (++calls >= BURST) gap = sleep(GAP_MS);
      try {
        return await call();
      } catch (error) {
        if (!isThrottled(error)) throw error;
        calls += BURST;
        await sleep(THROTTLED_PAUSE_MS, undefined, { signal });
      }
    }
  };
}
