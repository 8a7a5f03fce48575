// The last step of a removal. It comes after the hooks have gone, so that no new drain can undo it.
import { randomUUID } from 'node:crypto';
import { membersOf, readGroups } from '../aws/groups.ts';
import { startExecution } from '../aws/step-functions.ts';
import type { Group, GuardProperties } from '../model/index.ts';
import { describeError, ENV, isDeparting, isServing, ROTATION_TAGS } from '../model/index.ts';
import { abortWithin, environment, hasOurHooks, logger } from '../runtime/index.ts';
import { executionName } from '../state/execution-names.ts';
import { CLEARING_ADVICE, clearNodes } from './clear-nodes.ts';
import { AWS_ADVICE } from './cluster-check.ts';
import { NotYet, persist } from './persist.ts';
import { release } from './release.ts';

/** How long a step is tried whose failure harms no workload, and so must not hold up a removal. */
const BRIEF_MS = 20_000;

function warnOf(error: unknown): void {
  logger.warn('The removal may have left something behind', { reason: describeError(error) });
}

/** Those of some groups that have lost our hooks, and whether any has an instance that is yet to enter service. */
async function letGo(
  { ClusterName, Groups = [] }: GuardProperties,
  signal: AbortSignal,
): Promise<{ names: string[]; anyReturning: boolean }> {
  const found = { names: [] as string[], anyReturning: false };
  for (const group of await readGroups(Groups, signal)) {
    if (await hasOurHooks(group.name, ClusterName, signal)) continue;
    found.names.push(group.name);
    found.anyReturning ||= (await membersOf(group, signal)).some((it) => !isServing(it) && !isDeparting(it));
  }
  return found;
}

/** Removes the one tag that outlasts a rotation. Only a rotation's role may do that. */
function haveTemplatesForgotten(names: readonly string[], signal: AbortSignal): Promise<void> {
  const unique = randomUUID();
  const isTagged = ({ tags }: Group): boolean => ROTATION_TAGS.tried in tags;
  return persist(signal, String, async () => {
    const forget = (await readGroups(names, signal)).filter(isTagged).map(({ name }) => name);
    if (forget.length === 0) return;
    await startExecution(environment(ENV.rotateMachine), executionName('forget', unique), { forget }, signal);
    throw new NotYet(`The tag ${ROTATION_TAGS.tried} is still on ${forget.join(', ')}.`);
  });
}

/** A cluster that does not answer fails the removal only where an instance could come back cordoned. */
async function clearCluster(clusterName: string, anyReturning: boolean, signal: AbortSignal): Promise<void> {
  const patience = AbortSignal.timeout(BRIEF_MS);
  const explain = (fault: string): string =>
    `Could not take our cordons off the Nodes of cluster ${clusterName} (${fault}). ${CLEARING_ADVICE}`;
  const attempt = (now: number): Promise<void> =>
    clearNodes(clusterName, now, signal).catch((error: unknown) => {
      if (error instanceof NotYet || anyReturning || !patience.aborted) throw error;
      warnOf(error);
    });
  await persist(signal, explain, attempt);
}

/** Undoes what we did to the groups of an earlier deployment that have lost our hooks, and to their Nodes. */
export async function tidyUp(earlier: GuardProperties, signal: AbortSignal): Promise<void> {
  const { ClusterName: clusterName, AppGroups = '0' } = earlier;
  const explain = (fault: string): string => `Could not read the groups (${fault}). ${AWS_ADVICE} ${CLEARING_ADVICE}`;
  const { names, anyReturning } = await persist(signal, explain, () => letGo(earlier, signal));
  if (names.length === 0 && AppGroups === '0') return;

  // A rotation may have begun just as the hooks went. It stops by itself, and needs its rights to put the group back.
  await release({ clusterName, groups: () => readGroups(names, signal), occasion: 'clean-up' }, signal);
  await haveTemplatesForgotten(names, abortWithin(BRIEF_MS, signal)).catch(warnOf);
  await clearCluster(clusterName, anyReturning, signal);
}
