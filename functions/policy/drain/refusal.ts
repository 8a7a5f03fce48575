// When a refusal has been honoured for long enough. Each is judged as of its own time, so only a fresh one leads to a delete.
import type { Pod } from '../../model/index.ts';
import { cutoffOf } from '../deadlines.ts';
import { modeOf } from './mode.ts';
import { areRecovering, sharePdb } from './pdb.ts';
import type { Due } from './pod.ts';
import type { Limit, Reason } from './reasons.ts';
import { refusalLimit } from './timing.ts';
import type { Answers, Attempt, DrainAction, Verdict } from './types.ts';

/** How long the answer stands that the group has room for instances. */
const GROUP_SEEN_MS = 30_000;

/** The verdict on a pod that this pass has tried to evict, unless it is to be tried again. */
export function honourRefusal(pod: Pod, context: Due): Verdict | undefined {
  const { drain, seen, retries } = context;
  const attempt = seen.attempts.get(pod.uid);
  if (!attempt || attempt.next === 'again' || retries.includes(pod)) return undefined;
  const { refusal, pdbs, at } = attempt;
  const { limit, until } = refusalLimit(pod, drain, at);
  if (!refusal) return { do: 'hold', reason: { is: 'retry' }, until };

  const reason: Reason = { is: 'refused', pdbs: refusal.byPdb ? pdbs : [], message: refusal.message };
  const hold = (needs?: DrainAction): Verdict => ({ do: 'hold', reason, until, needs });
  const leave: Verdict = { do: 'leave', reason, until: cutoffOf(drain) };
  const force = (limit: Limit): Verdict =>
    modeOf(drain).mayForce ? { do: 'delete', reason, limit, forced: true } : leave;
  if (attempt.next === 'no-more') return hold();
  if (limit === 'deadline') return force(limit);
  const destination = destinationAfter(attempt, context);
  if (!destination) return hold({ do: 'read-destination' });
  if (destination === 'none') return force('no-destination');
  if (!limit) return hold();
  const step = pdbs.length > 0 ? nextToOverride(attempt, context) : 'override';
  return step === 'override' ? force(limit) : hold(step);
}

/** Where pods could move to, as read since a refusal. With nowhere, no budget can ever clear. */
function destinationAfter({ at, rivals }: Attempt, { drain, seen }: Due): Answers['destination']['is'] | undefined {
  const { destination } = seen.answers;
  if (!modeOf(drain).readsGroup || rivals || at - (drain.state.groupSeenAt ?? 0) < GROUP_SEEN_MS) return 'group';
  return destination && destination.at >= at ? destination.is : undefined;
}

/**
 * What stands between a budget's refusal and its override: an action, or undefined for a wait.
 *
 * A budget whose pods are recovering is not overridden. They look idle for a moment between one pod's end and its
 * successor's creation, and again between that one turning Ready and the budget's count. Drains that start together also
 * time out together. So a drain that finds them idle claims the override on its Node, waits, and asks and reads again.
 * It yields to an earlier claim on another Node of the budget, whose delete then sets the pods recovering.
 */
function nextToOverride({ pod, pdbs, at, peers, rivals }: Attempt, context: Due): DrainAction | 'override' | undefined {
  const { drain, seen } = context;
  const ahead = context.leaders.filter((leader) => sharePdb(leader.pdbs, pdbs));
  if (!ahead.some((leader) => leader.pod.uid === pod.uid)) {
    return ahead.some((leader) => honourRefusal(leader.pod, context)?.do === 'leave') ? 'override' : undefined;
  }
  if ([...seen.attempts.values()].some((ours) => ours.graceEndsAt && sharePdb(ours.pdbs, pdbs))) return undefined;
  if (!peers) return { do: 'read-peers', pod, pdbs };
  if (areRecovering(peers, drain.settings, at)) return undefined;
  if (!rivals) return { do: 'claim', pods: [pod] };
  return peers.some(({ nodeName }) => rivals.some((name) => name === nodeName)) ? undefined : 'override';
}
