// What the results of actions add to a drain's state, and to what its pass has seen.
import { nameOf, noted, type Pod } from '../../model/index.ts';
import type { WaitState } from '../../state/wait.ts';
import { cameAfterCordon } from './pod.ts';
import { describeOverride } from './reasons.ts';
import type { ActionResult, Attempt, Removal, Replies } from './types.ts';

const MOST_RETURNING = 20;

/** A drain's overrides, with one more. */
export function withOverride({ overrides }: WaitState, text: string): string[] {
  return noted(overrides, [text], { most: 3, length: 600 });
}

/** What is lost with a pod, where that is more than the pod. */
function lossNote(pod: Pod): string | undefined {
  if (!pod.controller) return `${nameOf(pod)} has no controller, so nothing will replace it.`;
  return pod.usesEmptyDir ? `${nameOf(pod)} lost the data in its emptyDir volumes.` : undefined;
}

function afterRemoval(state: WaitState, removal: Removal, sentAt: number): WaitState {
  const { pod, forced } = removal;
  const override = describeOverride(removal);
  const notes = [override && !forced ? `${nameOf(pod)} was ${override}.` : [], lossNote(pod) ?? []].flat();
  const mayReturn = cameAfterCordon(pod, state) && Object.keys(state.returningSince).length < MOST_RETURNING;
  return {
    ...state,
    ...(removal.do === 'delete' ? { deleted: state.deleted + 1 } : { evicted: state.evicted + 1 }),
    overridden: state.overridden + Number(removal.do === 'evict' && forced === true),
    overrides: forced ? withOverride(state, `${nameOf(pod)}, ${override}`) : state.overrides,
    notes: noted(state.notes, notes),
    returningSince: { ...(mayReturn && pod.controller && { [pod.controller.uid]: sentAt }), ...state.returningSince },
  };
}

/** When the grace period ends that a removal has begun, if it has. */
function graceEndOf({ reply, sent, fault }: ActionResult, state: WaitState, now: number): number | undefined {
  // A request that got no answer may have worked. Counting that from each new try would put off giving up for ever.
  const begunAt = reply?.is === 'accepted' ? now : fault?.is === 'unanswered' ? (state.failingSince ?? now) : undefined;
  return sent && begunAt !== undefined ? begunAt + sent.graceSeconds * 1000 : undefined;
}

/** What a drain knows: the state that lasts, and the replies of this pass. */
type Known = { readonly state: WaitState; readonly replies: Replies };

/** Takes in what one action came to. */
export function recordResult({ state, replies }: Known, result: ActionResult, now: number): Known {
  const { action, reply, sent, peers, rivals } = result;
  let { lastEvictionAt, claimed, fault } = replies;
  const attempts = new Map(replies.attempts);
  const amend = ({ uid }: Pod, change: Partial<Attempt>): void => {
    const attempt = attempts.get(uid);
    if (attempt) attempts.set(uid, { ...attempt, ...change });
  };
  const graceEndsAt = graceEndOf(result, state, now);
  const grace = { graceEndsAt, unanswered: result.fault?.is === 'unanswered' };
  if (action.do === 'evict') {
    const { pod, pdbs } = action;
    const [last, refusal] = [attempts.get(pod.uid), reply?.is === 'refused' ? reply : undefined];
    const known = last?.next === 'again' ? last.rivals : undefined;
    attempts.set(pod.uid, { pod, pdbs, at: now, refusal, ...grace, rivals: known });
  }
  if (action.do === 'delete') amend(action.pod, { ...grace, next: 'no-more' });
  if (action.do === 'read-peers') amend(action.pod, peers ? { peers } : { next: 'no-more' });
  if (action.do === 'claim') for (const pod of action.pods) amend(pod, { rivals, next: 'again' });
  if (action.do === 'claim' || action.do === 'release-claim') claimed = action.do === 'claim';

  if (graceEndsAt) state = { ...state, graceEndsAt: Math.max(state.graceEndsAt ?? 0, graceEndsAt) };
  const wasRemoved = sent && reply?.is === 'accepted' && 'reason' in action;
  if (wasRemoved) [state, lastEvictionAt] = [afterRemoval(state, action, sent.at), now];
  if (result.answers?.destination?.is === 'group') state = { ...state, groupSeenAt: now };
  const answered = Object.entries(result.answers ?? {}).map(([key, answer]) => [key, { ...answer, at: now }]);
  const answers = { ...replies.answers, ...Object.fromEntries(answered) };
  if (result.fault) {
    const halts = fault?.halts || result.fault.is === 'throttled' || !('pod' in action);
    fault = { error: (fault ?? result.fault).error, halts };
  }
  return { state, replies: { answers, attempts, lastEvictionAt, claimed, fault } };
}
