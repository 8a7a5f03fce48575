import type { KubernetesObject } from '@kubernetes/client-node';

/** A time as Kubernetes writes it, in whole seconds. */
export function timestamp(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+/, '');
}

/**
 * The API server stamps objects with real time, and many jumps fit in one of its seconds. This keeps the testbed's
 * time at the first sight of each creation and deletion, so that the proxy can show the product those instead.
 */
export class Timestamps {
  readonly #seen = new Map<string, { createdAt: number; deletedAt?: number }>();

  /** Records what is new about an object. */
  see({ metadata }: KubernetesObject): void {
    if (!metadata?.uid) return;
    const times = this.#seen.get(metadata.uid) ?? { createdAt: Date.now() };
    if (metadata.deletionTimestamp) times.deletedAt ??= Date.now();
    this.#seen.set(metadata.uid, times);
  }

  /** Rewrites a reply, a list or a watch event that is about pods or Nodes, whole or as metadata alone. */
  present(json: string): string {
    const reply = JSON.parse(json);
    const body = reply.object ?? reply;
    if (!/^(Pod|Node|PartialObjectMetadata)(List)?$/.test(body.kind)) return json;
    for (const object of body.items ?? [body]) {
      this.see(object);
      const { metadata, status } = object;
      for (const condition of status?.conditions ?? []) {
        if (condition.lastProbeTime)
          Object.assign(condition, { lastTransitionTime: condition.lastProbeTime, lastProbeTime: null });
      }
      const times = this.#seen.get(metadata.uid);
      if (!times) continue;
      metadata.creationTimestamp = timestamp(times.createdAt);
      // A grace period that is shortened still counts from the first deletion.
      if (metadata.deletionTimestamp && times.deletedAt) {
        metadata.deletionTimestamp = timestamp(times.deletedAt + (metadata.deletionGracePeriodSeconds ?? 0) * 1000);
      }
    }
    return JSON.stringify(reply);
  }
}
