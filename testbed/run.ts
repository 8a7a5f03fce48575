import { join } from 'node:path';
import { startCloud } from './aws/cloud.ts';
import { Faults } from './faults.ts';
import { attachCluster } from './kubernetes/cluster.ts';
import { ControlPlane } from './kubernetes/control-plane.ts';
import { startTokenWebhook } from './kubernetes/token-webhook.ts';
import { Recorder, type TimelineEntry } from './report/recorder.ts';
import type { Report } from './report/report.ts';
import type { Scenario } from './scenario/scenario.ts';
import { deploy } from './stack/deploy.ts';
import { type Assembly, synthesize } from './stack/synthesize.ts';
import { Stage } from './stage.ts';
import { Activity } from './time/activity.ts';
import { Clock } from './time/clock.ts';
import { Pacer } from './time/pacer.ts';
import { Workspace } from './workspace.ts';

/** How to follow or change a run. */
export interface RunOptions {
  /** Each stage of the set-up. */
  onProgress?(text: string): void;
  onEntry?(entry: TimelineEntry): void;
  /** Each line that a handler logs. */
  onLog?(line: string): void;
  /** Changes the stack before it is deployed, to see what a mistake in it would do. */
  tamper?(assembly: Assembly): void;
  /** Ends the run early. It then cleans up, and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

const ignore = (): void => {};

/** Runs a scenario. It takes over this thread's clock while it lasts, so a thread has one run at a time. */
export async function runScenario(scenario: Scenario, options: RunOptions = {}): Promise<Report> {
  const { onProgress = ignore, onEntry = ignore, onLog = ignore, tamper = ignore, signal } = options;
  await using resources = new AsyncDisposableStack();
  const workspace = resources.use(new Workspace());
  const clock = new Clock();
  resources.defer(clock.install());
  const activity = new Activity();
  signal?.addEventListener('abort', () => activity.fail(signal.reason));
  const recorder = new Recorder(onEntry);
  const world = { activity, recorder, faults: new Faults() };
  const cloud = await startCloud(world, scenario.config.clusterName, { clock: clock.buffer, onLog }, resources);

  onProgress('Starting etcd and the Kubernetes control plane, and synthesizing the stack');
  const controlPlane = new ControlPlane(workspace, await startTokenWebhook(world, cloud.eks, resources));
  await controlPlane.boot();
  const assembly = synthesize(scenario.config, join(workspace.directory, 'cdk.out'));
  tamper(assembly);
  const server = await controlPlane.ready((error) => activity.fail(error));
  const cluster = await attachCluster(world, server, cloud.eks, resources);
  const pacer = new Pacer(clock, activity, [cloud.lambda, cluster.settler]);
  const stage = new Stage(world, scenario, cloud, cluster);

  onProgress('Deploying the stack to the stand-in for AWS');
  stage.createGroups();
  await pacer.during(deploy(assembly, cloud));

  onProgress('Joining the nodes and starting the pods');
  const podsHaveStarted = (idle: boolean): boolean => idle && !cluster.kubelets.starting;
  await stage.joinNodes({ spare: false });
  await cluster.objects.apply(scenario.manifests);
  await pacer.runUntil(podsHaveStarted);
  await stage.joinNodes({ spare: true });
  await pacer.runUntil(podsHaveStarted);

  const zero = recorder.start();
  cluster.kubelets.scheduleExits();
  stage.play(zero);
  const { until } = scenario;
  if (until === undefined) await pacer.runUntil((idle) => idle && stage.finished);
  else await pacer.during(new Promise((resolve) => setTimeout(resolve, until)));

  const instances = [...cloud.autoScaling.instances.values()];
  return recorder.report(
    cluster.nodes.records(),
    instances.map(({ id, group, state, stale }) => ({ id, group: group.name, state, stale })),
  );
}
