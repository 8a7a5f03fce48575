import { partition } from '@aws-sdk/core/client';
import { SignatureV4, type SignatureV4CryptoInit, type SignatureV4Init } from '@smithy/signature-v4';

/** Who signs, and where. */
interface Signer extends SignatureV4CryptoInit {
  readonly credentials: SignatureV4Init['credentials'];
  readonly region: string;
}

/** An EKS bearer token, good for 15 minutes: a presigned STS call, which the cluster makes to learn who we are. */
export async function signEksToken(clusterName: string, signer: Signer): Promise<string> {
  const hostname = `sts.${signer.region}.${partition(signer.region).dnsSuffix}`;
  const { query = {} } = await new SignatureV4({ ...signer, service: 'sts' }).presign(
    {
      method: 'GET',
      protocol: 'https:',
      hostname,
      path: '/',
      query: { Action: 'GetCallerIdentity', Version: '2011-06-15' },
      // Signing the cluster's name is what stops the token from working on any other cluster.
      headers: { host: hostname, 'x-k8s-aws-id': clusterName },
    },
    { expiresIn: 60 },
  );
  const search = Object.entries(query).map(([key, value]) => `${key}=${encodeURIComponent(String(value))}`);
  return `k8s-aws-v1.${Buffer.from(`https://${hostname}/?${search.join('&')}`).toString('base64url')}`;
}
