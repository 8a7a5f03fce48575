// The one instance that `status` was asked about.
import { isDeparting, isLaunching, isServing, movesAhead } from '../../functions/model/index.ts';
import type { Member } from './members.ts';

/** An instance. Once it has left its group, it has neither a group nor a state. */
export interface Subject {
  readonly instance: string;
  readonly node?: string;
  readonly group?: string;
  /** Its lifecycle state. */
  readonly state?: string;
  /** Why nothing is open for it, if nothing is. */
  readonly message?: string;
}

type Entries = Partial<Record<'open' | 'latest', readonly { readonly kind: string }[]>>;

/** Why an instance that nothing of ours works on is where it is. */
export function describeIdle(member: Member | undefined, { open = [], latest = [] }: Entries = {}): string {
  const because = (why: string): string => `Nothing is draining it. ${why}`;
  if (!member) {
    return because('It has been terminated, and the cluster then deletes its Node, or Auto Scaling does not hold it.');
  }
  if (!member.managed) {
    return because(
      `The stack does not manage group ${member.group}. One that its tags select gets our hooks within two minutes, ` +
        "unless its instances are not this cluster's Nodes: see docs/groups-by-tag.md.",
    );
  }
  if (isServing(member) && open.length > 0) return because('The rotation below may come to it.');
  if (isServing(member) && latest[0]?.kind === 'rotate') return because('Mend what stopped the rotation below first.');
  if (isServing(member)) {
    return because(
      `Auto Scaling has not been asked to remove it. To replace it: eks-node-lifecycle rotate --instances ${member.id} --select all`,
    );
  }
  if (isLaunching(member)) return because('It is on its way into service.');
  if (movesAhead(member).length > 0) {
    return because("It has not reached our hook. Auto Scaling first takes it out of the group's own load balancers.");
  }
  return because(
    isDeparting(member) ? 'It is past our hook, and Auto Scaling is removing it.' : `It rests in ${member.state}.`,
  );
}
