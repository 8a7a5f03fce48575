import type { Watcher } from '../kubernetes/watcher.ts';
import type { Decision, Result, WatchEvent } from '../model/index.ts';

/** The two halves of a drain or a launch. */
interface Halves<Action> {
  /** Observes and decides. `watchBroke` says that the wait before this ended with a broken watch. */
  decide(now: number, watchBroke: boolean): Decision<Action>;
  execute(actions: readonly Action[], now: number): Promise<void>;
}

/** A result, and the time at which it stood. */
export type Driven = { readonly result: Result; readonly at: number };

/** Observes, decides and executes, until a result stands. */
export async function drive<Action>(watcher: Watcher, { decide, execute }: Halves<Action>): Promise<Driven> {
  let event: WatchEvent | undefined;
  let result: Result | undefined;
  for (;;) {
    const now = Date.now();
    if (result) return { result, at: now };
    const decision = decide(now, event === 'broken');
    if ('error' in decision) throw decision.error;
    if ('actions' in decision) event = void (await execute(decision.actions, now));
    else {
      event = await watcher.next((decision.watchUntil ?? now) - now);
      if (event !== 'changed') result = decision.result;
    }
  }
}
