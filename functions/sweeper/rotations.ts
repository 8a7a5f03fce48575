// The sweeper may not resize or terminate, so all that it does about rotations is to start executions.
import * as z from 'zod/mini';
import { activeRefresh, instancesOfGroup, readTemplate } from '../aws/index.ts';
import { mayStillAct, readExecution, runningExecutions, startExecution } from '../aws/step-functions.ts';
import { ENV, type Group, isResting, isServing, ROTATION_TAGS } from '../model/index.ts';
import { AGE_RETRY_MS, groundsFor, isAged, isPaused, openSince } from '../policy/rotation/schedule.ts';
import { fingerprintOf, isStale } from '../policy/rotation/template.ts';
import { environment, isProven, logger, rotationSettings } from '../runtime/index.ts';
import { DUE_PREFIXES, digest, executionName, ROLLBACK_PREFIX } from '../state/execution-names.ts';
import { sweptMembers } from './members.ts';

/** A rollback that fails before it has taken the group over leaves no trace but its name, and is tried this often. */
const ROLL_BACK_AGAIN_MS = 10 * 60_000;
/** Each costs a sweep two calls. */
const MOST_SUCCESSORS = 20;
const outputSchema = z.object({ outcome: z.string() });

/** Starts a rollback for each group whose rotation ended without putting things back. */
export async function rollBackRotations(groups: readonly Group[], now: number, signal: AbortSignal): Promise<void> {
  const machine = environment(ENV.rotateMachine);
  for (const { name: group, tags } of groups) {
    const owner = tags[ROTATION_TAGS.owner];
    if (!owner || (await mayStillAct(machine, owner, now, signal))) continue;
    const unique = digest([group, owner, Math.floor(now / ROLL_BACK_AGAIN_MS)]);
    const execution = executionName(ROLLBACK_PREFIX + group, unique);
    if (!(await startExecution(machine, execution, { heal: group }, signal))) continue;
    logger.warn('Started to roll a rotation back', { group, rotation: owner, execution });
  }
}

/** Why a group is to be rotated, and what stays the same for as long as nothing changes. */
type Due = { readonly why: keyof typeof DUE_PREFIXES; readonly situation: readonly unknown[] };

async function dueOn(group: Group, now: number, signal: AbortSignal): Promise<Due | undefined> {
  const settings = rotationSettings(group);
  const isWatched = settings.onDrift || settings.maxAgeSeconds !== undefined;
  const opening =
    isWatched && isProven(group) && !settings.isLeaving && !isPaused(group) ? openSince(settings, now) : undefined;
  if (opening === undefined || group.tags[ROTATION_TAGS.owner]) return undefined;
  const template = await readTemplate(group, signal);
  const fingerprint = fingerprintOf(template);
  const { drift, age } = groundsFor(group, fingerprint, settings, now);
  if (!drift && !age) return undefined;

  const needsEc2 = age || template.overrides.some(({ image }) => image);
  const [members, instances] = await Promise.all([
    sweptMembers(group, signal),
    needsEc2 ? instancesOfGroup(group.name, signal) : undefined,
  ]);
  const settled = members.filter((member) => isServing(member) || isResting(member));
  const hosts = settled.map((member) => ({ ...member, launchedAt: now, ...instances?.get(member.id) }));
  const stale = hosts.filter((host) => drift && isStale(host, template));
  const due = stale.length > 0 ? stale : hosts.filter((host) => age && isAged(host, settings, now));
  if (due.length === 0 || (await activeRefresh(group.name, signal))) return undefined;
  const situation = [group.name, fingerprint, group.tags[ROTATION_TAGS.tried], due.map(({ id }) => id).sort(), opening];
  if (stale.length > 0) return { why: 'drift', situation };
  return { why: 'age', situation: [...situation, Math.floor(now / AGE_RETRY_MS)] };
}

/**
 * A name is used once, so a situation gets one rotation, even one that could not tag the group. It gets a successor if
 * that has paused, or has stopped and an operator has removed the tag that it left.
 */
async function startFor(
  { name }: Group,
  { why, situation }: Due,
  machine: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  for (let part = 0; part < MOST_SUCCESSORS; part++) {
    const execution = executionName(DUE_PREFIXES[why] + name, digest([...situation, part]));
    if (await startExecution(machine, execution, { due: name }, signal)) return execution;
    const { output = '{}', error } = (await readExecution(machine, execution, signal)) ?? {};
    const outcome = error ?? outputSchema.safeParse(JSON.parse(output)).data?.outcome ?? '';
    if (!['paused', 'stopped', 'refused'].includes(outcome)) break;
  }
  return undefined;
}

/** In a group's windows, starts a rotation if its template has moved on or an instance is too old. Groups go one at a time. */
export async function rotateWhenDue(groups: readonly Group[], now: number, signal: AbortSignal): Promise<void> {
  if (!process.env[ENV.onDrift]) return;
  const machine = environment(ENV.rotateMachine);
  const isOurs = (name: string): boolean => Object.values(DUE_PREFIXES).some((prefix) => name.startsWith(prefix));
  const faults: unknown[] = [];
  for (const group of groups) {
    // A group whose template has been deleted must not hold up the others.
    const due = await dueOn(group, now, signal).catch((fault: unknown) => void faults.push(fault));
    if (!due) continue;
    if ((await runningExecutions(machine, signal)).some(isOurs)) break;
    const execution = await startFor(group, due, machine, signal);
    if (!execution) continue;
    logger.info(`Started a rotation for ${due.why}`, { group: group.name, execution });
    break;
  }
  if (faults.length > 0) throw faults[0];
}
