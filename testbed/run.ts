import { InputError } from '../infra/config/input-error.ts';
import { startCloud } from './aws/cloud.ts';
import { isStale, tagsOf } from './aws/group.ts';
import { type AccountAccess, visitAccount } from './aws/visit.ts';
import { attachCluster } from './kubernetes/cluster.ts';
import { recordCapacity } from './report/capacity.ts';
import { formatSeconds } from './report/format.ts';
import type { TimelineEntry } from './report/recorder.ts';
import type { Report, WarningRecord } from './report/report.ts';
import { Rig } from './rig.ts';
import type { Scenario } from './scenario/schema.ts';
import { prepareAssemblies } from './stack/assemblies.ts';
import type { Replays } from './stack/replays.ts';
import type { Shortcut } from './stack/stack.ts';
import type { Assembly } from './stack/synthesize.ts';
import { createAccount, createInstances, joinNodes, setAges } from './stage/set-up.ts';
import { createStage, isFinished, type Stage } from './stage/stage.ts';
import { playTimeline } from './stage/timeline.ts';
import { warnOfShortfalls } from './stage/warnings.ts';
import { Clock } from './time/clock.ts';
import { Pacer } from './time/pacer.ts';
import { createWorld } from './world.ts';

/** How long before `startsAt` the set-up begins. */
const SET_UP_MS = 3600_000;

/** The cluster's endpoint as the product sees it, and a token that may do anything there. */
export interface ClusterAccess {
  readonly url: string;
  readonly certificate: string;
  readonly token: string;
}

