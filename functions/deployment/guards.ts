// Which check each guard makes, for each request of CloudFormation's.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { CloudFormationCustomResourceEvent } from 'aws-lambda';
import { readGroups } from '../aws/index.ts';
import { type Group, GUARDS, type GuardProperties } from '../model/index.ts';
import type { Occasion } from '../policy/removal.ts';
import { groupsByTag, managedGroups, managedNames, ourCluster, selectsByTag } from '../runtime/index.ts';
import { checkCluster } from './cluster-check.ts';
import type { CustomResource } from './custom-resource.ts';
import { warnOfOtherHooks } from './other-hooks.ts';
import { preflight, requireNoHandover } from './preflight.ts';
import { type Departure, release } from './release.ts';
import { tidyUp } from './tidy-up.ts';

type Request = CloudFormationCustomResourceEvent<GuardProperties>;

const nothing = async (): Promise<void> => {};

/** It changes with the properties, so that an update replaces the resource, and the clean-up deletes the old one. */
function idOf({ ClusterName, Groups = [], AppGroups, Access, ByTag }: GuardProperties): string {
  const properties = JSON.stringify([ClusterName, Groups.toSorted(), AppGroups, Access, ...(ByTag ? [ByTag] : [])]);
  return createHash('sha256').update(properties).digest('hex').slice(0, 16);
}

/** The groups that have hooks in one deployment, and not those same hooks in another. */
function groupsOnlyIn(one: GuardProperties, other?: GuardProperties): string[] {
  const kept = one.ClusterName === other?.ClusterName ? (other.Groups ?? []) : [];
  return (one.Groups ?? []).filter((name) => !kept.includes(name));
}

/** The groups that one deployment lets go of another's. */
function dropped(old: GuardProperties, current: GuardProperties, occasion: Occasion): Departure {
  const clusterName = old.ClusterName;
  // While any entry stays, a group that stops matching keeps its hooks and our rights until it is idle.
  const losesEntries = old.ByTag && !(current.ByTag && current.ClusterName === clusterName);
  const groups = async (signal: AbortSignal): Promise<Group[]> => [
    ...(await readGroups(groupsOnlyIn(old, current), signal)),
    ...(losesEntries ? await groupsByTag(clusterName, signal) : []),
  ];
  return { clusterName, groups, occasion };
}

/** An update that only drops groups must go through while the cluster is down. With no group, no hook is at stake. */
function needsPreflight(next: GuardProperties, old?: GuardProperties): boolean {
  const appGroups = (properties?: GuardProperties): number => Number(properties?.AppGroups ?? 0);
  if (!next.Groups?.length && appGroups(next) === 0 && !next.ByTag) return false;
  const gainsGroups =
    groupsOnlyIn(next, old).length > 0 || appGroups(next) > appGroups(old) || (next.ByTag && !old?.ByTag);
  return Boolean(gainsGroups) || next.ClusterName !== old?.ClusterName || !isDeepStrictEqual(next.Access, old.Access);
}

function preflightGuard(request: Request): CustomResource {
  const next = request.ResourceProperties;
  const old = request.RequestType === 'Update' ? request.OldResourceProperties : undefined;
  const physicalId = idOf(next);
  return {
    physicalId,
    async apply(signal) {
      // This is the rollback of an update that we refused, and refusing it too would leave the stack stuck.
      if (request.RequestType === 'Update' && request.PhysicalResourceId === physicalId) return;
      if (!next.ByTag && old?.ByTag) await requireNoHandover(next.ClusterName, groupsOnlyIn(next, old), signal);
      if (needsPreflight(next, old)) await preflight(next.ClusterName, groupsOnlyIn(next, old), signal);
      // A dropped group's hooks go in the clean-up, where a failure rolls nothing back. So the refusal comes here.
      if (old) await release(dropped(old, next, 'update'), signal);
    },
    attributes: async (signal) => ({ Warnings: await warnOfOtherHooks(next, signal) }),
    remove: (signal) => tidyUp(next, signal),
  };
}

/** The function's environment is that of the latest deployment, so it tells a stack's deletion from a clean-up. */
function removalGuard({ ResourceProperties: own }: Request): CustomResource {
  const deployed = { ClusterName: ourCluster(), Groups: managedNames(), ByTag: selectsByTag() ? 'true' : undefined };
  const isCleanUp = idOf(own) !== idOf(deployed);
  const all: Departure = { clusterName: own.ClusterName, groups: managedGroups, occasion: 'deletion' };
  const departure = isCleanUp ? dropped(own, deployed, 'clean-up') : all;
  const remove = (signal: AbortSignal): Promise<void> => release(departure, signal);
  return { physicalId: idOf(own), waitsLong: isCleanUp, apply: nothing, remove };
}

/** The guard that a request is for. */
export function guardFor(request: Request): CustomResource {
  const { ResourceType: type, ResourceProperties } = request;
  if (type === GUARDS.preflight) return preflightGuard(request);
  if (type === GUARDS.removal || type === GUARDS.lastCheck) return removalGuard(request);
  const { ClusterName } = ResourceProperties;
  return { physicalId: ClusterName, apply: (signal) => checkCluster(ClusterName, signal), remove: nothing };
}
