// A pod's fate in the operator's words: the action, the risks, why, and what to do.
import { formatDuration, nameOf } from '../../model/index.ts';
import { describeLimit, describeOverride, describeReason, ruleFor, settingName } from '../drain/index.ts';
import { explainOutage } from './outages.ts';
import { type Case, remedyForHold } from './remedies.ts';
import type { Fate, Played, PodPlan, Risk } from './types.ts';

/** A pod, with what became of it and of its node. */
export interface Told extends Case {
  readonly played: Played;
  readonly startedAt: number;
  readonly goesDown: boolean;
}

type Treatment = Pick<PodPlan, 'action' | 'reason' | 'remedy' | 'stays'>;
type Finding = { readonly risk: Risk; readonly reason: string; readonly remedy?: string };

function ofUnmoved({ held, standing, undeletable }: Fate, told: Told): Treatment {
  if (standing)
    return { action: standing.do === 'ignore' ? 'ignore' : 'wait', reason: describeReason(standing.reason) };
  if (!held) return { action: 'ignore', reason: 'its node is lost' };
  const [why, remedy] = [describeReason(held.reason), remedyForHold(held, told)];
  if (told.played.outcome === 'retained') {
    const when = held.do === 'leave' ? `, and the drain gives up ${describeLimit(held.limit, held.rule)}` : '';
    return { action: 'wait', stays: true, reason: `stays on the retained instance (${why})${when}`, remedy };
  }
  if (!undeletable) return { action: 'wait', reason: `is still held when the drain ends (${why})`, remedy };
  const reason = `goes down with its instance, since it can be neither evicted (${why}) nor deleted (${undeletable.message})`;
  return { action: 'override', reason, remedy };
}

function treatmentOf(fate: Fate, told: Told): Treatment {
  const { removal, held, replacedFirst } = fate;
  if (!removal) return ofUnmoved(fate, told);
  if (removal.reason.is === 'capped') return { action: 'wait', reason: describeReason({ is: 'terminating' }) };
  const within = `within ${formatDuration((removal.at - told.startedAt) / 1000)}`;
  const override = describeOverride(removal);
  const remedy = remedyForHold(override || !held ? removal : held, told);
  if (override) return { action: removal.forced ? 'override' : 'wait', reason: `${within} it is ${override}`, remedy };
  if (replacedFirst || told.pod.released)
    return { action: 'replace-first', reason: 'evicted once its new pod is Ready' };
  if (!held) return { action: 'evict', reason: describeReason(removal.reason) };
  // A budget that paces its pods is doing its job.
  const isAsItShouldBe = held.reason.is === 'refused';
  const reason = `evicted ${within} (${describeReason(held.reason)})`;
  return { action: 'wait', reason, remedy: isAsItShouldBe ? undefined : remedy };
}

function cutOf({ removal, undeletable, standing }: Fate, { pod, played, settings }: Told): Finding | undefined {
  const [risk, remedy] = ['cut-short' as const, 'Raise drain.deadline, or shorten its grace period.'];
  const isRetained = played.outcome === 'retained';
  if (undeletable && !removal) return isRetained ? undefined : { risk, reason: 'It gets no SIGTERM' };
  const outlasts = standing?.do === 'await-exit' && standing.graceEndsAt > played.deadlineAt;
  if (outlasts && !removal && played.outcome === 'deadline')
    return { risk, reason: 'Its grace period ends after the deadline', remedy };
  const own = pod.givenGraceSeconds ?? pod.graceSeconds;
  if (!removal || removal.graceSeconds >= own) return undefined;
  const rule = ruleFor(pod, settings);
  const cut = `Its grace period of ${formatDuration(own)} is cut to ${formatDuration(removal.graceSeconds)}`;
  return removal.graceSeconds === rule?.maxGraceSeconds
    ? { risk, reason: `${cut} by ${settingName('maxGrace', rule)}` }
    : { risk, reason: `${cut} for the deadline, and the drain fails if it needs all that`, remedy };
}

function outageOf(told: Told): Finding {
  const [why, remedy] = explainOutage(told);
  return { risk: 'goes-down', reason: `${told.atlas.workloadOf(told.pod)} ${why}`, remedy };
}

function findingsOn(fate: Fate, told: Told): Finding[] {
  const { pod, atlas, played, goesDown } = told;
  const goes = !fate.standing && (fate.removal || (fate.held && played.outcome !== 'retained'));
  const lacks = pod.controller ? `has lost its ${pod.controller.kind}` : 'has no controller';
  const findings: (Finding | false | undefined)[] = [
    goesDown && outageOf(told),
    goes &&
      !atlas.workloadOf(pod) && {
        risk: 'no-owner',
        reason: `It ${lacks}, so nothing replaces it`,
        remedy: 'Give it a controller, or create it again afterwards.',
      },
    goes && pod.usesEmptyDir && { risk: 'loses-emptydir', reason: 'It loses the data in its emptyDir volumes' },
    cutOf(fate, told),
  ];
  return findings.filter((finding) => typeof finding === 'object');
}

const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, '')}.`;

/** A pod's entry in a plan. */
export function planPod(told: Told): PodPlan {
  const { pod, atlas, played } = told;
  const fate = played.fates.get(pod.uid) ?? {};
  const [treatment, findings] = [treatmentOf(fate, told), findingsOn(fate, told)];
  const reasons = [
    // Beside a risk, that it is simply evicted goes without saying.
    treatment.action === 'evict' && findings.length > 0 ? [] : treatment.reason,
    fate.inRace ? 'Whether it is this pod or one on another node depends on which drain comes first' : [],
    fate.notReplacedFirst?.replace(`${nameOf(pod)} was`, 'It is') ?? [],
    findings.map(({ reason }) => reason),
  ];
  const remedies = new Set([treatment, ...findings].flatMap(({ remedy }) => remedy ?? []));
  return {
    ...{ namespace: pod.namespace, name: pod.name, workload: atlas.workloadOf(pod), action: treatment.action },
    risks: findings.map(({ risk }) => risk),
    reason: reasons.flat().map(sentence).join(' '),
    ...{ remedy: [...remedies].join(' ') || undefined, stays: treatment.stays },
  };
}
