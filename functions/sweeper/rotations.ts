// The sweeper may not resize or terminate, so all that it does about rotations is to start executions.
import { activeRefresh, membersOf, readTemplate } from '../aws/index.ts';
import { mayStillAct, runningExecutions, startExecution } from '../aws/step-functions.ts';
import { ENV, type Group, isResting, isServing, ROTATION_TAGS } from '../model/index.ts';
import { fingerprintOf, isStale } from '../policy/rotation/index.ts';
import { environment, logger } from '../runtime/index.ts';
import { DRIFT_PREFIX, digest, executionName, ROLLBACK_PREFIX } from '../state/execution-names.ts';

/** A rollback that fails before it has taken the group over leaves no trace but its name, and is tried this often. */
const ROLL_BACK_AGAIN_MS = 10 * 60_000;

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

/** The name for a rotation of a group that has drifted. It stays the same for as long as nothing changes. */
async function driftOf(group: Group, signal: AbortSignal): Promise<string | undefined> {
  if (group.tags[ROTATION_TAGS.owner]) return undefined;
  const template = await readTemplate(group, signal);
  const [fingerprint, tried] = [fingerprintOf(template), group.tags[ROTATION_TAGS.tried]];
  if (fingerprint === tried) return undefined;
  const settled = (await membersOf(group, signal)).filter((member) => isServing(member) || isResting(member));
  const stale = settled.filter((member) => isStale(member, template)).map(({ id }) => id);
  if (stale.length === 0 || (await activeRefresh(group.name, signal))) return undefined;
  return executionName(DRIFT_PREFIX + group.name, digest([group.name, fingerprint, tried, stale.sort()]));
}

/** With `rotation.onDrift`, starts a rotation of a group whose template has moved on. Groups go one at a time. */
export async function rotateOnDrift(groups: readonly Group[], _now: number, signal: AbortSignal): Promise<void> {
  if (!process.env[ENV.onDrift]) return;
  const machine = environment(ENV.rotateMachine);
  const faults: unknown[] = [];
  for (const group of groups) {
    // A group whose template has been deleted must not hold up the others.
    const execution = await driftOf(group, signal).catch((fault: unknown) => void faults.push(fault));
    if (!execution) continue;
    if ((await runningExecutions(machine, signal)).some((name) => name.startsWith(DRIFT_PREFIX))) break;
    if (!(await startExecution(machine, execution, { groups: [group.name] }, signal))) continue;
    logger.info('Started a rotation, as the template has moved on', { group: group.name, execution });
    break;
  }
  if (faults.length > 0) throw faults[0];
}
