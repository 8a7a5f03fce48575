// From the objects of the API to those of `model/`.
import type {
  KubernetesObject,
  V1Deployment,
  V1Node,
  V1PersistentVolumeClaim,
  V1Pod,
  V1PodDisruptionBudget,
  V1PodSpec,
  V1ReplicaSet,
  V1Toleration,
  V1VolumeAttachment,
} from '@kubernetes/client-node';
import type { Attachment, Budget, Controller, Deployment, Namespaced, Node, Owner, Pdb, Pod } from '../model/index.ts';
import { clip, RELEASED, TEMPLATE_HASH } from '../model/index.ts';

const CRITICAL_PRIORITY = 2_000_000_000;

/** A list gives Dates, and a watch gives the same fields as strings. */
function timeOf(timestamp: Date | string | undefined): number | undefined {
  return timestamp ? new Date(timestamp).getTime() : undefined;
}

function identityOf({ metadata }: KubernetesObject): Namespaced {
  return { namespace: metadata?.namespace ?? '', name: metadata?.name ?? '', uid: metadata?.uid ?? '' };
}

function toleratesCordon({ key, operator, value, effect }: V1Toleration): boolean {
  if (effect && effect !== 'NoSchedule') return false;
  if (!key) return operator === 'Exists';
  return key === 'node.kubernetes.io/unschedulable' && (operator === 'Exists' || !value);
}

function placementOf({ nodeSelector: matchLabels, affinity }: Partial<V1PodSpec>): Pick<Pod, 'meantFor' | 'placement'> {
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  const named = terms?.[0]?.matchFields?.find(({ key, operator }) => key === 'metadata.name' && operator === 'In');
  const placement = terms?.map(({ matchExpressions }) => ({ matchLabels, matchExpressions }));
  return { meantFor: named?.values?.[0], placement: placement ?? (matchLabels && [{ matchLabels }]) };
}

/** Reads a Node as the API gives it. */
export function toNode({ metadata, spec, status }: V1Node): Node {
  const ready = status?.conditions?.find(({ type }) => type === 'Ready');
  return {
    name: metadata?.name ?? '',
    uid: metadata?.uid ?? '',
    resourceVersion: metadata?.resourceVersion ?? '',
    instanceId: /^(?:aws:\/\/.*\/)?(i-[^/]+)$/.exec(spec?.providerID ?? '')?.[1],
    unschedulable: spec?.unschedulable === true,
    labels: metadata?.labels ?? {},
    annotations: metadata?.annotations ?? {},
    taints: spec?.taints ?? [],
    ready: ready?.status === 'True',
    reportedAt: timeOf(ready?.lastHeartbeatTime) ?? 0,
    unreachableSince: ready?.status === 'Unknown' ? timeOf(ready.lastTransitionTime) : undefined,
    hasVolumes: Boolean(status?.volumesAttached?.length),
  };
}

/** A pod that has been given its label back, or that another controller has adopted, is no longer released. */
function controllerOf({ metadata }: V1Pod): Pick<Pod, 'controller' | 'released'> {
  const { ownerReferences = [], annotations = {}, labels = {} } = metadata ?? {};
  const acting = ownerReferences.find((owner) => owner.controller);
  const isOut = !acting && RELEASED in annotations && !(TEMPLATE_HASH in labels);
  const owner = isOut ? ownerReferences.find(({ kind }) => kind === 'ReplicaSet') : acting;
  return {
    controller: owner && { kind: owner.kind, uid: owner.uid, name: owner.name },
    released: isOut && Boolean(owner),
  };
}

/** Reads a pod as the API gives it. */
export function toPod(pod: V1Pod): Pod {
  const { metadata, spec, status } = pod;
  const unscheduled = status?.conditions?.find(({ type, status }) => type === 'PodScheduled' && status === 'False');
  const ready = status?.conditions?.find(({ type }) => type === 'Ready');
  const createdAt = timeOf(metadata?.creationTimestamp) ?? 0;
  return {
    ...identityOf(pod),
    labels: metadata?.labels ?? {},
    resourceVersion: metadata?.resourceVersion,
    ...controllerOf(pod),
    annotations: metadata?.annotations ?? {},
    nodeName: spec?.nodeName || undefined,
    unschedulable: unscheduled && (unscheduled.message ?? unscheduled.reason),
    ...placementOf(spec ?? {}),
    spreadsStrictly: spec?.topologySpreadConstraints?.some((it) => it.whenUnsatisfiable === 'DoNotSchedule'),
    createdAt,
    startedAt: timeOf(status?.startTime) ?? createdAt,
    graceSeconds: spec?.terminationGracePeriodSeconds ?? 30,
    graceEndsAt: timeOf(metadata?.deletionTimestamp),
    givenGraceSeconds: metadata?.deletionGracePeriodSeconds,
    finalizers: metadata?.finalizers ?? [],
    ready: ready?.status === 'True',
    readyChangedAt: timeOf(ready?.lastTransitionTime),
    pending: status?.phase === 'Pending',
    finished: status?.phase === 'Succeeded' || status?.phase === 'Failed',
    mirror: metadata?.annotations?.['kubernetes.io/config.mirror'] !== undefined,
    usesEmptyDir: spec?.volumes?.some((volume) => volume.emptyDir) ?? false,
    toleratesCordon: spec?.tolerations?.some(toleratesCordon) ?? false,
    critical: (spec?.priority ?? 0) >= CRITICAL_PRIORITY,
    runsToCompletion: (spec?.restartPolicy ?? 'Always') !== 'Always',
    claims: (spec?.volumes ?? []).flatMap(({ name, ephemeral, persistentVolumeClaim }) =>
      ephemeral ? `${metadata?.name}-${name}` : (persistentVolumeClaim?.claimName ?? []),
    ),
  };
}

