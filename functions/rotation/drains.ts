// Drains several nodes in one pass, and terminates those that are empty.
import pMap from 'p-map';
import { drainNode } from '../drain/index.ts';
import { ANNOTATIONS, listSome } from '../model/index.ts';
import { atDeadline, waitSeconds } from '../policy/deadlines.ts';
import type { Drain } from '../policy/drain/index.ts';
import type { Host, Progress } from '../policy/rotation/index.ts';
import { describeHost, hasCapacity, isRollingBack, setAside, withOverridden } from '../policy/rotation/index.ts';
import { abortAt, measure, ourUserSteps } from '../runtime/index.ts';
import type { Leaver } from '../state/rotation.ts';
import { newWaitState } from '../state/wait.ts';
import { terminate } from './capacity.ts';
import {
  addNote,
  changeAll,
  countReplaced,
  type GroupPass,
  moveOn,
  publishGrace,
  requireRunning,
  stop,
} from './group-pass.ts';
import { observeAgain } from './observe.ts';
import { setBack } from './replacements.ts';

/** Each has its own requests and watches. A larger batch is visited in turn, and not watched. */
const CONCURRENT_DRAINS = 10;
/** At about 500 characters each, and up to 1,500 with many owners, their states fit in the execution's state. */
const MOST_OPEN_DRAINS = 100;
/** Terminations that follow a snapshot by more than this get a new one. */
const FRESH_MS = 2_000;

/** What a round of drains came to. */
interface Round {
  /** The instances that can be terminated. */
  readonly empty: Host[];
  /** Those whose drain has given up, each with a sentence on why. */
  readonly blocked: { readonly id: string; readonly why: string }[];
  readonly waiting: { readonly message: string; readonly waitSeconds: number }[];
  readonly faults: unknown[];
}

async function visit(leaver: Leaver, host: Host, cannotWatch: boolean, pass: GroupPass, round: Round): Promise<void> {
  const { rotation, work, settings, scope, snapshot } = pass;
  // An afterDrain that fails may be why we are rolling back. The termination passes the hook, whose drain asks it.
  const skipped = isRollingBack(work) ? { afterDrain: { askedAt: snapshot.at, over: true } } : {};
  const { startedAt, state } = leaver.drain ?? { startedAt: snapshot.at, state: newWaitState(skipped) };
  const drain: Drain = {
    ...{ kind: 'rotation', instanceId: host.id, group: work.group, startedAt, state, userSteps: ourUserSteps() },
    ...{ settings: settings.drain, allowedSeconds: settings.drain.deadlineSeconds },
  };
  const deletedBefore = state.deleted;
  const drained = await drainNode(drain, { node: host.node, instance: host, cannotWatch }, scope).finally(() => {
    addNote(rotation, ...drain.state.warnings, ...drain.state.notes);
    const { overrides, overrodeAt, deleted } = drain.state;
    Object.assign(rotation, withOverridden(rotation, overrides, overrodeAt));
    if (deleted > deletedBefore) measure('ForcedPods', deleted - deletedBefore);
    const state = { ...drain.state, warnings: [], notes: [], overrides: [] };
    leaver.drain = { ...leaver.drain, startedAt, visitedAt: snapshot.at, state };
  });
  const result = atDeadline(drained.result, drain, drained.at);
  if (!('outcome' in result)) {
    const message = `${describeHost(host)}: ${result.waitingFor}`;
    round.waiting.push({ message, waitSeconds: waitSeconds(drain, drained.at, result.recheckAt, 0) });
  } else if (['drained', 'node-lost', 'no-node'].includes(result.outcome)) round.empty.push(host);
  else round.blocked.push({ id: host.id, why: `${describeHost(host)} could not be drained. ${result.message}` });
}

