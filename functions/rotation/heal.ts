// Puts a group back as it was, after a success as after a stop: marks, then extra instances, then the maximum and the tags.
import pMap from 'p-map';
import { deleteTags } from '../aws/group-writes.ts';
import { isCapacity, isLaunching, isOnStandby, isServing } from '../aws/lifecycle-states.ts';
import { ROTATION_TAGS } from '../contract.ts';
import { wouldMove } from '../drain/judge-pod.ts';
import { remember } from '../drain/memory.ts';
import { listSome } from '../text.ts';
import { isTarget } from './batches.ts';
import { restoreMax, withdraw } from './capacity.ts';
import { newcomersOf } from './departures.ts';
import { drainAll, progressOf } from './drains.ts';
import { amend } from './ledger.ts';
import { lookAgain } from './look.ts';
import { changeAll, setAside, unmark } from './marks.ts';
import { enter } from './memory.ts';
import { isNarrowed } from './order.ts';
import { works } from './replacements.ts';
import { terminateAll } from './retire.ts';
import { readTemplate } from './template.ts';
import { goOn, type Progress, poll, type Turn } from './turn.ts';
import { type Host, unlaunched } from './view.ts';

/** An extra instance that something else terminates may be replaced, and so may its replacement. */
const MOST_ROUNDS = 4;
/** A launch may be under way for this long unlisted. Lowering desired capacity then would let Auto Scaling pick a victim. */
const LISTING_MS = 2 * 60_000;
const CONCURRENT_LISTS = 10;

/** Clears the group's rotation from every Node. Resolves with whether the pass had time for them all. */
export function unmarkAll({ work, view, scope }: Turn): Promise<boolean> {
  const staying = new Set(view.hosts.filter((host) => isCapacity(host) || isOnStandby(host)).map(({ id }) => id));
  return changeAll(
    view.nodes,
    (node) => unmark(node, work.group, staying.has(node.instanceId ?? ''), Date.now()),
    scope,
  );
}

/** How many pods an instance's going would move. */
async function loadOf({ node, power }: Host, { scope }: Turn): Promise<number> {
  if (!node || power !== 'on') return 0;
  return (await scope.cluster.pods.on(node.name)).items.filter(wouldMove).length;
}

/** The order in which new instances are given up: broken, launching, working. Then the emptiest, then the oldest. */
export function cheapestFirst<T extends { readonly host: Host; readonly load: number }>(candidates: readonly T[]): T[] {
  const rank = ({ host }: T): number => (works(host) ? 2 : Number(host.power === 'on' && !isServing(host)));
  return candidates.toSorted((a, b) => rank(a) - rank(b) || a.load - b.load || a.host.launchedAt - b.host.launchedAt);
}

/** Chooses the extra instances, and terminates at once those that have no pod to move. */
async function chooseExtras(turn: Turn, newcomers: readonly Host[], count: number): Promise<Progress> {
  const { work, scope } = turn;
  const weigh = async (host: Host) => ({ host, load: await loadOf(host, turn) });
  const extras = cheapestFirst(await pMap(newcomers, weigh, { concurrency: CONCURRENT_LISTS })).slice(0, count);
  work.leaving = extras.map(({ host }) => ({ id: host.id }));
  work.rounds++;
  // Such a node needs none of the user's steps, which may be why we are healing. The hook drains a pod that slips in.
  const idle = extras.filter(({ load }) => load === 0).map(({ host }) => host);
  await changeAll(
    idle.filter(isServing).map(({ node }) => node),
    (node) => setAside(node, work.group),
    scope,
  );
  await terminateAll(
    turn,
    idle.map(({ id }) => id),
    () => work.ledger.extra > 0,
  );
  return goOn(`Removing extra instances: ${listSome(extras.map(({ host }) => host.id))}.`);
}

