import type { NodeRecord } from '../../../report/report.ts';
import { NEVER } from '../../checks/drain.ts';
import { AMPLE_MAX, type Disturbance, type Group } from '../plan.ts';
import { disturbances, follows, inService, names, type Run, rotationsIn, saidToBeLeft, victimOf } from './run.ts';

const OURS = /^eks-node-lifecycle\/|\/scale-down-disabled$/;
/** The tags that say that a rotation is under way, or has something to take back. */
const HELD = ['eks-node-lifecycle/rotation', 'eks-node-lifecycle/surge'];

/** Auto Scaling has no conditional write, so a change that lands between a read and the write after it is lost. */
function wasOverwritten({ report }: Run, change: Disturbance): boolean {
  const calls = report.requests.filter(({ caller, service }) => caller === 'rotate' && service === 'autoscaling');
  const next = calls.find(({ at }) => at >= change.at);
  const isWrite = next?.operation === 'SetDesiredCapacity' || next?.operation === 'UpdateAutoScalingGroup';
  return isWrite && next.target === change.group && follows(change, next.at);
}

/** What a change by others adds to desired capacity, at least and at most. */
function effectOf(run: Run, group: Group, change: Disturbance): [least: number, most: number] {
  const isLost = wasOverwritten(run, change);
  if (change.what === 'scale-out') return [isLost ? 0 : 1, 1];
  const victim = victimOf(run, change);
  if (change.what === 'remove' && !victim) return [0, 0];
  // A scale-in that takes a node which the rotation was replacing, or had added, may stand for its own removal.
  const rotations = rotationsIn(run);
  const isDuring =
    rotations.some(({ startedAt }) => startedAt <= change.at) &&
    rotations.some(({ endedAt }) => change.at <= (endedAt ?? NEVER));
  const isItsOwn = victim && (victim.stale || !group.instances.some(({ id }) => id === victim.id));
  return [-1, isLost || (isDuring && isItsOwn) ? 0 : -1];
}

/** How many more instances the user was told to expect: those that are named, or any that were added if the capacity is. */
function saidToStay(run: Run, group: Group): number {
  const text = saidToBeLeft(run);
  const isCapacity = (sentence: string): boolean =>
    sentence.includes(group.name) && sentence.includes('desired capacity') && !sentence.includes('maximum');
  const isAdded = (id: string): boolean => !group.instances.some((it) => it.id === id);
  const isTold = text.split('. ').some(isCapacity);
  return inService(run, group).filter(({ id }) => names(run, text, id) || (isTold && isAdded(id))).length;
}

function sizeProblems(run: Run, group: Group, { desired, max }: { desired: number; max: number }): string[] {
  const changes = disturbances(run, ['scale-in', 'remove', 'scale-out'], group.name);
  const effects = changes.map((change) => effectOf(run, group, change));
  const least = effects.reduce((sum, [it]) => sum + it, group.size);
  const most = effects.reduce((sum, [, it]) => sum + it, group.size) + saidToStay(run, group);

  const raises = changes.filter(({ what }) => what === 'scale-out');
  const before = Math.max(group.full ? group.size : AMPLE_MAX, desired);
  const maxima =
    raises.length === 0 ? [before] : [AMPLE_MAX, ...(raises.every((it) => wasOverwritten(run, it)) ? [before] : [])];
  const wanted = least === most ? least : `${least} to ${most}`;
  return [
    ...(desired < least || desired > most ? [`desires ${desired}, and should desire ${wanted}`] : []),
    ...(maxima.includes(max) ? [] : [`has a maximum of ${max}, and should have ${maxima[0]}`]),
  ];
}

function marksOn({ instance, unschedulable, annotations, labels, taints }: NodeRecord, group: Group): string[] {
  const isAdmins = group.instances.some(({ id, cordoned }) => id === instance && cordoned);
  const keys = [...Object.keys({ ...annotations, ...labels }), ...taints.map((it) => (it as { key: string }).key)];
  return [...(unschedulable && !isAdmins ? ['a cordon'] : []), ...keys.filter((key) => OURS.test(key))];
}

function nodeProblems(run: Run, group: Group): string[] {
  return inService(run, group).flatMap(({ id }) => {
    const node = run.report.nodes.find(({ instance }) => instance === id);
    const marks = node ? marksOn(node, group) : [];
    return marks.length > 0 && !names(run, saidToBeLeft(run), id) ? `keeps ${marks.join(', ')} on ${node?.name}` : [];
  });
}

/** Promise 4: what a rotation changed is undone, but for the instances that it says it left, and what others changed stays. */
export function leftAsFound(run: Run): string[] {
  if (rotationsIn(run).some(({ endedAt }) => endedAt === null)) return [];
  return run.plan.groups.flatMap((group) => {
    const row = run.report.groups.find(({ name }) => name === group.name);
    if (!row) return `group ${group.name} is missing from the report`;
    const wasSuspended = group.suspended ? 'AZRebalance' : '';
    const isPaused = disturbances(run, ['pause'], group.name).length > 0;
    return [
      ...sizeProblems(run, group, row),
      ...(row.suspended.join() === wasSuspended ? [] : [`has [${row.suspended}] suspended, and had [${wasSuspended}]`]),
      ...HELD.filter((key) => key in row.tags).map((key) => `keeps the tag ${key}`),
      ...(isPaused && !('eks-node-lifecycle/pause' in row.tags) ? ["has lost the operator's pause tag"] : []),
      ...nodeProblems(run, group),
    ].map((text) => `group ${group.name} ${text}`);
  });
}
