import { setTimeout as sleep } from 'node:timers/promises';
import type { CoreV1Api } from '@kubernetes/client-node';
import { clip, type Node, SERVICE_NAME } from '../model/index.ts';
import { warnOf } from '../runtime/telemetry.ts';

const LONGEST_MESSAGE = 1000;
const FLUSH_MS = 500;

/** The Node or pod that an Event is about. */
type Subject = Pick<Node, 'name' | 'uid'> & { readonly namespace?: string };

/** Writes Kubernetes Events in the background, so that one which fails or hangs affects nothing. */
export class EventLog {
  readonly #core: CoreV1Api;
  readonly #writes: Promise<unknown>[] = [];

  constructor(core: CoreV1Api) {
    this.#core = core;
  }

  /** Starts to write an Event. */
  record(subject: Subject, type: 'Normal' | 'Warning', reason: string, message: string, at: number): void {
    const { name, uid, namespace } = subject;
    const now = new Date(at);
    const body = {
      metadata: { generateName: `${SERVICE_NAME}-` },
      involvedObject: { apiVersion: 'v1', kind: namespace ? 'Pod' : 'Node', name, uid, namespace },
      source: { component: SERVICE_NAME },
      ...{ type, reason, message: clip(message, LONGEST_MESSAGE), count: 1, firstTimestamp: now, lastTimestamp: now },
    };
    const write = this.#core.createNamespacedEvent({ namespace: namespace ?? 'default', body });
    this.#writes.push(write.catch((error) => warnOf('Could not write an Event', error)));
  }

  /** Gives the writes a moment, since Lambda freezes whatever is left when a pass returns. */
  async flush(): Promise<void> {
    if (this.#writes.length === 0) return;
    const timer = new AbortController();
    await Promise.race([Promise.all(this.#writes.splice(0)), sleep(FLUSH_MS, undefined, timer)]);
    timer.abort();
  }
}
