import pMap from 'p-map';
import type { Cluster } from '../kubernetes/cluster.ts';
import { ClusterError } from '../kubernetes/cluster-error.ts';
import { type Budget, nameOf, type Pod } from '../kubernetes/objects.ts';
import type { Watcher } from '../kubernetes/watcher.ts';
import { logger } from '../logger.ts';
import { type Drain, remember } from './drain.ts';
import { budgetsOf, isAtWork, podsWithRoom } from './judge-budget.ts';
import { cameAfterCordon, judgeRefusal, lossNote } from './judge-pod.ts';
import { graceWithin } from './timing.ts';

const CONCURRENT_EVICTIONS = 20;

/** Signals pods for the length of one pass: evicts them, and deletes those whose refusal has run out. */
export class Evictor {
  /** When this pass last signalled a pod. */
  lastSignalAt = 0;

  readonly #drain: Drain;
  readonly #cluster: Cluster;
  readonly #watcher: Watcher;
  /** By pod UID, the ends of the grace periods that we began, which the watch may not show yet. */
  readonly #graceEnds = new Map<string, number>();
  /** By pod UID, the budgets' state at our last attempt. A pod is tried again only when that has changed. */
  readonly #attempts = new Map<string, string>();
  readonly #refusals = new Map<string, string>();
  readonly #atWork = new Set<string>();
  #budgets?: ReadonlyMap<string, Budget>;

  constructor(drain: Drain, cluster: Cluster, watcher: Watcher) {
    this.#drain = drain;
    this.#cluster = cluster;
    this.#watcher = watcher;
  }

  /** The pod, with what this pass has done to it. */
  current(pod: Pod): Pod {
    return { ...pod, graceEndsAt: pod.graceEndsAt ?? this.#graceEnds.get(pod.uid) };
  }

  /** Who refused a pod's eviction and why, if anyone has. */
  refusalOf(pod: Pod): string | undefined {
    const reason = this.#refusals.get(pod.uid);
    const budgets = this.#budgetsOf(pod).slice(0, 2).map(nameOf);
    return reason && budgets.length > 0 ? `budget ${budgets.join(' and ')}: ${reason}` : reason;
  }

  /** Signals those of the pods that are worth an attempt now. One pod's fault does not hold up the others. */
  async signal(pods: readonly Pod[]): Promise<void> {
    const untried = pods.filter((pod) => !this.#attempts.has(pod.uid));
    const changed = pods.filter((pod) => !untried.includes(pod) && this.#attempts.get(pod.uid) !== this.#stateOf(pod));
    const due = [...untried, ...podsWithRoom(changed, [...(this.#budgets?.values() ?? [])])];

    const faults: unknown[] = [];
    const collect = (error: unknown): void => void faults.push(error);
    await pMap(due, (pod) => this.#evict(pod).catch(collect), { concurrency: CONCURRENT_EVICTIONS });

    const refused = due.filter((pod) => this.#refusals.has(pod.uid));
    if (refused.length > 0) this.#budgets ??= this.#watcher.follow(await this.#cluster.budgets());
    // In turn, because each delete sets its budgets to work for the pods after it.
    for (const pod of refused) await this.#overrideIfDue(pod).catch(collect);
    if (faults.length > 0) throw faults[0];
  }

  #budgetsOf(pod: Pod): Budget[] {
    return budgetsOf(pod, this.#budgets?.values() ?? []);
  }

  #stateOf(pod: Pod): string {
    return this.#budgetsOf(pod)
      .map((budget) => budget.resourceVersion)
      .join();
  }

  async #evict(pod: Pod): Promise<void> {
    this.#attempts.set(pod.uid, this.#stateOf(pod));
    this.#refusals.delete(pod.uid);
    const reply = await this.#send(pod, (grace) => this.#cluster.evict(pod, grace));
    if (reply.is === 'refused') this.#refusals.set(pod.uid, reply.reason);
    if (reply.is !== 'accepted') return;
    this.#drain.memory.evicted++;
    this.#recordSignal(pod);
  }

  async #overrideIfDue(pod: Pod): Promise<void> {
    const verdict = judgeRefusal(pod, this.#drain, Date.now());
    if (verdict.do === 'honour') return;
    if (verdict.at === 'timeout' && (await this.#hasBudgetAtWork(pod))) return;
    if (!(await this.#send(pod, (grace) => this.#cluster.delete(pod, grace)))) return;

    const override = `${nameOf(pod)}, for the ${verdict.at} (${this.refusalOf(pod)})`;
    logger.warn('Deleted a pod whose eviction was refused', { override });
    this.#drain.memory.deleted++;
    remember(this.#drain.memory.overrides, override);
    for (const budget of this.#budgetsOf(pod)) this.#atWork.add(budget.uid);
    this.#recordSignal(pod);
  }

  async #hasBudgetAtWork(pod: Pod): Promise<boolean> {
    for (const budget of this.#budgetsOf(pod)) {
      if (this.#atWork.has(budget.uid)) return true;
      if (isAtWork(await this.#cluster.podsUnder(budget), this.#drain.settings, Date.now())) {
        this.#atWork.add(budget.uid);
        return true;
      }
    }
    return false;
  }

  async #send<T>(pod: Pod, call: (graceSeconds?: number) => Promise<T>): Promise<T> {
    try {
      return await call(graceWithin(pod, this.#drain, Date.now()));
    } catch (error) {
      // A request that got no answer may have worked, and then the pod's grace period has begun.
      if (error instanceof ClusterError && !error.status) this.#beginGrace(pod);
      throw error;
    }
  }

  #beginGrace(pod: Pod): void {
    const { memory } = this.#drain;
    const now = Date.now();
    const graceEndsAt = now + (graceWithin(pod, this.#drain, now) ?? pod.graceSeconds) * 1000;
    this.#graceEnds.set(pod.uid, graceEndsAt);
    memory.graceEndsAt = Math.max(memory.graceEndsAt ?? 0, graceEndsAt);
  }

  #recordSignal(pod: Pod): void {
    const { memory } = this.#drain;
    this.lastSignalAt = Date.now();
    this.#beginGrace(pod);
    const note = lossNote(pod);
    if (note) remember(memory.notes, note);
    if (pod.controller && cameAfterCordon(pod, this.#drain)) remember(memory.returningOwners, pod.controller.uid);
  }
}
