// The steps of a drain that move its pods.
import { ANNOTATIONS, formatTime, nameOf, noted, type Pod } from '../../model/index.ts';
import type { WaitState } from '../../state/wait.ts';
import { ownerKeyOf } from './last-replica.ts';
import { isAdopted, modeOf } from './mode.ts';
import { decidePods, honourProtection, standingOf } from './pod.ts';
import { policyFor } from './pod-policy.ts';
import { describeReason } from './reasons.ts';
import { evictBy } from './timing.ts';
import type { DrainAction, PodVerdict, Situation, Snapshot, StepResult } from './types.ts';

/** Sorts the node's pods, and records what a pass that cannot reach the cluster will need to know. */
export function sortPods(situation: Situation): StepResult {
  const { drain, seen, now } = situation;
  if (!seen.pods) return { actions: [{ do: 'read-pods' }] };
  const pods = seen.pods.map((pod) => {
    const ours = seen.attempts.get(pod.uid);
    return ours && !ours.unanswered ? { ...pod, graceEndsAt: pod.graceEndsAt ?? ours.graceEndsAt } : pod;
  });
  const unanswered = [...seen.attempts.values()].filter((attempt) => attempt.unanswered);
  const standings = pods.map((pod) => standingOf(pod, situation));
  const remaining = pods.filter((_, index) => !standings[index]);
  const verdicts = standings.filter((verdict) => verdict !== undefined);
  const notes = verdicts.flatMap((it) => ('noted' in it ? `${nameOf(it.pod)} ${describeReason(it.reason)}.` : []));
  const calls = remaining.map((pod) => evictBy(pod, drain)).filter((time) => time > now);
  const state = {
    notes: noted(drain.state.notes, notes),
    usesVolumes: drain.state.usesVolumes || pods.some((pod) => pod.claims.length > 0 && !policyFor(pod).leftAlone),
    graceEndsAt: Math.max(0, ...[...unanswered, ...verdicts].map((it) => ('graceEndsAt' in it && it.graceEndsAt) || 0)),
    holdEndsAt: Math.max(0, ...remaining.map((pod) => honourProtection(pod, situation)?.until ?? 0)),
    longestGraceSeconds: Math.max(0, ...remaining.map(({ graceSeconds }) => graceSeconds)),
    nextEvictionBy: calls.length > 0 ? Math.min(...calls) : undefined,
  };
  return { state, remaining, verdicts };
}

/** The wave that an earlier execution of this drain had reached. */
function inheritedWave({ drain, node, now }: Situation): WaitState['wave'] {
  const [number, time] = node.annotations[ANNOTATIONS.wave]?.split(' ') ?? [];
  const wave = { number: Number(number), startedAt: Date.parse(String(time)) };
  const isOfThisDrain = wave.number >= 1 && wave.startedAt >= drain.startedAt && wave.startedAt <= now;
  return isAdopted(drain) && isOfThisDrain ? wave : undefined;
}

/** Starts the first wave and, once its pods are gone, the second. */
export function advanceWave(situation: Situation): StepResult {
  const { drain, gate, remaining, verdicts, now } = situation;
  if (gate) return {};
  const wave = drain.state.wave ?? inheritedWave(situation) ?? { number: 1, startedAt: now };
  const stopping = verdicts.filter((verdict) => verdict.do === 'await-exit').map(({ pod }) => pod);
  const isOver = wave.number === 1 && [...remaining, ...stopping].every((pod) => policyFor(pod).wave > 1);
  return { state: { wave: isOver ? { number: 2, startedAt: now } : wave } };
}

/** What the verdicts ask for. No pod goes until it is known which to spare, and one claim serves all that need one. */
function actionsFor(verdicts: readonly PodVerdict[], { pdbsOf }: Snapshot): DrainAction[] {
  const needs = verdicts.flatMap((verdict) => (verdict.do === 'hold' && verdict.needs) || []);
  const needed = (what: DrainAction['do']): DrainAction[] => needs.filter((action) => action.do === what);
  const reads = needed('read-pdbs').length > 0 ? needed('read-pdbs').slice(0, 1) : needed('read-replicas');
  if (reads.length > 0) return reads;
  const removals = verdicts.filter((verdict) => verdict.do === 'evict' || verdict.do === 'delete');
  const claimants = needs.flatMap((action) => (action.do === 'claim' ? action.pods : []));
  return [
    ...removals.map((verdict) => ({ ...verdict, pdbs: pdbsOf?.(verdict.pod) ?? [] })),
    ...needed('read-destination').slice(0, 1),
    ...needed('read-peers'),
    ...(claimants.length > 0 ? [{ do: 'claim', pods: claimants } as const] : []),
  ];
}

/** Takes each pod as far as it may go now: held, spared, evicted, refused or overridden. */
export function evictPods(situation: Situation): StepResult {
  const decided = decidePods(situation);
  const spared = { ...situation.drain.state.spared };
  for (const { pod, reason } of decided) if (reason.is === 'last-replica') spared[ownerKeyOf(pod)] = reason.sinceSecond;
  const verdicts = [...situation.verdicts, ...decided];
  return { state: { spared }, verdicts, actions: actionsFor(decided, situation.seen) };
}

/** Takes the claim off the Node, and only now ends a pass in which one pod met a fault. */
export function closeEvictions({ seen: { claimed, fault } }: Situation): StepResult {
  return claimed ? { actions: [{ do: 'release-claim' }] } : { fault };
}

/** Writes a wave that meets a refusal on the Node, so that an execution which takes over does not time it afresh. */
export function annotateWave({ drain, seen }: Situation): StepResult {
  const { wave } = drain.state;
  if (!modeOf(drain).mayBeAdopted || !wave) return {};
  const value = `${wave.number} ${formatTime(Math.ceil(wave.startedAt / 1000) * 1000)}`;
  const refused = [...seen.attempts.values()].some(({ refusal, at }) => refusal && at >= wave.startedAt);
  if (!refused || seen.answers.annotation?.value === value) return {};
  return { actions: [{ do: 'annotate', key: ANNOTATIONS.wave, value }] };
}

/** Notes the pods that have gone although nothing may replace them. */
export function checkOwners({ drain, seen }: Situation): StepResult {
  const pods = [...seen.attempts.values()].filter(({ graceEndsAt }) => graceEndsAt).map(({ pod }) => pod);
  if (!seen.answers.owners) return { actions: pods.length > 0 ? [{ do: 'read-owners', pods }] : [] };
  const { missing, unknown } = seen.answers.owners;
  const ownerOf = ({ controller }: Pod): string => `its owner, a ${controller?.kind} that we cannot look up`;
  const notes = [
    ...unknown.map((pod) => `${nameOf(pod)} is replaced only if ${ownerOf(pod)}, exists.`),
    ...missing.map((pod) => `${nameOf(pod)} has lost its ${pod.controller?.kind}, so nothing will replace it.`),
  ];
  return { state: { notes: noted(drain.state.notes, notes) } };
}
