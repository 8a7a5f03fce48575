import type { V1Node, V1Taint } from '@kubernetes/client-node';
import { formatTime } from '../../functions/text.ts';
import { InputError } from '../../infra/config/input-error.ts';
import type { NodeRecord } from '../report/report.ts';
import type { World } from '../world.ts';
import { type Admin, ignoreRace, Refusal } from './admin.ts';
import type { Kubelets } from './kubelets.ts';
import type { ClusterView } from './view.ts';

const NODES = '/api/v1/nodes';
const CAPACITY = { pods: '250', cpu: '256', memory: '1Ti', 'ephemeral-storage': '10Ti' };
/** How long the node controller waits for a silent kubelet. */
const MONITOR_GRACE_MS = 50_000;
const OWN_TAINT = /^node\.kubernetes\.io\/(unschedulable|not-ready|unreachable)$/;

/** The Node that an instance registers. */
export interface Registration {
  readonly instanceId: string;
  readonly zone: string;
  readonly name: string;
  readonly labels?: Record<string, string>;
  readonly taints?: V1Taint[];
  readonly unschedulable?: boolean;
  readonly ready: boolean;
}

function readyCondition(status: 'True' | 'False' | 'Unknown'): object {
  const now = formatTime(Date.now());
  return { type: 'Ready', status, lastHeartbeatTime: now, lastTransitionTime: now };
}

/** The taints that the node controller would give a Node in its present state. */
function taintsFor({ spec, status }: V1Node): V1Taint[] {
  const ready = status?.conditions?.find(({ type }) => type === 'Ready')?.status ?? 'True';
  const key = `node.kubernetes.io/${ready === 'False' ? 'not-ready' : 'unreachable'}`;
  return [
    ...(spec?.taints ?? []).filter((taint) => !OWN_TAINT.test(taint.key)),
    ...(spec?.unschedulable ? [{ key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' }] : []),
    ...(ready === 'True' ? [] : ['NoSchedule', 'NoExecute'].map((effect) => ({ key, effect }))),
  ];
}

/** Registers Nodes as kubelets would, and stands in for the node controller, whose timers run in real time. */
export class Nodes {
  readonly #world: World;
  readonly #admin: Admin;
  readonly #view: ClusterView;
  readonly #kubelets: Kubelets;

  constructor(world: World, admin: Admin, view: ClusterView, kubelets: Kubelets) {
    this.#world = world;
    this.#admin = admin;
    this.#view = view;
    this.#kubelets = kubelets;
    view.nodes.on('change', (node, deleted) => deleted || this.#keepTaints(node));
  }

  /** Registers a Node, in place of any that has its name. */
  async join({ instanceId, zone, name, labels, taints, unschedulable, ready }: Registration): Promise<void> {
    const standard = {
      'kubernetes.io/hostname': name,
      'kubernetes.io/os': 'linux',
      'topology.kubernetes.io/zone': zone,
    };
    const node = {
      metadata: { name, labels: { ...standard, ...labels } },
      spec: { providerID: `aws:///${zone}/${instanceId}`, taints, unschedulable },
      status: { capacity: CAPACITY, allocatable: CAPACITY, conditions: [readyCondition(ready ? 'True' : 'False')] },
    } as V1Node;
    if (this.#view.nodes.all.some(({ metadata }) => metadata?.name === name)) {
      await this.#admin.call('DELETE', `${NODES}/${name}`).catch(ignoreRace);
    }
    await this.#admin
      .call('POST', NODES, { ...node, spec: { ...node.spec, taints: taintsFor(node) } })
      .catch((error) => {
        throw error instanceof Refusal ? new InputError(`Cannot register node ${name}: ${error.message}`) : error;
      });
    this.#kubelets.start(name, instanceId);
    this.#world.recorder.say('Kubernetes', `node ${name} joins, for instance ${instanceId}`);
  }

  /** Sets the Ready condition of an instance's Node, if it has one. */
  async setReady(instanceId: string, status: 'True' | 'Unknown'): Promise<void> {
    const name = this.records().find(({ instance }) => instance === instanceId)?.name;
    if (!name) return;
    const patch = { status: { conditions: [readyCondition(status)] } };
    await this.#admin.patch(`${NODES}/${name}/status`, patch).catch(ignoreRace);
    this.#world.recorder.say('Kubernetes', `node ${name} is ${status === 'True' ? 'Ready' : 'unreachable'}`);
  }

  /** An instance has died. Its Node stays, and turns Unknown when the node controller would notice. */
  powerOff(instanceId: string): void {
    this.#kubelets.powerOff(instanceId);
    setTimeout(() => {
      this.#world.activity.spawn(this.setReady(instanceId, 'Unknown'));
      for (const pod of this.#kubelets.podsOf(instanceId)) pod.markUnready();
    }, MONITOR_GRACE_MS);
  }

  records(): NodeRecord[] {
    return this.#view.nodes.all.map(({ metadata, spec }) => ({
      name: metadata?.name ?? '',
      instance: spec?.providerID?.split('/').at(-1) ?? null,
      unschedulable: spec?.unschedulable ?? false,
      labels: metadata?.labels ?? {},
      annotations: metadata?.annotations ?? {},
      taints: spec?.taints ?? [],
    }));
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
