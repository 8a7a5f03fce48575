// Waits for a batch's new nodes. The launch gate lets a doubtful node into service, so its questions are asked again here.
import pMap from 'p-map';
import { formatTime, isServing, listSome, POLL_MS, type Pod } from '../model/index.ts';
import { isMeantFor, whatItLacks } from '../policy/launch/readiness.ts';
import {
  comingFor,
  describeHost,
  failsAt,
  type Host,
  isReady,
  isReclaimed,
  oldLeavers,
} from '../policy/rotation/hosts.ts';
import {
  chooseAgain,
  daemonSetsLost,
  type Progress,
  poll,
  shield,
  unlaunched,
  usableNewcomers,
  wantedFor,
} from '../policy/rotation/index.ts';
import { abortAt, askUserStep } from '../runtime/index.ts';
import { addNote, changeAll, type GroupPass, moveOn, stop } from './group-pass.ts';

const MOST_SETBACKS = 2;
const CONCURRENT_CHECKS = 10;

/** What a new instance is waited for, and until when. */
type Unmet = { readonly what: string; readonly until: number };

async function lackOf(
  host: Host,
  unscheduled: () => Promise<readonly Pod[]>,
  overtime: AbortSignal,
  pass: GroupPass,
): Promise<Unmet | undefined> {
  const { work, settings, scope } = pass;
  const { id, node } = host;
  const lack = (what: string | undefined): Unmet | undefined =>
    what ? { what: `${describeHost(host)}: ${what}`, until: failsAt(host, work.phaseAt, settings.launch) } : undefined;
  if (!node) return lack('its Node to register and turn Ready');
  if (!isReady(host)) return lack('its Node to turn Ready');
  if (!isServing(host)) return lack('its launch hooks to let it into service');
  if (node.unschedulable) return lack('its Node to be uncordoned');
  if (work.vetted.includes(id)) return undefined;
  if (overtime.aborted) return { what: `${id}: its check`, until: Infinity };

  // The Node's own pods are read last, so that one which is bound meanwhile is in either list.
  const unbound = (await unscheduled()).filter((pod) => isMeantFor(pod, node));
  const missing = whatItLacks(node, [...unbound, ...(await scope.cluster.pods.on(node.name)).items], settings.launch);
  if (missing) return lack(missing);
  const reason = await askUserStep('launchCheck', { instance: id, group: work.group, node: node.name }, scope.returnBy);
  if (reason) return lack(`the step launchCheck (${reason})`);
  work.vetted.push(id);
  return undefined;
}

/** Sends a batch that has lost new capacity back for more, but not for ever. */
export function setBack(pass: GroupPass): Progress {
  const { work } = pass;
  if (++work.rounds > MOST_SETBACKS) {
    return stop(pass, `New nodes were removed or stopped being Ready ${work.rounds} times during one batch.`);
  }
  // The workloads get their time anew, once there is a node for them.
  work.moved &&= Object.fromEntries(
    Object.entries(work.moved).map(([name, { had, placed, earlier }]) => [name, { had, placed, earlier }]),
  );
  return moveOn(pass, 'setback', `Group ${work.group} has lost a new node, so the batch waits for another.`);
}

/** Settles what the batch removes, now that the zones of its new nodes are known. */
function settle(pass: GroupPass): Progress | undefined {
  const { rotation, work, snapshot } = pass;
  const choice = chooseAgain(work, snapshot);
  if ('stranded' in choice) {
    const names = listSome(choice.stranded.map((host) => `${describeHost(host)} in ${host.zone}`));
    const remedy = "The group's activity history says why it launches elsewhere.";
    return stop(pass, `No new instance landed in a zone that would lose its last node: ${names}. ${remedy}`);
  }
  work.wider = 'wider' in choice ? choice.wider : undefined;
  if ('wider' in choice) return moveOn(pass, 'setback', `Group ${work.group} needs a new node in another zone.`);
  if (choice.spread !== undefined) {
    addNote(
      rotation,
      `Group ${work.group} did not launch where it had room, so its zones end less even than they began.`,
    );
    work.spread = choice.spread;
  }
  work.leaving = choice.leaving;
  const stays = (id: string): boolean => !choice.leaving.some((leaver) => leaver.id === id);
  [work.awaited, work.vetted] = [work.awaited.filter(stays), work.vetted.filter(stays)];
  return undefined;
}

