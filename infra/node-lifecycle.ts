import { Annotations, type Duration, Stack, Token } from 'aws-cdk-lib';
import { CfnAutoScalingGroup, type IAutoScalingGroup } from 'aws-cdk-lib/aws-autoscaling';
import type { IAlarm, Metric, MetricOptions } from 'aws-cdk-lib/aws-cloudwatch';
import { Connections, type IConnectable } from 'aws-cdk-lib/aws-ec2';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import type { IStateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct, type IConstruct } from 'constructs';
import { DEFAULT_SETTINGS, replacesFirst, type Settings } from '../functions/contract.ts';
import { ByTag } from './by-tag.ts';
import { clusterNameOf, isSameCluster, requireUsable } from './cluster.ts';
import { CommonSettings } from './common-settings.ts';
import { metadataProblem } from './config/contradictions.ts';
import { groupNamesProblem } from './config/group-names.ts';
import { InputError } from './config/input-error.ts';
import { placeOf } from './config/places.ts';
import type { CheckedProps } from './config/schema.ts';
import { parseGroupOptions, parseProps } from './config/schema.ts';
import { UNLIMITED } from './config/values.ts';
import { writtenArns } from './config/written-arns.ts';
import { drainFileOf, reversesReplaceFirstOf } from './drain-file.ts';
import { Group, type GroupProps } from './group.ts';
import { grantByName, grantByTag, roomBeside } from './group-rights.ts';
import { Guards } from './guards.ts';
import { requireAfter } from './layout.ts';
import { type MetricSource, metricsOf, outcomeMetric } from './monitoring/metrics.ts';
import { Monitoring } from './monitoring/monitoring.ts';
import { acknowledgeExceptions } from './nag.ts';
import { setUpNetwork } from './network.ts';
import type { GroupOptions } from './options.ts';
import { order } from './order.ts';
import { addCommandOutputs, addRoleOutputs, addWarningsOutput } from './outputs.ts';
import type { NodeLifecycleOptions, NodeLifecycleProps } from './props.ts';
import { rbacObjects } from './rbac.ts';
import { type ManagedGroup, Responder } from './responder.ts';
import { keysByToken } from './rotation-settings.ts';
import { claimsOfProps, SamePlace } from './same-place.ts';
import { hookMetadata, withOptions } from './settings.ts';
import { tagEntriesOf } from './tag-entries.ts';
import { requireRoomInTemplate } from './template-limits.ts';
import { atSynth } from './tree.ts';

/**
 * Drains an EKS node before EC2 Auto Scaling removes its instance, and lets an instance into service only once its node
 * works. Use one for each cluster.
 */
export class NodeLifecycle extends Construct implements IConnectable {
  /** As `drain.timeout`: honour refusals until the deadline. */
  static readonly UNLIMITED: Duration = UNLIMITED;

  /** The machine that drains. Its executions are named after their instances. */
  readonly drainMachine: IStateMachine;

  /** The machine that holds a new instance until its node works. */
  readonly launchMachine: IStateMachine;

  /** The machine that drains a Spot instance in its last two minutes. */
  readonly interruptionMachine: IStateMachine;

  /** The machine that replaces nodes. Start it with `{}` for the stale nodes of every managed group. */
  readonly rotateMachine: IStateMachine;

  /**
   * The ClusterRole and its binding as JSON, for `kubectl apply` when `installRbac` is false. With `replaceFirst` it has
   * the admission policy too, so read it after adding a group that asks for that.
   */
  readonly rbacManifest: string;

  /** Every alarm, for your own actions or a composite alarm. Empty when `monitoring.alarms` is false. */
  readonly alarms: IAlarm[];

  /** The role that drains and gates launches. It calls your steps, so name it in their resource policies. */
  readonly drainerRole: IRole;

  /** The role that rotates. It calls your steps too, and it alone resizes groups. */
  readonly rotatorRole: IRole;

  /** The role that installs the ClusterRole, as a cluster administrator. Absent when `installRbac` is false. */
  readonly installerRole?: IRole;

  /** The role that publishes messages, for the policy of the topic or of its key. Absent without `notifications`. */
  readonly notifyRole?: IRole;

  /** The role that puts and deletes the hooks of groups that are selected by tag. Absent when no entry has tags. */
  readonly hooksRole?: IRole;

  private readonly metrics: MetricSource;
  private readonly config: CheckedProps;
  private readonly place: SamePlace;
  private readonly defaults: Settings;
  private readonly responder: Responder;
  private readonly guards: Guards;
  private readonly network?: Connections;
  private readonly groups: Group[] = [];
  /** What stands for the groups that each entry with tags selects. */
  private readonly selected: ManagedGroup[];

