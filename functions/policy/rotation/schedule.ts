// When a group may be rotated, and when it is due without an operator asking.
import { Cron } from 'croner';
import type { Group, Instance, RotationSettings, SettingsFile, TagEntry, Window } from '../../model/index.ts';
import { DEFAULT_ROTATION, formatTime, PAUSE_TAG, ROTATION_TAGS, SETTINGS_TAG } from '../../model/index.ts';
import type { Order } from '../../state/rotation.ts';

/** After a stop, old instances are tried again this much later. No new template need come to end the wait. */
export const AGE_RETRY_MS = 24 * 3600_000;

type Tagged = Pick<Group, 'name' | 'tags'>;

/** A group's settings. One that the app defines gets its tag after the code, and until then must not start by itself. */
export function settingsOf(
  { name, tags }: Tagged,
  file: SettingsFile,
  keys: ReadonlyMap<string, string>,
  isNamed: boolean,
): RotationSettings {
  const { rotation = DEFAULT_ROTATION, byName = {}, byKey = {}, tagged } = file;
  const key = isNamed ? keys.get(name) : tags[SETTINGS_TAG];
  const own = new Map(Object.entries(byName)).get(name) ?? new Map(Object.entries(byKey)).get(key ?? '');
  if (own || !tagged || isNamed || key) return own ?? rotation;
  return { ...rotation, onDrift: false, maxAgeSeconds: undefined };
}

/** The settings of a group that an entry selects by its tags, or did. A rotation of that one still counts what it leaves. */
export function settingsByEntry(entry: TagEntry | undefined, file: SettingsFile): RotationSettings {
  const { rotation = DEFAULT_ROTATION, byKey = {} } = file;
  return entry ? (byKey[entry.key] ?? rotation) : { ...rotation, onDrift: true, isLeaving: true };
}

/** A window lasts for its duration in real time, whatever the clocks do meanwhile. */
function openingOf({ schedule, durationSeconds, timeZone }: Window, now: number): number | undefined {
  const opening = new Cron(schedule, { timezone: timeZone }).nextRun(new Date(now - durationSeconds * 1000))?.getTime();
  return opening !== undefined && opening <= now ? opening : undefined;
}

/** When the window opened that is open now, or undefined when all are closed. With none, it has always been open. */
export function openSince({ windows }: Pick<RotationSettings, 'windows'>, now: number): number | undefined {
  return windows.length === 0 ? 0 : windows.map((window) => openingOf(window, now)).find((at) => at !== undefined);
}

/** Whether an operator has paused a group's rotations. */
export const isPaused = ({ tags }: Tagged): boolean => tags[PAUSE_TAG]?.trim().toLowerCase() === 'true';

/** Why a rotation may begin no batch on a group now, if it may not. */
export function reasonToPause(
  order: Order,
  group: Tagged,
  settings: RotationSettings,
  now: number,
): string | undefined {
  if (isPaused(group)) return `it has the tag ${PAUSE_TAG}`;
  if (settings.isLeaving) return 'its tags no longer match an entry of groups';
  if (order.until !== undefined && now >= order.until)
    return `the time given as "until" has passed (${formatTime(order.until)})`;
  return order.unattended && openSince(settings, now) === undefined ? 'its window has closed' : undefined;
}

/** Whether an instance had reached `maxAge` at a time. */
export function isAged(
  { launchedAt }: Pick<Instance, 'launchedAt'>,
  { maxAgeSeconds = Infinity }: RotationSettings,
  at: number,
): boolean {
  return launchedAt + maxAgeSeconds * 1000 <= at;
}

/** When a rotation set out for a template and did not arrive, or undefined if none has. A tag with no time gives 0. */
function triedAt({ tags }: Tagged, fingerprint: string): number | undefined {
  const [tried, time = ''] = tags[ROTATION_TAGS.tried]?.split(' ') ?? [];
  return tried === fingerprint ? Date.parse(time) || 0 : undefined;
}

/** The value for that tag, unless it tells of this rotation already. */
export function attemptToRecord(
  group: Tagged,
  fingerprint: string,
  settings: RotationSettings,
  startedAt: number,
): string | undefined {
  const at = triedAt(group, fingerprint);
  if (settings.maxAgeSeconds === undefined) return at === undefined ? fingerprint : undefined;
  return at !== undefined && at > startedAt - 1000 ? undefined : `${fingerprint} ${formatTime(startedAt)}`;
}

/** What a group may be rotated for now, by its settings and by what has been tried. */
export function groundsFor(group: Tagged, fingerprint: string, settings: RotationSettings, now: number) {
  const at = triedAt(group, fingerprint);
  const mayRetry = at === undefined || now >= at + AGE_RETRY_MS;
  return { drift: settings.onDrift && at === undefined, age: settings.maxAgeSeconds !== undefined && mayRetry };
}
