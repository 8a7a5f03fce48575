import { setTimeout as sleep } from 'node:timers/promises';
import {
  PatchStrategy,
  RbacAuthorizationV1Api,
  setHeaderOptions,
  type V1ClusterRole,
  type V1ClusterRoleBinding,
} from '@kubernetes/client-node';
import { ENV } from '../contract.ts';
import { environment } from '../environment.ts';
import { hasCode, request } from '../kubernetes/cluster-error.ts';
import { connect, disconnect } from '../kubernetes/connection.ts';
import { describeError } from '../text.ts';
import type { CustomResource } from './custom-resource.ts';

const RETRY_MS = 5_000;

/** Keeps trying, because a new access entry or IAM policy takes a while to work. Resolves with false with no cluster. */
async function inCluster(
  clusterName: string,
  signal: AbortSignal,
  work: (api: RbacAuthorizationV1Api) => Promise<void>,
): Promise<boolean> {
  let reason: string | undefined;
  while (!signal.aborted) {
    try {
      const config = await connect(clusterName, signal);
      if (config) await work(config.makeApiClient(RbacAuthorizationV1Api));
      return config !== undefined;
    } catch (error) {
      if (!signal.aborted || !reason) reason = describeError(error);
      await disconnect();
      await sleep(RETRY_MS);
    }
  }
  throw new Error(
    `Could not change the RBAC objects in cluster ${clusterName} (${reason}). The cluster's endpoint must be ` +
      'reachable from Lambda, and its authentication mode must be API or API_AND_CONFIG_MAP.',
  );
}

function ignoreMissing(error: unknown): void {
  if (!hasCode(error, 404)) throw error;
}

/**
 * Our ClusterRole and its binding. They come from the function's environment and never from the request: this function
 * is a cluster administrator, and whoever may invoke it must not get to choose what it grants.
 */
export function rbacResource(): CustomResource {
  const clusterName = environment(ENV.clusterName);
  const [role, binding]: [V1ClusterRole, V1ClusterRoleBinding] = JSON.parse(environment(ENV.rbacManifest));
  const name = role.metadata?.name ?? '';
  const patch = { name, fieldManager: 'eks-node-lifecycle', force: true };
  const serverSide = setHeaderOptions('Content-Type', PatchStrategy.ServerSideApply);

  return {
    physicalId: `${clusterName}/${name}`,
    async apply(signal) {
      const exists = await inCluster(clusterName, signal, async (api) => {
        await request('Applying the ClusterRole', () => api.patchClusterRole({ ...patch, body: role }, serverSide));
        await request('Applying its binding', () =>
          api.patchClusterRoleBinding({ ...patch, body: binding }, serverSide),
        );
      });
      if (!exists) throw new Error(`There is no EKS cluster named ${clusterName} in this account and region.`);
    },
    async remove(signal) {
      await inCluster(clusterName, signal, async (api) => {
        await request('Deleting the binding', () => api.deleteClusterRoleBinding({ name })).catch(ignoreMissing);
        await request('Deleting the ClusterRole', () => api.deleteClusterRole({ name })).catch(ignoreMissing);
      });
    },
  };
}
