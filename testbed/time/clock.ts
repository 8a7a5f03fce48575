import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers';
import promises from 'node:timers/promises';

const { setTimeout: realSetTimeout, clearTimeout: realClearTimeout } = timers;
const RealDate = Date;
const LONGEST_REAL_TIMER_MS = 2 ** 31 - 1;

/** The machine's own time, which the control plane lives in. */
export const realNow: () => number = RealDate.now;

/** Waits in the machine's own time. */
export function realSleep(ms: number): Promise<void> {
  return new Promise((resolve) => realSetTimeout(resolve, ms));
}

/** What `setTimeout` returns while a Clock is installed: a real timer that is set afresh after each jump. */
class Timer {
  due = 0;
  #real?: NodeJS.Timeout;
  #keepsAlive = true;
  readonly #clock: Clock;
  readonly #callback: () => void;
  readonly #delayMs: number;
  readonly #repeats: boolean;

  constructor(clock: Clock, callback: () => void, delayMs: number, repeats: boolean) {
    this.#clock = clock;
    this.#callback = callback;
    this.#delayMs = Math.max(1, delayMs || 0);
    this.#repeats = repeats;
    this.refresh();
  }

  arm(): void {
    realClearTimeout(this.#real);
    const delayMs = Math.min(Math.max(1, this.due - this.#clock.now()), LONGEST_REAL_TIMER_MS);
    this.#real = realSetTimeout(() => (this.#clock.now() < this.due ? this.arm() : this.#fire()), delayMs).unref();
  }

  refresh(): this {
    this.due = this.#clock.now() + this.#delayMs;
    this.#clock.timers.add(this);
    this.arm();
    return this;
  }

  close(): void {
    realClearTimeout(this.#real);
    this.#clock.timers.delete(this);
  }

  ref(): this {
    this.#keepsAlive = true;
    return this;
  }

  unref(): this {
    this.#keepsAlive = false;
    return this;
  }

  hasRef(): boolean {
    return this.#keepsAlive;
  }

  #fire(): void {
    if (this.#repeats) this.refresh();
    else this.close();
    if (this.#keepsAlive) this.#clock.fired++;
    this.#callback();
  }
}

/** Real time plus an offset that only grows. Threads that are given the same buffer share the offset. */
export class Clock {
  readonly buffer: SharedArrayBuffer;
  readonly timers: Set<Timer> = new Set();
  /** How many timers that someone was waiting for have fired in this thread. */
  fired = 0;
  readonly #offset: BigInt64Array;

  constructor(buffer: SharedArrayBuffer = new SharedArrayBuffer(8)) {
    this.buffer = buffer;
    this.#offset = new BigInt64Array(buffer);
  }

  /** A clock that reads this time now, which may be in the past. */
  static startingAt(time: number): Clock {
    const clock = new Clock();
    Atomics.store(clock.#offset, 0, BigInt(time - realNow()));
    return clock;
  }

  get offsetMs(): number {
    return Number(Atomics.load(this.#offset, 0));
  }

  now(): number {
    return realNow() + this.offsetMs;
  }

  /** When this thread next has something to do. Timers that are unref'd are housekeeping, and stop no jump. */
  nextDue(): number {
    let next = Number.POSITIVE_INFINITY;
    for (const timer of this.timers) if (timer.hasRef()) next = Math.min(next, timer.due);
    return next;
  }

  /** Moves every thread's time ahead. The others must then call `rearm`. */
  jumpTo(time: number): void {
    Atomics.add(this.#offset, 0, BigInt(Math.max(0, Math.ceil(time - this.now()))));
    this.rearm();
  }

  rearm(): void {
    for (const timer of [...this.timers].sort((a, b) => a.due - b.due)) timer.arm();
  }

  /** Puts this thread's `Date` and timers on this clock. The function returned undoes that, and drops the timers. */
  install(): () => void {
    const now = (): number => this.now();
    const start =
      (repeats: boolean) =>
      (callback: (...args: unknown[]) => void, delayMs: number, ...args: unknown[]): Timer =>
        new Timer(this, () => callback(...args), delayMs, repeats);
    const clear = (timer?: Timer | number): void => (timer instanceof Timer ? timer.close() : realClearTimeout(timer));
    const timing = { setTimeout: start(false), setInterval: start(true), clearTimeout: clear, clearInterval: clear };

    const date = new Proxy(RealDate, {
      construct: (target, args, subclass) => Reflect.construct(target, args.length > 0 ? args : [now()], subclass),
      get: (target, key) => (key === 'now' ? now : Reflect.get(target, key)),
    });
    const sleep = (delayMs: number, value?: unknown, { signal }: { signal?: AbortSignal } = {}): Promise<unknown> =>
      new Promise((resolve, reject) => {
        signal?.throwIfAborted();
        const timer = timing.setTimeout(resolve, delayMs, value);
        signal?.addEventListener('abort', () => {
          timer.close();
          reject(signal.reason);
        });
      });
    const timeout = (delayMs: number): AbortSignal => {
      const controller = new AbortController();
      const reason = new DOMException('The operation was aborted due to timeout', 'TimeoutError');
      timing.setTimeout(() => controller.abort(reason), delayMs);
      return controller.signal;
    };

    const undo = [
      replace(globalThis, { ...timing, Date: date }),
      replace(timers, timing),
      replace(promises, { setTimeout: sleep }),
      replace(AbortSignal, { timeout }),
    ];
    return () => {
      for (const timer of this.timers) timer.close();
      for (const restore of undo) restore();
    };
  }
}

function replace(target: object, values: object): () => void {
  const originals = Object.fromEntries(Object.keys(values).map((key) => [key, Reflect.get(target, key)]));
  const assign = (properties: object): void => {
    Object.assign(target, properties);
    syncBuiltinESMExports();
  };
  assign(values);
  return () => assign(originals);
}
