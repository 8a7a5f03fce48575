// Which groups are ours, and what is ours on them.
import { groupsTagged, groupsWithKey, hooksOf, readGroup, readGroups, wasRetained } from '../aws/index.ts';
import type { Group, OurHooks, Transition } from '../model/index.ts';
import { ENV, GROUP_TAG, HOOKS_TAG, hookName, INTERIM } from '../model/index.ts';
import { isNamedIn } from '../policy/by-tag/visits.ts';
import { hooksTagOf } from '../state/hooks-tag.ts';
import { environment, ourCluster } from './environment.ts';

/** The managed groups that the stack knows by name. */
export const managedNames = (): string[] => JSON.parse(environment(ENV.groupNames));

/** Whether the latest deployment has an entry with tags. */
export const selectsByTag = (): boolean => Boolean(process.env[ENV.byTag]);

/** The groups that have a cluster's hooks because of their tags, whether or not they still match. */
export async function groupsByTag(clusterName: string, signal: AbortSignal): Promise<Group[]> {
  return (await groupsWithKey(HOOKS_TAG, signal)).filter((group) => hooksTagOf(group, clusterName));
}

/** The managed groups that exist: those known by name, and those that carry either of our tags. */
export async function managedGroups(signal: AbortSignal): Promise<Group[]> {
  const tagged = await groupsTagged(GROUP_TAG, ourCluster(), signal);
  const selected = selectsByTag() ? await groupsByTag(ourCluster(), signal) : [];
  const groups = [...tagged, ...selected, ...(await readGroups(managedNames(), signal))];
  return [...new Map(groups.map((group) => [group.name, group])).values()];
}

/** Whether the latest deployment names a group, or the app defines it. */
export function isNamed(group: Pick<Group, 'name' | 'tags'>): boolean {
  return isNamedIn(group, managedNames(), ourCluster());
}

/** Whether it is for the entries with tags to say what becomes of a group. */
export const goesByTags = (group: Pick<Group, 'name' | 'tags'>): boolean => selectsByTag() && !isNamed(group);

/** Whether a group is known to be this cluster's. One that only its tags have selected may be another's. */
export function isProven(group: Group): boolean {
  return !goesByTags(group) || Boolean(hooksTagOf(group, ourCluster())?.proven);
}

/** Those of a cluster's hooks that a group has: the usual two, and the interim ones. */
export async function ourHookPairs(
  group: string,
  signal: AbortSignal,
  clusterName = ourCluster(),
): Promise<[OurHooks, OurHooks]> {
  const hooks = await hooksOf(group, signal);
  const pair = (suffix: string): OurHooks => {
    const find = (transition: Transition) =>
      hooks.find(({ name }) => name === hookName(clusterName, transition) + suffix);
    return { launch: find('launch'), terminate: find('terminate') };
  };
  return [pair(''), pair(INTERIM)];
}

/** Those that a group has, with an interim one where it lacks the usual. */
export async function ourHooks(group: string, signal: AbortSignal, clusterName = ourCluster()): Promise<OurHooks> {
  const [usual, interim] = await ourHookPairs(group, signal, clusterName);
  return { launch: usual.launch ?? interim.launch, terminate: usual.terminate ?? interim.terminate };
}

/** Whether a group has either of a cluster's hooks. */
export async function hasOurHooks(group: string, clusterName: string, signal: AbortSignal): Promise<boolean> {
  return Object.values(await ourHooks(group, signal, clusterName)).some(Boolean);
}

/** Why an instance whose group is set to `retain` is not to be retained, if it is not. */
export async function whyNotRetain(group: string, id: string, signal: AbortSignal): Promise<string | undefined> {
  // Without the policy ABANDON would terminate the instance at once, with its pods.
  if (!(await readGroup(group, signal))?.retainsAbandoned) {
    return `group ${group} has no retention policy. Set TerminateHookAbandon to retain in its instance lifecycle policy`;
  }
  return (await wasRetained(group, id, signal)) ? 'the instance was retained, and has been released' : undefined;
}
