// The report's format, which is public. Times are seconds from time zero, and what did not happen is null.
import type { ExecutionStatus } from '@aws-sdk/client-sfn';

export interface ActionRecord {
  instance: string;
  transition: 'terminate' | 'launch';
  hook: string;
  openedAt: number;
  closedAt: number | null;
  result: string | null;
  closedBy: 'product' | 'timeout' | 'other' | null;
  heartbeats: number[];
}

export interface ExecutionRecord {
  machine: string;
  name: string;
  status: ExecutionStatus;
  startedAt: number;
  endedAt: number | null;
  transitions: number;
  historyEvents: number;
  /** The largest output of any of its states. */
  stateBytes: number;
  output: unknown;
  error: string | null;
  cause: string | null;
}

export interface PodRecord {
  namespace: string;
  name: string;
  uid: string;
  node: string;
  instance: string | null;
  /** Such as `ReplicaSet/web-5d9c`. */
  owner: string | null;
  labels: Record<string, string>;
  boundAt: number;
  readyAt: number | null;
  /** When it crashed, and lost its Ready condition for good. */
  unreadyAt: number | null;
  /** When it first lost its controller and kept its owner, and when it was back under one for good. */
  releasedAt: number | null;
  restoredAt: number | null;
  signalledAt: number | null;
  graceSeconds: number | null;
  signalledBy: 'eviction' | 'delete' | 'other' | null;
  endedAt: number | null;
  ended: 'exited' | 'succeeded' | 'grace-expired' | 'instance-lost' | null;
}

export interface OutageRecord {
  namespace: string;
  /** The workload, such as `Deployment/web`. */
  owner: string;
  /** How many pods it wanted when it went down. */
  replicas: number;
  from: number;
  to: number | null;
}

export interface EventRecord {
  at: number;
  type: string;
  reason: string;
  /** With `name`, the object that the Event is about. */
  kind: string;
  name: string;
  message: string;
}

export interface NodeRecord {
  name: string;
  instance: string | null;
  unschedulable: boolean;
  labels: Record<string, string>;
  annotations: Record<string, string>;
  taints: object[];
}

interface InstanceRecord {
  id: string;
  group: string;
  zone: string;
  state: string;
  /** Of its group's launch template. */
  version: number;
  stale: boolean;
  power: 'running' | 'stopped' | 'terminated';
}

interface GroupRecord {
  name: string;
  desired: number;
  max: number;
  /** The names of its suspended processes, in alphabetical order. */
  suspended: string[];
  tags: Record<string, string>;
  /** The names of its lifecycle hooks, ours and others', in alphabetical order. */
  hooks: string[];
}

export interface CapacityRecord {
  at: number;
  readyNodes: number;
}

export interface VolumeRecord {
  name: string;
  node: string;
  detachedAt: number | null;
}

export interface MetricRecord {
  at: number;
  name: string;
  value: number;
  dimensions: Record<string, string>;
  namespace: string;
}

export interface NotificationRecord {
  at: number;
  topic: string;
  subject: string | null;
  message: string;
}

export interface DeploymentRecord {
  at: number;
  operation: 'deploy' | 'destroy';
  status: string;
  reason: string | null;
  endedAt: number | null;
}

export interface HandoverRecord {
  at: number;
  machine: string;
  execution: string;
  /** Each is a commit's full id, or `working tree`. */
  from: string;
  to: string;
  /** What the machine handed to the function. */
  input: unknown;
}

export interface TargetRecord {
  targetGroup: string;
  instance: string;
  port: number | null;
  deregisteredAt: number | null;
  drainedAt: number | null;
}

export interface RequestRecord {
  at: number;
  service: string;
  caller: string;
  operation: string;
  target: string | null;
  dryRun: boolean;
  status: number | null;
}

export interface WarningRecord {
  /** Such as `Deployment default/web`, or a kind alone for all its objects. */
  subject: string;
  message: string;
}

export interface Usage {
  transitions: number;
  lambdaRequests: number;
  lambdaGbSeconds: number;
  dollars: number;
  sweeps: { count: number; lambdaGbSeconds: number; dollars: number };
}

/** What happened in a run, as seen from outside the product. */
export interface Report {
  actions: ActionRecord[];
  executions: ExecutionRecord[];
  pods: PodRecord[];
  outages: OutageRecord[];
  events: EventRecord[];
  nodes: NodeRecord[];
  instances: InstanceRecord[];
  targets: TargetRecord[];
  requests: RequestRecord[];
  usage: Usage;
  groups: GroupRecord[];
  capacity: CapacityRecord[];
  volumes: VolumeRecord[];
  metrics: MetricRecord[];
  notifications: NotificationRecord[];
  deployments: DeploymentRecord[];
  handovers: HandoverRecord[];
  /** Ways in which the cluster differs from what its manifests ask for. */
  warnings: WarningRecord[];
  /** Ways in which the scenario did not play out as written. Each fails its expectations. */
  problems: string[];
}
