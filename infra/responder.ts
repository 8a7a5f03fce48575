import { Duration, Lazy, Stack } from 'aws-cdk-lib';
import { type EventPattern, Rule } from 'aws-cdk-lib/aws-events';
import { SfnStateMachine } from 'aws-cdk-lib/aws-events-targets';
import { type IRole, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import {
  type DrainFile,
  ENV,
  hookName,
  INTERIM,
  PASS_TIMEOUT_SECONDS,
  replacesFirst,
  type Settings,
  type SettingsFile,
  type TagEntry,
  type Transition,
  type UserSteps,
} from '../functions/contract.ts';
import { drainDefinition } from '../statemachines/drain.ts';
import { EVENT_TYPES, intakeDefinition } from '../statemachines/intake.ts';
import { interruptionDefinition } from '../statemachines/interruption.ts';
import { launchDefinition } from '../statemachines/launch.ts';
import { ClusterAccess } from './cluster-access.ts';
import type { CheckedProps } from './config/schema.ts';
import { drainFileOf } from './drain-file.ts';
import { firstOutageSeconds, overtimeFloorSeconds } from './first-outage.ts';
import type { GroupRight } from './group-rights.ts';
import { Handler, type HandlerProps } from './handler.ts';
import { machine } from './machine.ts';
import { Rotation } from './rotation.ts';
import { keysByToken, type RotatedGroup, rotatesByItself, settingsFileOf } from './rotation-settings.ts';
import { hookMetadata } from './settings.ts';
import { Sweeper } from './sweeper.ts';
import { atSynth } from './tree.ts';

const HOOK_CALLS = ['autoscaling:CompleteLifecycleAction', 'autoscaling:RecordLifecycleActionHeartbeat'];

/** IAM cannot limit these to a resource. */
const READS = [
  'autoscaling:DescribeAutoScalingGroups',
  'autoscaling:DescribeAutoScalingInstances',
  'autoscaling:DescribeLifecycleHooks',
  'autoscaling:DescribeScalingActivities',
  'autoscaling:DescribeWarmPool',
  'ec2:DescribeInstances',
  'elasticloadbalancing:DescribeInstanceHealth',
  'elasticloadbalancing:DescribeLoadBalancers',
  'elasticloadbalancing:DescribeTargetGroups',
  'elasticloadbalancing:DescribeTargetHealth',
];

const DRIFT_READS = ['autoscaling:DescribeInstanceRefreshes', 'ec2:DescribeLaunchTemplates'];

/** A group that the construct manages. */
export interface ManagedGroup extends RotatedGroup {
  readonly settings: Settings;
}

/** The names of the existing groups, in an order that a change in the config's order leaves alone. */
export function sortedNames(groups: readonly ManagedGroup[]): string[] {
  return groups.flatMap(({ name }) => name ?? []).sort();
}

/** Properties of a Responder. */
export interface ResponderProps {
  readonly config: CheckedProps;
  /** For an event that carries no settings. */
  readonly defaults: Settings;
  /** Called at synth, when every group has been added. The entries with tags are among them. */
  groups(): readonly ManagedGroup[];
  readonly entries: readonly TagEntry[];
}

/** The settings of each group, at synth. */
function allSettings({ config, groups, defaults }: ResponderProps): Settings[] {
  const rules = drainFileOf(config, groups())?.rules;
  const all = groups().length > 0 ? groups().map(({ settings }) => settings) : [defaults];
  return all.map(({ drain, launch }) => ({ drain: { ...drain, rules }, launch }));
}

/** What every function that makes passes is given. */
function sharedProps(
  stack: Stack,
  { config, defaults, groups, entries }: ResponderProps,
): Omit<HandlerProps, 'bundle' | 'description'> {
  const userSteps: UserSteps = {
    beforeDrain: config.beforeDrain?.functionArn,
    afterDrain: config.afterDrain?.functionArn,
    launchCheck: config.launchCheck?.functionArn,
  };
  return {
    clusterName: config.clusterName,
    network: config,
    timeout: Duration.seconds(PASS_TIMEOUT_SECONDS),
    environment: {
      [ENV.defaultMetadata]: hookMetadata(defaults),
      [ENV.groupNames]: Lazy.string({ produce: () => stack.toJsonString(groups().flatMap(({ name }) => name ?? [])) }),
      [ENV.userSteps]: stack.toJsonString(userSteps),
      ...(entries.length > 0 && { [ENV.byTag]: '1' }),
    },
  };
}

/** Everything that answers our hooks. Hooks and groups depend on all of it, so none of it may refer to a group. */
export class Responder extends Construct {
  readonly drainMachine: StateMachine;
  readonly launchMachine: StateMachine;
  readonly interruptionMachine: StateMachine;
  readonly rotateMachine: StateMachine;
  readonly intakeMachine: StateMachine;
  /** The one role of the functions that drain, gate, sweep and guard, so that the rights which two check are those that two use. */
  readonly role: IRole;
  readonly rotatorRole: IRole;
  readonly installerRole?: IRole;
  /** What its roles need on every managed group. */
  readonly groupRights: readonly GroupRight[];
  /** The functions that drain: a launch's does so for a warming instance. */
  readonly #draining: readonly Handler[];

  constructor(scope: Construct, id: string, props: ResponderProps) {
    super(scope, id);
    const { config, entries } = props;
    const { clusterName, installRbac = true } = config;
    const shared = sharedProps(Stack.of(this), props);
    const drainFile = (): DrainFile | undefined => drainFileOf(config, props.groups());
    const ofDrains = (): SettingsFile => ({
      ...(drainFile() && { drain: drainFile() }),
      ...(entries.length > 0 && { entries }),
    });
    const drainer = new Handler(this, 'Drainer', {
      ...shared,
      settings: ofDrains,
      bundle: 'drain',
      // It spends most of its time watching pods stop, which is billed by the megabyte.
      memoryMb: 832,
      description: 'Cordons a node and evicts its pods, one pass at a time',
    });
    const { role } = drainer;
    this.role = role;
    this.#grant(drainer, config);
    const launcher = new Handler(this, 'Launcher', {
      ...shared,
      role,
      settings: ofDrains,
      bundle: 'launch',
      description: 'Checks that a new node works, one pass at a time',
    });
    this.#draining = [drainer, launcher];
    const access = new ClusterAccess(this, 'Access', {
      clusterName,
      role,
      installRbac,
      network: shared.network,
      replacesFirst: () => replacesFirst(drainFile()),
    });
    this.installerRole = access.installerRole;

    const floorSeconds = Lazy.number({ produce: () => overtimeFloorSeconds(allSettings(props)) });
    this.drainMachine = machine(
      this,
      'Drain',
      "drain: empties an instance's node, then completes its lifecycle action",
      (states) => drainDefinition(states, drainer.function, floorSeconds),
    );
    this.drainMachine.addToRolePolicy(new PolicyStatement({ actions: ['autoscaling:DescribeTags'], resources: ['*'] }));
    this.launchMachine = machine(this, 'Launch', 'launch: holds an instance until its node works', (states) =>
      launchDefinition(states, launcher.function),
    );
    this.interruptionMachine = machine(
      this,
      'Interruption',
      "interruption: empties a Spot instance's node in two minutes",
      (states) => interruptionDefinition(states, drainer.function),
    );
    const settings = (): SettingsFile => ({ ...settingsFileOf(config.rotation, props.groups()), ...ofDrains() });
    const groups = (): ManagedGroup[] => props.groups().filter(({ tags }) => !tags);
    const rotation = new Rotation(this, 'Rotation', { handler: { ...shared, settings }, config, groups });
    this.rotateMachine = rotation.machine;
    this.rotatorRole = rotation.role;
    const outageSeconds = (transition: Transition): number =>
      Lazy.number({ produce: () => firstOutageSeconds(allSettings(props), transition) });
    this.intakeMachine = machine(this, 'Intake', 'intake: starts one execution for each event', (states) =>
      intakeDefinition(states, {
        drain: this.drainMachine,
        launch: this.launchMachine,
        interruption: this.interruptionMachine,
        rotate: config.interruptions?.scheduledMaintenance ? this.rotateMachine : undefined,
        outageSeconds: { launch: outageSeconds('launch'), terminate: outageSeconds('terminate') },
      }),
    );
    this.#listen(config, entries.length > 0 ? ['', INTERIM] : ['']);
    const machines = {
      [ENV.drainMachine]: this.drainMachine,
      [ENV.launchMachine]: this.launchMachine,
      [ENV.rotateMachine]: this.rotateMachine,
    };
    const sweeper = new Sweeper(this, 'Sweeper', { ...shared, role, machines, settings });
    if (config.monitoring?.alarms === false && config.monitoring.dashboard === false) {
      sweeper.function.addEnvironment(ENV.quiet, '1');
    }
    atSynth(this, () => this.#prepareRotations(sweeper, rotation.handler, settings(), props.groups()));

    this.groupRights = [
      ...[role, this.drainMachine, this.launchMachine].map((grantee) => ({ grantee, actions: HOOK_CALLS })),
      rotation.groupRight,
    ];
  }

  /** Lets a drain warn of an override. `notify` refers to no other machine, so this makes no cycle. */
  sendNoticesTo(notify: StateMachine): void {
    for (const handler of this.#draining) handler.function.addEnvironment(ENV.notifyMachine, notify.stateMachineArn);
    notify.grantStartExecution(this.role);
  }

  #prepareRotations(sweeper: Handler, rotator: Handler, file: SettingsFile, groups: readonly ManagedGroup[]): void {
    const keys = keysByToken(groups);
    const readers = [sweeper, rotator, ...(file.drain?.exceptKeys.length ? this.#draining : [])];
    for (const handler of keys.length > 0 ? readers : []) {
      handler.function.addEnvironment(ENV.settingsKeys, Stack.of(this).toJsonString(keys));
    }
    if (!rotatesByItself(file)) return;
    sweeper.function.addEnvironment(ENV.onDrift, 'true');
    sweeper.allow(DRIFT_READS, '*');
  }

  #grant(handler: Handler, config: CheckedProps): void {
    const balancers = (resource: string): string =>
      Stack.of(this).formatArn({ service: 'elasticloadbalancing', resource, resourceName: '*' });
    handler.allow(READS, '*');
    // Controllers in the cluster create these, under names and tags that we cannot know.
    handler.allow(['elasticloadbalancing:DeregisterTargets'], balancers('targetgroup'));
    handler.allow(['elasticloadbalancing:DeregisterInstancesFromLoadBalancer'], balancers('loadbalancer'));
    handler.allowUserSteps(config);
  }

  #listen({ clusterName, interruptions }: CheckedProps, hookSuffixes: string[]): void {
    const rule = (id: string, when: string, eventPattern: EventPattern): Rule =>
      new Rule(this, id, {
        description: `Starts an execution of eks-node-lifecycle when ${when}`,
        eventPattern,
        targets: [new SfnStateMachine(this.intakeMachine)],
      });
    const atHook = (transition: Transition): EventPattern => ({
      source: ['aws.autoscaling'],
      detailType: [EVENT_TYPES[transition]],
      detail: { LifecycleHookName: hookSuffixes.map((suffix) => hookName(clusterName, transition) + suffix) },
    });
    rule('Terminations', 'an instance reaches its terminate hook', atHook('terminate'));
    rule('Launches', 'an instance reaches its launch hook', atHook('launch'));
    if (interruptions?.scheduledMaintenance) {
      rule('MaintenanceNotices', 'AWS schedules maintenance of an instance', {
        source: ['aws.health'],
        detailType: [EVENT_TYPES.health],
        detail: { service: ['EC2'], eventTypeCategory: ['scheduledChange'] },
      });
    }
    if (interruptions?.spot === false) return;
    rule('SpotWarnings', 'a Spot instance is about to go', { source: ['aws.ec2'], detailType: [EVENT_TYPES.spot] });
  }
}
