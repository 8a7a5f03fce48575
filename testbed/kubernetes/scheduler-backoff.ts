// Before 1.33 the scheduler makes a pod that it could not place sit out a backoff, in real time, even when it is idle.
import type { KubernetesObject } from '@kubernetes/client-node';

/** The shortest backoff that can be set, a second for the queue to be flushed, and a margin. */
export const BACKOFF_MS = 2300;

/** Whether the scheduler does so, from the API server's answer to `/version`. */
export function sitsOutBackoff({ minor }: { minor: string }): boolean {
  return Number.parseInt(minor, 10) < 33;
}

/** Whether a change to this object may give such a pod a place. */
export function mayMakeRoom({ kind, metadata }: KubernetesObject): boolean {
  return kind === 'Node' || (kind === 'Pod' && metadata?.deletionTimestamp !== undefined);
}

/** The text of a config file with the shortest backoff. A scheduler that has one ignores its flags for the rest. */
export function shortBackoffConfig(clientConnection: { kubeconfig: string; qps: number; burst: number }): string {
  return JSON.stringify({
    apiVersion: 'kubescheduler.config.k8s.io/v1',
    kind: 'KubeSchedulerConfiguration',
    clientConnection,
    leaderElection: { leaderElect: false },
    podMaxBackoffSeconds: 1,
  });
}