/** Terminates new instances that have failed in mid-launch at once, before the gate abandons them and the group tries again. */
export async function dropFailedLaunches(turn: Turn): Promise<void> {
  const { work, view } = turn;
  const failed = newcomersOf(work, view).filter((host) => isLaunching(host) && !host.node?.ready);
  work.leaving = failed.map(({ id }) => ({ id }));
  await terminateAll(
    turn,
    failed.map(({ id }) => id),
    () => work.ledger.extra > 0,
  );
  work.leaving = [];
}

async function drainExtras(turn: Turn): Promise<Progress> {
  const { rotation, work } = turn;
  const round = await drainAll(turn);
  await terminateAll(turn, round.empty, () => work.ledger.extra > 0);
  for (const { id, why } of round.blocked) {
    if (!work.leaving.some((leaver) => leaver.id === id)) continue;
    remember(rotation.left, `An extra instance stays in group ${work.group}, and in its desired capacity: ${why}`, {
      length: 700,
    });
    work.leaving = work.leaving.filter((leaver) => leaver.id !== id);
    work.ledger = amend(work.ledger, { extra: Math.max(0, work.ledger.extra - 1) });
  }
  return progressOf(round);
}

async function release(turn: Turn): Promise<Progress> {
  const { rotation, work, scope } = turn;
  if (!(await unmarkAll(turn))) return goOn(`Clearing our marks from the nodes of group ${work.group}.`);
  await lookAgain(turn);
  const { group, hosts } = turn.view;
  if (!rotation.stop) {
    const template = await readTemplate(group, scope.signal);
    if (hosts.some((host) => isTarget(host, rotation, template))) {
      enter(work, 'choose');
      return goOn(`Group ${group.name} has more to replace after all.`);
    }
  }

  const { extra, maxWas } = work.ledger;
  const max = await restoreMax(turn);
  if (extra > 0)
    remember(
      rotation.left,
      `The desired capacity of group ${group.name} stays ${extra} higher: no new instance could be removed.`,
    );
  if (maxWas !== undefined && max !== maxWas) {
    const why = max === group.desired ? 'desired capacity needs it' : 'someone else has set it';
    remember(rotation.left, `The maximum of group ${group.name} is ${max}, not ${maxWas} as before, because ${why}.`);
  }
  const arrived = !rotation.stop && !isNarrowed(rotation.order) && ROTATION_TAGS.tried in group.tags;
  const tags = [
    ROTATION_TAGS.owner,
    ...(turn.savedSeq > 0 ? [ROTATION_TAGS.ledger] : []),
    ...(arrived ? [ROTATION_TAGS.tried] : []),
  ];
  await deleteTags(group.name, tags, scope.signal);
  rotation.work = undefined;
  return goOn(`Finished with group ${group.name}.`);
}

/** Removes the capacity that is still ours, as far as it can be emptied, and then lets the group go. */
export async function shed(turn: Turn): Promise<Progress> {
  const { work, view } = turn;
  const removable = Math.min(work.ledger.extra, view.group.desired - view.group.min);
  work.leaving = work.leaving.slice(0, Math.max(0, removable));
  if (work.leaving.length > 0) return drainExtras(turn);
  if (removable <= 0 || work.rounds >= MOST_ROUNDS) return release(turn);
  work.shortSince = unlaunched(view) > 0 ? (work.shortSince ?? Date.now()) : undefined;
  if (work.shortSince !== undefined) {
    const until = work.shortSince + LISTING_MS;
    if (Date.now() < until)
      return poll(`group ${work.group} to list an instance that it may be launching`, work.shortSince, until);
    await withdraw(turn);
    work.rounds++;
    return goOn(`Taking back capacity that group ${work.group} has not launched.`);
  }
  const newcomers = newcomersOf(work, view);
  return newcomers.length > 0 ? chooseExtras(turn, newcomers, removable) : release(turn);
}

/** Makes the old nodes schedulable first, so that the pods of the extra ones have somewhere to go. */
export async function restore(turn: Turn): Promise<Progress> {
  if (await unmarkAll(turn)) enter(turn.work, 'shed');
  return goOn(`Clearing our marks from the nodes of group ${turn.work.group}.`);
}
