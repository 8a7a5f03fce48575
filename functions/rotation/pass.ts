// One pass of a `rotate` execution.
import { deleteTags, readGroup } from '../aws/index.ts';
import { type Group, listSome, ROTATION_TAGS } from '../model/index.ts';
import { goOn, isRollingBack, type Progress, withDraining, withRecorded } from '../policy/rotation/index.ts';
import type { Identity, RotationEnd, RotationState } from '../policy/rotation/outcome.ts';
import {
  decideRotationFault,
  endedRotation,
  endOf,
  invalidInput,
  ongoingRotation,
} from '../policy/rotation/outcome.ts';
import { environment, ourCluster, readSettings } from '../runtime/environment.ts';
import type { Invocation, Reach, Scope } from '../runtime/index.ts';
import {
  abortAt,
  drainSettingsOf,
  isManaged,
  logger,
  measure,
  ourHooks,
  rotationSettings,
  runPass,
} from '../runtime/index.ts';
import { hooksTagOf } from '../state/hooks-tag.ts';
import { newWork, type Rotation, rotationSchema, type Work } from '../state/rotation.ts';
import { groupsToForget, readRotation } from '../state/rotation-input.ts';
import { parseSurge } from '../state/surge.ts';
import { admit, noCluster } from './admit.ts';
import { raise } from './capacity.ts';
import { awaitPool, choose } from './choose.ts';
import { dropFailedLaunches } from './extras.ts';
import { addLeftOver, addNote, type GroupPass, publishGrace, saveSurge, stopAt } from './group-pass.ts';
import { noteDepartures, observeGroup } from './observe.ts';
import { preview } from './preview.ts';
import { begin, queue } from './queue.ts';
import { awaitReplacements } from './replacements.ts';
import { retire } from './retire.ts';
import { restore, shed } from './roll-back.ts';
import { keepTurn } from './turn.ts';

/** The function's input. The first pass has the execution's input, and the others have what the last one kept. */
type RotationRequest = { readonly state: Identity & { readonly input?: unknown; readonly memory?: unknown } };

/** One execution's rotation, in a pass that began `now`. */
type Run = Identity & { readonly rotation: Rotation; readonly now: number };

/** What runs each phase. `policy/rotation/phases.ts` has their order. */
const RUNNERS: Record<Work['phase'], (pass: GroupPass) => Progress | Promise<Progress>> = {
  queue,
  claimed: begin,
  choose,
  pool: awaitPool,
  raise,
  launch: awaitReplacements,
  drain: retire,
  restore,
  shed,
};

/** One pass over one group: checks that the turn is still ours, notes who has left, and runs the phase that the work is in. */
async function runPhase(read: Group, work: Work, run: Run, scope: Scope): Promise<Progress> {
  const { rotation, now } = run;
  const group = work.phase === 'queue' ? read : await keepTurn(read, work, run, scope.signal);
  if (!group) {
    rotation.work = newWork(read.name, now);
    return goOn(`It is not this rotation's turn on group ${read.name}.`);
  }

  work.metadata ??= (await ourHooks(group.name, scope.signal)).terminate?.metadata;
  // The last pass may have had no time left for it, and this one may not get past the cluster.
  await publishGrace(work, now, scope.signal);
  const snapshot = await observeGroup(group, work.gone, scope);
  // The tag is ahead of the state after a pass that crashed.
  const tagged = parseSurge(work.phase === 'queue' ? '' : group.tags[ROTATION_TAGS.surge]);
  if (tagged.seq > work.surge.seq) work.surge = tagged;
  const { drain, launch } = readSettings(work.metadata);
  const settings = {
    drain: drainSettingsOf(drain, group),
    launch,
    rotation: rotationSettings(group),
  };
  const pass: GroupPass = { ...run, work, settings, scope, snapshot, savedSeq: tagged.seq };
  if (work.phase !== 'queue') Object.assign(rotation, withRecorded(rotation, snapshot.nodes, work.group));
  if (work.phase !== 'queue' && work.phase !== 'claimed') noteDepartures(pass);
  const { phase } = work;
  const progress = await RUNNERS[phase](pass);
  if (phase === 'launch' && isRollingBack(work)) await dropFailedLaunches(pass);
  const { draining = 0 } = work.surge;
  if (phase !== 'queue' && draining > work.leaving.length) work.surge = withDraining(work.surge, work.leaving.length);
  if (rotation.work) await saveSurge(pass);
  return progress;
}

