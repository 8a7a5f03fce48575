// Scenarios with many nodes or many pods.
import type { Scenario } from '../scenario/schema.ts';
import {
  budget,
  instances,
  LEAVING,
  nodeName,
  oneNode,
  owner,
  pod,
  scenarioOf,
  singles,
  template,
  terminate,
} from './workloads.ts';

/** The calls a second that a throttled API lets through. */
export const RATE = 10;
const PODS_A_NODE = 10;
/** A real Node lists its images, and the testbed's have none. */
const NODE_PADDING = 'x'.repeat(10_000);

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** Many nodes terminate at once. Their pods would rather move to one another's nodes, so a late cordon shows. */
export function massTermination(leaving: number, nodes: number, podsEach = PODS_A_NODE): Scenario {
  const matchExpressions = Object.keys(LEAVING).map((key) => ({ key, operator: 'Exists' }));
  const preferred = [{ weight: 100, preference: { matchExpressions } }];
  const affinity = { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: preferred } };
  const apps = range(podsEach).map((index) => ({
    app: `app-${index}`,
    pods: template(`app-${index}`, 2, { affinity }),
  }));
  return scenarioOf({
    instances: instances(nodes, leaving),
    // The pods come first, for the ReplicaSets to adopt: the scheduler would not give each node the same number.
    manifests: [
      ...apps.flatMap(({ app, pods }) => range(leaving).map((index) => pod(`${app}-${index}`, nodeName(index), pods))),
      ...apps.map(({ app, pods }) => owner('ReplicaSet', app, leaving, pods)),
    ],
    timeline: [{ at: 0, fault: 'autoscaling', mode: 'throttle', rate: RATE }, terminate(leaving)],
    expect: {
      actions: [{ count: leaving }],
      pods: [{ where: { signalledBy: 'eviction' }, count: { min: leaving * podsEach } }],
    },
  });
}

/** One node of many terminates. Where Nodes have names of the user's own, its Node can only be found in the list. */
export function oneOfMany(nodes: number, names: 'eks' | 'custom'): Scenario {
  const name = names === 'eks' ? nodeName : (index: number): string => `worker-${index}`;
  const padded = range(nodes).map((index) => ({
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name: name(index), annotations: { padding: NODE_PADDING } },
  }));
  const spec = { nodeSelector: LEAVING };
  return scenarioOf({
    instances: instances(nodes, 1, name).map((instance) => ({ ...instance, spare: false })),
    manifests: [...padded, ...singles(PODS_A_NODE, 2, spec)],
    timeline: [terminate()],
  });
}

/** One node of a group that has no launch gate terminates, so its drain must see for itself which others are Ready. */
export function ungated(nodes: number): Scenario {
  const config = { clusterName: 'demo', groups: ['workers'], launch: { enabled: false } };
  return oneNode([pod('app', nodeName(0), template('app', 2))], { config, instances: instances(nodes) });
}

/** A group in three zones is rotated a quarter at a time. It has two pods for each node, of Deployments of 10. */
export function rotation(nodes: number): Scenario {
  const zoneOf = (index: number): string => `us-east-1${'abc'[index % 3]}`;
  return scenarioOf({
    groups: [{ name: 'workers', joinsAfter: '5s', readyAfter: '1s' }],
    instances: instances(nodes, nodes).map((instance, index) => ({ ...instance, zone: zoneOf(index), stale: true })),
    manifests: range(nodes / 5).map((index) => owner('Deployment', `app-${index}`, 10, template(`app-${index}`, 2))),
    timeline: [{ at: 0, rotate: { batch: '25%' } }],
    expect: {
      executions: [
        { where: { machine: 'rotate' }, count: 1, each: { output: { outcome: 'rotated', replaced: nodes } } },
      ],
      outages: [{ count: 0 }],
    },
  });
}

/**
 * A node with 250 pods, whose namespace, owners and budgets have the longest names allowed, and which fill every list in the state. Each
 * owner has two pods that cannot move, and `budgeted` of the 125 owners have a budget that refuses until the timeout.
 */
export function fullNode(budgeted: number): Scenario {
  const namespace = 'n'.repeat(63);
  const spec = { nodeSelector: LEAVING, volumes: [{ name: 'scratch', emptyDir: {} }] };
  const objects = range(125).flatMap((index) => {
    const [app, name] = [`app-${index}`, `app-${index}-`.padEnd(253, 'x')];
    return [
      owner('ReplicaSet', app, 2, template(app, 2, spec), name),
      ...(index < budgeted ? [budget(app, 0, name)] : []),
    ];
  }) as { metadata: object }[];
  const manifests = [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
    ...objects.map((object) => ({ ...object, metadata: { ...object.metadata, namespace } })),
  ];
  return oneNode(manifests, { config: { clusterName: 'demo', groups: ['workers'], drain: { timeout: '20s' } } });
}
