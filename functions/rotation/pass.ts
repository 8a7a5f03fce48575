import { isManaged, readGroup } from '../aws/groups.ts';
import { DEFAULT_SETTINGS, ENV } from '../contract.ts';
import { remember } from '../drain/memory.ts';
import { environment } from '../environment.ts';
import { logger } from '../logger.ts';
import { measure } from '../metrics.ts';
import { abortAt, afterFault, openScope, RETURN_MS } from '../pass/scope.ts';
import { readSettings } from '../pass/settings.ts';
import { describeError, formatTime } from '../text.ts';
import { admit } from './admit.ts';
import { type End, endedState, endOf, ongoingState, type RotationState } from './conclude.ts';
import { forgetTemplates } from './forget.ts';
import { groupPass } from './group-pass.ts';
import { isHealing, newWork, type Rotation, rotationSchema } from './memory.ts';
import { preview } from './preview.ts';
import { readRotation } from './read-rotation.ts';
import { goOn, type Identity, type Progress, poll, stop } from './turn.ts';

/** The function's input. The first pass has the execution's input, and the others have a memory. */
export interface RotationRequest {
  readonly state: Identity & { readonly input?: unknown; readonly memory?: unknown };
}

function isOver({ groups, work, stop }: Rotation): boolean {
  return groups !== undefined && !work && (groups.length === 0 || stop !== undefined);
}

async function advance(rotation: Rotation, identity: Identity, endsAt: number): Promise<Progress | End> {
  const signal = abortAt(endsAt);
  if (!rotation.groups) return admit(rotation, signal);
  rotation.work ??= newWork(rotation.groups.shift() ?? '', Date.now());
  const { work } = rotation;
  logger.appendKeys({ group: work.group, phase: work.phase });
  const [group, scope] = await Promise.all([readGroup(work.group, signal), openScope(signal, endsAt)]);
  if (!scope) return { outcome: 'failed', message: `Cluster ${environment(ENV.clusterName)} does not exist.` };
  if (!group) {
    remember(rotation.notes, `Group ${work.group} was deleted.`);
    rotation.work = undefined;
    return goOn(`Group ${work.group} was deleted.`);
  }
  // A deployment refuses to drop a group that we have claimed, and from then on we may not write to one that it has.
  if (work.phase === 'queue' && !isManaged(group)) {
    remember(rotation.left, `Group ${work.group} is no longer managed, and was not rotated.`);
    rotation.work = undefined;
    return goOn(`Group ${work.group} is no longer managed.`);
  }
  const progress = await (rotation.order.dryRun
    ? preview(group, rotation, scope)
    : groupPass(group, rotation, work, identity, scope));
  await scope.cluster.events.flush();
  return progress;
}

/** A fault is waited out for `drain.timeout`. Then the rotation stops and, if healing fails for as long, leaves that to the sweeper. */
export function judgeFault(error: unknown, rotation: Rotation, now: number): Progress | End {
  const { work } = rotation;
  rotation.blindSince ??= now;
  const { blindSince } = rotation;
  const seconds = readSettings(work?.metadata).drain.timeoutSeconds ?? DEFAULT_SETTINGS.drain.timeoutSeconds ?? 0;
  const until = blindSince + seconds * 1000;
  const reason = describeError(error);
  if (now < until) return poll(`a fault to clear (${reason}), until ${formatTime(until)}`, blindSince, until);

  const gaveUp = `Gave up after failing since ${formatTime(blindSince)} (${reason}). Check the function's log, its rights and its way to the cluster.`;
  if (!work || work.phase === 'queue')
    return { outcome: 'failed', message: `${gaveUp} Replaced so far: ${rotation.replaced}.` };
  if (isHealing(work)) {
    const message = `${rotation.stop ?? ''} Group ${work.group} could not be put back, which the sweeper will try again. ${gaveUp}`;
    return { outcome: 'failed', message: message.trim() };
  }
  rotation.blindSince = undefined;
  return stop({ rotation, work }, gaveUp);
}

function finish(identity: Identity, end: End, rotation?: Rotation): RotationState {
  const stopped = ['refused', 'stopped', 'failed', 'healed'].includes(end.outcome);
  if (stopped) measure('RotationsStopped');
  logger[stopped ? 'error' : 'info'](end.message, { outcome: end.outcome });
  return endedState(identity, end, rotation);
}

/** One repeatable pass over a rotation. A fault in AWS or the cluster is a finding, not an error. */
export async function rotatePass({ state }: RotationRequest, remainingMs: number): Promise<RotationState> {
  const passAt = Date.now();
  const endsAt = passAt + remainingMs - RETURN_MS;
  const identity = { execution: state.execution, machine: state.machine };
  logger.appendKeys({ execution: identity.execution });
  const forgotten = await forgetTemplates(state.input, endsAt);
  if (forgotten) return finish(identity, forgotten);
  const rotation = state.memory
    ? rotationSchema.parse(state.memory)
    : readRotation(state.input, identity.execution, environment('AWS_REGION'), passAt);
  if ('outcome' in rotation) return finish(identity, rotation);

  let found: Progress | End;
  try {
    found = await advance(rotation, identity, endsAt);
    rotation.blindSince = undefined;
  } catch (error) {
    await afterFault(error);
    found = judgeFault(error, rotation, Date.now());
  }
  if ('outcome' in found) return finish(identity, found, rotation);
  if (isOver(rotation)) return finish(identity, endOf(rotation), rotation);
  logger.info(found.message);
  return ongoingState(identity, rotation, found, passAt, Date.now());
}
