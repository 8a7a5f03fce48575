import type {
  ActionRecord,
  ExecutionRecord,
  InstanceRecord,
  NodeRecord,
  PodRecord,
  Report,
  RequestRecord,
  Usage,
} from './report.ts';

// us-east-1, with Lambda on arm64.
const DOLLARS_PER_TRANSITION = 0.000025;
const DOLLARS_PER_GB_SECOND = 0.0000133334;
const DOLLARS_PER_INVOCATION = 0.0000002;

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
  readonly requests: RequestRecord[] = [];
  /** The GB-seconds of each invocation of a function. */
  readonly invocations: number[] = [];
  /** Undefined during the set-up. */
  zero?: number;
  readonly #onEntry: (entry: TimelineEntry) => void;
  readonly #said = new Set<string>();

  constructor(onEntry: (entry: TimelineEntry) => void) {
    this.#onEntry = onEntry;
  }

  /** Marks time zero. What the deployment did before it is no part of the scenario. */
  start(): number {
    this.requests.length = 0;
    this.invocations.length = 0;
    this.zero = Date.now();
    return this.zero;
  }

  /** Adds a line to the timeline. */
  say(who: string, text: string): void {
    if (this.zero !== undefined) this.#onEntry({ seconds: (Date.now() - this.zero) / 1000, who, text });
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

  report(nodes: NodeRecord[], instances: InstanceRecord[]): Report {
    const zero = this.zero ?? 0;
    const seconds = (time: number): number => (time - zero) / 1000;
    const timed = <T extends object>(record: T): T =>
      Object.fromEntries(
        Object.entries(record).map(([key, value]) => [
          key,
          /^at$|At$/.test(key) && value !== null ? seconds(value) : value,
        ]),
      ) as T;
    return {
      actions: this.actions.map((action) => ({ ...timed(action), heartbeats: action.heartbeats.map(seconds) })),
      executions: this.executions.map(timed),
      pods: this.pods.map((pod) => timed({ ...pod, signalledBy: this.#signalledBy(pod) })),
      nodes,
      instances,
      targets: [],
      requests: this.requests.map(timed),
      usage: this.#usage(),
    };
  }

  /** By the requests, since a watch may show a deletion before its request has been answered. */
  #signalledBy({ namespace, name, boundAt, signalledAt }: PodRecord): PodRecord['signalledBy'] {
    if (signalledAt === null) return null;
    const cause = this.requests.find(
      ({ at, operation, target, status }) =>
        (operation === 'create pods/eviction' || operation === 'delete pods') &&
        target === `${namespace}/${name}` &&
        status !== null &&
        status < 300 &&
        at >= boundAt &&
        at <= signalledAt,
    );
    if (!cause) return 'other';
    return cause.operation === 'delete pods' ? 'delete' : 'eviction';
  }

  #usage(): Usage {
    const transitions = this.executions.reduce((sum, execution) => sum + execution.transitions, 0);
    const lambdaRequests = this.invocations.length;
    const lambdaGbSeconds = this.invocations.reduce((sum, gbSeconds) => sum + gbSeconds, 0);
    const dollars =
      transitions * DOLLARS_PER_TRANSITION +
      lambdaRequests * DOLLARS_PER_INVOCATION +
      lambdaGbSeconds * DOLLARS_PER_GB_SECOND;
    // Deploying refuses a rule with a schedule, so there can have been no sweep.
    return {
      transitions,
      lambdaRequests,
      lambdaGbSeconds,
      dollars,
      sweeps: { count: 0, lambdaGbSeconds: 0, dollars: 0 },
    };
  }
}
