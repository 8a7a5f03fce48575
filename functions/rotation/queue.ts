// One rotation runs on a group at a time. A tag on the group names the execution whose turn it is.
import { deleteTags, mayStillAct, putTag, readGroup, readTemplate } from '../aws/index.ts';
import { clip, ROTATION_TAGS } from '../model/index.ts';
import type { Progress } from '../policy/rotation/index.ts';
import { goOn, poll, reasonToPause, reconcile, unwatchedDepartures } from '../policy/rotation/index.ts';
import { abortWithin, isProven } from '../runtime/index.ts';
import { addLeftOver, addNote, type GroupPass, leaveForLater, moveOn, saveSurge, stop } from './group-pass.ts';
import { targetsIn } from './observe.ts';
import { undoAll } from './roll-back.ts';

/**
 * Tags have no conditional write, so two executions may both find the group free and both write. Each writes within
 * CLAIM_MS of its read and waits for longer than that before it reads again, and then only one finds its own name.
 */
const CLAIM_MS = 3_000;
const CONFIRM_SECONDS = 5;

async function countTargets({ rotation, snapshot, scope }: GroupPass): Promise<number> {
  if (rotation.stop || rotation.order.kind === 'heal') return 0;
  return targetsIn(snapshot, rotation, await readTemplate(snapshot.group, scope.signal)).length;
}

/** Passes a group over, if it has nothing to replace or may not be rotated now. */
async function passOver(pass: GroupPass): Promise<Progress | undefined> {
  const { rotation, work, snapshot, settings, scope } = pass;
  const count = await countTargets(pass);
  const mayBeForeign = !isProven(snapshot.group) && !snapshot.hosts.some(({ node }) => node);
  const doubt = mayBeForeign && 'none of its instances is a Node of this cluster';
  const reason = count > 0 && (doubt || reasonToPause(rotation.order, snapshot.group, settings.rotation, snapshot.at));
  if (count > 0 && !reason) return undefined;
  if (rotation.order.unattended && !rotation.stop) await deleteTags(work.group, [ROTATION_TAGS.tried], scope.signal);
  if (reason) leaveForLater(rotation, work.group, count, reason);
  rotation.work = undefined;
  return goOn(`Group ${work.group} ${reason ? `is left for later, because ${reason}` : 'has nothing to replace'}.`);
}

/** Waits for the group to be free and claims it, unless there is nothing to do there. */
export async function queue(pass: GroupPass): Promise<Progress> {
  const { rotation, work, snapshot, scope, execution } = pass;
  const owner = snapshot.group.tags[ROTATION_TAGS.owner];
  const isAnothers = owner !== undefined && owner !== execution;
  const taken = isAnothers && (await mayStillAct(pass.machine, owner, snapshot.at, scope.signal));
  const abandoned = owner !== undefined && !taken;
  const passed = abandoned ? undefined : await passOver(pass);
  if (passed) return passed;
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
  const { extra, draining } = work.surge;
  work.surge = reconcile(work.surge, snapshot.group.desired, unwatchedDepartures(work, snapshot));
  // A record that does not say what was about to leave makes any fall look like our decrement. Taking that twice costs a node.
  if (draining === undefined && work.surge.extra < extra) {
    const doubt = `The desired capacity of group ${work.group} fell while no rotation watched it`;
    addLeftOver(rotation, `${doubt}. If that was a scale-in, it is now ${extra - work.surge.extra} too high.`);
  }
  await saveSurge(pass);
  if (rotation.order.kind === 'heal') return stop(pass, 'A rotation ended before it had put things back.');
  const message = `It is this rotation's turn on group ${work.group}.`;
  return (await undoAll(pass)) ? moveOn(pass, 'done', message) : goOn(message);
}
