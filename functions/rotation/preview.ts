// A dry run: the plan, and what the API server says that it would refuse.
import pMap from 'p-map';
import type { Group } from '../aws/groups.ts';
import { isResting, isServing } from '../aws/lifecycle-states.ts';
import { budgetsOf } from '../drain/judge-budget.ts';
import { wouldMove } from '../drain/judge-pod.ts';
import { type Budget, type Node, nameOf } from '../kubernetes/objects.ts';
import type { Scope } from '../pass/scope.ts';
import { clip } from '../text.ts';
import { allBatches, batchSize, isTarget } from './batches.ts';
import type { Rotation } from './memory.ts';
import { obstacleIn } from './obstacles.ts';
import { readTemplate } from './template.ts';
import { goOn, type Progress } from './turn.ts';
import { describeHost, type Host, observe } from './view.ts';

/** The output holds 256 KB, and the state has each list twice at the end. */
const MOST_LISTED = 2000;
const MOST_BLOCKERS = 50;
const CONCURRENT_NODES = 10;

function block({ blockers }: Rotation, blocker: Rotation['blockers'][number]): void {
  if (blockers.length < MOST_BLOCKERS && !blockers.some(({ by }) => by === blocker.by)) blockers.push(blocker);
}

async function askAbout(node: Node, budgets: readonly Budget[], rotation: Rotation, { cluster }: Scope): Promise<void> {
  for (const pod of (await cluster.pods.on(node.name)).items) {
    if (!wouldMove(pod) || pod.graceEndsAt !== undefined) continue;
    const budget = `budget ${budgetsOf(pod, budgets).slice(0, 2).map(nameOf).join(' and ')}`;
    if (rotation.blockers.some(({ by }) => by === budget)) continue;
    const reply = await cluster.pods.evict(pod, undefined, { dryRun: true });
    if (reply.is !== 'refused') continue;
    const by = reply.byBudget ? budget : `a refusal of ${nameOf(pod)}`;
    block(rotation, { by, pod: nameOf(pod), node: node.name, reason: clip(reply.reason, 200) });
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
  const [view, template, budgets] = await Promise.all([
    observe(group, [], scope),
    readTemplate(group, signal),
    cluster.budgets(),
  ]);
  const targets = view.hosts.filter((host) => isTarget(host, rotation, template));
  const unchecked = targets
    .filter((host) => isServing(host) && host.id > (rotation.checkedTo ?? ''))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  while (unchecked.length > 0) {
    if (Date.now() >= scope.returnBy) return goOn(`Asking about the pods of ${unchecked.length} more nodes.`);
    const hosts = unchecked.splice(0, CONCURRENT_NODES);
    await pMap(hosts, ({ node }) => node && askAbout(node, budgets.items, rotation, scope));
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
