// What a drain asks of, and does to, the rest of its group.
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { readGroup, readInstance, warmInstances } from '../aws/index.ts';
import { denialIn } from '../kubernetes/cluster-error.ts';
import { describeError, type Group, isLeavingService, type Node } from '../model/index.ts';
import { type Answers, type Drain, instancesToCheck, type Reason, shortfallOf } from '../policy/drain/index.ts';
import { cordon } from '../policy/node-changes.ts';
import { type Scope, wantedGroups } from '../runtime/index.ts';

const CONCURRENT_CORDONS = 3;
const ROUNDS = 3;
const ROUND_PAUSE_MS = 500;

function shuffled<T>(items: readonly T[]): T[] {
  const placed = items.map((item) => ({ item, place: Math.random() }));
  return placed.sort((a, b) => a.place - b.place).map(({ item }) => item);
}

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
 * stands back and lists again: otherwise n drains would make n² requests.
 */
async function cordonAll(ids: Set<string | undefined>, now: number, scope: Scope): Promise<boolean> {
  const { cluster } = scope;
  for (let round = 0; round < ROUNDS; round++) {
    const open = await uncordoned(ids, scope);
    let conflict = false;
    const attempt = async (node: Node): Promise<void> => {
      if (!conflict && !(await cluster.nodes.tryChange(node, cordon(node, now) ?? {}).catch(denialIn))) conflict = true;
    };
    await pMap(shuffled(open), attempt, { concurrency: CONCURRENT_CORDONS });
    if (!conflict) return true;
    await sleep(ROUND_PAUSE_MS * (1 + Math.random()));
  }
  return false;
}

/** How many of some instances have no Ready Node. Where Nodes have the names that EKS gives, that needs no list. */
async function countNotReady(ids: readonly string[], { state }: Drain, { cluster, signal }: Scope): Promise<number> {
  const byName = async (id: string) =>
    cluster.nodes.findByName(id, await readInstance(id, signal).catch(() => undefined));
  const hasNames = ids.length === 0 || /^ip?-/.test(state.node?.name ?? '');
  if (hasNames && (await Promise.all(ids.map(byName))).every((node) => node?.ready)) return 0;
  const { items } = await cluster.nodes.list();
  return ids.length - items.filter(({ ready, instanceId = '' }) => ready && ids.includes(instanceId)).length;
}

/** Cordons the group's other terminating nodes and then, if one is `wanted`, checks for a replacement. */
export async function checkGroup(drain: Drain, wanted: boolean, now: number, scope: Scope): Promise<Answers['group']> {
  let { siblingsCordoned = false } = drain.state;
  const check = async (): Promise<Reason | undefined> => {
    const group = await readGroup(drain.group, scope.signal);
    if (!group) return undefined;
    if (!siblingsCordoned) {
      const ids = await leavingSiblings(group, drain, scope.signal);
      siblingsCordoned = ids.size === 0 || (await cordonAll(ids, now, scope));
      if (!siblingsCordoned) return { is: 'siblings' };
    }
    return wanted ? shortfallOf(group, await countNotReady(instancesToCheck(group, drain), drain, scope)) : undefined;
  };
  const lacks = await check().catch((error): Reason => ({ is: 'group-unread', message: describeError(error) }));
  return { siblingsCordoned, lacks };
}

/** Where a pod could move to. A group whose maximum is 0 is being emptied for good, but another may be taking over. */
export async function readDestination({ group }: Drain, { cluster, signal }: Scope): Promise<Answers['destination']> {
  if ((await readGroup(group, signal).catch(() => undefined))?.max !== 0) return { is: 'group' };
  const groups = await wantedGroups(signal).catch(() => undefined);
  if (!groups || groups.some(({ desired }) => desired > 0)) return { is: 'group' };
  const { items } = await cluster.nodes.list({ cordoned: false });
  return { is: items.length > 0 ? 'other-nodes' : 'none' };
}
