// One rotation runs on a group at a time. A tag on the group names the execution whose turn it is.
import { mayStillAct, putTag, readGroup, readTemplate } from '../aws/index.ts';
import { clip, ROTATION_TAGS } from '../model/index.ts';
import { goOn, isTarget, type Progress, poll, reconcile } from '../policy/rotation/index.ts';
import { abortWithin } from '../runtime/index.ts';
import { addNote, type GroupPass, moveOn, saveSurge, stop } from './group-pass.ts';
import { undoAll } from './roll-back.ts';

/**
 * Tags have no conditional write, so two executions may both find the group free and both write. Each writes within
 * CLAIM_MS of its read and waits for longer than that before it reads again, and then only one finds its own name.
 */
const CLAIM_MS = 3_000;
const CONFIRM_SECONDS = 5;

/** Waits for the group to be free and claims it, unless there is nothing to do there. */
export async function queue(pass: GroupPass): Promise<Progress> {
  const { rotation, work, snapshot, scope, execution } = pass;
  const owner = snapshot.group.tags[ROTATION_TAGS.owner];
  const isAnothers = owner !== undefined && owner !== execution;
  const taken = isAnothers && (await mayStillAct(pass.machine, owner, snapshot.at, scope.signal));
  const abandoned = owner !== undefined && !taken;
  const hasTargets = async (): Promise<boolean> => {
    if (rotation.stop || rotation.order.kind === 'heal') return false;
    const template = await readTemplate(snapshot.group, scope.signal);
    return snapshot.hosts.some((host) => isTarget(host, rotation, template));
  };
  if (!abandoned && !(await hasTargets())) {
    rotation.work = undefined;
    return goOn(`Group ${work.group} has nothing to replace.`);
  }
  if (taken) return poll(`rotation ${clip(owner)} to finish with group ${work.group}`, work.phaseAt);

  const signal = abortWithin(CLAIM_MS, scope.signal);
  if ((await readGroup(work.group, signal))?.tags[ROTATION_TAGS.owner] !== owner) {
    return goOn(`Another rotation has just claimed group ${work.group}.`);
  }
  await putTag(work.group, ROTATION_TAGS.owner, execution, signal);
  if (isAnothers) addNote(rotation, `Took group ${work.group} over from rotation ${owner}, which had ended.`);
  return moveOn(pass, 'done', `Claimed group ${work.group}.`, CONFIRM_SECONDS);
}

/** Begins the group's turn. What a rotation that was stopped has added is taken over, and its changes to Nodes are undone. */
export async function begin(pass: GroupPass): Promise<Progress> {
  const { rotation, work, snapshot } = pass;
  // Nobody watched who left, so any fall in desired capacity may have been the decrement. Taking it twice costs a node.
  work.surge = reconcile(work.surge, snapshot.group.desired, Infinity);
  await saveSurge(pass);
  if (rotation.order.kind === 'heal') return stop(pass, 'A rotation ended before it had put things back.');
  const message = `It is this rotation's turn on group ${work.group}.`;
  return (await undoAll(pass)) ? moveOn(pass, 'done', message) : goOn(message);
}
