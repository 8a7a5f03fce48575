import type { KubernetesObject, V1ReplicaSet, V1ReplicaSetList } from '@kubernetes/client-node';
import { realNow, realSleep } from '../time/clock.ts';
import type { Participant } from '../time/pacer.ts';
import type { Admin } from './admin.ts';
import { hasOutstandingWork } from './outstanding-work.ts';
import { BACKOFF_MS, mayMakeRoom, sitsOutBackoff } from './scheduler-backoff.ts';
import type { ClusterView } from './view.ts';

const QUIET_MS = 25;
/** How long outstanding work holds the clock. A namespace's clean-up starts after 5 s, and a Job's first retry after 10. */
const STUCK_MS = 12_000;
const CANARY_TIMEOUT_MS = 60_000;
const REPLICA_SETS = '/apis/apps/v1/namespaces/kube-system/replicasets';
const CANARY = 'testbed-canary';

/**
 * Says when the control plane, which lives in real time, has finished reacting to the last write.
 *
 * A fixed pause would be too short on a busy machine. So after a pause it changes a canary, an empty ReplicaSet, and
 * waits for the controller manager to answer. Every write raises etcd's one revision, so when the revision has grown
 * by just those two writes since before the pause, nothing else has happened.
 */
export class Settler implements Participant {
  readonly #admin: Admin;
  readonly #view: ClusterView;
  #dirty = true;
  #adminWrites = 0;
  #changedAt = realNow();
  #sitsOutBackoff = false;
  #roomMadeAt = Number.NEGATIVE_INFINITY;

  constructor(admin: Admin, view: ClusterView) {
    this.#admin = admin;
    this.#view = view;
  }

  async start(): Promise<void> {
    this.#sitsOutBackoff = sitsOutBackoff(await this.#admin.call('GET', '/version'));
    const labels = { app: CANARY };
    await this.#admin.call('POST', REPLICA_SETS, {
      metadata: { name: CANARY },
      spec: {
        replicas: 0,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [{ name: 'none', image: 'none' }] } },
      },
    });
  }

  /** Notes that the cluster has changed, or may have. */
  disturb(object?: KubernetesObject): void {
    this.#dirty = true;
    if (object?.metadata?.name !== CANARY) this.#changedAt = realNow();
    if (object && mayMakeRoom(object)) this.#roomMadeAt = realNow();
  }

  async idleUntil(): Promise<number | undefined> {
    if (!this.#dirty && this.#admin.writes === this.#adminWrites) return Number.POSITIVE_INFINITY;
    const { metadata } = await this.#admin.call<V1ReplicaSetList>('GET', `${REPLICA_SETS}?limit=1`);
    const changedAt = this.#changedAt;
    await realSleep(QUIET_MS);
    if (this.#changedAt !== changedAt) return undefined;
    const quiet = (await this.#askCanary()) === Number(metadata?.resourceVersion) + 2 && this.#changedAt === changedAt;
    if (quiet && !this.#mayYetSchedule() && (!hasOutstandingWork(this.#view) || realNow() - changedAt > STUCK_MS)) {
      this.#dirty = false;
      this.#adminWrites = this.#admin.writes;
    }
    // The canary itself counts as activity, so the pacer asks again in any case.
    return undefined;
  }

  #mayYetSchedule(): boolean {
    if (!this.#sitsOutBackoff || realNow() - this.#roomMadeAt > BACKOFF_MS) return false;
    return this.#view.pods.all.some(({ spec }) => !spec?.nodeName);
  }

  async #askCanary(): Promise<number> {
    const change = { spec: { minReadySeconds: this.#admin.writes } };
    const { metadata } = await this.#admin.patch<V1ReplicaSet>(`${REPLICA_SETS}/${CANARY}`, change);
    for (const giveUpAt = realNow() + CANARY_TIMEOUT_MS; realNow() < giveUpAt; await realSleep(1)) {
      const canary = this.#view.replicaSets.get(CANARY, 'kube-system');
      if (canary?.status?.observedGeneration === metadata?.generation) return Number(canary?.metadata?.resourceVersion);
    }
    throw new Error(`The controller manager has not answered for ${CANARY_TIMEOUT_MS / 1000} s`);
  }
}
