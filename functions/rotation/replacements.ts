// Waits for a batch's new nodes. The launch gate lets a doubtful node into service, so its questions are asked again here.
import pMap from 'p-map';
import { formatTime, isServing, listSome, POLL_MS } from '../model/index.ts';
import { whatItLacks } from '../policy/launch/readiness.ts';
import { describeHost, failsAt, type Host, isReady, newcomersOf, unlaunched } from '../policy/rotation/hosts.ts';
import { chooseAgain, type Progress, poll, shield } from '../policy/rotation/index.ts';
import { abortAt, askUserStep } from '../runtime/index.ts';
import { changeAll, type GroupPass, moveOn, stop } from './group-pass.ts';

const MOST_SETBACKS = 2;
const CONCURRENT_CHECKS = 10;

/** What a new instance is waited for, and until when. */
type Unmet = { readonly what: string; readonly until: number };

async function lackOf(host: Host, overtime: AbortSignal, pass: GroupPass): Promise<Unmet | undefined> {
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

  const missing = whatItLacks(node, (await scope.cluster.pods.on(node.name)).items, settings.launch);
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
  return moveOn(pass, 'setback', `Group ${work.group} has lost a new node, so the batch waits for another.`);
}

/** Waits until every instance that the group has launched for the batch works. */
export async function awaitReplacements(pass: GroupPass): Promise<Progress> {
  const { work, snapshot, scope, settings } = pass;
  if (!work.launched) {
    work.awaited = newcomersOf(work, snapshot).map(({ id }) => id);
    work.launched = unlaunched(snapshot) === 0 && work.awaited.length >= work.leaving.length;
  }
  const coming = work.launched ? work.awaited.length : work.surge.extra;
  if (coming < work.leaving.length) return setBack(pass);
  const awaited = snapshot.hosts.filter(({ id }) => work.awaited.includes(id));
  const dead = awaited.find(({ power }) => power !== 'on');
  if (dead) return stop(pass, `New instance ${describeHost(dead)} is no longer running.`);
  await changeAll(awaited, (node) => shield(node, work.group), scope);

  const overtime = abortAt(scope.returnBy - POLL_MS);
  const found = await pMap(awaited, (host) => lackOf(host, overtime, pass), { concurrency: CONCURRENT_CHECKS });
  const lacks = found.filter((lack) => lack !== undefined);
  if (!work.launched) {
    const until = work.phaseAt + settings.launch.timeoutSeconds * 1000;
    lacks.push({ what: 'the group to launch an instance (its activity history has any error)', until });
  }
  const overdue = listSome(lacks.filter(({ until }) => snapshot.at >= until).map(({ what }) => what));
  if (overdue) {
    const remedy = "Check the template's image and user data, and the instance's `launch` execution.";
    return stop(pass, `New capacity did not work within launch.timeout. It still waited for ${overdue}. ${remedy}`);
  }
  if (lacks.length > 0) {
    const until = Math.min(...lacks.map((lack) => lack.until));
    const limit = Number.isFinite(until) ? `, until ${formatTime(until)}` : '';
    return poll(`new capacity (${listSome(lacks.map(({ what }) => what))})${limit}`, work.phaseAt, until);
  }
  if (work.leaving.every(({ drain }) => !drain)) work.leaving = chooseAgain(work, snapshot);
  work.needed = work.leaving.length;
  const names = listSome(awaited.map(describeHost));
  return moveOn(pass, 'done', `The new nodes of group ${work.group} are Ready: ${names}.`);
}
