// Inputs for the tests of launches, rotations, the sweeper and removal. All are frozen, so a policy that changes one throws.
import { DEFAULT_ROTATION, DEFAULT_SETTINGS } from '../../functions/model/index.ts';
import { launchOf } from '../../functions/policy/launch/launch.ts';
import { newWork, rotationSchema } from '../../functions/state/rotation.ts';
import { parseSurge } from '../../functions/state/surge.ts';
import { newWaitState } from '../../functions/state/wait.ts';
import { aPod as aDrainedPod } from './drain.ts';

/** When the launch or the rotation began. */
export const T0 = Date.parse('2026-12-01T10:00:00Z');

/** A time, in seconds after T0. `at(59.999)` is 1 ms before `at(60)`. */
export const at = (seconds) => T0 + Math.round(seconds * 1000);

/** The same value, frozen at every level. */
export function frozen(value) {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

/** By default launch.timeout is 600 s, launch.warmup 180 s, drain.timeout 900 s and drain.deadline 48 hours. */
export function someSettings({ launch = {}, drain = {} } = {}) {
  const defaults = structuredClone(DEFAULT_SETTINGS);
  return frozen({ launch: { ...defaults.launch, ...launch }, drain: { ...defaults.drain, ...drain } });
}

/** The launch of the new instance i-0a into service, as a pass at `now` finds it. */
export function aLaunch({ event = {}, launch = {}, drain = {}, state = {} } = {}, now = T0) {
  const action = { group: 'workers', hook: 'hook', instanceId: 'i-0a' };
  const whole = frozen({ action, startedAt: T0, origin: 'EC2', destination: 'AutoScalingGroup', ...event });
  const known = frozen(newWaitState({ heartbeatAt: T0, ...state }));
  return frozen(launchOf(whole, someSettings({ launch, drain }), known, now));
}

/** The Node of i-0a, which reported Ready at T0. */
export function aNode(fields = {}) {
  return frozen({
    ...{ name: 'a', uid: 'node-uid', resourceVersion: '1', instanceId: 'i-0a', unschedulable: false },
    ...{ labels: {}, annotations: {}, taints: [], ready: true, reportedAt: T0, hasVolumes: false, ...fields },
  });
}

/** A pod, as far as a launch looks at one. */
export function aPod(name, kind, ready) {
  return frozen({ namespace: 'kube-system', name, uid: name, controller: kind && { kind, uid: 'owner' }, ready });
}

/** A version of a launch template. */
export const version = (number, templateId = 'lt-1') => frozen({ templateId, version: String(number) });

/** An instance in service that works. It was launched an hour before T0, from version 1. */
export function aHost(id, fields = {}) {
  const instance = { id, state: 'InService', power: 'on', launchedAt: at(-3600), zone: 'a', source: version(1) };
  return frozen({ ...instance, node: aNode({ name: `node-${id}`, instanceId: id }), ...fields });
}

/** A group with these instances. */
export function aSnapshot(hosts, desired = hosts.length) {
  return frozen({ at: T0, group: { name: 'workers', desired }, hosts, nodes: [] });
}

/** A surge record, by default of nothing added. */
export const aSurge = (fields = {}) => frozen({ ...parseSurge(), ...fields });

/** The rotation of the group `workers`. `leaving` is a list of instance ids. */
export function someWork({ leaving = [], surge = {}, ...fields } = {}) {
  return frozen({ ...newWork('workers', T0), leaving: leaving.map((id) => ({ id })), surge: aSurge(surge), ...fields });
}

/** The rotation that the input `{}` asks for. */
export function aRotation({ order = {}, ...fields } = {}) {
  const asked = { kind: 'operator', select: 'stale', batch: { size: 1, percent: false }, dryRun: false, ...order };
  return frozen({ ...rotationSchema.parse({ order: asked, name: 'first', startedAt: T0 }), ...fields });
}

/** The fields of a Node that the rotation of a group has tainted, to replace it. */
export const outgoing = (group = 'workers') => ({
  taints: [{ key: 'eks-node-lifecycle/outgoing' }],
  annotations: { 'eks-node-lifecycle/rotation': group },
});

/** The fields of a Node that the rotation of a group has cordoned. */
export const cordonedBy = (group = 'workers', annotations = {}) => ({
  unschedulable: true,
  annotations: {
    'eks-node-lifecycle/cordoned': '2026-12-01T10:00:00Z',
    'eks-node-lifecycle/rotation': group,
    ...annotations,
  },
});

/** The fields of a Node that Spot takes back two minutes after T0. */
export const WARNED = frozen({ annotations: { 'eks-node-lifecycle/reclaimed-at': '2026-12-01T10:02:00Z' } });

/** The ReplicaSet of the Deployment `default/NAME`. */
export function aReplicaSet(name, replicas, fields = {}) {
  const identity = { namespace: 'default', name: `${name}-rs`, uid: name, kind: 'ReplicaSet' };
  return frozen({ ...identity, parent: { kind: 'Deployment', name }, replicas, parentReplicas: replicas, ...fields });
}

/** A pod that has been Ready for an hour. `web-1` belongs to the ReplicaSet of `web`. */
export function aReplica(name, nodeName, fields = {}) {
  const [owner] = name.split('-');
  const controller = { kind: 'ReplicaSet', uid: owner, name: `${owner}-rs` };
  return aDrainedPod({ name, nodeName, controller, labels: { app: owner }, readyChangedAt: at(-3590), ...fields });
}

/** The fields of a pod that was created some seconds after T0, and is not Ready yet. */
export const starting = (seconds = 1) => ({
  ready: false,
  createdAt: at(seconds),
  startedAt: at(seconds),
  readyChangedAt: at(seconds),
});

/** The same for a pod that the scheduler has refused. */
export const refused = (unschedulable = 'no node has the label') => ({
  ...starting(),
  nodeName: undefined,
  pending: true,
  unschedulable,
});

/** A group's rotation settings. By default nothing starts by itself. */
export const rotating = (fields = {}) => frozen({ ...structuredClone(DEFAULT_ROTATION), ...fields });
