import type { V1ClusterRole, V1ClusterRoleBinding } from '@kubernetes/client-node';
import { PatchStrategy, RbacAuthorizationV1Api, setHeaderOptions } from '@kubernetes/client-node';
import { request, unlessCode } from '../kubernetes/cluster-error.ts';
import { ENV } from '../model/index.ts';
import { abortWithin, connect, environment, ourCluster, warnOf } from '../runtime/index.ts';
import { CLUSTER_ADVICE, noSuchCluster } from './cluster-check.ts';
import type { CustomResource } from './custom-resource.ts';
import { persist } from './persist.ts';

/** How long a cluster that the stack has left is tried. The function's network may no longer lead there. */
const FORMER_CLUSTER_MS = 60_000;

type Change = (api: RbacAuthorizationV1Api) => Promise<void>;

/** Resolves with false when there is no such cluster. */
function inCluster(clusterName: string, signal: AbortSignal, work: Change): Promise<boolean> {
  const explain = (fault: string): string =>
    `Could not change the RBAC objects in cluster ${clusterName} (${fault}). ${CLUSTER_ADVICE}`;
  return persist(signal, explain, async (now) => {
    const connection = await connect({ clusterName, now, signal });
    if (connection) await work(connection.makeApiClient(RbacAuthorizationV1Api));
    return connection !== undefined;
  });
}

/**
 * Our ClusterRole and its binding. They come from the function's environment and never from the request: this function
 * is a cluster administrator, and whoever may invoke it must not get to choose what it grants.
 */
export function rbacResource(): CustomResource {
  const clusterName = ourCluster();
  const [role, binding]: [V1ClusterRole, V1ClusterRoleBinding] = JSON.parse(environment(ENV.rbacManifest));
  const name = role.metadata?.name ?? '';
  const patch = { name, fieldManager: 'eks-node-lifecycle', force: true };
  const serverSide = setHeaderOptions('Content-Type', PatchStrategy.ServerSideApply);
  const removeFrom = async (cluster: string, signal: AbortSignal): Promise<void> => {
    await inCluster(cluster, signal, async (api) => {
      await request('Deleting the binding', api.deleteClusterRoleBinding({ name })).catch(unlessCode(404));
      await request('Deleting the ClusterRole', api.deleteClusterRole({ name })).catch(unlessCode(404));
    });
  };

  return {
    physicalId: `${clusterName}/${name}`,
    async apply(signal) {
      const exists = await inCluster(clusterName, signal, async (api) => {
        await request('Applying the ClusterRole', api.patchClusterRole({ ...patch, body: role }, serverSide));
        await request('Applying its binding', api.patchClusterRoleBinding({ ...patch, body: binding }, serverSide));
      });
      if (!exists) throw noSuchCluster(clusterName);
    },
    remove: (signal) => removeFrom(clusterName, signal),
    async removeReplaced(physicalId, signal) {
      const [former, formerName] = physicalId.split('/');
      if (!former || formerName !== name) return;
      const advice = `Delete the ClusterRole and ClusterRoleBinding ${name} from cluster ${former} yourself`;
      await removeFrom(former, abortWithin(FORMER_CLUSTER_MS, signal)).catch((error) => warnOf(advice, error));
    },
  };
}
