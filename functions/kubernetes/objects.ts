// The few facts that decisions need about each kind of object. Times are epoch milliseconds.
import type { V1LabelSelector, V1Node, V1Pod, V1PodDisruptionBudget, V1Toleration } from '@kubernetes/client-node';

/** A Node. */
export interface Node {
  readonly name: string;
  readonly uid: string;
  readonly resourceVersion: string;
  /** Absent for a Node that is not an EC2 instance. */
  readonly instanceId?: string;
  readonly unschedulable: boolean;
}

/** An object in a namespace. */
export interface Namespaced {
  readonly namespace: string;
  readonly name: string;
  readonly uid: string;
}

/** A pod. */
export interface Pod extends Namespaced {
  readonly labels: Readonly<Record<string, string>>;
  readonly controller?: { readonly kind: string; readonly uid: string };
  readonly createdAt: number;
  readonly graceSeconds: number;
  /** Present once the pod has been told to stop. */
  readonly graceEndsAt?: number;
  readonly finalizers: readonly string[];
  readonly scheduled: boolean;
  readonly ready: boolean;
  /** Succeeded or Failed: nothing of it runs any more. */
  readonly finished: boolean;
  readonly mirror: boolean;
  readonly usesEmptyDir: boolean;
  readonly toleratesCordon: boolean;
}

/** A PodDisruptionBudget. */
export interface Budget extends Namespaced {
  readonly resourceVersion: string;
  readonly selector?: V1LabelSelector;
  readonly disruptionsAllowed: number;
}

/** `namespace/name`, as kubectl prints it. */
export function nameOf(object: Namespaced): string {
  return `${object.namespace}/${object.name}`;
}

/** A list gives Dates, and a watch gives the same fields as strings. */
function timeOf(timestamp: Date | string | undefined): number | undefined {
  return timestamp ? new Date(timestamp).getTime() : undefined;
}

function identityOf({ metadata }: V1Pod | V1PodDisruptionBudget): Namespaced {
  return { namespace: metadata?.namespace ?? '', name: metadata?.name ?? '', uid: metadata?.uid ?? '' };
}

function toleratesCordon({ key, operator, value, effect }: V1Toleration): boolean {
  if (effect && effect !== 'NoSchedule') return false;
  if (!key) return operator === 'Exists';
  return key === 'node.kubernetes.io/unschedulable' && (operator === 'Exists' || !value);
}

/** Reads a Node as the API gives it. */
export function toNode({ metadata, spec }: V1Node): Node {
  return {
    name: metadata?.name ?? '',
    uid: metadata?.uid ?? '',
    resourceVersion: metadata?.resourceVersion ?? '',
    instanceId: /^(?:aws:\/\/.*\/)?(i-[^/]+)$/.exec(spec?.providerID ?? '')?.[1],
    unschedulable: spec?.unschedulable === true,
  };
}

/** Reads a pod as the API gives it. */
export function toPod(pod: V1Pod): Pod {
  const { metadata, spec, status } = pod;
  const controller = metadata?.ownerReferences?.find((owner) => owner.controller);
  return {
    ...identityOf(pod),
    labels: metadata?.labels ?? {},
    controller: controller && { kind: controller.kind, uid: controller.uid },
    createdAt: timeOf(metadata?.creationTimestamp) ?? 0,
    graceSeconds: spec?.terminationGracePeriodSeconds ?? 30,
    graceEndsAt: timeOf(metadata?.deletionTimestamp),
    finalizers: metadata?.finalizers ?? [],
    scheduled: Boolean(spec?.nodeName),
    ready: status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True') ?? false,
    finished: status?.phase === 'Succeeded' || status?.phase === 'Failed',
    mirror: metadata?.annotations?.['kubernetes.io/config.mirror'] !== undefined,
    usesEmptyDir: spec?.volumes?.some((volume) => volume.emptyDir) ?? false,
    toleratesCordon: spec?.tolerations?.some(toleratesCordon) ?? false,
  };
}

/** Reads a budget as the API gives it. */
export function toBudget(budget: V1PodDisruptionBudget): Budget {
  return {
    ...identityOf(budget),
    resourceVersion: budget.metadata?.resourceVersion ?? '',
    selector: budget.spec?.selector,
    disruptionsAllowed: budget.status?.disruptionsAllowed ?? 0,
  };
}
