// Puts a group back as it was, after a success as after a stop: Nodes, then extra instances, then the maximum and the tags.
import pMap from 'p-map';
import { deleteTags, readTemplate } from '../aws/index.ts';
import { isCapacity, isLaunching, isOnStandby, isServing, listSome, type Node, ROTATION_TAGS } from '../model/index.ts';
import { wouldMove } from '../policy/drain/index.ts';
import { cheapestFirst, type Host, newcomersOf, unlaunched } from '../policy/rotation/hosts.ts';
import type { Progress } from '../policy/rotation/index.ts';
import { amendSurge, goOn, isNarrowed, isTarget, poll, setAside, undoRotation } from '../policy/rotation/index.ts';
import { restoreMax, withdraw } from './capacity.ts';
import { drainAll, progressOf, terminateAll } from './drains.ts';
import { addLeftOver, changeAll, type GroupPass, moveOn } from './group-pass.ts';
import { observeAgain } from './observe.ts';

/** An extra instance that something else terminates may be replaced, and so may its replacement. */
const MOST_ROUNDS = 4;
/** A launch may be under way for this long unlisted. Lowering desired capacity then would let Auto Scaling pick a victim. */
const LISTING_MS = 2 * 60_000;
const CONCURRENT_LISTS = 10;

/** Clears the group's rotation from every Node. Resolves with whether the pass had time for them all. */
export function undoAll({ work, snapshot, scope }: GroupPass): Promise<boolean> {
  const staying = new Set(snapshot.hosts.filter((host) => isCapacity(host) || isOnStandby(host)).map(({ id }) => id));
  const undo = (node: Node) => undoRotation(node, work.group, staying.has(node.instanceId ?? ''), snapshot.at);
  const hosts = snapshot.nodes.map((node) => ({ node }));
  return changeAll(hosts, undo, scope);
}

/** How many pods an instance's going would move. */
async function loadOf({ node, power }: Host, { scope }: GroupPass): Promise<number> {
  if (!node || power !== 'on') return 0;
  return (await scope.cluster.pods.on(node.name)).items.filter(wouldMove).length;
}

function terminateExtras(pass: GroupPass, hosts: readonly Host[]): Promise<void> {
  return terminateAll(pass, hosts, () => pass.work.surge.extra > 0);
}

/** Chooses the extra instances, and terminates at once those that have no pod to move. */
async function chooseExtras(pass: GroupPass, newcomers: readonly Host[], count: number): Promise<Progress> {
  const { work, scope } = pass;
  const weigh = async (host: Host) => ({ host, load: await loadOf(host, pass) });
  const extras = cheapestFirst(await pMap(newcomers, weigh, { concurrency: CONCURRENT_LISTS })).slice(0, count);
  work.leaving = extras.map(({ host }) => ({ id: host.id }));
  work.rounds++;
  // Such a node needs none of the user's steps, which may be why we are rolling back. The hook drains a pod that slips in.
  const idle = extras.filter(({ load }) => load === 0).map(({ host }) => host);
  await changeAll(idle.filter(isServing), (node) => setAside(node, work.group, pass.snapshot.at), scope);
  await terminateExtras(pass, idle);
  return goOn(`Removing extra instances: ${listSome(extras.map(({ host }) => host.id))}.`);
}

/** Terminates new instances that have failed in mid-launch at once, before the gate abandons them and the group tries again. */
export async function dropFailedLaunches(pass: GroupPass): Promise<void> {
  const { work, snapshot } = pass;
  const failed = newcomersOf(work, snapshot).filter((host) => isLaunching(host) && !host.node?.ready);
  work.leaving = failed.map(({ id }) => ({ id }));
  await terminateExtras(pass, failed);
  work.leaving = [];
}

async function drainExtras(pass: GroupPass): Promise<Progress> {
  const { rotation, work } = pass;
  const round = await drainAll(pass);
  await terminateExtras(pass, round.empty);
  for (const { id, why } of round.blocked) {
    if (!work.leaving.some((leaver) => leaver.id === id)) continue;
    addLeftOver(rotation, `An extra instance stays in group ${work.group}, and in its desired capacity: ${why}`, 700);
    work.leaving = work.leaving.filter((leaver) => leaver.id !== id);
    work.surge = amendSurge(work.surge, { extra: Math.max(0, work.surge.extra - 1) });
  }
  return progressOf(round);
}

async function letGo(pass: GroupPass): Promise<Progress> {
  const { rotation, work, scope } = pass;
  if (!(await undoAll(pass))) return goOn(`Undoing our changes to the nodes of group ${work.group}.`);
  await observeAgain(pass);
  const { group, hosts } = pass.snapshot;
  const template = !rotation.stop && (await readTemplate(group, scope.signal));
  if (template && hosts.some((host) => isTarget(host, rotation, template))) {
    return moveOn(pass, 'more-left', `Group ${group.name} has more to replace after all.`);
  }

  const { extra, maxWas } = work.surge;
  const max = await restoreMax(pass);
  const stays = `The desired capacity of group ${group.name} stays ${extra} higher: no new instance could be removed.`;
  if (extra > 0) addLeftOver(rotation, stays);
  if (maxWas !== undefined && max !== maxWas) {
    const why = max === group.desired ? 'desired capacity needs it' : 'someone else has set it';
    addLeftOver(rotation, `The maximum of group ${group.name} is ${max}, not ${maxWas} as before, because ${why}.`);
  }
  const arrived = !rotation.stop && !isNarrowed(rotation.order) && ROTATION_TAGS.tried in group.tags;
  const { owner, surge, tried, graceEndsAt } = ROTATION_TAGS;
  const grace = work.graceEndsAt || graceEndsAt in group.tags ? graceEndsAt : [];
  await deleteTags(
    group.name,
    [owner, pass.savedSeq > 0 ? surge : [], arrived ? tried : [], grace].flat(),
    scope.signal,
  );
  rotation.work = undefined;
  return goOn(`Finished with group ${group.name}.`);
}

/** Removes the capacity that is still ours, as far as it can be emptied, and then lets the group go. */
export async function shed(pass: GroupPass): Promise<Progress> {
  const { work, snapshot } = pass;
  const removable = Math.min(work.surge.extra, snapshot.group.desired - snapshot.group.min);
  work.leaving = work.leaving.slice(0, Math.max(0, removable));
  if (work.leaving.length > 0) return drainExtras(pass);
  if (removable <= 0 || work.rounds >= MOST_ROUNDS) return letGo(pass);
  work.shortSince = unlaunched(snapshot) > 0 ? (work.shortSince ?? snapshot.at) : undefined;
  if (work.shortSince !== undefined) {
    const until = work.shortSince + LISTING_MS;
    const what = `group ${work.group} to list an instance that it may be launching`;
    if (snapshot.at < until) return poll(what, work.shortSince, until);
    await withdraw(pass);
    work.rounds++;
    return goOn(`Taking back capacity that group ${work.group} has not launched.`);
  }
  const newcomers = newcomersOf(work, snapshot);
  return newcomers.length > 0 ? chooseExtras(pass, newcomers, removable) : letGo(pass);
}

/** Makes the old nodes schedulable first, so that the pods of the extra ones have somewhere to go. */
export async function restore(pass: GroupPass): Promise<Progress> {
  const message = `Undoing our changes to the nodes of group ${pass.work.group}.`;
  return (await undoAll(pass)) ? moveOn(pass, 'done', message) : goOn(message);
}
