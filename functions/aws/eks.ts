import { DescribeClusterCommand, EKSClient, ResourceNotFoundException } from '@aws-sdk/client-eks';
import { CLIENT_CONFIG } from './client-config.ts';
import { signEksToken } from './eks-token.ts';

const client = new EKSClient(CLIENT_CONFIG);

/** Where a cluster's API server is, and the authority that signed its certificate, as PEM. */
export interface Endpoint {
  readonly server: string;
  readonly ca: string;
}

/** A cluster's endpoint, or undefined when there is no such cluster. */
export async function describeEndpoint(name: string, abortSignal: AbortSignal): Promise<Endpoint | undefined> {
  try {
    const { cluster } = await client.send(new DescribeClusterCommand({ name }), { abortSignal });
    const ca = cluster?.certificateAuthority?.data;
    if (!cluster?.endpoint || !ca) throw new Error(`cluster ${name} is ${cluster?.status} and has no endpoint`);
    return { server: cluster.endpoint, ca: Buffer.from(ca, 'base64').toString() };
  } catch (error) {
    if (error instanceof ResourceNotFoundException) return undefined;
    throw error;
  }
}

/** A token that proves this function's role to a cluster. */
export async function tokenFor(clusterName: string): Promise<string> {
  const { credentials, region, sha256 } = client.config;
  return signEksToken(clusterName, { credentials, region: await region(), sha256 });
}
