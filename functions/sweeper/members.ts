import { membersOf } from '../aws/index.ts';
import type { Group, Member } from '../model/index.ts';

/** Each sweep reads its groups anew, so nothing here outlasts one. */
const known = new WeakMap<Group, Promise<Member[]>>();

/** A group's instances and those of its warm pool, read once for the parts of a sweep that ask. */
export function sweptMembers(group: Group, signal: AbortSignal): Promise<Member[]> {
  const members = known.get(group) ?? membersOf(group, signal);
  known.set(group, members);
  return members;
}
