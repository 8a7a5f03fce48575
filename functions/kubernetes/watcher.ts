import { setMaxListeners } from 'node:events';
import { createInterface } from 'node:readline';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { WatchEvent } from '../model/index.ts';
import type { Connection } from './connection.ts';

/** A list that a Watcher can keep up to date. */
export interface Watchable<T> {
  readonly items: readonly T[];
  readonly resourceVersion: string;
  readonly path: string;
  readonly query?: { readonly fieldSelector?: string; readonly labelSelector?: string };
  read(raw: object): T;
  /** Whether an event is from before the list, as the first of a watch from the server's cache may be. */
  isOld?(object: T): boolean;
}

type WithUid = { readonly uid: string };

/** Keeps lists current for the length of one pass. A watch only saves time: when one breaks, the next pass lists again. */
export class Watcher implements Disposable {
  readonly #connection: Connection;
  readonly #unopened: ((signal: AbortSignal) => Promise<void>)[] = [];
  #disposal = new AbortController();
  #changed = false;
  #broken = false;
  #wake: () => void = () => {};

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** The list's objects by UID. They start to change at the next `next`, so a short pass opens no watch. */
  follow<T extends WithUid>(list: Watchable<T>): ReadonlyMap<string, T> {
    const objects = new Map(list.items.map((object) => [object.uid, object]));
    this.#unopened.push((signal) => this.#watch(list, objects, signal));
    return objects;
  }

  /** Waits for any object to change. Changes that come together count as one. */
  async next(waitMs: number): Promise<WatchEvent> {
    if (waitMs <= 0) return 'timeout';
    const { signal } = this.#disposal;
    setMaxListeners(0, signal);
    const onEnd = (): void => this.#break(signal);
    for (const open of this.#unopened.splice(0)) open(signal).then(onEnd, onEnd);
    if (!this.#changed && !this.#broken) {
      const { promise, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout(resolve, waitMs);
      this.#wake = resolve;
      await promise;
      clearTimeout(timer);
    }
    if (!this.#changed) return this.#broken ? 'broken' : 'timeout';
    // A decision weighs every pod, so it is made once for all the events that have arrived by now.
    await nextTurn();
    this.#changed = false;
    return 'changed';
  }

  /** Ends the watches. Other lists may be followed afterwards. */
  [Symbol.dispose](): void {
    this.#disposal.abort();
    this.#disposal = new AbortController();
    this.#unopened.length = 0;
    this.#broken = false;
  }

  async #watch<T extends WithUid>(list: Watchable<T>, objects: Map<string, T>, signal: AbortSignal): Promise<void> {
    const { fieldSelector = '', labelSelector = '' } = list.query ?? {};
    const { resourceVersion } = list;
    const query = new URLSearchParams({ watch: 'true', resourceVersion, fieldSelector, labelSelector });
    const response = await this.#connection.stream(`${list.path}?${query}`, signal);
    response.on('error', () => this.#break(signal));
    if (response.statusCode !== 200) return;
    for await (const line of createInterface({ input: response })) {
      const event: { type: string; object: object } = JSON.parse(line);
      if (event.type === 'ERROR') return;
      const object = list.read(event.object);
      if (list.isOld?.(object)) continue;
      if (event.type === 'DELETED') objects.delete(object.uid);
      else objects.set(object.uid, object);
      this.#changed = true;
      this.#wake();
    }
  }

  #break(signal: AbortSignal): void {
    if (signal.aborted) return;
    this.#broken = true;
    this.#wake();
  }
}
