// `plan`: reads the cluster, asks the API server, and prints what the policy makes of it.
import type { Command } from 'commander';
import type { Cluster } from '../../functions/kubernetes/cluster.ts';
import { OverviewClient } from '../../functions/kubernetes/overview.ts';
import { DEFAULT_SETTINGS, type DrainSettings, listSome, type Node } from '../../functions/model/index.ts';
import { isHarmful, type NodePlan, planDrains, startOf } from '../../functions/policy/plan/index.ts';
import { InputError } from '../../infra/config/input-error.ts';
import { withCluster } from '../cluster.ts';
import { type KubeOptions, readKubeContext } from '../kubeconfig.ts';
import { FAILED, printResult } from '../output.ts';
import { DryRunner } from './dry-runs.ts';
import { formatPlan } from './format.ts';
import { batchesOf, type Choice, readChoice } from './nodes.ts';
import type { Configured } from './settings.ts';

/** The options of `plan`. */
export interface PlanOptions extends KubeOptions {
  readonly selector?: string;
  readonly all?: boolean;
  readonly config?: string;
  readonly group?: string;
}

/** What the command prints. `notes` say what it could not ask, or had to assume. */
export interface PlanResult {
  readonly nodes: readonly NodePlan[];
  readonly notes: readonly string[];
}

function notesOnNeighbours(batches: readonly (readonly Node[])[], nodes: readonly Node[]): string[] {
  const open = nodes.filter(({ ready, unschedulable }) => ready && !unschedulable);
  const isLast = batches.some((leaving) => open.every((node) => leaving.includes(node)));
  const cordoned = nodes.filter((node) => node.unschedulable && batches.some((leaving) => !leaving.includes(node)));
  const names = listSome(cordoned.map(({ name }) => name));
  return [
    isLast ? 'No other Node takes pods now. The plan assumes that one joins before any pod is evicted.' : [],
    names
      ? `These Nodes are cordoned, and their pods are taken to stay: ${names}. Name those that go at the same time.`
      : [],
  ].flat();
}

/** Plans the drains of some Nodes of a cluster. */
async function planCluster(
  choice: Choice,
  settings: DrainSettings,
  cluster: Cluster,
  lists: OverviewClient,
): Promise<PlanResult> {
  const nodes = await lists.nodes();
  const batches = batchesOf(choice, nodes);
  const withClaims = [settings, ...(settings.rules ?? [])].some(({ replaceFirst }) => replaceFirst);
  const [rest, rules] = await Promise.all([lists.rest({ withClaims }), lists.admissionRules()]);
  const startedAt = startOf(rest, Date.now());

  const dryRuns = new DryRunner(cluster, rules);
  await dryRuns.askAbout(batches.flat(), rest.pods, startedAt);
  const plan = () => planDrains(batches, { ...rest, nodes, dryRuns }, settings, startedAt);
  // What a drain would release and delete is known only from its plan, and a refusal changes that.
  let planned = plan();
  await dryRuns.askToRelease(planned.releases);
  if (dryRuns.releases.size > 0) planned = plan();
  await dryRuns.askToDelete(planned.deletes);
  if (dryRuns.deletes.size > 0) planned = plan();
  const unlisted = lists.unlisted.toSorted().join(', ');
  const notes = [
    ...dryRuns.notes(),
    ...(unlisted ? [`Could not list ${unlisted}, so the plan takes no account of them.`] : []),
    ...notesOnNeighbours(batches, nodes),
  ];
  return { nodes: planned.nodes, notes };
}

/** Runs `plan`, with the default settings unless a config file has given others. */
export async function runPlan(
  names: readonly string[],
  options: PlanOptions,
  command: Command,
  configured?: Configured,
): Promise<void> {
  const choice = readChoice(names, options);
  if (options.group && !configured) throw new InputError('--group names a group of a config file. Give --config too.');
  const { settings = DEFAULT_SETTINGS.drain, notes = [] } = configured ?? {};
  const found = await withCluster(readKubeContext(options), (cluster, connection) =>
    planCluster(choice, settings, cluster, new OverviewClient(connection)),
  );
  const result = { ...found, notes: [...found.notes, ...notes] };
  printResult(command, result, formatPlan(result, { each: options.all === true, width: process.stdout.columns }));
  if (result.nodes.some(isHarmful)) process.exitCode = FAILED;
}
