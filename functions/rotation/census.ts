// Reads the pods and the controllers that a rotation is judged by.
import pMap from 'p-map';
import type { Cluster } from '../kubernetes/cluster.ts';
import type { Pod } from '../model/index.ts';
import type { Census, Judgement } from '../policy/rotation/index.ts';
import { isReplica, judge, namespaceOf, openLeavers, watchesEarlier } from '../policy/rotation/index.ts';
import type { GroupPass } from './group-pass.ts';

const CONCURRENT_LISTS = 10;

async function readNamespace(namespace: string, cluster: Cluster): Promise<Census> {
  const [{ items: pods }, ...controllers] = await Promise.all([
    cluster.pods.selected(namespace, {}),
    cluster.controllers(namespace, 'ReplicaSet'),
    cluster.controllers(namespace, 'StatefulSet'),
  ]);
  return { pods, controllers: controllers.flat() };
}

/** The namespaces of those of some pods that have a workload. */
export const namespacesOf = (pods: readonly Pod[]): string[] =>
  pods.filter(isReplica).map(({ namespace }) => namespace);

/** A census of some namespaces. Those in `known` are not read again, and the others are added to it. */
export async function takeCensus(
  namespaces: readonly string[],
  cluster: Cluster,
  known = new Map<string, Census>(),
): Promise<Census> {
  const read = async (namespace: string): Promise<Census> => {
    const census = known.get(namespace) ?? (await readNamespace(namespace, cluster));
    known.set(namespace, census);
    return census;
  };
  const parts = await pMap(new Set(namespaces), read, { concurrency: CONCURRENT_LISTS });
  return { pods: parts.flatMap(({ pods }) => pods), controllers: parts.flatMap(({ controllers }) => controllers) };
}

/** Judges the workloads that have pods on the leaving nodes or have had, and stores how they stand. */
export async function judgeWorkloads(pass: GroupPass): Promise<Judgement> {
  const { work, snapshot, settings, scope } = pass;
  const open = new Set(openLeavers(work).flatMap(({ id, emptied }) => (emptied ? [] : id)));
  const nodes = snapshot.hosts.flatMap(({ id, node }) => (open.has(id) && node) || []);
  const lists = await pMap(nodes, ({ name }) => scope.cluster.pods.on(name), { concurrency: CONCURRENT_LISTS });
  const onLeavers = lists.flatMap(({ items }) => items);
  const watched = Object.entries(work.moved ?? {}).filter(([, { earlier }]) => !earlier || watchesEarlier(work));
  const namespaces = [...namespacesOf(onLeavers), ...watched.map(([name]) => namespaceOf(name))];
  const census = { ...(await takeCensus(namespaces, scope.cluster)), onLeavers, at: snapshot.at };
  const judged = judge(work, snapshot, census, settings);
  work.moved = judged.moved;
  work.movedSince ??= judged.moved && census.at;
  return judged;
}
