// A dry run: the plan, and what the API server says that it would refuse.
import pMap from 'p-map';
import { readTemplate } from '../aws/index.ts';
import type { PodClient } from '../kubernetes/pod-client.ts';
import { clip, type Group, isResting, isServing, type Node, nameOf, type Pdb } from '../model/index.ts';
import { namePdbs, pdbsCovering, standingOf } from '../policy/drain/index.ts';
import type { Host, Progress } from '../policy/rotation/index.ts';
import { allBatches, batchSize, describeHost, goOn, isTarget } from '../policy/rotation/index.ts';
import { abortAt, type Scope } from '../runtime/index.ts';
import type { Rotation } from '../state/rotation.ts';
import { newWaitState } from '../state/wait.ts';
import { observeGroup, obstacleIn } from './observe.ts';

/** The output holds 256 KB, and the state has each list twice at the end. */
const MOST_LISTED = 2000;
const MOST_BLOCKERS = 50;
const CONCURRENT_NODES = 10;

function block({ blockers }: Rotation, blocker: Rotation['blockers'][number]): void {
  if (blockers.length < MOST_BLOCKERS && !blockers.some(({ by }) => by === blocker.by)) blockers.push(blocker);
}

async function ask(node: Node, pdbs: readonly Pdb[], now: number, rotation: Rotation, pods: PodClient): Promise<void> {
  const moment = { drain: { state: newWaitState() }, now };
  for (const pod of (await pods.on(node.name)).items) {
    if (standingOf(pod, moment)) continue;
    const budget = namePdbs(pdbsCovering(pod, pdbs));
    if (rotation.blockers.some(({ by }) => by === budget)) continue;
    const reply = await pods.evict(pod, undefined, { dryRun: true });
    if (reply.is !== 'refused') continue;
    const by = reply.byPdb ? budget : `a refusal of ${nameOf(pod)}`;
    block(rotation, { by, pod: nameOf(pod), node: node.name, reason: clip(reply.message, 200) });
  }
}

function planFor(group: Group, targets: readonly Host[], { order, plan }: Rotation): Rotation['plan'][number] {
  let room = MOST_LISTED - plan.reduce((sum, { total }) => sum + total, 0);
  const listed = (hosts: readonly Host[]): string[] => hosts.filter(() => room-- > 0).map(({ id }) => id);
  const warm = listed(targets.filter(isResting));
  const batches = allBatches(targets.filter(isServing), batchSize(order.batch, group.desired)).map(listed);
  return { group: group.name, batches: batches.filter((ids) => ids.length > 0), warm, total: targets.length };
}

/** Takes the dry run of a group as far as one pass can. It writes nothing. */
export async function preview(group: Group, rotation: Rotation, scope: Scope): Promise<Progress> {
  const { signal, cluster } = scope;
  const reads = [observeGroup(group, [], scope), readTemplate(group, signal), cluster.pdbs()] as const;
  const [snapshot, template, pdbs] = await Promise.all(reads);
  const targets = snapshot.hosts.filter((host) => isTarget(host, rotation, template));
  const serving = targets.filter(isServing).sort((a, b) => (a.id < b.id ? -1 : 1));
  const unchecked = serving.filter(({ id }) => id > (rotation.checkedTo ?? ''));
  const overtime = abortAt(scope.returnBy);
  while (unchecked.length > 0) {
    if (overtime.aborted) return goOn(`Asking about the pods of ${unchecked.length} more nodes.`);
    const hosts = unchecked.splice(0, CONCURRENT_NODES);
    await pMap(hosts, ({ node }) => node && ask(node, pdbs.items, snapshot.at, rotation, cluster.pods));
    rotation.checkedTo = hosts.at(-1)?.id;
  }

  const obstacle = await obstacleIn(group, signal);
  if (obstacle) block(rotation, { by: `group ${group.name}`, reason: obstacle });
  for (const host of targets.filter((target) => !isServing(target) && !isResting(target))) {
    block(rotation, { by: `instance ${describeHost(host)}`, reason: `It is ${host.state}, and not in service.` });
  }
  rotation.plan.push(planFor(group, targets, rotation));
  Object.assign(rotation, { work: undefined, checkedTo: undefined } satisfies Partial<Rotation>);
  return goOn(`Planned group ${group.name}.`);
}
