import { randomUUID } from 'node:crypto';
import type { V1Node, V1Taint } from '@kubernetes/client-node';
import { InputError } from '../../infra/config/input-error.ts';
import { REGION } from '../aws/account.ts';
import type { NodeRecord } from '../report/report.ts';
import type { World } from '../world.ts';
import { type Admin, ignoreRace, Refusal } from './admin.ts';
import type { Kubelets } from './kubelets.ts';
import { instanceOf, readyStatusOf, taintsFor } from './node-state.ts';
import { timestamp } from './timestamps.ts';
import type { ClusterView } from './view.ts';

const NODES = '/api/v1/nodes';
const CAPACITY = { pods: '250', cpu: '256', memory: '1Ti', 'ephemeral-storage': '10Ti' };
/** The labels that charts select on, and that every EKS node has. */
const PLATFORM = {
  'kubernetes.io/os': 'linux',
  'kubernetes.io/arch': 'amd64',
  'beta.kubernetes.io/os': 'linux',
  'beta.kubernetes.io/arch': 'amd64',
  'topology.kubernetes.io/region': REGION,
};
/** How long the node controller waits for a silent kubelet. */
const MONITOR_GRACE_MS = 50_000;
const CONDITIONS = {
  True: { reason: 'KubeletReady', message: 'kubelet is posting ready status' },
  False: { reason: 'KubeletNotReady', message: 'container runtime network not ready' },
  Unknown: { reason: 'NodeStatusUnknown', message: 'Kubelet stopped posting node status.' },
};
const WORDS = { True: 'Ready', False: 'not Ready', Unknown: 'unreachable' };

type ReadyStatus = keyof typeof CONDITIONS;

/** The Node that an instance registers. */
export interface Registration {
  readonly instanceId: string;
  readonly zone: string;
  readonly name: string;
  readonly labels?: Record<string, string>;
  readonly taints?: V1Taint[];
  /** Where its room differs from the default. */
  readonly allocatable?: Record<string, string | undefined>;
  readonly unschedulable?: boolean;
  /** Unknown is for the Node that an instance left when it stopped. No kubelet answers for it. */
  readonly ready: ReadyStatus;
  /** When it last reported. Now by default. */
  readonly reportedAt?: number;
}

/** Registers Nodes and reports on them as kubelets would, and sets their conditions and taints as the node controller would. */
export class Nodes {
  readonly #world: World;
  readonly #admin: Admin;
  readonly #view: ClusterView;
  readonly #kubelets: Kubelets;
  /** By instance, the timer that turns its silent Node Unknown. */
  readonly #monitors = new Map<string, NodeJS.Timeout>();

