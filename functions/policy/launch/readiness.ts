// What a new node still lacks, and what of an earlier boot must be cleared from it.
import type { V1Taint } from '@kubernetes/client-node';
import {
  ANNOTATIONS,
  clip,
  type LaunchSettings,
  listSome,
  type Node,
  type NodeChange,
  nameOf,
  type Pod,
  ROTATION_KEYS,
} from '../../model/index.ts';
import { annotatedTime, isBeingReclaimed } from '../node-changes.ts';

const KUBERNETES_TAINTS = [
  'node.kubernetes.io/not-ready',
  'node.kubernetes.io/unreachable',
  'node.kubernetes.io/unschedulable',
  'node.kubernetes.io/network-unavailable',
  'node.cloudprovider.kubernetes.io/uninitialized',
  'node.cloudprovider.kubernetes.io/shutdown',
];
const PRESSURE_TAINTS = ['disk', 'memory', 'pid'].map((what) => `node.kubernetes.io/${what}-pressure`);
const TO_BE_DELETED = 'ToBeDeletedByClusterAutoscaler';
const DELETION_CANDIDATE = 'DeletionCandidateOfClusterAutoscaler';

/** Whether a Node has reported Ready since its instance booted. The API keeps times to the second. */
export function isReadySince(node: Node, bootedAt: number): boolean {
  return node.ready && node.reportedAt >= Math.floor(bootedAt / 1000) * 1000;
}

/** The taints by which a Node says that it is short of disk, memory or PIDs, and so takes no pod. */
export function pressureOn({ taints }: Node): string[] {
  return PRESSURE_TAINTS.filter((pressure) => taints.some(({ key }) => key === pressure));
}

/** Whether a pod that is not bound is a DaemonSet's for this Node. */
export function isMeantFor({ controller, meantFor }: Pod, node: Node): boolean {
  return controller?.kind === 'DaemonSet' && meantFor === node.name;
}

/** What a Ready Node still lacks, if anything. `pods` are its own, and any that are bound to no Node. */
export function whatItLacks(node: Node, pods: Iterable<Pod>, gate: LaunchSettings): string | undefined {
  const startup = [...KUBERNETES_TAINTS, ...gate.startupTaints];
  const taints = [...new Set(node.taints.map(({ key }) => key))].filter((key) => startup.includes(key));
  if (taints.length > 0) return `start-up taints to go (${listSome(taints)})`;
  if (pressureOn(node).length > 0) return `pressure taints to go (${listSome(pressureOn(node))})`;

  const labels = Object.entries(gate.requiredLabels).filter(([key, value]) => node.labels[key] !== value);
  if (labels.length > 0) return `required labels (${listSome(labels.map(([key, value]) => `${key}=${value}`))})`;

  const daemons = [...pods].filter((pod) => pod.controller?.kind === 'DaemonSet' && !pod.ready);
  const own = daemons.filter(({ nodeName, meantFor = node.name }) => nodeName !== undefined || meantFor === node.name);
  const named = (pod: Pod): string =>
    pod.unschedulable ? `${nameOf(pod)}, which cannot be scheduled: ${clip(pod.unschedulable, 200)}` : nameOf(pod);
  return own.length > 0 ? `DaemonSet pods to be Ready (${listSome(own.map(named))})` : undefined;
}

/** Whether a Spot warning or a rotation is draining the Node of a launch, so that our changes to it are no leftovers. */
export function isBeingDrained(node: Node, launchedAt: number, now: number): boolean {
  const isByRotation = ROTATION_KEYS.group in node.annotations;
  return isBeingReclaimed(node, now) || (isByRotation && (annotatedTime(node, ANNOTATIONS.cordoned) ?? 0) > launchedAt);
}

/** Removes what Cluster Autoscaler left when it sent the instance to the pool. Its taints hold their time, in seconds. */
export function undoAutoscaler(node: Node, launchedAt: number): NodeChange | undefined {
  const isLeftOver = ({ key, value }: V1Taint): boolean =>
    (key === TO_BE_DELETED || key === DELETION_CANDIDATE) && !(Number(value) * 1000 > launchedAt);
  const leftOver = node.taints.filter(isLeftOver);
  if (leftOver.length === 0) return undefined;
  const taints = node.taints.filter((taint) => !isLeftOver(taint));
  return { taints, unschedulable: leftOver.some(({ key }) => key === TO_BE_DELETED) ? false : undefined };
}
