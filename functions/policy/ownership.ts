// Whether a group's instances are this cluster's. Our launch gate would abandon those of any other.
import { GROUP_TAG, type Group, type Instance, isServing, listSome } from '../model/index.ts';
import { anyHooksTag } from '../state/hooks-tag.ts';

/** An instance that is younger may still be on its way to the cluster. */
const BOOT_MS = 10 * 60_000;
/** A cluster that is younger may have no Node yet, while its access or its network is being set up. */
const NEW_CLUSTER_MS = 24 * 3_600_000;

/** The tags whose value is a cluster's name, from this product, EKS and eksctl. */
const NAMING_TAGS = [GROUP_TAG, 'eks:cluster-name', 'alpha.eksctl.io/cluster-name'];
const KUBERNETES_TAG = 'kubernetes.io/cluster/';

type Tagged = Pick<Group, 'tags'>;
type Seen = Pick<Group, 'name' | 'tags' | 'instances'>;

/** What is known of the cluster, and of some instances that are not its Nodes. */
export interface Evidence {
  readonly clusterName: string;
  /** The instances that are its Nodes. */
  readonly nodes: ReadonlySet<string>;
  readonly createdAt?: number;
  readonly instances: ReadonlyMap<string, Instance>;
}

/** `possible` is a group with no Node that is empty or young. */
export type Ownership = { readonly is: 'proven' | 'possible' } | { readonly is: 'foreign'; readonly why: string };

/** The clusters that a group's tags name. */
export function clustersNamedBy({ tags }: Tagged): string[] {
  const inKeys = Object.keys(tags).filter((key) => key.startsWith(KUBERNETES_TAG));
  return [...inKeys.map((key) => key.slice(KUBERNETES_TAG.length)), ...NAMING_TAGS.flatMap((key) => tags[key] ?? [])];
}

/** A group's instances in service, unless one of its instances is a Node: that proves whose the group is. */
export function strangersIn({ instances }: Seen, nodes: ReadonlySet<string>): string[] {
  return instances.some(({ id }) => nodes.has(id)) ? [] : instances.filter(isServing).map(({ id }) => id);
}

/** The preflight's check. An instance that failed to join is no reason to leave the others undrained. */
export function ownershipOf(group: Seen, evidence: Evidence, now: number): Ownership {
  const { clusterName, nodes, createdAt = now, instances } = evidence;
  if (group.instances.some(({ id }) => nodes.has(id))) return { is: 'proven' };
  const strangers = strangersIn(group, nodes);
  const hasBooted = (it?: Instance): boolean => it?.power === 'on' && now - it.launchedAt > BOOT_MS;
  const isNew = nodes.size === 0 && now - createdAt < NEW_CLUSTER_MS;
  if (isNew || !strangers.some((id) => hasBooted(instances.get(id)))) return { is: 'possible' };
  const why = `no instance of group ${group.name} (${listSome(strangers)}) is a Node of cluster ${clusterName}`;
  return { is: 'foreign', why };
}

/** The same for a group that nobody has named. Where its instances do not tell, its tags may. */
export function ownershipByTag(group: Seen, evidence: Evidence, now: number): Ownership {
  const found = ownershipOf(group, evidence, now);
  if (found.is !== 'possible') return found;
  const { clusterName } = evidence;
  const foreign = (why: string): Ownership => ({
    is: 'foreign',
    why: `group ${group.name} has no Node here, and ${why}`,
  });
  const named = clustersNamedBy(group);
  if (named.length > 0 && !named.includes(clusterName)) return foreign(`its tags name cluster ${named[0]}`);
  const tag = anyHooksTag(group);
  if (!tag || tag.cluster === clusterName) return found;
  const isRatherOurs = !tag.proven && named.includes(clusterName) && !named.includes(tag.cluster);
  return isRatherOurs ? found : foreign(`it has the hooks of cluster ${tag.cluster}`);
}
