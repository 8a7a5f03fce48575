// The treatment of a pod.
import type { Pod } from '../../model/index.ts';
import type { WaitState } from '../../state/wait.ts';
import { cutoffOf } from '../deadlines.ts';
import { spareLastReplica } from './last-replica.ts';
import { modeOf } from './mode.ts';
import { type PdbQueues, queuesOf } from './pdb.ts';
import { policyFor } from './pod-policy.ts';
import { honourRefusal } from './refusal.ts';
import { evictBy, timeoutFrom } from './timing.ts';
import type { Drain, Hold, PodVerdict, Situation, Verdict } from './types.ts';

/** A kubelet that has not confirmed a pod's end this long after its grace period is not going to. */
const OVERDUE_MS = 60_000;

/** Each pod gets the verdict of the first rule that has one. */
const RULES = {
  // Is it ours to evict at all?
  standing: [leaveAlone, ignoreFinished, awaitExit, ignoreReturning],
  // Is it its turn?
  turn: [honourProtection, awaitGate, awaitWave, leaveUnfinished],
  // May it go? These weigh it against the other pods whose turn it is.
  due: [readPdbs, spareLastReplica, honourRefusal],
};

/** The pods whose turn it is, and what has been worked out about them together. */
export interface Due extends Situation, PdbQueues {
  readonly due: readonly Pod[];
}

type Rule<Context> = (pod: Pod, context: Context) => Verdict | undefined;
type Moment = { readonly drain: Pick<Drain, 'state'>; readonly now: number };

function firstVerdict<Context>(rules: readonly Rule<Context>[], pod: Pod, context: Context): PodVerdict | undefined {
  const verdict = rules.reduce<Verdict | undefined>((found, rule) => found ?? rule(pod, context), undefined);
  return verdict && { ...verdict, pod };
}

/** The verdict on a pod that is not to be evicted, or undefined for one that is. */
export function standingOf(pod: Pod, moment: Moment): PodVerdict | undefined {
  return firstVerdict(RULES.standing, pod, moment);
}

/** The verdicts on the pods that are yet to be evicted. */
export function decidePods(situation: Situation): PodVerdict[] {
  const turns = situation.remaining.map((pod) => firstVerdict(RULES.turn, pod, situation));
  const due = situation.remaining.filter((_, index) => !turns[index]);
  const context: Due = { ...situation, due, ...queuesOf(due, situation) };
  const decide = (pod: Pod): PodVerdict => firstVerdict(RULES.due, pod, context) ?? { ...evict(pod, situation), pod };
  return situation.remaining.map((pod, index) => turns[index] ?? decide(pod));
}

function leaveAlone(pod: Pod): Verdict | undefined {
  const words = policyFor(pod).leftAlone;
  return words ? { do: 'ignore', reason: { is: 'left-alone', words } } : undefined;
}

function ignoreFinished({ finished, finalizers, graceEndsAt }: Pod): Verdict | undefined {
  if (!finished) return undefined;
  // A Job's own finalizer goes within moments, and is nothing to report.
  const names = finalizers.filter((name) => name !== 'batch.kubernetes.io/job-tracking');
  if (graceEndsAt === undefined || names.length === 0) return { do: 'ignore', reason: { is: 'finished' } };
  return { do: 'ignore', reason: { is: 'finalizer', names }, noted: true };
}

function awaitExit({ graceEndsAt }: Pod, { now }: Moment): Verdict | undefined {
  if (graceEndsAt === undefined) return undefined;
  const until = graceEndsAt + OVERDUE_MS;
  if (now < until) return { do: 'await-exit', reason: { is: 'terminating' }, graceEndsAt, until };
  return { do: 'ignore', reason: { is: 'overdue' }, noted: true };
}

/** Whether a pod came to the node in spite of the cordon. */
export function cameAfterCordon({ createdAt }: Pod, { cordonedAt = Infinity }: WaitState): boolean {
  return createdAt > cordonedAt;
}

/** Evicting it only makes another. One that names its node needs no toleration, and is known as a successor. */
function ignoreReturning(pod: Pod, { drain: { state } }: Moment): Verdict | undefined {
  const isSuccessor = pod.controller && pod.createdAt > (state.returningSince[pod.controller.uid] ?? Infinity);
  const returns = cameAfterCordon(pod, state) && (pod.toleratesCordon || isSuccessor);
  return returns ? { do: 'ignore', reason: { is: 'came-back' }, noted: true } : undefined;
}

/** A do-not-disrupt that has not lapsed. It holds a job until drain.maxHold, and any other pod for drain.timeout. */
function protectionAt(pod: Pod, { drain, now }: Situation) {
  const { protection } = policyFor(pod);
  if (!protection || now >= protection.lapsesAt) return undefined;
  const job = pod.runsToCompletion;
  const endsAt = job ? drain.startedAt + drain.settings.maxHoldSeconds * 1000 : timeoutFrom(drain.startedAt, drain);
  return { ...protection, endsAt, isFinal: job && !modeOf(drain).mayForce };
}

/** Holds a pod that asks not to be disrupted. */
export function honourProtection(pod: Pod, situation: Situation): (Verdict & Hold) | undefined {
  const protection = protectionAt(pod, situation);
  if (!protection) return undefined;
  const { key, endsAt, lapsesAt, isFinal } = protection;
  const until = Math.min(endsAt, lapsesAt, isFinal ? endsAt : evictBy(pod, situation.drain));
  return situation.now < until ? { do: 'hold', reason: { is: 'do-not-disrupt', key }, until } : undefined;
}

/** A gate stands until a later pass lifts it, even when its own time is up. Like a wave, it yields to the deadline. */
function awaitGate(pod: Pod, { gate, drain, now }: Situation): Verdict | undefined {
  const last = evictBy(pod, drain);
  return gate && now < last ? { do: 'hold', reason: gate.reason, until: Math.min(gate.until, last) } : undefined;
}

function awaitWave(pod: Pod, { drain, now }: Situation): Verdict | undefined {
  const until = evictBy(pod, drain);
  const isEarly = policyFor(pod).wave > (drain.state.wave?.number ?? 1);
  return isEarly && now < until ? { do: 'hold', reason: { is: 'second-wave' }, until } : undefined;
}

function leaveUnfinished(pod: Pod, situation: Situation): Verdict | undefined {
  const protection = protectionAt(pod, situation);
  if (!protection?.isFinal) return undefined;
  return { do: 'leave', reason: { is: 'unfinished', key: protection.key }, until: cutoffOf(situation.drain) };
}

function readPdbs(_pod: Pod, { seen, now }: Due): Verdict | undefined {
  return seen.pdbsOf ? undefined : { do: 'hold', reason: { is: 'unchecked' }, until: now, needs: { do: 'read-pdbs' } };
}

/** A protected job that is cut short fails the drain. A protected service is only noted. */
function evict(pod: Pod, situation: Situation): Verdict {
  const protection = protectionAt(pod, situation);
  if (!protection) return { do: 'evict', reason: { is: 'due' } };
  const forced = pod.runsToCompletion;
  const limit = situation.now < protection.endsAt ? 'deadline' : forced ? 'maxHold' : 'timeout';
  return { do: 'evict', reason: { is: 'do-not-disrupt', key: protection.key }, limit, forced };
}
