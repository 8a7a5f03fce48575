// The model's time. It jumps from one thing to the next, and nothing in it is asynchronous.

/** Time zero, in epoch milliseconds. */
export const ZERO: number = Date.parse('2026-12-01T10:00:00Z');

/** What a process yields: it sleeps until then or, if it `watches`, until the cluster changes. */
type Sleep = { readonly until: number; readonly watches?: boolean };

/** Something that takes time. Each `yield` resolves with whether a change woke it. */
export type Process<Result = void> = Generator<Sleep, Result, boolean>;

/** A clock, and what is due on it. */
export class Time {
  now: number = ZERO;
  readonly #agenda: { readonly at: number; readonly act: () => void }[] = [];
  readonly #watchers = new Set<() => void>();

  /** The time as a report gives it. */
  get seconds(): number {
    return (this.now - ZERO) / 1000;
  }

  /** Does something after a number of seconds, or `never`. What is due at one time keeps its order. */
  after(seconds: number | 'never', act: () => void): void {
    if (seconds === 'never' || !Number.isFinite(seconds)) return;
    const at = this.now + Math.round(Math.max(0, seconds) * 1000);
    this.#agenda.splice(this.#agenda.findLastIndex((it) => it.at > at) + 1, 0, { at, act });
  }

  /** Runs a process beside the others. */
  start(process: Process, changed = false): void {
    const { done, value } = process.next(changed);
    if (done) return;
    let asleep = true;
    const wake = (byChange: boolean): void => {
      this.#watchers.delete(onChange);
      if (!asleep) return;
      asleep = false;
      this.start(process, byChange);
    };
    const onChange = (): void => wake(true);
    if (value.watches) this.#watchers.add(onChange);
    this.after((value.until - this.now) / 1000, () => wake(false));
  }

  /** Tells the processes that watch of a change, a moment after it. */
  changed(): void {
    for (const watcher of this.#watchers) this.after(0.01, watcher);
    this.#watchers.clear();
  }

  /** Runs until nothing is due before a second. */
  runUntil(seconds: number): void {
    for (let next = this.#agenda.pop(); next && next.at <= ZERO + seconds * 1000; next = this.#agenda.pop()) {
      this.now = next.at;
      next.act();
    }
  }
}
