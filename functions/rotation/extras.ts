// Chooses and removes the instances that a rollback has no use for.
import pMap from 'p-map';
import { readTemplate } from '../aws/index.ts';
import { isCapacity, isLaunching, listSome } from '../model/index.ts';
import { wouldMove } from '../policy/drain/index.ts';
import { describeHost, type Host, isReclaimed, newcomersOf } from '../policy/rotation/hosts.ts';
import { amendSurge, extrasAmong, goOn, isStale, type Progress } from '../policy/rotation/index.ts';
import { drainAll, progressOf, terminateAll } from './drains.ts';
import { addLeftOver, addNote, type GroupPass } from './group-pass.ts';

const CONCURRENT_LISTS = 10;
const REFUSED_AGAIN_SECONDS = 5;

function terminateExtras(pass: GroupPass, hosts: readonly Host[]): Promise<void> {
  return terminateAll(pass, hosts, () => pass.work.surge.extra > 0);
}

/** How many pods an instance's going would move. Those of a Spot instance with a warning are being moved anyway. */
async function loadOf(host: Host, { scope, snapshot }: GroupPass): Promise<number> {
  const { node, power } = host;
  if (!node || power !== 'on' || isReclaimed(host, snapshot.at)) return 0;
  return (await scope.cluster.pods.on(node.name)).items.filter(wouldMove).length;
}

/** The instances from before that are not worth keeping: Spot is taking them back, or they are stale and have died. */
async function doomedOf(newcomers: readonly Host[], { snapshot, scope }: GroupPass): Promise<Host[]> {
  const others = snapshot.hosts.filter((host) => isCapacity(host) && !isLaunching(host) && !newcomers.includes(host));
  const isDead = ({ node, power }: Host): boolean => power !== 'on' || node?.ready === false;
  // A template that cannot be read may be why we are rolling back.
  const template = others.some(isDead) && (await readTemplate(snapshot.group, scope.signal).catch(() => undefined));
  return others.filter(
    (host) => isReclaimed(host, snapshot.at) || (template && isDead(host) && isStale(host, template)),
  );
}

/** Leaves an extra instance in the group, and says why. */
function keep({ rotation, work }: GroupPass, id: string, why: string): void {
  if (!work.leaving.some((leaver) => leaver.id === id)) return;
  addLeftOver(rotation, `An extra instance stays in group ${work.group}, and in its desired capacity: ${why}`, 700);
  work.leaving = work.leaving.filter((leaver) => leaver.id !== id);
  work.surge = amendSurge(work.surge, { extra: Math.max(0, work.surge.extra - 1) });
}

/** Drains and terminates the extra instances. One stays if its drain gives up, or if its pods do not come back elsewhere. */
export async function drainExtras(pass: GroupPass): Promise<Progress> {
  const { rotation, work, settings } = pass;
  const round = await drainAll(pass);
  const overdue = round.judged?.overdue;
  if (overdue) {
    for (const { id, drain } of work.leaving) if (drain) keep(pass, id, `${id} may be needed. ${overdue}`);
    rotation.stop ??= `Group ${work.group}: ${overdue}`;
    work.moved = undefined;
    return goOn(`Keeping extra instances. ${overdue}`);
  }
  await terminateExtras(pass, round.empty);
  for (const { id, why } of round.blocked) keep(pass, id, why);

  const { at } = pass.snapshot;
  const refusing = round.empty.filter((host) => isLaunching(host) && work.leaving.some(({ id }) => id === host.id));
  for (const host of refusing) {
    const why = `Auto Scaling does not terminate ${describeHost(host)} while it is launching. See which hook holds it.`;
    if (at >= Math.max(work.phaseAt, host.launchedAt) + settings.launch.timeoutSeconds * 1000) keep(pass, host.id, why);
    round.waiting.push({ message: `${describeHost(host)}: the end of its launch`, waitSeconds: REFUSED_AGAIN_SECONDS });
  }
  return progressOf({ ...round, empty: round.empty.filter((host) => !refusing.includes(host)) }, at);
}

/** Chooses so many extra instances, and begins to remove them. Resolves with undefined when there is none. */
export async function chooseExtras(pass: GroupPass, count: number): Promise<Progress | undefined> {
  const { rotation, work, snapshot } = pass;
  const newcomers = newcomersOf(work, snapshot);
  if (newcomers.length === 0) return undefined;
  const weigh = (hosts: readonly Host[]) =>
    pMap(hosts, async (host) => ({ host, load: await loadOf(host, pass) }), { concurrency: CONCURRENT_LISTS });
  const extras = extrasAmong(await weigh(newcomers), await weigh(await doomedOf(newcomers, pass)), count, snapshot);
  // An idle node needs none of the user's steps, which may be why we are rolling back. The hook drains a pod that slips in.
  work.leaving = extras.map(({ host, load }) => ({ id: host.id, emptied: load === 0 || undefined }));
  work.rounds++;
  const old = listSome(extras.filter(({ host }) => !newcomers.includes(host)).map(({ host }) => describeHost(host)));
  if (old)
    addNote(rotation, `The rollback kept new instances in place of ${old}, which had died or had a Spot warning.`);
  return drainExtras(pass);
}

/** Terminates new instances that have failed in mid-launch at once, before the gate abandons them and the group tries again. */
export async function dropFailedLaunches(pass: GroupPass): Promise<void> {
  const { work, snapshot } = pass;
  const failed = newcomersOf(work, snapshot).filter((host) => isLaunching(host) && !host.node?.ready);
  work.leaving = failed.map(({ id }) => ({ id }));
  await terminateExtras(pass, failed);
  work.leaving = [];
}
