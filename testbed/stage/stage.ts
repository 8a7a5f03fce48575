import type { Cloud } from '../aws/cloud.ts';
import type { Group } from '../aws/group.ts';
import type { Hook } from '../aws/lifecycle-action.ts';
import type { Cluster } from '../kubernetes/cluster.ts';
import type { StackSource } from '../scenario/release.ts';
import type { Scenario } from '../scenario/schema.ts';
import { Stack } from '../stack/stack.ts';
import type { Assembly } from '../stack/synthesize.ts';
import type { World } from '../world.ts';
import { Agenda } from './agenda.ts';
import { Boots } from './boots.ts';
import { Deployments } from './deployments.ts';

/** What a run is made of. */
export interface StageParts {
  readonly world: World;
  readonly scenario: Scenario;
  readonly cloud: Cloud;
  readonly cluster: Cluster;
  synthesize(source: StackSource): Assembly;
}

/** Everything that a scenario's steps act on. */
export interface Stage extends StageParts {
  readonly agenda: Agenda;
  readonly boots: Boots;
  readonly stack: Stack;
  readonly deployments: Deployments;
}

/** Ties the AWS side of a run to its Kubernetes side. */
export function createStage(parts: StageParts): Stage {
  const { world, cloud, cluster } = parts;
  const agenda = new Agenda(world.activity);
  const boots = new Boots(cloud.autoScaling, cluster.nodes, agenda);
  return { ...parts, agenda, boots, stack: new Stack(world, cloud), deployments: new Deployments(world, agenda) };
}

/** Whether the timeline is done, and nothing is open, running or starting. Sweeps do not count. */
export function isFinished({ agenda, cloud, cluster }: Stage): boolean {
  const { autoScaling, stepFunctions } = cloud;
  return (
    agenda.empty &&
    autoScaling.waits.actions.size === 0 &&
    stepFunctions.running.length === 0 &&
    !cluster.kubelets.starting
  );
}

/** The hooks of a group that are the product's. */
export function ownHooks({ scenario }: Stage, { name, hooks }: Group): Hook[] {
  const theirs = scenario.otherHooks.filter(({ group = scenario.firstGroup }) => group === name);
  return [...hooks.values()].filter((hook) => !theirs.some((other) => other.name === hook.LifecycleHookName));
}
