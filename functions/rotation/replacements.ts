// Waits for a batch's new nodes. The launch gate lets a doubtful node into service, so its questions are asked again here.
import pMap from 'p-map';
import { isCapacity, isLaunching, isServing } from '../aws/lifecycle-states.ts';
import type { LaunchSettings } from '../contract.ts';
import { isReadySince, whatItLacks } from '../launch/judge-launch.ts';
import { POLL_MS } from '../pass/finding.ts';
import { askUserStep } from '../pass/user-step.ts';
import { formatTime, listSome } from '../text.ts';
import { balancedBatch } from './batches.ts';
import { newcomersOf } from './departures.ts';
import { changeAll, isOutgoing, shield } from './marks.ts';
import { enter, type Leaver } from './memory.ts';
import { goOn, type Progress, poll, stop, type Turn } from './turn.ts';
import { describeHost, enteredAt, type Host, unlaunched } from './view.ts';

/** The gate abandons a node that is not Ready at its timeout, and the group then tries another. We stop before that. */
const AHEAD_OF_GATE_MS = 20_000;
const MOST_SETBACKS = 2;
const CONCURRENT_CHECKS = 10;

/** What a new instance is waited for, and until when. */
interface Lack {
  readonly what: string;
  readonly until: number;
}

const isReady = ({ node, launchedAt }: Host): boolean => node !== undefined && isReadySince(node, launchedAt);

/** Whether an instance can take pods. */
export function works(host: Host): boolean {
  return isServing(host) && host.power === 'on' && isReady(host) && host.node?.unschedulable === false;
}

/** When a new instance has failed, if it does not work by then. The wait for it began at `since`. */
export function failsAt(host: Host, since: number, { timeoutSeconds }: LaunchSettings): number {
  const timeoutMs = timeoutSeconds * 1000;
  if (!isLaunching(host)) return Math.max(enteredAt(host), since) + timeoutMs;
  // The gate never abandons a Ready node, and another tool's hook may be holding it.
  if (isReady(host)) return enteredAt(host) + 2 * timeoutMs;
  return enteredAt(host) + timeoutMs - Math.min(AHEAD_OF_GATE_MS, timeoutMs / 6);
}

async function lackOf(host: Host, { work, settings, scope }: Turn): Promise<Lack | undefined> {
  const { id, node } = host;
  const lack = (what: string | undefined): Lack | undefined =>
    what ? { what: `${describeHost(host)}: ${what}`, until: failsAt(host, work.phaseAt, settings.launch) } : undefined;
  if (!node) return lack('its Node to register and turn Ready');
  if (!isReady(host)) return lack('its Node to turn Ready');
  if (!isServing(host)) return lack('its launch hooks to let it into service');
  if (node.unschedulable) return lack('its Node to be uncordoned');
  if (work.vetted.includes(id)) return undefined;
  if (Date.now() > scope.returnBy - POLL_MS) return { what: `${id}: its check`, until: Number.POSITIVE_INFINITY };

  const missing = whatItLacks(node, (await scope.cluster.pods.on(node.name)).items, settings.launch);
  if (missing) return lack(missing);
  const reason = await askUserStep('launchCheck', { instance: id, group: work.group, node: node.name }, scope.returnBy);
  if (reason) return lack(`the step launchCheck (${reason})`);
  work.vetted.push(id);
  return undefined;
}

/** Sends a batch that has lost new capacity back for more, but not for ever. */
export function setBack(turn: Turn): Progress {
  const { work } = turn;
  if (++work.rounds > MOST_SETBACKS) {
    return stop(turn, `New nodes were removed or stopped being Ready ${work.rounds} times during one batch.`);
  }
  enter(work, 'raise');
  return goOn(`Group ${work.group} has lost a new node, so the batch waits for another.`);
}

/** The batch in the light of where its new nodes are. The taint tells which nodes are still to be replaced. */
function chooseAgain({ work, view }: Turn): Leaver[] {
  const isChosen = (host: Host): boolean => work.leaving.some(({ id }) => id === host.id);
  const isOld = (host: Host): boolean =>
    isServing(host) && !isChosen(host) && host.node !== undefined && isOutgoing(host.node, work.group);
  const targets = [
    ...view.hosts.filter(isChosen),
    ...view.hosts.filter(isOld).sort((a, b) => a.launchedAt - b.launchedAt),
  ];
  return balancedBatch(targets, view.hosts.filter(isCapacity), work.leaving.length).map(({ id }) => ({ id }));
}

/** Waits until every instance that the group has launched for the batch works. */
export async function awaitReplacements(turn: Turn): Promise<Progress> {
  const { work, view, scope, settings } = turn;
  if (!work.launched) {
    work.awaited = newcomersOf(work, view).map(({ id }) => id);
    work.launched = unlaunched(view) === 0 && work.awaited.length >= work.leaving.length;
  }
  const coming = work.launched ? work.awaited.length : work.ledger.extra;
  if (coming < work.leaving.length) return setBack(turn);
  const awaited = view.hosts.filter(({ id }) => work.awaited.includes(id));
  const dead = awaited.find(({ power }) => power !== 'on');
  if (dead) return stop(turn, `New instance ${describeHost(dead)} is no longer running.`);
  await changeAll(
    awaited.map(({ node }) => node),
    (node) => shield(node, work.group),
    scope,
  );

  const found = await pMap(awaited, (host) => lackOf(host, turn), { concurrency: CONCURRENT_CHECKS });
  const lacks = found.filter((lack) => lack !== undefined);
  if (!work.launched) {
    const until = work.phaseAt + settings.launch.timeoutSeconds * 1000;
    lacks.push({ what: 'the group to launch an instance (its activity history has any error)', until });
  }
  const overdue = lacks.filter(({ until }) => Date.now() >= until).map(({ what }) => what);
  if (overdue.length > 0) {
    const remedy = "Check the template's image and user data, and the instance's `launch` execution.";
    return stop(
      turn,
      `New capacity did not work within launch.timeout. It still waited for ${listSome(overdue)}. ${remedy}`,
    );
  }
  if (lacks.length > 0) {
    const until = Math.min(...lacks.map((lack) => lack.until));
    const limit = Number.isFinite(until) ? `, until ${formatTime(until)}` : '';
    return poll(`new capacity (${listSome(lacks.map(({ what }) => what))})${limit}`, work.phaseAt, until);
  }
  if (work.leaving.every(({ drain }) => !drain)) work.leaving = chooseAgain(turn);
  work.needed = work.leaving.length;
  enter(work, 'drain');
  return goOn(`The new nodes of group ${work.group} are Ready: ${listSome(awaited.map(describeHost))}.`);
}

/** Whether the batch still has the new capacity that it is being drained onto. */
export function hasCapacity({ work, view }: Turn): boolean {
  return view.hosts.filter((host) => work.vetted.includes(host.id) && works(host)).length >= work.needed;
}
