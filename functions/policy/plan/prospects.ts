// What the cluster shows already of how a pod's replacement will fare.
import { type Pod, revisionOf, selects, serves, TEMPLATE_HASH } from '../../model/index.ts';
import { deploymentKeyOf } from '../drain/index.ts';
import type { Atlas } from './atlas.ts';

const HOSTNAME = 'kubernetes.io/hostname';

const hashOf = ({ labels }: Pod): string | undefined => labels[TEMPLATE_HASH] ?? labels['controller-revision-hash'];

/** Whether a pod's template names its node, so that neither the scheduler nor a cordon has a say. */
export function namesItsNode(pod: Pod, atlas: Atlas): boolean {
  const template = revisionOf(pod) ? atlas.deployments?.get(deploymentKeyOf(pod)) : atlas.keeperOf(pod);
  return template?.nodeName !== undefined && template.nodeName === pod.nodeName;
}

/** Whether a pod's replacement may come to the same node. */
export const mayComeBack = (pod: Pod, atlas: Atlas): boolean => pod.toleratesCordon || namesItsNode(pod, atlas);

/** Whether a pod asks for Nodes by name, and no other has one of those. No new Node will. */
export function isTiedToNode({ meantFor, placement = [], nodeName }: Pod, { nodes }: Atlas): boolean {
  const isByName = ({ matchLabels = {}, matchExpressions = [] }: (typeof placement)[number]): boolean =>
    HOSTNAME in matchLabels || matchExpressions.some(({ key, operator }) => key === HOSTNAME && operator === 'In');
  if (meantFor) return meantFor === nodeName;
  if (placement.length === 0 || !placement.every(isByName)) return false;
  return !nodes.some(({ name, labels }) => name !== nodeName && placement.some((it) => selects(it, labels)));
}

/** Whether a pod of the same revision is Ready, which shows that this one can start. */
export function isProven(pod: Pod, atlas: Atlas): boolean {
  return atlas.replicasOf(pod).some((other) => serves(other) && hashOf(other) === hashOf(pod));
}

/** Whether a StatefulSet would recreate a pod from a newer revision, of which it has pods and none is Ready. */
export function awaitsBadRevision(pod: Pod, atlas: Atlas): boolean {
  const { revision, partition = 0 } = atlas.keeperOf(pod)?.update ?? {};
  if (!revision || Number(/\d+$/.exec(pod.name)) < partition) return false;
  const updated = atlas.replicasOf(pod).filter((other) => hashOf(other) === revision);
  return hashOf(pod) !== revision && updated.length > 0 && !updated.some(serves);
}