/** Reads a ReplicaSet, or what a StatefulSet has in common with one. One that is being deleted wants no pod. */
export function toController(kind: string, { metadata, spec }: V1ReplicaSet): Controller {
  const parent = metadata?.ownerReferences?.find((owner) => owner.controller);
  return {
    ...identityOf({ metadata }),
    kind,
    parent: parent && { kind: parent.kind, name: parent.name },
    replicas: metadata?.deletionTimestamp ? 0 : (spec?.replicas ?? 1),
    parentReplicas: toOwner({ metadata }).wants,
    podLabels: spec?.template?.metadata?.labels,
  };
}

/** Reads a controller's metadata. */
export function toOwner({ metadata }: KubernetesObject): Owner {
  const count = (key: string) => Number(metadata?.annotations?.[`deployment.kubernetes.io/${key}`]) || undefined;
  return { uid: metadata?.uid ?? '', wants: count('desired-replicas'), surgesTo: count('max-replicas') };
}

/** Reads a Deployment as the API gives it. A percentage of `maxSurge` rounds up. */
export function toDeployment({ metadata, spec, status }: V1Deployment): Deployment {
  const surges = Number.parseInt(String(spec?.strategy?.rollingUpdate?.maxSurge), 10) > 0;
  const failure = status?.conditions?.find(({ type, status }) => type === 'ReplicaFailure' && status === 'True');
  return {
    replicas: metadata?.deletionTimestamp ? 0 : (spec?.replicas ?? 1),
    selector: spec?.selector ?? {},
    rollout: spec?.strategy?.type === 'Recreate' ? 'recreate' : surges ? 'surge' : 'no-surge',
    minReadySeconds: spec?.minReadySeconds ?? 0,
    failure: failure && clip(failure.message ?? 'no message'),
  };
}

/** Reads a PodDisruptionBudget as the API gives it. */
export function toPdb(pdb: V1PodDisruptionBudget): Pdb {
  const { observedGeneration, desiredHealthy = 0, expectedPods = 0 } = pdb.status ?? {};
  return {
    ...identityOf(pdb),
    neverClears: observedGeneration === pdb.metadata?.generation && desiredHealthy >= expectedPods,
    resourceVersion: pdb.metadata?.resourceVersion ?? '',
    selector: pdb.spec?.selector,
    disruptionsAllowed: pdb.status?.disruptionsAllowed ?? 0,
  };
}

/** The same, with the figures that a plan needs. */
export function toBudget(pdb: V1PodDisruptionBudget): Budget {
  const { observedGeneration, currentHealthy = 0, desiredHealthy = 0, expectedPods, conditions } = pdb.status ?? {};
  const failure = conditions?.find(({ reason }) => reason === 'SyncFailed');
  const faults = [
    failure && `Kubernetes cannot count its pods (${clip(failure.message)})`,
    observedGeneration !== pdb.metadata?.generation && 'Kubernetes has not counted its pods yet',
    !expectedPods && 'it expects no pod, since none of them has a controller with a scale',
  ];
  const letsUnreadyGo = pdb.spec?.unhealthyPodEvictionPolicy === 'AlwaysAllow';
  return { ...toPdb(pdb), currentHealthy, desiredHealthy, letsUnreadyGo, fault: faults.find(Boolean) || undefined };
}

/** Whether a pod's replacement would need a claim too, and only one node can mount it. */
export function isExclusive({ metadata, spec }: V1PersistentVolumeClaim = {}, podUid: string): boolean {
  const isEphemeral = metadata?.ownerReferences?.some((owner) => owner.uid === podUid);
  const isShared = spec?.accessModes?.includes('ReadWriteMany') || String(spec?.accessModes) === 'ReadOnlyMany';
  return !isEphemeral && !isShared;
}

/** Reads a VolumeAttachment as the API gives it. */
export function toAttachment({ metadata, spec }: V1VolumeAttachment): Attachment {
  const volume = spec.source.persistentVolumeName ?? metadata?.name ?? '';
  return { uid: metadata?.uid ?? '', nodeName: spec.nodeName, volume };
}
