// Which workloads have fewer Ready pods than they want, and why.
import type {
  CoreV1Event,
  KubernetesObject,
  V1DaemonSet,
  V1Deployment,
  V1Job,
  V1Pod,
  V1ReplicaSet,
  V1ReplicationController,
  V1StatefulSet,
} from '@kubernetes/client-node';
import type { WarningRecord } from '../report/report.ts';
import { podsWantedBy } from '../report/workloads.ts';
import { claimsOf } from './volumes.ts';

/** What a cluster holds. `events` are its warnings, in which a controller says why it could not create a pod. */
export interface Contents {
  readonly deployments: readonly V1Deployment[];
  readonly replicaSets: readonly V1ReplicaSet[];
  readonly replicationControllers: readonly V1ReplicationController[];
  readonly statefulSets: readonly V1StatefulSet[];
  readonly daemonSets: readonly V1DaemonSet[];
  readonly jobs: readonly V1Job[];
  readonly pods: readonly V1Pod[];
  readonly events: readonly CoreV1Event[];
}

interface Workload {
  readonly kind: string;
  readonly object: KubernetesObject & { spec?: object };
  readonly wants: number;
}

const controllerOf = ({ metadata }: KubernetesObject): string | undefined =>
  metadata?.ownerReferences?.find(({ controller }) => controller)?.uid;

const isReady = ({ status }: V1Pod): boolean =>
  status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True') ?? false;

function workloadsIn(contents: Contents): Workload[] {
  const replicated = (kind: string, objects: readonly (KubernetesObject & { spec?: { replicas?: number } })[]) =>
    objects.map((object) => ({ kind, object, wants: object.spec?.replicas ?? 1 }));
  const all = [
    ...replicated('Deployment', contents.deployments),
    ...replicated('ReplicaSet', contents.replicaSets),
    ...replicated('ReplicationController', contents.replicationControllers),
    ...replicated('StatefulSet', contents.statefulSets),
    ...contents.daemonSets.map((object) => ({
      kind: 'DaemonSet',
      object,
      wants: object.status?.desiredNumberScheduled ?? 0,
    })),
    ...contents.jobs.map((object) => ({ kind: 'Job', object, wants: podsWantedBy(object) })),
  ];
  const uids = new Set(all.map(({ object }) => object.metadata?.uid));
  return [...all, ...contents.pods.map((object) => ({ kind: 'Pod', object, wants: 1 }))].filter(
    ({ object }) => !uids.has(controllerOf(object)),
  );
}

function whyNotReady(pod: V1Pod): string {
  const { metadata, spec, status } = pod;
  if (status?.phase === 'Running') return `${metadata?.name} runs, and is not Ready`;
  if (spec?.nodeName) {
    const claims = claimsOf(pod).join(', ');
    const lack = claims
      ? `does not run or cannot attach its volumes (${claims}) while another has them`
      : 'does not run';
    return `${metadata?.name} is bound to node ${spec.nodeName}, which ${lack}`;
  }
  const refusal = status?.conditions?.find(({ type }) => type === 'PodScheduled')?.message;
  // The scheduler goes on about preemption, which is never the cause.
  const reason = refusal?.replace(/\.? *(no new claims to deallocate, )?preemption: .*|\. not found$/, '');
  return `${metadata?.name} has no node: ${reason ?? `its scheduler, ${spec?.schedulerName}, does not run`}`;
}

function whyNotCreated({ object: { spec = {} } }: Workload, events: readonly CoreV1Event[]): string {
  if ('paused' in spec && spec.paused) return 'it is paused';
  const failure = events.findLast(({ reason }) => reason === 'FailedCreate')?.message;
  if (failure) return failure;
  return 'minReadySeconds' in spec ? 'it waits out minReadySeconds, in real time' : 'its controller has made no more';
}

/** A warning for each workload that is short of pods. A pod that has no controller here is a workload of its own. */
export function shortfallsIn(contents: Contents): WarningRecord[] {
  const replicaSets = Map.groupBy(contents.replicaSets, controllerOf);
  const podsByOwner = Map.groupBy(contents.pods, controllerOf);
  return workloadsIn(contents).flatMap((workload) => {
    const { kind, object, wants } = workload;
    const { namespace, name, uid } = object.metadata ?? {};
    const subject = `${kind} ${namespace}/${name}`;
    if (kind === 'DaemonSet' && wants === 0) {
      return {
        subject,
        message: 'has no pods: no node has the labels that it selects, and only taints that it tolerates',
      };
    }
    const owners = [uid, ...(replicaSets.get(uid) ?? []).map(({ metadata }) => metadata?.uid)];
    const pods = kind === 'Pod' ? [object as V1Pod] : owners.flatMap((owner) => podsByOwner.get(owner) ?? []);
    const ready = pods.filter(isReady).length;
    if (ready >= wants) return [];
    const unready = pods.find((pod) => !isReady(pod));
    const events = contents.events.filter(({ involvedObject }) => owners.includes(involvedObject.uid));
    const reason = unready ? whyNotReady(unready) : whyNotCreated(workload, events);
    return { subject, message: `has ${ready} of ${wants} pods Ready: ${reason}` };
  });
}