async function advance(run: Run, signal: AbortSignal, reach: Reach): Promise<Progress | RotationEnd> {
  const { rotation, now } = run;
  if (!rotation.groups) return admit(rotation, signal, reach);
  rotation.work ??= newWork(rotation.groups.shift() ?? '', now);
  const { work } = rotation;
  logger.appendKeys({ group: work.group, phase: work.phase });
  const [group, scope] = await Promise.all([readGroup(work.group, signal), reach()]);
  if (!scope) return noCluster();
  // A deployment refuses to drop a group that we have claimed, and from then on we may not write to one that it has.
  const isLeftToUs = group && ROTATION_TAGS.owner in group.tags && hooksTagOf(group, ourCluster());
  if (group && (work.phase !== 'queue' || isManaged(group) || isLeftToUs)) {
    return rotation.order.dryRun ? preview(group, rotation, scope) : runPhase(group, work, run, scope);
  }
  if (group) addLeftOver(rotation, `Group ${work.group} is no longer managed, and was not rotated.`);
  else addNote(rotation, `Group ${work.group} was deleted.`);
  rotation.work = undefined;
  return goOn(`Group ${work.group} ${group ? 'is no longer managed' : 'was deleted'}.`);
}

function finish(identity: Identity, end: RotationEnd, rotation?: Rotation): RotationState {
  const stopped = ['refused', 'stopped', 'failed', 'healed'].includes(end.outcome);
  if (stopped) measure('RotationsStopped');
  if (rotation?.overrides) measure('Outcome:forced');
  logger[stopped ? 'error' : 'info'](end.message, { outcome: end.outcome });
  return endedRotation(identity, end, rotation);
}

/** One repeatable pass over a rotation. */
export async function rotatePass({ state: input }: RotationRequest, invocation: Invocation): Promise<RotationState> {
  const { startedAt, endsAt } = invocation;
  const signal = abortAt(endsAt);
  const { execution, machine } = input;
  const identity = { execution, machine };
  logger.appendKeys({ execution });
  const forget = groupsToForget(input.input);
  if (forget) {
    for (const group of forget) await deleteTags(group, [ROTATION_TAGS.tried], signal);
    const message = `Only removed the tag ${ROTATION_TAGS.tried} from ${listSome(forget)}.`;
    return finish(identity, { outcome: 'ignored', message });
  }
  const first = () => readRotation(input.input, execution, environment('AWS_REGION'), startedAt);
  const rotation = input.memory ? rotationSchema.parse(input.memory) : first();
  if (typeof rotation === 'string') return finish(identity, invalidInput(rotation));

  return runPass<Progress | RotationEnd, RotationState>(invocation, {
    signal,
    async advance(reach) {
      const found = await advance({ ...identity, rotation, now: startedAt }, signal, reach);
      rotation.failingSince = undefined;
      return found;
    },
    afterFault({ reason }, now) {
      const found = decideRotationFault(reason, rotation, readSettings(rotation.work?.metadata).drain, now);
      rotation.failingSince = 'stop' in found ? undefined : (rotation.failingSince ?? now);
      return 'stop' in found ? stopAt(rotation, found.work, found.stop, now) : found;
    },
    conclude(found, now) {
      const { groups, work, stop } = rotation;
      if ('outcome' in found) return finish(identity, found, rotation);
      if (groups && !work && (groups.length === 0 || stop)) return finish(identity, endOf(rotation), rotation);
      logger.info(found.message);
      return ongoingRotation(identity, rotation, found, { passAt: startedAt, now });
    },
  });
}
