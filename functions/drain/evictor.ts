import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import type { Cluster } from '../kubernetes/cluster.ts';
import { ClusterError, hasCode } from '../kubernetes/cluster-error.ts';
import type { Refusal } from '../kubernetes/eviction-reply.ts';
import { type Budget, nameOf, type Pod } from '../kubernetes/objects.ts';
import type { Watcher } from '../kubernetes/watcher.ts';
import { logger } from '../logger.ts';
import { type Drain, remember } from './drain.ts';
import { budgetsOf, isAtWork, podsWithRoom } from './judge-budget.ts';
import { cameAfterCordon, judgeRefusal, lossNote } from './judge-pod.ts';
import { graceWithin } from './timing.ts';

const CONCURRENT_REQUESTS = 20;
/**
 * A budget that is at work looks idle for a moment between one pod's end and its successor's creation, and again
 * between that one turning Ready and the budget's count. So it must look idle twice, this far apart.
 */
const SECOND_LOOK_MS = 2_000;

/** Signals pods for the length of one pass: evicts them, and deletes those whose refusal has run out. */
export class Evictor {
  /** When this pass last signalled a pod. */
  lastSignalAt = 0;

  readonly #drain: Drain;
  readonly #cluster: Cluster;
  readonly #watcher: Watcher;
  /** By UID, the pods whose grace periods we began, which the watch may not show yet. */
  readonly #signalled = new Map<string, Pod>();
  /** By pod UID, its budgets' versions at our last attempt. It is tried again only when they have changed. */
  readonly #attempts = new Map<string, string>();
  readonly #refusals = new Map<string, Refusal>();
  readonly #faults: unknown[] = [];
  #budgets?: ReadonlyMap<string, Budget>;

  constructor(drain: Drain, cluster: Cluster, watcher: Watcher) {
    this.#drain = drain;
    this.#cluster = cluster;
    this.#watcher = watcher;
  }

  /** The pod, with what this pass has done to it. */
  current(pod: Pod): Pod {
    return { ...pod, graceEndsAt: pod.graceEndsAt ?? this.#signalled.get(pod.uid)?.graceEndsAt };
  }

  /** Who refused a pod's eviction and why, if anyone has. */
  refusalOf(pod: Pod): string | undefined {
    const refusal = this.#refusals.get(pod.uid);
    const budgets = refusal?.byBudget ? this.#budgetsOf(pod).slice(0, 2).map(nameOf) : [];
    return budgets.length > 0 ? `budget ${budgets.join(' and ')}: ${refusal?.reason}` : refusal?.reason;
  }

  /** Signals those of the pods that are worth an attempt now, and then throws the first fault if there was one. */
  async signal(pods: readonly Pod[]): Promise<void> {
    const untried = pods.filter((pod) => !this.#attempts.has(pod.uid));
    const changed = pods.filter(
      (pod) => this.#attempts.has(pod.uid) && this.#attempts.get(pod.uid) !== this.#versionsOf(pod),
    );
    const due = [...untried, ...podsWithRoom(changed, [...(this.#budgets?.values() ?? [])])];
    await this.#forEach(due, (pod) => this.#evict(pod));

    const refused = due.filter((pod) => this.#refusals.has(pod.uid));
    if (refused.length > 0) {
      this.#budgets ??= this.#watcher.follow(await this.#cluster.budgets());
      await this.#override(refused);
    }
    if (this.#faults.length > 0) throw this.#faults[0];
  }

  /** One pod's fault does not hold up the others, but a server that throttles us is left alone until the next pass. */
  async #forEach(pods: readonly Pod[], act: (pod: Pod) => Promise<void>): Promise<void> {
    const attempt = async (pod: Pod): Promise<void> => {
      if (this.#faults.some((fault) => hasCode(fault, 429))) return;
      await act(pod).catch((fault: unknown) => this.#faults.push(fault));
    };
    await pMap(pods, attempt, { concurrency: CONCURRENT_REQUESTS });
  }

  async #evict(pod: Pod): Promise<void> {
    this.#attempts.set(pod.uid, this.#versionsOf(pod));
    this.#refusals.delete(pod.uid);
    const reply = await this.#send(pod, (grace) => this.#cluster.evict(pod, grace));
    if (reply.is === 'refused') this.#refusals.set(pod.uid, reply);
    if (reply.is !== 'accepted') return;
    this.#drain.memory.evicted++;
    this.#recordSignal(pod);
  }

  async #override(refused: readonly Pod[]): Promise<void> {
    const now = Date.now();
    const { deadline = [], timeout = [] } = Object.groupBy(refused, (pod) => {
      const verdict = judgeRefusal(pod, this.#drain, now);
      return verdict.do === 'override' ? verdict.at : verdict.do;
    });
    await this.#forEach(deadline, (pod) => this.#delete(pod, 'deadline'));
    await this.#forEach(this.#oneForEachBudget(timeout), async (pod) => {
      if (this.#budgetsOf(pod).length > 0) {
        if (await this.#hasBudgetAtWork(pod)) return;
        await sleep(SECOND_LOOK_MS);
        await this.#evict(pod);
        if (!this.#refusals.has(pod.uid) || (await this.#hasBudgetAtWork(pod))) return;
      }
      await this.#delete(pod, 'timeout');
    });
  }

  /** A delete sets its pod's budgets to work, so the others under them wait for a later pass. */
  #oneForEachBudget(pods: readonly Pod[]): Pod[] {
    const taken = new Set<Budget>();
    return pods.filter((pod) => {
      const budgets = this.#budgetsOf(pod);
      if (budgets.some((budget) => taken.has(budget))) return false;
      for (const budget of budgets) taken.add(budget);
      return true;
    });
  }

  async #hasBudgetAtWork(pod: Pod): Promise<boolean> {
    for (const budget of this.#budgetsOf(pod)) {
      if ([...this.#signalled.values()].some((other) => budgetsOf(other, [budget]).length > 0)) return true;
      if (isAtWork(await this.#cluster.podsUnder(budget), this.#drain.settings, Date.now())) return true;
    }
    return false;
  }

  async #delete(pod: Pod, limit: 'timeout' | 'deadline'): Promise<void> {
    if (!(await this.#send(pod, (grace) => this.#cluster.delete(pod, grace)))) return;
    const override = `${nameOf(pod)}, for the ${limit} (${this.refusalOf(pod)})`;
    logger.warn('Deleted a pod whose eviction was refused', { override });
    this.#drain.memory.deleted++;
    remember(this.#drain.memory.overrides, override);
    this.#recordSignal(pod);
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
    this.#signalled.set(pod.uid, { ...pod, graceEndsAt });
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

  #budgetsOf(pod: Pod): Budget[] {
    return budgetsOf(pod, this.#budgets?.values() ?? []);
  }

  #versionsOf(pod: Pod): string {
    return String(this.#budgetsOf(pod).map((budget) => budget.resourceVersion));
  }
}
