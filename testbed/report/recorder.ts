import { formatWarning, plain } from './format.ts';
import { Handovers } from './handovers.ts';
import { outagesOf } from './outages.ts';
import type {
  ActionRecord,
  CapacityRecord,
  DeploymentRecord,
  EventRecord,
  ExecutionRecord,
  MetricRecord,
  NotificationRecord,
  PodRecord,
  Report,
  RequestRecord,
  TargetRecord,
  VolumeRecord,
  WarningRecord,
} from './report.ts';
import { type Invocation, usageOf } from './usage.ts';
import { Workloads } from './workloads.ts';

/** The caller of whatever a rule's function does. */
export const SWEEPER = 'sweeper';
/** The caller of whatever a custom resource does, which the report leaves out. */
export const DEPLOYMENT = 'deployment';

/** One line of the live timeline. */
export interface TimelineEntry {
  readonly seconds: number;
  readonly who: string;
  readonly text: string;
}

/** Collects what the simulated parts see. Its records hold epoch milliseconds until `report` converts them. */
export class Recorder {
  readonly actions: ActionRecord[] = [];
  readonly executions: ExecutionRecord[] = [];
  readonly pods: PodRecord[] = [];
  readonly workloads: Workloads = new Workloads();
  readonly events: EventRecord[] = [];
  readonly requests: RequestRecord[] = [];
  readonly targets: TargetRecord[] = [];
  readonly volumes: VolumeRecord[] = [];
  readonly capacity: CapacityRecord[] = [];
  readonly metrics: MetricRecord[] = [];
  readonly notifications: NotificationRecord[] = [];
  readonly deployments: DeploymentRecord[] = [];
  readonly handovers: Handovers = new Handovers();
  readonly invocations: Invocation[] = [];
  readonly warnings: WarningRecord[] = [];
  /** Undefined during the set-up. */
  zero?: number;
  readonly #onEntry: (entry: TimelineEntry) => void;
  readonly #said = new Set<string>();
  #stopped = false;

  constructor(onEntry: (entry: TimelineEntry) => void) {
    this.#onEntry = onEntry;
  }

  /** Marks time zero. What the deployment did before it is no part of the scenario. */
  start(): number {
    for (const list of [this.requests, this.events, this.invocations, this.metrics, this.notifications])
      list.length = 0;
    this.#said.clear();
    this.zero = Date.now();
    return this.zero;
  }

  /** Ends the timeline. The clean-up breaks whatever is still at work, which is no failure of the product's. */
  stop(): void {
    this.#stopped = true;
  }

  /** Adds a line to the timeline. */
  say(who: string, text: string): void {
    if (this.zero === undefined || this.#stopped) return;
    this.#onEntry({ seconds: (Date.now() - this.zero) / 1000, who, text });
  }

  /** Records a warning. One that comes after time zero goes on the timeline too. */
  warn({ subject, message }: WarningRecord): void {
    const warning = { subject: plain(subject), message: plain(message) };
    this.warnings.push(warning);
    this.say('scenario', formatWarning(warning));
  }

  /** Adds a line unless the timeline has it already, for what a long drain repeats hundreds of times. */
  sayOnce(who: string, text: string): void {
    if (!this.#said.has(text)) this.say(who, text);
    this.#said.add(text);
  }

  /** Records a call by the product. Its status is filled in when there is one. */
  request(call: Omit<RequestRecord, 'at' | 'status'>): RequestRecord {
    const record = { at: Date.now(), ...call, status: null };
    this.requests.push(record);
    return record;
  }

  /** The report, given how things stand at the end. */
  report({ nodes, instances, groups, problems }: Pick<Report, 'nodes' | 'instances' | 'groups' | 'problems'>): Report {
    const zero = this.zero ?? 0;
    const seconds = (time: number): number => (time - zero) / 1000;
    const timed = <T extends object>(record: T): T =>
      Object.fromEntries(
        Object.entries(record).map(([key, value]) => [
          key,
          /^at$|At$/.test(key) && value !== null ? seconds(value) : value,
        ]),
      ) as T;
    const signals = Map.groupBy(this.requests.filter(isSignal), ({ target }) => target);
    const sweeps = this.invocations.filter(({ caller }) => caller === SWEEPER);
    const passes = this.invocations.filter(({ caller }) => caller !== SWEEPER && caller !== DEPLOYMENT);
    return {
      actions: this.actions.map((action) => ({ ...timed(action), heartbeats: action.heartbeats.map(seconds) })),
      executions: this.executions.map(timed),
      pods: this.pods.map((pod) => timed(withSignal(pod, signals.get(`${pod.namespace}/${pod.name}`) ?? []))),
      outages: outagesOf(this.workloads.histories(this.pods, seconds)),
      events: this.events.map(timed),
      nodes,
      instances,
      targets: this.targets.map(timed),
      requests: this.requests.filter(({ caller }) => caller !== DEPLOYMENT).map(timed),
      usage: usageOf(this.executions, passes, sweeps),
      groups,
      capacity: this.capacity.map(timed),
      volumes: this.volumes.map(timed),
      metrics: this.metrics.map(timed),
      notifications: this.notifications.map(timed),
      deployments: this.deployments.map(timed),
      handovers: this.handovers.records.map(timed),
      warnings: this.warnings,
      problems,
    };
  }
}

function isSignal({ operation, status, dryRun }: RequestRecord): boolean {
  return (
    (operation === 'create pods/eviction' || operation === 'delete pods') && !dryRun && status !== null && status < 300
  );
}

/** Says who signalled a pod. It goes by the requests, since a watch may show a deletion before its request is answered. */
function withSignal(pod: PodRecord, signals: RequestRecord[]): PodRecord {
  const { boundAt, signalledAt, endedAt, ended } = pod;
  if (signalledAt === null) return pod;
  const cause = signals.find(({ at }) => at >= boundAt && at <= signalledAt);
  if (cause) return { ...pod, signalledBy: cause.operation === 'delete pods' ? 'delete' : 'eviction' };
  // Clearing away the object of a pod that went down with its instance signals nothing.
  const clearedAway = ended === 'instance-lost' && endedAt !== null && endedAt < signalledAt;
  return clearedAway ? { ...pod, signalledAt: null, graceSeconds: null } : { ...pod, signalledBy: 'other' };
}
