// The custom resource that makes a run part of a deployment, and takes the hooks away with the stack.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CloudFormationCustomResourceEvent } from 'aws-lambda';
import { allGroups, hooksOf } from '../aws/index.ts';
import { AWS_ADVICE } from '../deployment/cluster-check.ts';
import type { CustomResource } from '../deployment/custom-resource.ts';
import { sentenceOnOtherDrainers } from '../deployment/other-hooks.ts';
import { NotYet, persist } from '../deployment/persist.ts';
import { CLEARING_ADVICE } from '../deployment/tidy-up.ts';
import { clip, counted, type GuardProperties, hookName, listSome, matches } from '../model/index.ts';
import type { Selection } from '../policy/by-tag/visits.ts';
import { abortWithin, logger, ourSelection, warnOf } from '../runtime/index.ts';
import { isStacksMetadata } from '../state/settings.ts';
import { reconcile } from './reconcile.ts';
import type { Findings, Haste, Task } from './run.ts';

/** A run that the deleted schedule started may have queued for a minute, runs for another, and may put hooks back. */
const LAST_RUN_MS = 120_000;
/** Of the function's 14 minutes, how long open drains are waited for, and Nodes that cannot be cleared. */
const [PATIENCE_MS, CLEARING_MS] = [10 * 60_000, 150_000];
/** Of a request's 4.5 minutes, how long a deployment adds hooks. The schedule does the rest. */
const ADDING_MS = 210_000;

const explain = (fault: string): string => `Could not look after the groups that match (${fault}). ${AWS_ADVICE}`;

function summaryOf({ selected, problems, faults, otherDrainers }: Findings, { entries }: Selection): string {
  const idle = entries.filter(({ tags }) => !selected.some(({ group }) => matches(tags, group.tags)));
  const describe = ({ tags }: (typeof entries)[number]): string =>
    Object.entries(tags)
      .map((tag) => tag.join('='))
      .join(',');
  const sentences = [
    `${counted(selected.length, 'group')} selected${selected.length > 0 ? `: ${listSome(selected.map(({ group }) => group.name))}` : ''}.`,
    idle.length > 0 && `No group is selected by ${listSome(idle.map(describe))}.`,
    listSome([...problems.values(), ...faults.values()]),
  ];
  return [clip(sentences.filter(Boolean).join(' '), 1200), sentenceOnOtherDrainers(otherDrainers)]
    .filter(Boolean)
    .join(' ');
}

/** Whether a group's usual hooks are there and not the stack's, so that CloudFormation could not create them. */
async function isInTheWay(group: string, clusterName: string, signal: AbortSignal): Promise<boolean> {
  const names = [hookName(clusterName, 'terminate'), hookName(clusterName, 'launch')];
  return (await hooksOf(group, signal)).some(
    ({ name, metadata }) => names.includes(name) && !isStacksMetadata(metadata),
  );
}

/**
 * A deployment waits for the groups whose hooks CloudFormation is about to create or delete. The first one is not told
 * which it has dropped, and proves our rights, so it waits for all.
 */
async function apply(
  gained: readonly string[],
  dropped: readonly string[] | undefined,
  signal: AbortSignal,
): Promise<string> {
  const selection = ourSelection();
  const stop = abortWithin(ADDING_MS, signal);
  return persist(signal, explain, async (now) => {
    const findings = await reconcile(
      { ...selection, haste: 'none', suspects: new Set([...gained, ...(dropped ?? [])]) },
      now,
      stop,
      signal,
    );
    const { faults, waits, unvisited } = findings;
    for (const name of [...gained, ...(dropped ?? faults.keys())]) {
      const trouble =
        faults.get(name) ?? (unvisited.includes(name) ? `There was no time for group ${name}.` : undefined);
      if (trouble) throw new NotYet(`${trouble} Deploy again.`);
      if (gained.includes(name) && waits.has(name) && (await isInTheWay(name, selection.clusterName, signal))) {
        throw new NotYet(`${waits.get(name)} Deploy again when that has ended.`);
      }
    }
    return summaryOf(findings, selection);
  });
}

async function matchingNames(signal: AbortSignal): Promise<Set<string>> {
  const { entries } = ourSelection();
  const matching = (await allGroups(signal)).filter((group) => entries.some(({ tags }) => matches(tags, group.tags)));
  return new Set(matching.map(({ name }) => name));
}

/** In an update's clean-up a failure stops nothing, and would leave hooks that nothing answers. So in the end they go regardless. */
async function remove(clusterName: string, signal: AbortSignal): Promise<void> {
  let suspects: Set<string> | undefined;
  const clearing = AbortSignal.timeout(CLEARING_MS);
  const attempt = (haste: Haste, within: AbortSignal): Promise<Findings> =>
    persist(within, explain, async (now) => {
      // A tool may have erased our tag since the last run.
      suspects ??= await matchingNames(within);
      const task: Task = { clusterName, names: [], entries: [], haste, suspects };
      const findings = await reconcile(task, now, within, within);
      const { waits, faults, unvisited, uncleared } = findings;
      const left = [
        ...waits.values(),
        ...faults.values(),
        ...unvisited.map((name) => `There was no time for group ${name}.`),
      ];
      if (haste !== 'all' && !clearing.aborted) left.push(...uncleared.values());
      if (left.length > 0)
        throw new NotYet(`${listSome(left)} Delete our hooks from it, or it holds each instance for 30 minutes.`);
      return findings;
    });
  const lastRun = sleep(LAST_RUN_MS);
  const patience = abortWithin(PATIENCE_MS, signal);
  const politely = (): Promise<unknown> =>
    attempt('launches', patience).catch((error) => warnOf('Some hooks are still there', error));
  await politely();
  await lastRun;
  await politely();
  const { uncleared } = await attempt('all', signal);
  if (uncleared.size === 0) return;
  logger.error('Some Nodes are not cleared', { groups: [...uncleared.keys()] });
  throw new Error(`${listSome([...uncleared.values()])} ${CLEARING_ADVICE}`);
}

/** The resource that a request is for. What the function selects comes from its deployment, and never from the request. */
export function hooksResource(request: CloudFormationCustomResourceEvent<GuardProperties>): CustomResource {
  const { ClusterName, Groups = [] } = request.ResourceProperties;
  const old = request.RequestType === 'Update' ? request.OldResourceProperties.Groups : undefined;
  const [gained, dropped] = [
    Groups.filter((name) => !old?.includes(name)),
    old?.filter((name) => !Groups.includes(name)),
  ];
  let Summary = '';
  return {
    physicalId: ClusterName,
    waitsLong: request.RequestType === 'Delete',
    async apply(signal) {
      Summary = await apply(gained, dropped, signal);
    },
    attributes: async () => ({ Summary }),
    remove: (signal) => remove(ClusterName, signal),
  };
}
