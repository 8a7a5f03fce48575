// A cluster in which nothing changes but what the drains do. A pod takes its whole grace period, its replacement finds
// a node and turns Ready, and a pod that is not Ready stays so, as does its replacement.
import { type Budget, type Node, type Pdb, type Pod, RELEASED, type Refusal, serves } from '../../model/index.ts';
import { BY_NAME } from '../drain/index.ts';
import type { Atlas } from './atlas.ts';
import { budgetAfter, refusalBy } from './budgets.ts';
import { awaitsBadRevision, isProven, isTiedToNode, mayComeBack } from './prospects.ts';

/** The node of a replacement. No Node can have this name. */
const ELSEWHERE = '?';

/** The cluster as some drains leave it. It keeps only what differs from the facts. */
export class ImaginedCluster {
  now: number;
  /** The UIDs of the pods of each workload that has been left with none that serves. */
  readonly down = new Set<string>();
  readonly #atlas: Atlas;
  /** By UID. One that has gone is null. */
  readonly #changed = new Map<string, Pod | null>();
  /** By the UID of the pod that each replaces. */
  readonly #replacements = new Map<string, Pod>();
  readonly #budgets = new Map<string, Budget>();
  #agenda: { readonly at: number; readonly happen: () => void }[] = [];
  /** Pods that have gone, and whose controller has yet to replace them. */
  #owed: Pod[] = [];
  #created = 0;

  constructor(atlas: Atlas, leaving: readonly Node[], now: number) {
    this.#atlas = atlas;
    this.now = now;
    const own = leaving.flatMap(({ name }) => atlas.podsOn(name));
    const lists = new Set(own.flatMap((pod) => [atlas.replicasOf(pod), ...atlas.budgetsOf(pod).map(atlas.podsUnder)]));
    for (const pod of new Set([...lists].flatMap((pods) => pods.filter((it) => !serves(it) && !it.finished)))) {
      const readyAt = pod.startedAt + atlas.startupMsOf(pod);
      if (pod.graceEndsAt !== undefined) this.#stop(pod, pod.graceEndsAt);
      else if (pod.nodeName && readyAt > now && isProven(pod, atlas)) this.#start(pod, readyAt);
    }
  }

  /** When something next happens by itself. */
  get nextAt(): number {
    return this.#agenda.reduce((soonest, { at }) => Math.min(soonest, at), Infinity);
  }

  /** Lets time pass. */
  advanceTo(time: number): void {
    for (let at = this.nextAt; at <= time; at = this.nextAt) {
      const due = this.#agenda.filter((event) => event.at === at);
      this.#agenda = this.#agenda.filter((event) => event.at !== at);
      this.now = Math.max(this.now, at);
      for (const { happen } of due) happen();
      const next = this.#owed.filter((pod) => this.#isNextInLine(pod));
      this.#owed = this.#owed.filter((pod) => !next.includes(pod));
      for (const pod of next) this.#replace(pod);
    }
    this.now = time;
  }

  podsOn(node: string): Pod[] {
    return this.#present(this.#atlas.podsOn(node)).filter(({ nodeName }) => nodeName === node);
  }

  replicasOf(pod: Pod): Pod[] {
    return this.#present(this.#atlas.replicasOf(pod));
  }

  podsUnder(budget: Pdb): Pod[] {
    return this.#present(this.#atlas.podsUnder(budget));
  }

  budgetsOf(pod: Pod): Budget[] {
    return this.#atlas.budgetsOf(pod).map((budget) => this.#budgets.get(budget.uid) ?? budget);
  }