/** A DaemonSet that wants no pod on the new nodes stops nothing, as one for a single kernel or instance type is meant so. */
async function noteDaemonSets({ rotation, work, snapshot, scope }: GroupPass, added: readonly Host[]): Promise<void> {
  const old = snapshot.hosts.find(({ id }) => id === oldLeavers(work)[0]?.id)?.node;
  const replacement = added[0]?.node;
  if (!old || !replacement) return;
  const [before, after] = await Promise.all([scope.cluster.pods.on(old.name), scope.cluster.pods.on(replacement.name)]);
  const names = listSome(daemonSetsLost(before.items, after.items));
  const remedy = 'See whether the new nodes lack its label, or have a taint.';
  if (names)
    addNote(rotation, `${names} ran on an old node of group ${work.group}, and has no pod on the new one. ${remedy}`);
}

/** Waits until every instance that the group has launched for the batch works. */
export async function awaitReplacements(pass: GroupPass): Promise<Progress> {
  const { work, snapshot, scope, settings } = pass;
  if (!work.launched) {
    work.awaited = usableNewcomers(work, snapshot).map(({ id }) => id);
    work.launched = unlaunched(snapshot) === 0 && work.awaited.length >= wantedFor(work);
  }
  const awaited = snapshot.hosts.filter((host) => work.awaited.includes(host.id) && !isReclaimed(host, snapshot.at));
  work.awaited = awaited.map(({ id }) => id);
  if (comingFor(work, snapshot) < wantedFor(work)) return setBack(pass);
  const dead = awaited.find(({ power }) => power !== 'on');
  if (dead) return stop(pass, `New instance ${describeHost(dead)} is no longer running.`);
  await changeAll(awaited, (node) => shield(node, work.group), scope);

  const overtime = abortAt(scope.returnBy - POLL_MS);
  let listed: Promise<readonly Pod[]> | undefined;
  const unscheduled = (): Promise<readonly Pod[]> => {
    listed ??= scope.cluster.pods.unscheduled().then(({ items }) => items);
    return listed;
  };
  const found = await pMap(awaited, (host) => lackOf(host, unscheduled, overtime, pass), {
    concurrency: CONCURRENT_CHECKS,
  });
  const lacks = found.filter((lack) => lack !== undefined);
  if (!work.launched) {
    const until = work.phaseAt + settings.launch.timeoutSeconds * 1000;
    lacks.push({ what: 'the group to launch an instance (its activity history has any error)', until });
  }
  const overdue = listSome(lacks.filter(({ until }) => snapshot.at >= until).map(({ what }) => what));
  if (overdue) {
    const remedy =
      "Check the template's image and user data, and the instance's `launch` execution. If it is only slow, raise launch.timeout.";
    return stop(pass, `New capacity did not work within launch.timeout. It still waited for ${overdue}. ${remedy}`);
  }
  if (lacks.length > 0) {
    const until = Math.min(...lacks.map((lack) => lack.until));
    const limit = Number.isFinite(until) ? `, until ${formatTime(until)}` : '';
    return poll(`new capacity (${listSome(lacks.map(({ what }) => what))})${limit}`, work.phaseAt, until);
  }
  const unsettled = work.leaving.every(({ drain, surplus }) => !drain && !surplus) && settle(pass);
  if (unsettled) return unsettled;
  await noteDaemonSets(pass, awaited);
  work.needed = oldLeavers(work).length;
  const names = listSome(awaited.map(describeHost));
  return moveOn(pass, 'done', `The new nodes of group ${work.group} are Ready: ${names}.`);
}