  constructor(world: World, admin: Admin, view: ClusterView, kubelets: Kubelets) {
    this.#world = world;
    this.#admin = admin;
    this.#view = view;
    this.#kubelets = kubelets;
    view.nodes.on('change', (node, deleted) => deleted || this.#keepTaints(node));
  }

  /** The instance of the Node with this name. */
  instanceNamed(name: string): string | undefined {
    const node = this.#view.nodes.get(name);
    return node && instanceOf(node);
  }

  /** Registers a Node, in place of any that has its name. */
  async join(registration: Registration): Promise<void> {
    const { instanceId, zone, name, labels, taints, unschedulable, ready, reportedAt = Date.now() } = registration;
    const standard = {
      'kubernetes.io/hostname': name,
      ...PLATFORM,
      'topology.kubernetes.io/zone': zone,
    };
    const times = { lastHeartbeatTime: timestamp(reportedAt), lastTransitionTime: timestamp(reportedAt) };
    const conditions = [{ type: 'Ready', status: ready, ...CONDITIONS[ready], ...times }];
    const room = { ...CAPACITY, ...registration.allocatable };
    const node = {
      metadata: { name, labels: { ...standard, ...labels } },
      spec: { providerID: `aws:///${zone}/${instanceId}`, taints, unschedulable },
      status: { capacity: room, allocatable: room, conditions, nodeInfo: { bootID: randomUUID() } },
    } as unknown as V1Node;
    if (ready !== 'Unknown') this.#answer(name, instanceId);
    if (this.#view.nodes.get(name)) await this.#admin.call('DELETE', `${NODES}/${name}`).catch(ignoreRace);
    await this.#admin
      .call('POST', NODES, { ...node, spec: { ...node.spec, taints: taintsFor(node) } })
      .catch((error) => {
        throw error instanceof Refusal ? new InputError(`Cannot register node ${name}: ${error.message}`) : error;
      });
    this.#world.recorder.say('Kubernetes', `node ${name} joins, for instance ${instanceId}`);
  }

  /** A kubelet starts after a boot. It takes up the Node of its last boot, if that is still there. */
  async boot(registration: Registration): Promise<void> {
    const { instanceId, name, labels, taints = [], ready } = registration;
    const node = this.#view.nodes.get(name);
    if (!node || instanceOf(node) !== instanceId) return this.join(registration);
    this.#answer(name, instanceId);
    if (labels || taints.length > 0) {
      const kept = node.spec?.taints?.filter(({ key }) => !taints.some((taint) => taint.key === key)) ?? [];
      const patch = { metadata: { labels: labels ?? {} }, spec: { taints: [...kept, ...taints] } };
      await this.#admin.patch(`${NODES}/${name}`, patch).catch(ignoreRace);
    }
    await this.setReady(instanceId, ready, { nodeInfo: { bootID: randomUUID() } });
  }

  /** Sets the Ready condition of an instance's Node, if it has one. Only a kubelet renews the heartbeat. */
  async setReady(instanceId: string, status: ReadyStatus, more: object = {}): Promise<void> {
    const node = this.#nodeOf(instanceId);
    if (!node) return;
    const now = timestamp(Date.now());
    const condition = {
      type: 'Ready',
      status,
      ...CONDITIONS[status],
      lastHeartbeatTime: status === 'Unknown' ? undefined : now,
      lastTransitionTime: readyStatusOf(node) === status ? undefined : now,
    };
    const name = node.metadata?.name;
    await this.#admin
      .patch(`${NODES}/${name}/status`, { status: { ...more, conditions: [condition] } })
      .catch(ignoreRace);
    this.#world.recorder.say('Kubernetes', `node ${name} is ${WORDS[status]}`);
  }

  /** An instance has died or stopped, with its pods. */
  powerOff(instanceId: string): void {
    this.silence(instanceId);
    this.#kubelets.powerOff(instanceId);
  }

  /** A kubelet stops answering. Its Node stays as it is until the node controller would notice. */
  silence(instanceId: string): void {
    this.#kubelets.silence(instanceId);
    if (this.#monitors.has(instanceId)) return;
    const notice = (): void => {
      this.#world.activity.spawn(this.setReady(instanceId, 'Unknown'));
      for (const pod of this.#kubelets.podsOf(instanceId)) pod.markUnready();
    };
    this.#monitors.set(instanceId, setTimeout(notice, MONITOR_GRACE_MS));
  }

  /** A silent kubelet answers again, on the same boot. */
  async resume(name: string, instanceId: string): Promise<void> {
    this.#answer(name, instanceId);
    await this.setReady(instanceId, 'True');
  }

  records(): NodeRecord[] {
    return this.#view.nodes.all.map((node) => ({
      name: node.metadata?.name ?? '',
      instance: instanceOf(node) ?? null,
      unschedulable: node.spec?.unschedulable ?? false,
      labels: node.metadata?.labels ?? {},
      annotations: node.metadata?.annotations ?? {},
      taints: node.spec?.taints ?? [],
    }));
  }

  #nodeOf(instanceId: string): V1Node | undefined {
    return this.#view.nodes.all.find((node) => instanceOf(node) === instanceId);
  }

  #answer(name: string, instanceId: string): void {
    clearTimeout(this.#monitors.get(instanceId));
    this.#monitors.delete(instanceId);
    this.#kubelets.start(name, instanceId);
  }

  #keepTaints(node: V1Node): void {
    const { name, resourceVersion } = node.metadata ?? {};
    if (node.spec?.unschedulable) this.#world.recorder.sayOnce('Kubernetes', `node ${name} is cordoned`);
    const taints = taintsFor(node);
    const summary = (list: V1Taint[] = []): string => String(list.map(({ key, effect }) => `${key}:${effect}`).sort());
    if (summary(taints) === summary(node.spec?.taints)) return;
    const patch = this.#admin.patch(`${NODES}/${name}`, { metadata: { resourceVersion }, spec: { taints } });
    this.#world.activity.spawn(patch.catch(ignoreRace));
  }
}
