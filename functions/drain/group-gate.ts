// What the rest of the group must be like before a pod is evicted, so that it moves once and has somewhere to go.
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { readInstance } from '../aws/ec2.ts';
import { type Group, readGroup, warmInstances } from '../aws/groups.ts';
import { isLaunching, isLeavingService, isServing } from '../aws/lifecycle-states.ts';
import { cordon } from '../kubernetes/marks.ts';
import type { Node } from '../kubernetes/objects.ts';
import { findByName } from '../pass/find-node.ts';
import type { Scope } from '../pass/scope.ts';
import { describeError } from '../text.ts';
import type { Drain } from './drain.ts';
import type { Hold } from './judge-turn.ts';
import { remember } from './memory.ts';

const LONGEST_WAIT_MS = 5 * 60_000;
/** Above this, the launch gate is taken to have seen the group's nodes Ready, which spares a look at each. */
const LARGE_GROUP = 10;
const CONCURRENT_CORDONS = 3;
const ROUNDS = 3;
const ROUND_PAUSE_MS = 500;

const shuffled = <T>(items: readonly T[]): T[] =>
  items
    .map((item) => ({ item, place: Math.random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);

async function leavingSiblings(group: Group, drain: Drain, signal: AbortSignal): Promise<Set<string | undefined>> {
  const members = [...group.instances, ...(drain.comesBack ? await warmInstances(group, signal) : [])];
  const leaving = members.filter(isLeavingService);
  return new Set(leaving.map(({ id }) => id).filter((id) => id !== drain.instanceId));
}

/** Most have been cordoned by their own drains, and the short list of cordoned Nodes then spares us the long one. */
async function uncordoned(ids: Set<string | undefined>, { cluster }: Scope): Promise<Node[]> {
  const cordoned = (await cluster.nodes.list({ cordoned: true })).items;
  // One that is not Ready may be left from an earlier boot, under another name.
  const done = new Set(cordoned.filter(({ ready }) => ready).map(({ instanceId }) => instanceId));
  if ([...ids].every((id) => done.has(id))) return [];
  return (await cluster.nodes.list({ cordoned: false })).items.filter(({ instanceId }) => ids.has(instanceId));
}

/**
 * Resolves with whether they are all cordoned. A conflict means that another drain is at the same task, so this one
 * stands back and looks again: otherwise n drains would make n² requests.
 */
async function cordonAll(ids: Set<string | undefined>, scope: Scope): Promise<boolean> {
  const { cluster } = scope;
  for (let round = 0; round < ROUNDS; round++) {
    const open = await uncordoned(ids, scope);
    let conflict = false;
    const attempt = async (node: Node): Promise<void> => {
      if (!conflict && !(await cluster.nodes.tryChange(node, cordon(node) ?? {}))) conflict = true;
    };
    await pMap(shuffled(open), attempt, { concurrency: CONCURRENT_CORDONS });
    if (!conflict) return true;
    await sleep(ROUND_PAUSE_MS * (1 + Math.random()));
  }
  return false;
}

/** How many of some instances have a Ready Node. Where Nodes have the names that EKS gives, that needs no list. */
async function countReady(ids: Set<string>, { memory }: Drain, { cluster, signal }: Scope): Promise<number> {
  if (/^ip?-/.test(memory.node?.name ?? '')) {
    const byName = async (id: string) => findByName(cluster, id, await readInstance(id, signal).catch(() => undefined));
    const nodes = await Promise.all([...ids].map(byName));
    if (nodes.every((node) => node?.ready)) return ids.size;
  }
  return (await cluster.nodes.list()).items.filter((node) => node.ready && ids.has(node.instanceId ?? '')).length;
}

/** Why the group is short of working nodes, if it is. */
async function shortfallOf(group: Group, drain: Drain, scope: Scope): Promise<string | undefined> {
  // Desired capacity then counts weights or vCPUs, not instances.
  if (group.weighted) return group.instances.some(isLaunching) ? 'one is launching' : undefined;
  const ids = new Set(group.instances.filter(isServing).map(({ id }) => id));
  const takenOnTrust =
    group.desired === 0 || ids.size < group.desired || (drain.launchesAreGated && ids.size > LARGE_GROUP);
  const ready = takenOnTrust ? ids.size : await countReady(ids, drain, scope);
  return ready < group.desired ? `${ready} of the group's ${group.desired} nodes are Ready` : undefined;
}

async function whatIsMissing(drain: Drain, scope: Scope, hasPods: boolean): Promise<string | undefined> {
  const { memory } = drain;
  const group = await readGroup(drain.group, scope.signal);
  if (!group) return undefined;
  if (!memory.siblingsCordoned) {
    const ids = await leavingSiblings(group, drain, scope.signal);
    memory.siblingsCordoned = ids.size === 0 || (await cordonAll(ids, scope));
    if (!memory.siblingsCordoned) return "the group's other terminating nodes to be cordoned";
  }
  const shortfall = hasPods && (await shortfallOf(group, drain, scope));
  return shortfall ? `a replacement (${shortfall})` : undefined;
}

/** Cordons the group's other terminating nodes, and holds back eviction until that is done and a replacement is Ready. */
export async function groupGate(drain: Drain, scope: Scope, hasPods: boolean): Promise<Hold | undefined> {
  const { memory } = drain;
  if (drain.kind !== 'hook' || memory.groupReady || memory.reclaimedAt !== undefined) return undefined;
  const until = (memory.cordonedAt ?? drain.startedAt) + LONGEST_WAIT_MS;
  const why = await whatIsMissing(drain, scope, hasPods).catch(
    (error: unknown) => `a look at the group (${describeError(error)})`,
  );
  if (why && hasPods && Date.now() < until) return { why, until };
  if (why && hasPods) remember(memory.warnings, `Went on after waiting 5 minutes for ${why}.`);
  memory.groupReady = true;
  return undefined;
}
