// Chooses what to replace next, from a fresh list each time.
import { readGroup, readTemplate, terminateInEc2 } from '../aws/index.ts';
import { formatTime, isOnStandby, isResting, isServing, isWarming, listSome, type Template } from '../model/index.ts';
import { batchOf, batchSize, isNarrowed, nextBatch, toTheSecond } from '../policy/rotation/batches.ts';
import type { Host, Progress } from '../policy/rotation/index.ts';
import {
  amendSurge,
  carriedOver,
  decideSoak,
  describeHost,
  fingerprintOf,
  spreadOf,
  taint,
  taintAhead,
} from '../policy/rotation/index.ts';
import { goOn, NOTHING_MOVED, poll } from '../policy/rotation/phases.ts';
import { isPaused, reasonToPause } from '../policy/rotation/schedule.ts';
import type { Work } from '../state/rotation.ts';
import { recordAttempt } from './attempts.ts';
import { judgeWorkloads } from './census.ts';
import { changeAll, countReplaced, type GroupPass, leaveForLater, moveOn, requireRunning, stop } from './group-pass.ts';
import { observeAgain, observeGroup, obstacleIn, targetsIn } from './observe.ts';

/** One batch may be cancelled out by a stale instance that appears. This many in a row mean that we would never end. */
const MOST_FUTILE_BATCHES = 4;
/** Time for the sweeper to adopt a launch whose event was lost. */
const ADOPTION_MS = 3 * 60_000;

/** When an instance that was on its way somewhere at the start of the phase should have arrived. */
function arrivalBy({ work, settings: { launch } }: GroupPass): number {
  return work.phaseAt + (launch.timeoutSeconds + launch.warmupSeconds) * 1000 + ADOPTION_MS;
}

function awaitArrivals(pass: GroupPass, targets: readonly Host[]): Progress {
  const until = arrivalBy(pass);
  const names = listSome(targets.map((host) => `${describeHost(host)}, ${host.state}`));
  if (targets.every(isOnStandby) || pass.snapshot.at >= until) {
    return stop(pass, `Only instances in service or in the warm pool are replaced, so these are left: ${names}.`);
  }
  return poll(`instances to settle (${names}), until ${formatTime(until)}`, pass.work.phaseAt, until);
}

/** Warm instances go first, or the group would draw its replacements from them. */
async function replaceWarm(pass: GroupPass, batch: readonly Host[]): Promise<Progress> {
  await requireRunning(pass);
  // EC2 asks no hook, so an instance that has just been drawn into service must not be among them.
  await observeAgain(pass);
  const resting = new Set(pass.snapshot.hosts.filter(isResting).map(({ id }) => id));
  const ids = batch.map(({ id }) => id).filter((id) => resting.has(id));
  if (ids.length > 0) await terminateInEc2(ids, pass.scope.signal);
  countReplaced(pass.rotation, ids.length);
  return moveOn(pass, 'warm-replaced', `Terminated warm instances: ${listSome(ids)}.`, 5);
}

/** Taints the old nodes of the groups that are yet to go, or this group's pods would move there and then move again. */
async function taintLaterGroups({ rotation, work, scope }: GroupPass): Promise<boolean> {
  const { signal } = scope;
  for (const name of rotation.groups ?? []) {
    const group = await readGroup(name, signal);
    if (!group || isPaused(group)) continue;
    const [snapshot, template] = await Promise.all([observeGroup(group, [], scope), readTemplate(group, signal)]);
    const targets = targetsIn(snapshot, rotation, template).filter(isServing);
    if (!(await changeAll(targets, (node) => taintAhead(node, work.group), scope))) return false;
  }
  return true;
}

function beginBatch(pass: GroupPass, batch: readonly Host[]): Progress {
  const { rotation, work, snapshot } = pass;
  const moved = carriedOver(rotation.moved ?? work.moved);
  rotation.moved = undefined;
  work.leaving = batch.map(({ id }) => ({ id }));
  const fresh = { awaited: [], vetted: [], rounds: 0, batches: work.batches + 1, ...NOTHING_MOVED, moved };
  Object.assign(work, fresh satisfies Partial<Work>);
  work.spread ??= spreadOf(snapshot);
  // Capacity that is left over from an earlier batch serves this one, so its instances still count as new.
  if (work.surge.extra === 0) work.surge = amendSurge(work.surge, { since: toTheSecond(snapshot.at), draining: 0 });
  const names = listSome(batch.map(describeHost));
  return moveOn(pass, 'done', `Batch ${work.batches} of group ${work.group}, with ${work.remaining} to go: ${names}.`);
}