  /** What an eviction meets now. A refusal that the budgets did not explain when it was given stands for good. */
  refusalOf(pod: Pod): Refusal | undefined {
    const asked = this.#atlas.dryRuns.evictions.get(pod.uid);
    const stands = asked && (!asked.byPdb || !refusalBy(this.#atlas.budgetsOf(pod), pod));
    return stands ? asked : refusalBy(this.budgetsOf(pod), pod);
  }

  /** Tells a pod to stop. */
  remove(pod: Pod, graceSeconds: number): void {
    const graceEndsAt = Math.min(pod.graceEndsAt ?? Infinity, this.now + graceSeconds * 1000);
    this.#change(pod, { graceEndsAt, givenGraceSeconds: graceSeconds });
    this.#stop(pod, graceEndsAt);
    if (pod.graceEndsAt === undefined && !pod.released && isReplacedAtOnce(pod)) this.#replace(pod);
  }

  /** Takes a pod out of its ReplicaSet. */
  release(pod: Pod, record: string): Pod {
    this.#replace(pod);
    return this.#change(pod, { released: true, annotations: { ...pod.annotations, [RELEASED]: record } });
  }

  /** Gives it back. The ReplicaSet then deletes the new pod. */
  restore(pod: Pod): Pod {
    const surplus = this.#replacements.get(pod.uid);
    if (surplus) this.#drop(surplus);
    this.#replacements.delete(pod.uid);
    return this.#change(pod, { released: false });
  }

  /** An instance goes, with whatever still runs on it. */
  terminate(node: string): void {
    for (const pod of this.podsOn(node)) this.#drop(pod);
  }

  /** Some pods of the facts, and their successors, as they are now. */
  #present(pods: readonly Pod[]): Pod[] {
    const present: Pod[] = [];
    for (const first of pods) {
      for (let pod: Pod | undefined = first; pod; pod = this.#replacements.get(pod.uid)) {
        const current = this.#current(pod);
        if (current) present.push(current);
      }
    }
    return present;
  }

  #current(pod: Pod): Pod | null {
    const changed = this.#changed.get(pod.uid);
    return changed === undefined ? pod : changed;
  }

  #change(pod: Pod, fields: Partial<Pod>): Pod {
    const before = this.#current(pod);
    if (!before) return pod;
    const after = { ...before, ...fields };
    this.#changed.set(pod.uid, after);
    this.#count(pod, Number(serves(after)) - Number(serves(before)));
    return after;
  }

  #drop(pod: Pod): void {
    const before = this.#current(pod);
    this.#changed.set(pod.uid, null);
    if (before && serves(before)) this.#count(pod, -1);
  }

  #count(pod: Pod, gained: number): void {
    if (gained === 0) return;
    for (const budget of this.budgetsOf(pod)) this.#budgets.set(budget.uid, budgetAfter(budget, gained));
    if (gained > 0 || this.replicasOf(pod).some(serves)) return;
    for (const { uid } of this.#atlas.replicasOf(pod)) this.down.add(uid);
  }

  #start(pod: Pod, at: number): void {
    this.#agenda.push({ at, happen: () => this.#change(pod, { ready: true, pending: false, readyChangedAt: at }) });
  }

  /** No kubelet confirms the end of a pod on a silent node, and one that is overdue is stuck. */
  #stop(pod: Pod, at: number): void {
    if (at < this.now || this.#atlas.silentNodes.has(pod.nodeName)) return;
    const happen = (): void => {
      if (this.#current(pod) && !isReplacedAtOnce(pod)) this.#owed.push(pod);
      this.#drop(pod);
    };
    this.#agenda.push({ at, happen });
  }

  #isNextInLine(pod: Pod): boolean {
    if (!this.#atlas.keeperOf(pod)?.ordered) return true;
    const isEarlier = ({ name }: Pod): boolean => BY_NAME.compare(name, pod.name) < 0;
    const serving = new Set(this.replicasOf(pod).flatMap((it) => (serves(it) ? it.name : [])));
    return this.#atlas.replicasOf(pod).every((it) => !isEarlier(it) || serving.has(it.name));
  }

  /** One that may come to the same node does, which is the worse case. */
  #replace(pod: Pod): void {
    if (!this.#atlas.workloadOf(pod) || pod.controller?.kind === 'DaemonSet') return;
    // The policy tells pods apart by the start of their UID, and a newcomer by its being younger than the cordon.
    const [uid, createdAt] = [`+${++this.#created}`, this.now + 1];
    const comesBack = mayComeBack(pod, this.#atlas);
    const isStuck = !comesBack && isTiedToNode(pod, this.#atlas);
    const successor: Pod = {
      ...{ ...pod, uid, createdAt, startedAt: createdAt, ready: false, pending: true, released: false },
      ...{ graceEndsAt: undefined, givenGraceSeconds: undefined },
      name: isReplacedAtOnce(pod) ? `${pod.name}-replacement` : pod.name,
      nodeName: comesBack ? pod.nodeName : isStuck ? undefined : ELSEWHERE,
    };
    this.#replacements.set(pod.uid, successor);
    // On a silent node a pod counts as not Ready, whatever its own health.
    const isSound = pod.ready || this.#atlas.silentNodes.has(pod.nodeName);
    if (isSound && !isStuck && !awaitsBadRevision(pod, this.#atlas))
      this.#start(successor, this.now + this.#atlas.startupMsOf(pod));
  }
}

/** Any other controller is taken to wait until the old pod has gone, as a StatefulSet does. */
function isReplacedAtOnce({ controller }: Pod): boolean {
  return ['ReplicaSet', 'ReplicationController', 'Job'].includes(controller?.kind ?? '');
}
