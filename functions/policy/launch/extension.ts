// More time for a launch that follows an abandoned one. Without it, a group that is only slow would never grow.
import type { Activity } from '../../model/index.ts';
import type { Launch } from './launch.ts';

const LONGEST_EXTENDED_SECONDS = 3600;
/** Auto Scaling slows its launches after repeated failures, so the next one may come long after the last. */
const HISTORY_MS = 6 * 3600_000;

/** A launch's time in place of launch.timeout, and what its report says of that. */
export type Extension = { readonly seconds: number; readonly note: string };

/** Whether the group's earlier launches could still give this one more time. */
export function mayBeExtended({ settings, state }: Launch): boolean {
  return state.extendedSeconds === undefined && settings.launch.timeoutSeconds < LONGEST_EXTENDED_SECONDS;
}

/** The start of the oldest activity that bears on a launch. */
export const historySince = ({ startedAt }: Launch): number => startedAt - HISTORY_MS;

/** Twice the time of the abandoned launch that this one follows, unless that is no more than it has. */
export function extensionOf(launch: Launch, activities: readonly Activity[]): Extension | undefined {
  const { startedAt, settings } = launch;
  const { timeoutSeconds } = settings.launch;
  const launches = activities.filter(
    (it) => it.startedAt >= historySince(launch) && /^Launching (?!.*into warm pool)/.test(it.description),
  );
  // An abandoned launch's activity may end only after its replacement has begun, but its time had run out by then.
  const overAt = (it: Activity): number => Math.min(it.endedAt ?? Infinity, it.startedAt + timeoutSeconds * 1000);
  const successes = launches.filter(({ succeeded, endedAt = Infinity }) => succeeded && endedAt <= startedAt);
  const isFollowed = (it: Activity): boolean =>
    overAt(it) <= startedAt && !successes.some((success) => success.startedAt >= overAt(it));
  const [longest] = launches
    .filter((it) => it.abandoned && isFollowed(it))
    .map((it) => ({ ...it, lastedMs: Math.min(it.endedAt ?? Infinity, startedAt) - it.startedAt }))
    .sort((a, b) => b.lastedMs - a.lastedMs);
  const seconds = Math.min(2 * Math.round((longest?.lastedMs ?? 0) / 1000), LONGEST_EXTENDED_SECONDS);
  if (seconds <= timeoutSeconds) return undefined;
  const why = `the launch of ${longest?.instanceId ?? 'an instance'} before it was abandoned`;
  const remedy = "Raise launch.timeout if the group's nodes are this slow.";
  return { seconds, note: `This launch has ${seconds} s in place of launch.timeout, because ${why}. ${remedy}` };
}
