// The steps of a drain that move its pods.
import { nameOf, noted, type Pod } from '../../model/index.ts';
import { ownerKeyOf } from './last-replica.ts';
import { decidePods, standingOf } from './pod.ts';
import { policyFor } from './pod-policy.ts';
import { honourProtection } from './protection.ts';
import { describeReason } from './reasons.ts';
import { recordOverrides } from './removals.ts';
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
  const times = remaining.map((pod) => evictBy(pod, drain));
  const calls = times.filter((time) => time > now);
  const state = {
    notes: noted(drain.state.notes, notes),
    usesVolumes: drain.state.usesVolumes || pods.some((pod) => pod.claims.length > 0 && !policyFor(pod).leftAlone),
    graceEndsAt: Math.max(0, ...[...unanswered, ...verdicts].map((it) => ('graceEndsAt' in it && it.graceEndsAt) || 0)),
    holdEndsAt: Math.max(0, ...remaining.map((pod) => honourProtection(pod, situation)?.until ?? 0)),
    longestGraceSeconds: Math.max(0, ...remaining.map(({ graceSeconds }) => graceSeconds)),
    nextEvictionBy: calls.length > 0 ? Math.min(...calls) : undefined,
    evictionDue: times.some((time) => time > seen.startedAt && time <= now) || undefined,
  };
  return { state, remaining, verdicts };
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
    ...needed('read-cordoned').slice(0, 1),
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
  const actions = actionsFor(decided, situation.seen);
  const record = recordOverrides(
    actions.filter((action) => 'reason' in action),
    situation,
  );
  return { state: { spared, ...record?.state }, verdicts, actions: record?.actions ?? actions };
}

/** Takes the claim off the Node, and only now ends a pass in which one pod met a fault. */
export function closeEvictions({ seen: { claimed, fault } }: Situation): StepResult {
  return claimed ? { actions: [{ do: 'release-claim' }] } : { fault };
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
