import { readCluster } from '../aws/index.ts';
import { persist, Refused } from './persist.ts';

/** What to check when AWS does not answer. */
export const AWS_ADVICE = 'After throttling, try again. In a VPC, the functions need a NAT gateway or VPC endpoints.';

/** What to check when the cluster does not answer, or refuses the token. */
export const CLUSTER_ADVICE =
  "The cluster's endpoint must be reachable from Lambda: if it is private or limited to some addresses, set " +
  "`network` (`vpc` in code) and let the functions' security group in on port 443. Its authentication mode must be " +
  'API or API_AND_CONFIG_MAP.';

/** The refusal for a cluster that does not exist. */
export function noSuchCluster(name: string): Refused {
  const remedy = 'Check clusterName, and where you deploy.';
  return new Refused(`There is no EKS cluster named ${name} in this account and region. ${remedy}`);
}

/** Refuses a cluster that cannot be given access entries. It runs before they are made, to fail with the remedy. */
export async function checkCluster(name: string, signal: AbortSignal): Promise<void> {
  const explain = (fault: string): string => `Could not describe cluster ${name} (${fault}). ${AWS_ADVICE}`;
  const cluster = await persist(signal, explain, () => readCluster(name, signal));
  if (!cluster) throw noSuchCluster(name);
  if (cluster.accessConfig?.authenticationMode !== 'CONFIG_MAP') return;
  throw new Refused(
    `The authentication mode of cluster ${name} is CONFIG_MAP, which has no access entries. Change it with ` +
      `\`aws eks update-cluster-config --name ${name} --access-config authenticationMode=API_AND_CONFIG_MAP\`, ` +
      'and deploy again. The aws-auth ConfigMap keeps working.',
  );
}
