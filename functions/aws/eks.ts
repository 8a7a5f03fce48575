import { type Cluster, DescribeClusterCommand, EKSClient } from '@aws-sdk/client-eks';
import { CLIENT_CONFIG, unless } from './client.ts';
import { signEksToken } from './eks-token.ts';

const client = new EKSClient(CLIENT_CONFIG);

/** A cluster as EKS describes it, or undefined when there is none. */
export async function readCluster(name: string, abortSignal: AbortSignal): Promise<Cluster | undefined> {
  const call = client.send(new DescribeClusterCommand({ name }), { abortSignal });
  return (await call.catch(unless('ResourceNotFoundException')))?.cluster;
}

/** Where a cluster's API server is, and its certificate authority as PEM. Undefined when there is no such cluster. */
export async function readEndpoint(
  name: string,
  signal: AbortSignal,
): Promise<{ server: string; ca: string } | undefined> {
  const cluster = await readCluster(name, signal);
  if (!cluster) return undefined;
  const ca = cluster.certificateAuthority?.data;
  if (!cluster.endpoint || !ca) throw new Error(`cluster ${name} is ${cluster.status} and has no endpoint`);
  return { server: cluster.endpoint, ca: Buffer.from(ca, 'base64').toString() };
}

/** A token that proves this function's role to a cluster. */
export async function tokenFor(clusterName: string): Promise<string> {
  const { credentials, region, sha256 } = client.config;
  return signEksToken(clusterName, { credentials, region: await region(), sha256 });
}
