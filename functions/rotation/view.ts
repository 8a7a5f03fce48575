// One look at a group, its instances and their Nodes.
import { drawnFromPool } from '../aws/activities.ts';
import { type Group, type Member, membersOf } from '../aws/groups.ts';
import { instancesOfGroup, type Power } from '../aws/instances.ts';
import { isCapacity, isDeparting, isWarm } from '../aws/lifecycle-states.ts';
import { ROTATION_TAGS } from '../contract.ts';
import type { Node } from '../kubernetes/objects.ts';
import { liveliest } from '../pass/find-node.ts';
import type { Scope } from '../pass/scope.ts';
import { parseLedger } from './ledger.ts';

/** An instance as Auto Scaling, EC2 and the cluster see it. */
export interface Host extends Member, Power {
  readonly node?: Node;
  /** When it was drawn from the warm pool, if that was for this batch. */
  readonly drawnAt?: number;
}

/** A group as it is now. */
export interface View {
  readonly group: Group;
  /** Its instances and its warm pool's, less those that are leaving for good. */
  readonly hosts: readonly Host[];
  /** Every Node of the cluster. */
  readonly nodes: readonly Node[];
}

/** Completes a read of a group. `gone` are instances that we have terminated, whatever the read says, unless they have gone to the pool. */
export async function observe(group: Group, gone: readonly string[], { cluster, signal }: Scope): Promise<View> {
  const { since } = parseLedger(group.tags[ROTATION_TAGS.ledger]);
  const [members, powers, { items: nodes }, draws] = await Promise.all([
    membersOf(group, signal),
    instancesOfGroup(group.name, signal),
    cluster.nodes.list(),
    group.hasWarmPool && since > 0 ? drawnFromPool(group.name, since, signal) : undefined,
  ]);
  const byInstance = Map.groupBy(nodes, ({ instanceId }) => instanceId);
  const unlisted: Power = { power: 'on', launchedAt: Date.now() };
  const hosts = members
    .filter((member) => !isDeparting(member) && (!gone.includes(member.id) || isWarm(member)))
    .map((member) => ({
      ...member,
      ...(powers.get(member.id) ?? unlisted),
      drawnAt: draws?.get(member.id),
      node: liveliest(byInstance.get(member.id) ?? [], member.id),
    }));
  return { group, hosts, nodes };
}

/** When an instance set out to serve. One from a pool of running instances keeps its old launch time. */
export function enteredAt({ launchedAt, drawnAt = 0 }: Host): number {
  return Math.max(launchedAt, drawnAt);
}

/** How much of desired capacity has no instance. */
export function unlaunched({ group, hosts }: View): number {
  return Math.max(0, group.desired - hosts.filter(isCapacity).length);
}

/** An instance as a message names it. */
export function describeHost({ id, node }: Host): string {
  return node ? `${id} (node ${node.name})` : id;
}