  constructor(scope: Construct, id: string, props: NodeLifecycleOptions);
  // Last, since that is the signature which `ConstructorParameters` gives.
  constructor(scope: Construct, id: string, props: NodeLifecycleProps);
  constructor(scope: Construct, id: string, props: NodeLifecycleOptions) {
    super(scope, id);
    const subject = `the props of ${this.node.path}`;
    const options = parseProps(props, subject);
    this.place = new SamePlace(this);
    this.place.require(subject, claimsOfProps(options, writtenArns(props)));
    const parsed = { ...options, clusterName: clusterNameOf(this, options) };
    const twin = this.neighbours().find(({ config }) => isSameCluster(this, config.clusterName, parsed.clusterName));
    if (twin) {
      throw new InputError(
        `${this.node.path} and ${twin.node.path} manage the same cluster, and would answer each other's hooks. ` +
          'Keep one, and give each group its own settings there.',
      );
    }
    const network = setUpNetwork(this, parsed);
    this.config = { ...parsed, ...network };
    this.network = parsed.vpc && new Connections({ securityGroups: network.securityGroups });
    this.defaults = this.settingsFor(this.node.path, DEFAULT_SETTINGS, parsed);

    const groups = (): ManagedGroup[] =>
      this.groups.map(({ props }) => ({ ...props, name: props.resource ? undefined : props.name }));
    const byTags = tagEntriesOf(this.config, this.defaults);
    const entries = byTags.map(({ entry }) => entry);
    this.selected = byTags.map(({ group }) => group);
    this.responder = new Responder(this, 'Responder', {
      config: this.config,
      defaults: this.defaults,
      groups: () => [...groups(), ...this.selected],
      entries,
    });
    this.guards = new Guards(this, 'Guards', {
      clusterName: parsed.clusterName,
      network,
      responder: this.responder,
      groups,
      byTag: entries.length > 0,
    });
    const byTag =
      entries.length > 0
        ? new ByTag(this, 'ByTag', {
            clusterName: parsed.clusterName,
            network,
            entries,
            responder: this.responder,
            groups,
          })
        : undefined;
    this.hooksRole = byTag?.role;
    this.drainMachine = this.responder.drainMachine;
    this.launchMachine = this.responder.launchMachine;
    this.interruptionMachine = this.responder.interruptionMachine;
    this.rotateMachine = this.responder.rotateMachine;

    this.rbacManifest = this.manifest();
    addCommandOutputs(this, this.rotateMachine, parsed.installRbac === false ? () => this.rbacManifest : undefined);

    this.metrics = metricsOf(parsed.clusterName);
    const monitoring = new Monitoring(this, 'Monitoring', this.config, byTag ? [byTag.metricErrors()] : []);
    this.alarms = monitoring.alarms;
    this.drainerRole = this.responder.role;
    this.rotatorRole = this.responder.rotatorRole;
    this.installerRole = this.responder.installerRole;
    this.notifyRole = monitoring.notifyMachine?.role;
    if (monitoring.notifyMachine) {
      this.responder.sendNoticesTo(monitoring.notifyMachine);
      byTag?.sendNoticesTo(monitoring.notifyMachine);
    }
    addRoleOutputs(this, {
      Drainer: this.drainerRole,
      Rotator: this.rotatorRole,
      Installer: this.installerRole,
      Notify: this.notifyRole,
      Hooks: this.hooksRole,
    });
    addWarningsOutput(this, this.guards.preflight);
    acknowledgeExceptions(this);

    for (const { name, ...own } of parsed.groups ?? []) if (name) this.manage({ key: name, name }, own);
    const common = new CommonSettings(this, this.config);
    atSynth(this, () => {
      const { config, responder, guards } = this;
      if (config.cluster) requireUsable(config.cluster, config.vpc !== undefined);
      order(this, { config, responder, guards, byTag }, this.grantOnGroups(byTag));
    });
    requireRoomInTemplate(this, this.groups, common, byTag?.bytes);
  }

  /** The functions' security groups. Hooks and groups are deployed after the rules that you add here. Needs `vpc`. */
  get connections(): Connections {
    if (this.network) return this.network;
    throw new InputError(`${this.node.path} has no connections, because its functions are in no VPC. Set vpc.`);
  }

  /** Manages a group that this app defines or imports. */
  addAutoScalingGroup(group: IAutoScalingGroup, options: GroupOptions = {}): void {
    const parsed = parseGroupOptions(options, this.config, `the options for ${group.node.path}`);
    const name = group.autoScalingGroupName;
    const key = Token.isUnresolved(name) ? group.node.path : name;
    const child = group.node.defaultChild;
    const resource = child && CfnAutoScalingGroup.isCfnAutoScalingGroup(child) ? child : undefined;
    if (resource) requireAfter(this, this.config, group);
    else this.place.require(`the group ${key}`, [{ subject: 'an imported group', ...placeOf(group.env) }]);
    this.manage({ key, name, resource }, parsed);
  }

  /** Drains and launches that end in an outcome, such as `drained` or `forced`. The sum by default. */
  metricOutcome(outcome: string, props?: MetricOptions): Metric {
    return this.metrics(outcomeMetric(outcome), props);
  }

