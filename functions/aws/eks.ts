import { type Cluster, DescribeClusterCommand, EKSClient } from '@aws-sdk/client-eks';
import { partition } from '@aws-sdk/core/client';
import { SignatureV4, type SignatureV4CryptoInit, type SignatureV4Init } from '@smithy/signature-v4';
import { CLIENT_CONFIG, unless } from './client.ts';

const client = new EKSClient(CLIENT_CONFIG);

/** A cluster as EKS describes it, or undefined when there is none. */
export async function readCluster(name: string, abortSignal: AbortSignal): Promise<Cluster | undefined> {
  const call = client.send(new DescribeClusterCommand({ name }), { abortSignal });
  return (await call.catch(unless(/ResourceNotFoundException/)))?.cluster;
}

/** Where a cluster's API server is, and its certificate authority as PEM. */
export type Endpoint = { readonly server: string; readonly ca: string };

/** A cluster's endpoint, or undefined when there is no such cluster. */
export async function readEndpoint(name: string, signal: AbortSignal): Promise<Endpoint | undefined> {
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

/** Who signs, and where. */
type Signer = SignatureV4CryptoInit & Pick<SignatureV4Init, 'credentials'> & { readonly region: string };

/** An EKS bearer token, good for 15 minutes: a presigned STS call, which the cluster makes to learn who we are. */
export async function signEksToken(clusterName: string, signer: Signer): Promise<string> {
  const hostname = `sts.${signer.region}.${partition(signer.region).dnsSuffix}`;
  // Signing the cluster's name is what stops the token from working on any other cluster.
  const headers = { host: hostname, 'x-k8s-aws-id': clusterName };
  const call = { Action: 'GetCallerIdentity', Version: '2011-06-15' };
  const request = { method: 'GET', protocol: 'https:', hostname, path: '/', query: call, headers };
  const { query = {} } = await new SignatureV4({ ...signer, service: 'sts' }).presign(request, { expiresIn: 60 });
  const search = Object.entries(query).map(([key, value]) => `${key}=${encodeURIComponent(String(value))}`);
  return `k8s-aws-v1.${Buffer.from(`https://${hostname}/?${search.join('&')}`).toString('base64url')}`;
}
