// What a new node still lacks, and what of an earlier boot must be cleared from it.
import type { V1Taint } from '@kubernetes/client-node';
import { type LaunchSettings, listSome, type Node, type NodeChange, nameOf, type Pod } from '../../model/index.ts';

const KUBERNETES_TAINTS = [
  'node.kubernetes.io/not-ready',
  'node.kubernetes.io/unreachable',
  'node.kubernetes.io/unschedulable',
  'node.kubernetes.io/network-unavailable',
  'node.cloudprovider.kubernetes.io/uninitialized',
  'node.cloudprovider.kubernetes.io/shutdown',
];
const TO_BE_DELETED = 'ToBeDeletedByClusterAutoscaler';
const DELETION_CANDIDATE = 'DeletionCandidateOfClusterAutoscaler';

/** Whether a Node has reported Ready since its instance booted. The API keeps times to the second. */
export function isReadySince(node: Node, bootedAt: number): boolean {
  return node.ready && node.reportedAt >= Math.floor(bootedAt / 1000) * 1000;
}

/** What a Ready Node still lacks, if anything. */
export function whatItLacks(node: Node, pods: Iterable<Pod>, gate: LaunchSettings): string | undefined {
  const startup = [...KUBERNETES_TAINTS, ...gate.startupTaints];
  const taints = [...new Set(node.taints.map(({ key }) => key))].filter((key) => startup.includes(key));
  if (taints.length > 0) return `start-up taints to go (${listSome(taints)})`;

  const labels = Object.entries(gate.requiredLabels).filter(([key, value]) => node.labels[key] !== value);
  if (labels.length > 0) return `required labels (${listSome(labels.map(([key, value]) => `${key}=${value}`))})`;

  const daemons = [...pods].filter((pod) => pod.controller?.kind === 'DaemonSet' && !pod.ready);
  return daemons.length > 0 ? `DaemonSet pods to be Ready (${listSome(daemons.map(nameOf))})` : undefined;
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
