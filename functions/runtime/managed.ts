// Which groups are ours, and what is ours on them.
import { groupsTagged, hooksOf, readGroup, readGroups, wasRetained } from '../aws/index.ts';
import { ENV, GROUP_TAG, type Group, hookName, type OurHooks, type Transition } from '../model/index.ts';
import { environment, ourCluster } from './environment.ts';

/** The managed groups that the stack knows by name. */
export const managedNames = (): string[] => JSON.parse(environment(ENV.groupNames));

/** The managed groups that exist: those known by name, and those that carry our tag. */
export async function managedGroups(signal: AbortSignal): Promise<Group[]> {
  const tagged = await groupsTagged(GROUP_TAG, ourCluster(), signal);
  const groups = [...tagged, ...(await readGroups(managedNames(), signal))];
  return [...new Map(groups.map((group) => [group.name, group])).values()];
}

/** Whether the latest deployment manages a group. */
export function isManaged({ name, tags }: Group): boolean {
  return managedNames().includes(name) || tags[GROUP_TAG] === ourCluster();
}

/** Those of a cluster's hooks that a group has. */
export async function ourHooks(group: string, signal: AbortSignal, clusterName = ourCluster()): Promise<OurHooks> {
  const hooks = await hooksOf(group, signal);
  const find = (transition: Transition) => hooks.find(({ name }) => name === hookName(clusterName, transition));
  return { launch: find('launch'), terminate: find('terminate') };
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
