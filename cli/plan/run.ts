import { withCluster } from '../cluster.ts';
import { type KubeOptions, readKubeContext } from '../kubeconfig.ts';
export async function runPlan(options: KubeOptions): Promise<void> {
  console.log(await withCluster(readKubeContext(options), (cluster) => cluster.nodes.list()));
}