/** Takes the drain of each instance that is leaving as far as it can go in this pass. All are cordoned before any is drained. */
export async function drainAll(pass: GroupPass): Promise<Round> {
  const { work, snapshot, scope } = pass;
  const round: Round = { empty: [], blocked: [], waiting: [], faults: [] };
  const hosts = new Map(snapshot.hosts.map((host) => [host.id, host]));
  const leaving = work.leaving.flatMap(({ id }) => hosts.get(id) ?? []);
  if (!(await changeAll(leaving, (node) => setAside(node, work.group, snapshot.at), scope))) return round;

  const lastVisit = ({ drain }: Leaver): number => drain?.visitedAt ?? 0;
  const open = work.leaving.slice(0, MOST_OPEN_DRAINS).sort((a, b) => lastVisit(a) - lastVisit(b));
  const cannotWatch = open.length > CONCURRENT_DRAINS;
  const overtime = abortAt(scope.returnBy);
  const each = async (leaver: Leaver): Promise<void> => {
    const host = hosts.get(leaver.id);
    if (!host || round.faults.length > 0) return;
    if (overtime.aborted) round.waiting.push({ message: `${describeHost(host)}: its turn`, waitSeconds: 1 });
    else await visit(leaver, host, cannotWatch, pass, round).catch((fault: unknown) => round.faults.push(fault));
  };
  await pMap(open, each, { concurrency: CONCURRENT_DRAINS });
  await publishGrace(work, snapshot.at, scope.signal);
  return round;
}

/** What a round leaves to wait for. It throws the round's first fault, if there was one. */
export function progressOf({ empty, waiting, faults }: Round): Progress {
  if (faults.length > 0) throw faults[0];
  const parts = [
    empty.length > 0 ? `Emptied ${listSome(empty.map(({ id }) => id))}.` : '',
    waiting.length > 0 ? `Waiting for ${listSome(waiting.map(({ message }) => message))}.` : '',
  ];
  const idle = waiting.length > 0 && empty.length === 0;
  const seconds = idle ? Math.min(...waiting.map((wait) => wait.waitSeconds)) : 1;
  return { message: parts.join(' ').trim() || 'Cordoning nodes.', waitSeconds: seconds };
}

/** Terminates emptied instances, each only if a fresh snapshot shows it still there and `allowed` still holds. */
export async function terminateAll(pass: GroupPass, hosts: readonly Host[], allowed: () => boolean): Promise<void> {
  const overtime = abortAt(pass.scope.returnBy);
  const areOld = !isRollingBack(pass.work);
  let outdated: AbortSignal | undefined;
  for (const { id } of hosts) {
    if (!outdated || outdated.aborted) {
      // The drains may have used the pass up, but a few terminations always fit.
      if (outdated && overtime.aborted) return;
      await requireRunning(pass);
      await observeAgain(pass);
      outdated = AbortSignal.timeout(FRESH_MS);
    }
    if (!allowed()) return;
    if (!pass.work.leaving.some((leaver) => leaver.id === id)) continue;
    await terminate(pass, id);
    if (areOld) countReplaced(pass.rotation, 1);
  }
}

/** Drains the batch's old nodes, and terminates each as soon as it is empty. */
export async function retire(pass: GroupPass): Promise<Progress> {
  const { work } = pass;
  if (work.leaving.length === 0) return moveOn(pass, 'done', `Batch ${work.batches} of group ${work.group} is done.`);
  const mayGoOn = (): boolean => hasCapacity(work, pass.snapshot);
  if (!mayGoOn()) return setBack(pass);
  const round = await drainAll(pass);
  await terminateAll(pass, round.empty, mayGoOn);

  const blocked = round.blocked.find(({ id }) => work.leaving.some((leaver) => leaver.id === id));
  const remedy = `A rotation overrides no refusal: clear what blocks it, raise drain.timeout, or annotate the Node with ${ANNOTATIONS.force}=true.`;
  if (blocked) return stop(pass, `${blocked.why} ${remedy}`);
  if (work.phase === 'drain' && work.leaving.length === 0) moveOn(pass, 'done');
  return progressOf(round);
}