/** Waits out the soak after a batch, if one is due. */
async function soak(pass: GroupPass): Promise<Progress | undefined> {
  const { rotation, work, settings } = pass;
  const seconds = rotation.order.soakSeconds ?? settings.rotation.soakSeconds;
  if (!work.soak || seconds === 0) return undefined;
  const judged = await judgeWorkloads(pass);
  const soaked = decideSoak(work, work.soak, seconds, judged);
  work.soak = soaked.soak;
  return soaked.stop ? stop(pass, soaked.stop) : soaked.wait;
}

async function replaceSome(pass: GroupPass, targets: readonly Host[], template: Template): Promise<Progress> {
  const { rotation, work, scope, snapshot, settings } = pass;
  const { group } = snapshot;
  const fingerprint = fingerprintOf(template);
  const isWatched = settings.rotation.onDrift || settings.rotation.maxAgeSeconds !== undefined;
  if (isWatched && !isNarrowed(rotation.order)) await recordAttempt(group, template, rotation, scope.signal);
  const obstacle = await obstacleIn(group, scope.signal);
  if (obstacle) return stop(pass, obstacle);

  const [serving, warm] = [targets.filter(isServing), targets.filter(isResting)];
  if (serving.length + warm.length === 0) return awaitArrivals(pass, targets);
  const tainted = await changeAll(serving, (node) => taint(node, group.name), scope);
  // A later group's trouble is reported when its turn comes.
  const ahead = work.batches > 0 || warm.length > 0 || (await taintLaterGroups(pass).catch(() => true));
  if (!tainted || !ahead) return goOn(`Tainting the old nodes of group ${group.name}.`);

  const futile = fingerprint === work.fingerprint && targets.length >= work.remaining ? work.futile + 1 : 0;
  const inVain = `${futile} batches in a row have left no fewer instances to replace. Check what the group launches.`;
  if (futile >= MOST_FUTILE_BATCHES) return stop(pass, inVain);
  const size = batchSize(batchOf(rotation.order, settings.rotation), group.desired - work.surge.extra);
  const emptied = warm.length > 0 ? await replaceWarm(pass, nextBatch(warm, size, snapshot.at)) : undefined;
  const untried = work.batches === 0 || fingerprint !== work.fingerprint;
  Object.assign(work, { fingerprint, futile, remaining: targets.length } satisfies Partial<Work>);
  return emptied ?? beginBatch(pass, nextBatch(serving, untried ? 1 : size, snapshot.at));
}

/** Begins the next batch once the last has soaked or, when nothing is left or it is time to pause, the tidying up. */
export async function choose(pass: GroupPass): Promise<Progress> {
  const { rotation, work, scope, snapshot, settings } = pass;
  const template = await readTemplate(snapshot.group, scope.signal);
  const targets = targetsIn(snapshot, rotation, template);
  const pause = reasonToPause(rotation.order, snapshot.group, settings.rotation, snapshot.at);
  if (pause && targets.length > 0) {
    leaveForLater(rotation, work.group, targets.length, pause);
    work.pausing = true;
    rotation.moved ??= carriedOver(work.moved);
    return moveOn(pass, 'nothing-left', `Pausing on group ${work.group}, because ${pause}.`);
  }
  const mayFollow = targets.length > 0 || (!pause && !!rotation.groups?.length);
  const soaking = mayFollow && (await soak(pass));
  if (soaking) return soaking;
  if (targets.length > 0) return replaceSome(pass, targets, template);
  rotation.moved ??= carriedOver(work.moved);
  return moveOn(pass, 'nothing-left', `Group ${work.group} has nothing left to replace.`);
}

/** Gives the warm pool time to notice its loss and to refill. A pool that does not only makes launches slower. */
export function awaitPool(pass: GroupPass): Progress {
  const { work, snapshot } = pass;
  const until = arrivalBy(pass);
  const unsettled = snapshot.hosts.some((host) => isWarming(host) || (isResting(host) && host.power === 'terminated'));
  if (unsettled && snapshot.at < until) {
    return poll(`the warm pool of group ${work.group} to refill, until ${formatTime(until)}`, work.phaseAt, until);
  }
  return moveOn(pass, 'done', `Done waiting for the warm pool of group ${work.group}.`);
}