  /** Seconds from a drain's event to its end. The maximum by default. */
  metricDrainDuration(props?: MetricOptions): Metric {
    return this.metrics('DrainSeconds', props);
  }

  /** Seconds from a launch's event to its end. The maximum by default. */
  metricLaunchDuration(props?: MetricOptions): Metric {
    return this.metrics('LaunchSeconds', props);
  }

  /** The age in seconds of the drains that are still open. The maximum by default. */
  metricDrainAge(props?: MetricOptions): Metric {
    return this.metrics('DrainAgeSeconds', props);
  }

  /** Pods evicted, counted when their drain ends. The sum by default. */
  metricEvictedPods(props?: MetricOptions): Metric {
    return this.metrics('EvictedPods', props);
  }

  /** Pods deleted after their eviction was refused, counted when their drain ends. The sum by default. */
  metricForcedPods(props?: MetricOptions): Metric {
    return this.metrics('ForcedPods', props);
  }

  /** Lifecycle actions for which the sweeper had to start an execution. The sum by default. */
  metricSweeperAdoptions(props?: MetricOptions): Metric {
    return this.metrics('Adoptions', props);
  }

  /** Instances that Auto Scaling retains. The maximum by default. */
  metricRetainedInstances(props?: MetricOptions): Metric {
    return this.metrics('RetainedInstances', props);
  }

  /** Instances that rotations have replaced. The sum by default. */
  metricReplacedNodes(props?: MetricOptions): Metric {
    return this.metrics('ReplacedNodes', props);
  }

  /** The other NodeLifecycles in this stack, less any whose props were refused. */
  private neighbours(): NodeLifecycle[] {
    const stack = Stack.of(this);
    return stack.node
      .findAll()
      .filter((node): node is NodeLifecycle => node instanceof NodeLifecycle && node !== this)
      .filter((other) => other.config && Stack.of(other) === stack);
  }

  private manifest(): string {
    const file = drainFileOf(this.config, [...this.groups.map(({ props }) => props), ...this.selected]);
    return JSON.stringify({
      apiVersion: 'v1',
      kind: 'List',
      items: rbacObjects('eks-node-lifecycle', replacesFirst(file)),
    });
  }

  private settingsFor(subject: string, base: Settings, options: GroupOptions): Settings {
    const settings = withOptions(base, options);
    const problem = metadataProblem(hookMetadata(settings));
    if (problem) throw InputError.listing(subject, [problem]);
    return settings;
  }

  private manage(identity: Pick<GroupProps, 'key' | 'name' | 'resource'>, options: GroupOptions): void {
    const { key, name, resource } = identity;
    const names = (group: typeof identity): string => group.resource?.autoScalingGroupName ?? group.name;
    const isThis = ({ props }: Group): boolean =>
      props.key === key || props.name === name || names(props) === names(identity);
    const owner = [this, ...this.neighbours()].find(({ groups }) => groups.some(isThis));
    if (owner) throw new InputError(`${owner.node.path} manages the group ${key} already. Add it once.`);

    const settings = this.settingsFor(`the group ${key}`, this.defaults, options);
    const { clusterName, workloads = [] } = this.config;
    const { warmPool, rotation } = options;
    const reversesReplaceFirst = reversesReplaceFirstOf(this.config, options);
    const retaining = workloads.findIndex(({ onTimeout }) => onTimeout === 'retain');
    const own = {
      warmPool,
      rotation,
      reversesReplaceFirst,
      retainingRule: retaining < 0 ? undefined : `workloads[${retaining}]`,
    };
    this.groups.push(new Group(this, { key, name, resource, clusterName, settings, ...own }));
    // It stays plain text, which users parse.
    if (reversesReplaceFirst) Object.assign(this, { rbacManifest: this.manifest() });
  }

  /** Gives the policies that cover each group. */
  private grantOnGroups(selector?: ByTag): Map<Group, IConstruct[]> {
    const { config, responder, groups } = this;
    if (groups.length === 0 && !selector) {
      const message = 'No group is managed, so nothing will be drained. Set `groups`, or call addAutoScalingGroup.';
      Annotations.of(this).addWarningV2('eks-node-lifecycle:noGroups', message);
    }
    const existing = groups.map(({ props }) => props).filter(({ resource }) => !resource);
    const problem = groupNamesProblem([...existing.map(({ name }) => name), ...keysByToken(existing).flat()], config);
    if (problem) throw InputError.listing(`the groups of ${this.node.path}`, [problem]);
    selector?.grant(roomBeside(existing));
    const byName = grantByName(responder.groupRights, existing);
    const byTag = existing.length < groups.length ? grantByTag(responder.groupRights, config.clusterName) : [];
    return new Map(groups.map((group) => [group, byName.get(group.props.key) ?? byTag]));
  }
}
