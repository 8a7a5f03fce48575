// What a drain asks of, and does to, the rest of its group.
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { instancesNamed, isThrottled, readGroup, sparingAutoScaling, warmInstances } from '../aws/index.ts';
import { denialIn } from '../kubernetes/cluster-error.ts';
import { ANNOTATIONS, describeError, type Group, isLeavingService, type Node } from '../model/index.ts';
import type { Answers, Drain, Reason } from '../policy/drain/index.ts';
import { CROWD, groupNoteFor, instancesToCheck, LARGE_GROUP, shortfallOf } from '../policy/drain/index.ts';
import { cordon, leaveNote } from '../policy/node-changes.ts';
import { learnHook, type Scope, wantedGroups, warnOf } from '../runtime/index.ts';
import type { GroupNote } from '../state/notes.ts';
import type { Context } from './context.ts';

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
async function cordonAll(
  ids: Set<string | undefined>,
  now: number,
  scope: Scope,
  onStart: () => Promise<void>,
): Promise<boolean> {
  const { cluster } = scope;
  for (let round = 0; round < ROUNDS; round++) {
    const open = await uncordoned(ids, scope);
    if (open.length > 0) await onStart();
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

/** How many of some instances have no Ready Node. For a few whose Nodes have the names that EKS gives, that needs no list. */
async function countNotReady(ids: string[], { state }: Drain, { cluster, signal }: Scope): Promise<number> {
  if (ids.length === 0) return 0;
  if (ids.length <= LARGE_GROUP && /^ip?-/.test(state.node?.name ?? '')) {
    const instances = await instancesNamed(ids, signal).catch(() => undefined);
    const nodes = await Promise.all(ids.map((id) => cluster.nodes.findByName(id, instances?.get(id))));
    if (nodes.every((node) => node?.ready)) return 0;
  }
  const ready = new Set(
    (await cluster.nodes.list()).items.flatMap(({ ready, instanceId }) => (ready ? instanceId : [])),
  );
  return ids.filter((id) => !ready.has(id)).length;
}

/** The answer in another drain's note, if there is one to go by. */
async function fromNotes({ drain, cluster, now }: Context): Promise<Answers['group'] | undefined> {
  const nodes = await cluster.nodes.labelled(ANNOTATIONS.groupNote).catch(() => []);
  const note = groupNoteFor(drain, nodes, now, Math.random());
  return note && { siblingsCordoned: note.lacks?.is !== 'siblings', lacks: note.lacks };
}

/**
 * Cordons the group's other terminating nodes and then, if one is `wanted`, checks for a replacement. In a crowd, one
 * drain does that for all, and leaves them a note.
 */
export async function checkGroup(wanted: boolean, context: Context): Promise<Answers['group']> {
  const { drain, observer, signal, now } = context;
  let { siblingsCordoned = false, crowded } = drain.state;
  const noted = crowded && (await fromNotes(context));
  // One that waits for no replacement would not wait for another's cordons either.
  if (noted && (wanted || noted.siblingsCordoned)) return noted;

  const about = { group: drain.group, at: now, withPool: drain.comesBack, leaving: 0 };
  const tell = async (note?: GroupNote): Promise<void> => {
    if (!crowded || !wanted) return;
    const written = observer.change((node) => leaveNote(node, ANNOTATIONS.groupNote, note));
    await written.catch((error) => warnOf('Could not leave a note', error));
  };
  const check = async (): Promise<Reason | undefined> => {
    // A drain with no replacement to wait for will not ask again, so for that one the SDK does.
    const group = await readGroup(drain.group, signal, wanted ? sparingAutoScaling : undefined);
    if (!group) return undefined;
    if (!siblingsCordoned || crowded) {
      const ids = await leavingSiblings(group, drain, signal);
      crowded = ids.size >= CROWD;
      about.leaving = ids.size;
      if (!crowded && drain.state.hookDueAt) await learnHook(drain, now, signal);
      const begin = (): Promise<void> => tell({ ...about, lacks: { is: 'siblings' } });
      siblingsCordoned = ids.size === 0 || (await cordonAll(ids, now, context, begin));
      if (!siblingsCordoned) return tell().then(() => ({ is: 'siblings' }));
    }
    if (!wanted) return undefined;
    const lacks = shortfallOf(group, await countNotReady(instancesToCheck(group, drain), drain, context));
    await tell({ ...about, lacks });
    return lacks;
  };
  const lacks = await check().catch((error): Reason => {
    crowded ||= isThrottled(error);
    return { is: 'group-unread', message: describeError(error) };
  });
  return { siblingsCordoned, lacks, crowded };
}

/** Where a pod could move to. A group whose maximum is 0 is being emptied for good, but another may be taking over. */
export async function readDestination({ group }: Drain, { cluster, signal }: Scope): Promise<Answers['destination']> {
  if ((await readGroup(group, signal).catch(() => undefined))?.max !== 0) return { is: 'group' };
  const groups = await wantedGroups(signal).catch(() => undefined);
  if (!groups || groups.some(({ desired }) => desired > 0)) return { is: 'group' };
  const { items } = await cluster.nodes.list({ cordoned: false });
  return { is: items.length > 0 ? 'other-nodes' : 'none' };
}
