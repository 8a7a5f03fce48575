// The custom resources that make a run part of a deployment, and take the hooks away with the stack.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CloudFormationCustomResourceEvent } from 'aws-lambda';
import { allGroups, hooksOf } from '../aws/index.ts';
import { AWS_ADVICE } from '../deployment/cluster-check.ts';
import type { CustomResource } from '../deployment/custom-resource.ts';
import { sentenceOnOtherDrainers } from '../deployment/other-hooks.ts';
import { NotYet, persist } from '../deployment/persist.ts';
import { CLEARING_ADVICE } from '../deployment/tidy-up.ts';
import { BY_TAG_RESOURCES, clip, counted, type GuardProperties, hookName, listSome, matches } from '../model/index.ts';
import type { Selection } from '../policy/by-tag/visits.ts';
import { abortWithin, ourSelection, warnOf } from '../runtime/index.ts';
import { isStacksMetadata } from '../state/settings.ts';
import { reconcile } from './reconcile.ts';
import type { Findings, Haste } from './run.ts';

/** A run that the deleted schedule started may have queued for a minute, runs for another, and may put hooks back. */
const LAST_RUN_MS = 120_000;
/** Of the function's 14 minutes, how long open drains are waited for, and Nodes that cannot be cleared. */
const [PATIENCE_MS, CLEARING_MS] = [10 * 60_000, 150_000];
/** Of a request's 4.5 minutes, how long a deployment adds hooks. The schedule does the rest. */
const ADDING_MS = 210_000;

/** A drain looks every 2 minutes at least, and needs our rights to learn that it was cut short. They go after this resource. */
const NOTICING_MS = 140_000;

const REMOVAL_ADVICE = 'Delete the stack again later. An update goes on, and deletes the hooks regardless.';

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
  return persist(signal, explain, async (now) => {
    const findings = await reconcile(
      { ...selection, haste: 'none', suspects: new Set([...gained, ...(dropped ?? [])]) },
      now,
      abortWithin(ADDING_MS, signal),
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

/** Gives a function that takes our hooks from every group, and fails unless they are gone when its signal aborts. */
function remover(clusterName: string, clearing: AbortSignal): (haste: Haste, signal: AbortSignal) => Promise<Findings> {
  let suspects: Set<string> | undefined;
  return (haste, signal) =>
    persist(signal, explain, async (now) => {
      // A tool may have erased our tag since the last run.
      suspects ??= await matchingNames(signal);
      const findings = await reconcile({ clusterName, names: [], entries: [], haste, suspects }, now, signal, signal);
      const { waits, faults, unvisited, uncleared } = findings;
      const left = [
        ...waits.values(),
        ...faults.values(),
        ...unvisited.map((name) => `There was no time for group ${name}.`),
      ];
      if (haste !== 'all' && !clearing.aborted) left.push(...uncleared.values());
      if (left.length > 0) throw new NotYet(`${listSome(left)} ${REMOVAL_ADVICE}`);
      return findings;
    });
}

/** Waits for what is open, and then refuses. In a stack's deletion that keeps the hooks, and all that answers them. */
async function removeWhenIdle(clusterName: string, signal: AbortSignal): Promise<void> {
  const [remove, lastRun] = [remover(clusterName, AbortSignal.abort()), sleep(LAST_RUN_MS)];
  await remove('launches', signal);
  await lastRun;
  await remove('launches', signal);
}

/** After a refusal in an update's clean-up or a rollback, which go on regardless. Nothing could answer a hook that stayed. */
async function removeRegardless(clusterName: string, signal: AbortSignal): Promise<void> {
  const remove = remover(clusterName, AbortSignal.timeout(CLEARING_MS));
  await remove('launches', abortWithin(PATIENCE_MS, signal)).catch((error) =>
    warnOf('Some hooks are still there', error),
  );
  const { uncleared, cutShort } = await remove('all', signal);
  if (cutShort.size > 0) await sleep(NOTICING_MS, undefined, { signal }).catch(() => {});
  const sentences = [
    cutShort.size > 0 && `The hooks had to go while a drain was open on ${listSome([...cutShort])}, so check its pods.`,
    uncleared.size > 0 && `${listSome([...uncleared.values()])} ${CLEARING_ADVICE}`,
  ];
  if (sentences.some(Boolean)) throw new Error(sentences.filter(Boolean).join(' '));
}

/** The resource that a request is for. What the function selects comes from its deployment, and never from the request. */
export function hooksResource(request: CloudFormationCustomResourceEvent<GuardProperties>): CustomResource {
  const { ClusterName, Groups = [] } = request.ResourceProperties;
  const common = { physicalId: ClusterName, waitsLong: request.RequestType === 'Delete' };
  if (request.ResourceType === BY_TAG_RESOURCES.leftovers) {
    return { ...common, apply: async () => {}, remove: (signal) => removeRegardless(ClusterName, signal) };
  }
  const old = request.RequestType === 'Update' ? request.OldResourceProperties.Groups : undefined;
  const [gained, dropped] = [
    Groups.filter((name) => !old?.includes(name)),
    old?.filter((name) => !Groups.includes(name)),
  ];
  let Summary = '';
  return {
    ...common,
    async apply(signal) {
      Summary = await apply(gained, dropped, signal);
    },
    attributes: async () => ({ Summary }),
    remove: (signal) => removeWhenIdle(ClusterName, signal),
  };
}
