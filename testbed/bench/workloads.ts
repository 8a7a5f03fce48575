// The parts that the benchmarks' scenarios are made of.
import { idAfter } from '../scenario/inventory.ts';
import { parseScenario } from '../scenario/scenario.ts';
import type { Scenario } from '../scenario/schema.ts';

/** The id of a cluster's instance, counting from 0. */
export function instanceId(index: number): string {
  return idAfter('i-00000000000000001', index);
}

/** The name that EKS gives that instance's Node. */
export function nodeName(index: number): string {
  return `ip-10-0-${index >> 8}-${index & 255}.ec2.internal`;
}

/** The label on the nodes that are about to be terminated. */
export const LEAVING = { leaving: 'true' };

/** A scenario's instances. The first `leaving` get the pods, since the others join once those are placed. */
export function instances(count: number, leaving = 1, name = nodeName): object[] {
  return Array.from({ length: count }, (_, index) => ({
    id: instanceId(index),
    node: name(index),
    ...(index < leaving ? { labels: LEAVING } : { spare: true }),
  }));
}

/** The step that terminates the first instances at time zero. */
export function terminate(count = 1): object {
  return { at: 0, terminate: instanceId(0), count };
}

/** A pod template. Its pods are Ready in 1 s, and their grace period outlasts their shutdown. */
export function template(app: string, stopSeconds: number, spec: object = {}): { metadata: object; spec: object } {
  return {
    metadata: { labels: { app }, annotations: { 'testbed/shutdown': `${stopSeconds}s` } },
    spec: { terminationGracePeriodSeconds: stopSeconds + 30, containers: [{ name: 'main', image: 'app' }], ...spec },
  };
}

/** A pod with no owner, on one node. */
export function pod(name: string, node: string, { metadata, spec }: ReturnType<typeof template>): object {
  return { apiVersion: 'v1', kind: 'Pod', metadata: { ...metadata, name }, spec: { ...spec, nodeName: node } };
}

/** A Deployment or a ReplicaSet, whose pods have the label `app`. */
export function owner(kind: string, app: string, replicas: number, pods: object, name = app): object {
  const spec = { replicas, selector: { matchLabels: { app } }, template: pods };
  return { apiVersion: 'apps/v1', kind, metadata: { name }, spec };
}

/** A budget for the pods that have the label `app`. */
export function budget(app: string, maxUnavailable: number, name = app): object {
  const spec = { maxUnavailable, selector: { matchLabels: { app } } };
  return { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata: { name }, spec };
}

/** Deployments of one replica each. */
export function singles(count: number, stopSeconds: number, spec?: object): object[] {
  return Array.from({ length: count }, (_, index) => `app-${index}`).map((app) =>
    owner('Deployment', app, 1, template(app, stopSeconds, spec)),
  );
}

/** A scenario, checked as a file would be. */
export function scenarioOf(fields: object): Scenario {
  return parseScenario(fields, 'the benchmark');
}

/** The first of two nodes has all the pods. */
export function oneNode(manifests: object[], fields: object = {}): Scenario {
  return scenarioOf({ instances: instances(2), manifests, timeline: [terminate()], ...fields });
}
