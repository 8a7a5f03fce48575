// The sweeper may not resize or terminate, so all that it does about rotations is to start executions.
import { type Group, membersOf } from '../aws/groups.ts';
import { activeRefresh } from '../aws/instance-refresh.ts';
import { isResting, isServing } from '../aws/lifecycle-states.ts';
import { runningExecutions, startExecution } from '../aws/step-functions.ts';
import { ENV, ROTATION_TAGS } from '../contract.ts';
import { environment } from '../environment.ts';
import { logger } from '../logger.ts';
import { DRIFT_PREFIX, digest, executionName, HEAL_PREFIX, isDrift, mayStillAct } from '../rotation/executions.ts';
import { fingerprintOf, isStale, readTemplate } from '../rotation/template.ts';

/** A healing that fails before it has taken the group over leaves no trace but its name, and is tried this often. */
const HEAL_AGAIN_MS = 10 * 60_000;

/** Starts a healing for each group whose rotation ended without putting things back. */
export async function healRotations(groups: readonly Group[], signal: AbortSignal): Promise<void> {
  const machine = environment(ENV.rotateMachine);
  for (const { name: group, tags } of groups) {
    const owner = tags[ROTATION_TAGS.owner];
    if (!owner || (await mayStillAct(machine, owner, signal))) continue;
    const execution = executionName(
      HEAL_PREFIX + group,
      digest([group, owner, Math.floor(Date.now() / HEAL_AGAIN_MS)]),
    );
    if (!(await startExecution(machine, execution, { heal: group }, signal))) continue;
    logger.warn('Started to heal after a rotation', { group, rotation: owner, execution });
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
export async function rotateOnDrift(groups: readonly Group[], signal: AbortSignal): Promise<void> {
  if (!process.env[ENV.onDrift]) return;
  const machine = environment(ENV.rotateMachine);
  const faults: unknown[] = [];
  for (const group of groups) {
    // A group whose template has been deleted must not hold up the others.
    const execution = await driftOf(group, signal).catch((fault: unknown) => void faults.push(fault));
    if (!execution) continue;
    if ((await runningExecutions(machine, signal)).some(isDrift)) break;
    if (!(await startExecution(machine, execution, { groups: [group.name] }, signal))) continue;
    logger.info('Started a rotation, as the template has moved on', { group: group.name, execution });
    break;
  }
  if (faults.length > 0) throw faults[0];
}
