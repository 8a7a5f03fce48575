// What an operator can do about each thing that a plan finds.
import { ANNOTATIONS, type DrainSettings, type Pod, revisionOf, serves } from '../../model/index.ts';
import { deploymentKeyOf, type PodVerdict, ruleFor, settingName, settingsFor } from '../drain/index.ts';
import type { Atlas } from './atlas.ts';

/** A pod, and what it is judged by. */
export interface Case {
  readonly pod: Pod;
  readonly atlas: Atlas;
  readonly settings: DrainSettings;
}

const nameOfSetting = (key: string, { pod, settings }: Case): string => settingName(key, ruleFor(pod, settings));

function orReplaceFirst(given: Case): string {
  const { pod, atlas, settings } = given;
  const surges = revisionOf(pod) && atlas.deployments?.get(deploymentKeyOf(pod))?.rollout === 'surge';
  const wouldHelp = surges && pod.ready && pod.claims.length === 0 && !settingsFor(pod, settings).replaceFirst;
  return wouldHelp ? `, or set ${nameOfSetting('replaceFirst', given)}: true` : '';
}

/** A budget that keeps a workload up, and can always clear. */
export const ONE_AT_A_TIME = 'maxUnavailable: 1';

/** For a workload with one pod. */
export function remedyForSingle(given: Case): string {
  const [budget] = given.atlas.budgetsOf(given.pod);
  return `Run two replicas with ${ONE_AT_A_TIME} in ${budget ? 'its' : 'a'} budget${orReplaceFirst(given)}.`;
}

function forRefusal(given: Case): string {
  const { pod, atlas } = given;
  const [budget, second] = atlas.budgetsOf(pod);
  if (!budget || atlas.dryRuns.evictions.get(pod.uid)?.byPdb === false)
    return `Move the pod first, or have the policy allow its eviction. If an operator moves it, see that ${nameOfSetting('timeout', given)} is long enough.`;
  if (second) return 'Change the selectors, so that one budget covers the pod.';
  if (budget.fault) return 'Give the budget a whole number as minAvailable, which needs no controller.';
  if (!atlas.workloadOf(pod)) return 'Loosen the budget, since nothing replaces the pods that it covers.';
  if (budget.neverClears && atlas.replicasOf(pod).length < 2) return remedyForSingle(given);
  if (budget.neverClears) return `Change the budget to ${ONE_AT_A_TIME}${orReplaceFirst(given)}.`;
  if (!pod.ready) return 'Set unhealthyPodEvictionPolicy: AlwaysAllow on the budget.';
  const isShort = atlas.podsUnder(budget).some((it) => !it.finished && !serves(it));
  return isShort
    ? "Get the budget's other pods Ready."
    : `Raise ${nameOfSetting('maxHold', given)}, so that a replacement has time to start.`;
}

/** For a pod that is held for long, overridden or left. */
export function remedyForHold({ reason, ...verdict }: PodVerdict, given: Case): string | undefined {
  const isForDeadline = 'limit' in verdict && verdict.limit === 'deadline';
  const isHopeless = given.atlas.budgetsOf(given.pod).some((it) => it.neverClears || it.disruptionsAllowed === 0);
  if (reason.is === 'refused')
    return isForDeadline && reason.pdbs.length === 1 && !isHopeless ? 'Raise drain.deadline.' : forRefusal(given);
  if (reason.is === 'paused') return `Remove the Node's annotation ${ANNOTATIONS.pause}.`;
  if (reason.is !== 'do-not-disrupt' && reason.is !== 'unfinished') return undefined;
  const setting = isForDeadline ? 'drain.deadline' : nameOfSetting('maxHold', given);
  return given.pod.runsToCompletion
    ? `Let it finish first, or raise ${setting}.`
    : `Move it first, or remove ${reason.key}.`;
}
