// Chooses what to replace next, from a fresh list each time.
import { putTag } from '../aws/group-writes.ts';
import { readGroup } from '../aws/groups.ts';
import { terminateInEc2 } from '../aws/instances.ts';
import { isOnStandby, isResting, isServing, isWarming } from '../aws/lifecycle-states.ts';
import { ENV, ROTATION_TAGS } from '../contract.ts';
import { formatTime, listSome } from '../text.ts';
import { batchSize, isTarget, nextBatch, toTheSecond } from './batches.ts';
import { amend } from './ledger.ts';
import { countReplaced, lookAgain } from './look.ts';
import { changeAll, taint, taintAhead } from './marks.ts';
import { beginHealing, enter, type Work } from './memory.ts';
import { obstacleIn } from './obstacles.ts';
import { isNarrowed } from './order.ts';
import { fingerprintOf, readTemplate } from './template.ts';
import { goOn, type Progress, poll, requireRunning, stop, type Turn } from './turn.ts';
import { describeHost, type Host, observe } from './view.ts';

/** One batch may be cancelled out by a stale instance that appears. This many in a row mean that we would never end. */
const MOST_FUTILE_BATCHES = 4;
/** Time for the sweeper to adopt a launch whose event was lost. */
const ADOPTION_MS = 3 * 60_000;

/** When an instance that was on its way somewhere at the start of the phase should have arrived. */
function arrivalBy({ work, settings: { launch } }: Turn): number {
  return work.phaseAt + (launch.timeoutSeconds + launch.warmupSeconds) * 1000 + ADOPTION_MS;
}

function awaitArrivals(turn: Turn, targets: readonly Host[]): Progress {
  const until = arrivalBy(turn);
  const names = listSome(targets.map((host) => `${describeHost(host)}, ${host.state}`));
  if (targets.every(isOnStandby) || Date.now() >= until) {
    return stop(turn, `Only instances in service or in the warm pool are replaced, so these are left: ${names}.`);
  }
  return poll(`instances to settle (${names}), until ${formatTime(until)}`, turn.work.phaseAt, until);
}

/** Tells the sweeper, before the attempt, not to try this template again. A success takes the tag away. */
async function recordAttempt({ rotation, view: { group }, scope }: Turn, fingerprint: string): Promise<void> {
  if (!process.env[ENV.onDrift] || isNarrowed(rotation.order) || group.tags[ROTATION_TAGS.tried] === fingerprint)
    return;
  await putTag(group.name, ROTATION_TAGS.tried, fingerprint, scope.signal);
}

/** Warm instances go first, or the group would draw its replacements from them. */
async function replaceWarm(turn: Turn, batch: readonly Host[]): Promise<Progress> {
  await requireRunning(turn);
  // EC2 asks no hook, so an instance that has just been drawn into service must not be among them.
  await lookAgain(turn);
  const resting = new Set(turn.view.hosts.filter(isResting).map(({ id }) => id));
  const ids = batch.map(({ id }) => id).filter((id) => resting.has(id));
  if (ids.length > 0) await terminateInEc2(ids, turn.scope.signal);
  countReplaced(turn.rotation, ids.length);
  enter(turn.work, 'pool');
  return { message: `Terminated warm instances: ${listSome(ids)}.`, waitSeconds: 5 };
}

/** Taints the old nodes of the groups that are yet to go, or this group's pods would move there and then move again. */
async function taintLaterGroups({ rotation, work, scope }: Turn): Promise<boolean> {
  for (const name of rotation.groups ?? []) {
    const group = await readGroup(name, scope.signal);
    if (!group) continue;
    const [{ hosts }, template] = await Promise.all([observe(group, [], scope), readTemplate(group, scope.signal)]);
    const nodes = hosts.filter((host) => isServing(host) && isTarget(host, rotation, template)).map(({ node }) => node);
    if (!(await changeAll(nodes, (node) => taintAhead(node, work.group), scope))) return false;
  }
  return true;
}

function beginBatch(work: Work, batch: readonly Host[]): Progress {
  const leaving = batch.map(({ id }) => ({ id }));
  Object.assign(work, {
    leaving,
    awaited: [],
    vetted: [],
    rounds: 0,
    batches: work.batches + 1,
  } satisfies Partial<Work>);
  // Capacity that is left over from an earlier batch serves this one, so its instances still count as new.
  if (work.ledger.extra === 0) work.ledger = amend(work.ledger, { since: toTheSecond(Date.now()) });
  enter(work, 'raise');
  return goOn(
    `Batch ${work.batches} of group ${work.group}, with ${work.remaining} to go: ${listSome(batch.map(describeHost))}.`,
  );
}

/** Begins the next batch or, when nothing is left, the tidying up. */
export async function choose(turn: Turn): Promise<Progress> {
  const { rotation, work, scope, view } = turn;
  const { group } = view;
  const template = await readTemplate(group, scope.signal);
  const targets = view.hosts.filter((host) => isTarget(host, rotation, template));
  if (targets.length === 0) {
    beginHealing(work);
    return goOn(`Group ${group.name} has nothing left to replace.`);
  }
  const fingerprint = fingerprintOf(template);
  await recordAttempt(turn, fingerprint);
  const obstacle = await obstacleIn(group, scope.signal);
  if (obstacle) return stop(turn, obstacle);

  const [serving, warm] = [targets.filter(isServing), targets.filter(isResting)];
  if (serving.length + warm.length === 0) return awaitArrivals(turn, targets);
  const tainted = await changeAll(
    serving.map(({ node }) => node),
    (node) => taint(node, group.name),
    scope,
  );
  // A later group's trouble is reported when its turn comes.
  const ahead = work.batches > 0 || warm.length > 0 || (await taintLaterGroups(turn).catch(() => true));
  if (!tainted || !ahead) return goOn(`Tainting the old nodes of group ${group.name}.`);

  const futile = fingerprint === work.fingerprint && targets.length >= work.remaining ? work.futile + 1 : 0;
  if (futile >= MOST_FUTILE_BATCHES) {
    return stop(
      turn,
      `${futile} batches in a row have left no fewer instances to replace. Check what the group launches.`,
    );
  }
  const size = batchSize(rotation.order.batch, group.desired - work.ledger.extra);
  const emptied = warm.length > 0 ? await replaceWarm(turn, nextBatch(warm, size)) : undefined;
  const untried = work.batches === 0 || fingerprint !== work.fingerprint;
  Object.assign(work, { fingerprint, futile, remaining: targets.length } satisfies Partial<Work>);
  return emptied ?? beginBatch(work, nextBatch(serving, untried ? 1 : size));
}

/** Gives the warm pool time to notice its loss and to refill. A pool that does not only makes launches slower. */
export function awaitPool(turn: Turn): Progress {
  const { work, view } = turn;
  const until = arrivalBy(turn);
  const unsettled = view.hosts.some((host) => isWarming(host) || (isResting(host) && host.power === 'terminated'));
  if (unsettled && Date.now() < until) {
    return poll(`the warm pool of group ${work.group} to refill, until ${formatTime(until)}`, work.phaseAt, until);
  }
  enter(work, 'choose');
  return goOn(`Done waiting for the warm pool of group ${work.group}.`);
}
