// A made-up rotation that keeps every promise, for tests to doctor. It replaces i-0a, in one zone of two, by i-0n.
import { brokenByRotation } from '../../testbed/chaos/rotation/promises.ts';

export const ROTATION = {
  ...{ machine: 'rotate', name: 'first', status: 'SUCCEEDED', startedAt: 5, endedAt: 100 },
  ...{ output: { outcome: 'rotated', left: [] }, error: null, cause: null },
};
export const ACTION = { transition: 'terminate', openedAt: 60, closedAt: 62, result: 'CONTINUE', closedBy: 'product' };
const POD = { labels: { app: 'web' }, boundAt: -9, readyAt: -8, signalledAt: null, endedAt: null, ended: null };
export const EVICTED = { signalledAt: 40, signalledBy: 'eviction', graceSeconds: 30, endedAt: 41, ended: 'exited' };
const INSTANCE = { group: 'workers', zone: 'a', state: 'InService', version: 2, stale: false };
const NODE = { unschedulable: false, labels: {}, annotations: {}, taints: [] };

/** What the checks say of that run, with these changes to its parts. `requests`, `actions` and `executions` are added. */
export function judge(changes) {
  const { plan, group, workload, rotation, launch, gate, row, node, report } = changes;
  const { moved, stayed, replacement, old, added, others = [], requests = [], actions = [], executions = [] } = changes;
  const instances = [
    { id: 'i-0a', zone: 'a', stale: true },
    { id: 'i-0b', zone: 'b', cordoned: changes.cordoned },
  ];
  return brokenByRotation(
    {
      ...{ timeoutSeconds: 60, launchSeconds: 60 },
      groups: [{ name: 'workers', size: 2, full: true, gate: 'on', instances, ...group }],
      workloads: [{ name: 'web', kind: 'Deployment', replicas: 2, budget: 'none', startup: 1, ...workload }],
      disturbances: others.map((it) => ({ group: 'workers', ...it })),
      ...plan,
    },
    {
      executions: [
        { ...ROTATION, ...rotation },
        { machine: 'launch', name: 'i-0n-1', error: null, output: { outcome: 'ready' }, ...gate },
        ...executions,
      ],
      actions: [
        { ...ACTION, instance: 'i-0n', transition: 'launch', openedAt: 10, closedAt: 30, ...launch },
        { ...ACTION, instance: 'i-0a' },
        ...actions,
      ],
      pods: [
        { ...POD, ...EVICTED, name: 'moved', instance: 'i-0a', ...moved },
        { ...POD, name: 'stayed', instance: 'i-0b', ...stayed },
        { ...POD, name: 'replacement', instance: 'i-0n', boundAt: 40, readyAt: 50, ...replacement },
      ],
      instances: [
        { ...INSTANCE, id: 'i-0a', state: 'Terminated', version: 1, stale: true, ...old },
        { ...INSTANCE, id: 'i-0b', zone: 'b' },
        { ...INSTANCE, id: 'i-0n', ...added },
      ],
      nodes: [
        { ...NODE, name: 'old', instance: 'i-0a', unschedulable: true },
        { ...NODE, name: 'kept', instance: 'i-0b', ...node },
      ],
      groups: [{ name: 'workers', desired: 2, max: 2, suspended: [], tags: {}, ...row }],
      requests: [{ at: 60, operation: 'TerminateInstanceInAutoScalingGroup', target: 'i-0a' }, ...requests].map(
        (it) => ({ caller: 'rotate', service: 'autoscaling', status: 200, ...it }),
      ),
      ...{ outages: [], deployments: [], problems: [] },
      ...report,
    },
  );
}