/** How to follow or change a run. */
export interface RunOptions {
  /** Each stage of the set-up. */
  onProgress?(text: string): void;
  /** Each warning that the set-up gives, before time zero. */
  onWarning?(warning: WarningRecord): void;
  onEntry?(entry: TimelineEntry): void;
  /** Each line that a handler logs. */
  onLog?(line: string): void;
  /** Changes the stack before it is deployed, to see what a mistake in it would do. */
  tamper?(assembly: Assembly): void;
  /** Another client's work, once the pods are up and before time zero. */
  beforehand?(cluster: ClusterAccess): Promise<unknown>;
  /** A control plane that outlives the run. Without one, the run starts and stops its own. */
  readonly rig?: Rig;
  /** The clock makes no jump after time zero, and functions start with no compile cache. */
  readonly realSpeed?: boolean;
  /** A function, by part of its name, of which some sandboxes are warm at time zero. */
  readonly warm?: { readonly name: string; readonly count: number };
  /** Another client's work, from time zero. The run waits for it, and reports its requests under the caller `unknown`. */
  alongside?(cluster: ClusterAccess): Promise<unknown>;
  /** An operator's work in the account, from time zero. The run waits for it, and the clock jumps only when it asks. */
  inAccount?(account: AccountAccess, cluster: ClusterAccess): Promise<unknown>;
  /** Ends the run early. It then cleans up, and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

const ignore = (): void => {};

/** The stack comes first, on empty groups, as one that was deployed long before the scenario's instances. */
async function deployStack(stage: Stage, pacer: Pacer, assembly: Assembly, replays?: Replays): Promise<void> {
  const { scenario, world } = stage;
  createAccount(stage);
  // With `installRbac: false` the user applies the role before deploying.
  const rbac = scenario.manifests.filter(({ kind }) => kind.startsWith('ClusterRole'));
  await stage.cluster.objects.apply(rbac);

  const { config, release, groups, otherHooks, accessEntryDelay } = scenario;
  const setting = [assembly.commit, release?.config, config.installRbac, rbac, groups, otherHooks, accessEntryDelay];
  const shortcut: Shortcut | undefined =
    replays && ((given, create) => replays.create([given, setting], world, create));
  const { status, reason } = await pacer.during(stage.stack.deploy(assembly, shortcut));
  if (status !== 'CREATE_COMPLETE') throw new InputError(`The stack could not be deployed. ${reason}`);
  stage.cloud.lambda.coolDown();
}

async function startWorkloads(stage: Stage, pacer: Pacer): Promise<void> {
  const { cluster, scenario } = stage;
  const podsHaveStarted = (idle: boolean): boolean => idle && !cluster.kubelets.starting;
  createInstances(stage);
  await joinNodes(stage, { spare: false });
  await cluster.objects.apply(scenario.manifests);
  await pacer.runUntil(podsHaveStarted);
  if (!scenario.instances.some(({ spare }) => spare)) return;
  await joinNodes(stage, { spare: true });
  await pacer.runUntil(podsHaveStarted);
}

async function waitForStart(startsAt: number, pacer: Pacer): Promise<void> {
  const leftMs = startsAt - Date.now();
  if (leftMs < 0) throw new InputError('With startsAt, the stack and the pods must be up within an hour');
  await pacer.during(new Promise((resolve) => setTimeout(resolve, leftMs)));
}

async function play(stage: Stage, pacer: Pacer, realSpeed: boolean): Promise<Report> {
  const { world, scenario, cloud, cluster } = stage;
  const zero = world.recorder.start();
  setAges(stage, zero);
  recordCapacity(world.recorder, cloud.autoScaling, cluster.view);
  cluster.kubelets.scheduleExits();
  cloud.bus.startSchedules();
  playTimeline(stage, zero);

  const { until, patience, timeline } = scenario;
  let timeIsUp = false;
  const end = (): void => {
    timeIsUp = true;
  };
  setTimeout(end, until ?? (timeline.at(-1)?.at ?? 0) + patience);
  const isOver = (idle: boolean): boolean => timeIsUp || (until === undefined && idle && isFinished(stage));
  await (realSpeed ? pacer.runAtRealSpeed(() => isOver(!world.activity.busy)) : pacer.runUntil(isOver));

  const endless = timeIsUp && until === undefined;
  const { instances, groups } = cloud.autoScaling;
  return world.recorder.report({
    nodes: cluster.nodes.records(),
    instances: [...instances.values()].map((instance) => {
      const { id, group, zone, state, version, power } = instance;
      return { id, group: group.name, zone, state, version, stale: isStale(instance), power };
    }),
    groups: [...groups.values()].map((group) => ({
      name: group.name,
      desired: group.desired,
      max: group.max,
      suspended: [...group.suspended].sort(),
      tags: tagsOf(group),
      hooks: [...group.hooks.keys()].sort(),
    })),
    problems: [
      ...world.triggers.missed,
      ...(endless ? [`the run had not ended ${formatSeconds(patience / 1000)} after its last step`] : []),
    ],
  });
}

/** Runs a scenario. It takes over this thread's clock while it lasts, so a thread has one run at a time. */
export async function runScenario(scenario: Scenario, options: RunOptions = {}): Promise<Report> {
  const {
    onProgress = ignore,
    onEntry = ignore,
    onLog = ignore,
    tamper,
    realSpeed = false,
    alongside,
    signal,
  } = options;
  await using resources = new AsyncDisposableStack();
  const rig = options.rig ?? resources.use(new Rig());
  // Before the clock is installed, since a build takes real time and is no part of the run.
  const synthesize = await prepareAssemblies(scenario, rig, { onProgress, tamper, signal });
  signal?.throwIfAborted();
  const { startsAt } = scenario;
  const clock = startsAt === undefined ? new Clock() : Clock.startingAt(startsAt - SET_UP_MS);
  resources.defer(clock.install());
  const world = createWorld(onEntry);
  const { activity, recorder } = world;
  signal?.addEventListener('abort', () => activity.fail(signal.reason));
  const host = { clock: clock.buffer, onLog, compileCache: realSpeed ? undefined : rig.compileCache };
  const cloud = await startCloud(world, scenario.config.clusterName, host, resources);

  onProgress('Starting etcd and the Kubernetes control plane, and synthesizing the stack');
  await rig.prepare({
    onExit: (error) => activity.fail(error),
    authenticate(token) {
      const verdict = cloud.eks.authenticate(token);
      if (!('error' in verdict)) return verdict;
      recorder.sayOnce('EKS', `refuses a token: ${verdict.error}`);
      return undefined;
    },
  });
  const assembly = synthesize(scenario);
  const server = await rig.ready();
  const cluster = await attachCluster(world, server, cloud.eks, resources);
  const pacer = new Pacer(clock, activity, [cloud.lambda, cluster.settler]);
  const stage = createStage({ world, scenario, cloud, cluster, synthesize });

  onProgress('Deploying the stack to the stand-in for AWS');
  await deployStack(stage, pacer, assembly, tamper ? undefined : options.rig?.replays);
  onProgress('Joining the nodes and starting the pods');
  await startWorkloads(stage, pacer);
  await warnOfShortfalls(stage);
  for (const warning of recorder.warnings) options.onWarning?.(warning);
  resources.defer(() => recorder.stop());
  if (cloud.eks.endpoint) await options.beforehand?.({ ...cloud.eks.endpoint, token: server.adminToken });
  if (startsAt !== undefined) await waitForStart(startsAt, pacer);
  if (options.warm) await cloud.lambda.warmUp(options.warm.name, options.warm.count);
  const report = play(stage, pacer, realSpeed);
  if (alongside && cloud.eks.endpoint)
    stage.agenda.include(alongside({ ...cloud.eks.endpoint, token: server.adminToken }));
  const { inAccount } = options;
  const access = cloud.eks.endpoint && { ...cloud.eks.endpoint, token: server.adminToken };
  if (inAccount && access) stage.agenda.include(visitAccount(world, cloud, (account) => inAccount(account, access)));
  return await report;
}
