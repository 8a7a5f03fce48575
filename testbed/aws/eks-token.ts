// Checks an EKS token as aws-iam-authenticator and STS would between them. It shares no code with the signer.
import { createHash, createHmac } from 'node:crypto';
import { REGION } from './account.ts';
import type { Session } from './iam.ts';

const PREFIX = 'k8s-aws-v1.';
const LIFETIME_MS = 15 * 60_000;
const AMZ_PARAMETERS = ['Algorithm', 'Credential', 'Date', 'Expires', 'Security-Token', 'Signature', 'SignedHeaders'];
const PARAMETERS = ['Action', 'Version', ...AMZ_PARAMETERS.map((name) => `X-Amz-${name}`)];

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');
const hmac = (key: Buffer | string, text: string): Buffer => createHmac('sha256', key).update(text).digest();
const encode = (text: string): string =>
  encodeURIComponent(text).replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);

function urlIn(token: string): URL | null {
  const encoded = token.slice(PREFIX.length);
  if (!token.startsWith(PREFIX) || token.length > 4096 || !/^[\w-]+$/.test(encoded)) return null;
  return URL.parse(Buffer.from(encoded, 'base64url').toString());
}

/** The access key that a token claims to be signed with. */
export function accessKeyIn(token: string): string | undefined {
  return urlIn(token)?.searchParams.get('X-Amz-Credential')?.split('/')[0];
}

function signatureOf({ host, searchParams }: URL, clusterName: string, secret: string): string {
  const query = [...searchParams]
    .filter(([key]) => key !== 'X-Amz-Signature')
    .map(([key, value]) => `${encode(key)}=${encode(value)}`)
    .sort();
  const headers = `host:${host}\nx-k8s-aws-id:${clusterName}\n`;
  const request = ['GET', '/', query.join('&'), headers, 'host;x-k8s-aws-id', sha256('')].join('\n');
  const date = searchParams.get('X-Amz-Date') ?? '';
  const scope = [date.slice(0, 8), REGION, 'sts', 'aws4_request'];
  const key = scope.reduce<Buffer | string>(hmac, `AWS4${secret}`);
  return hmac(key, ['AWS4-HMAC-SHA256', date, scope.join('/'), sha256(request)].join('\n')).toString('hex');
}

/** What is wrong with a token, or undefined when it proves the session to this cluster. */
export function tokenFault(token: string, clusterName: string, session: Session | undefined): string | undefined {
  const url = urlIn(token);
  if (!url) return 'it is not an EKS token';
  if (url.origin !== `https://sts.${REGION}.amazonaws.com` || url.pathname !== '/') return 'it is not for STS';
  const query = url.searchParams;
  const odd = [...query.keys()].find((key) => !PARAMETERS.includes(key) || query.getAll(key).length > 1);
  if (odd) return `the parameter ${odd} is not allowed`;
  if (query.get('Action') !== 'GetCallerIdentity') return 'its action is not GetCallerIdentity';
  if (query.get('X-Amz-SignedHeaders') !== 'host;x-k8s-aws-id') return "it does not sign the cluster's name";
  if (!(Number(query.get('X-Amz-Expires') ?? Number.NaN) <= 900)) return 'X-Amz-Expires is out of range';

  const signedAt = Date.parse(query.get('X-Amz-Date')?.replace(/^(....)(..)(..)T(..)(..)/, '$1-$2-$3T$4:$5:') ?? '');
  if (!(Math.abs(Date.now() - signedAt) <= LIFETIME_MS)) return 'it has expired';
  if (!session || query.get('X-Amz-Security-Token') !== session.sessionToken) return 'its credentials are unknown';
  const signature = signatureOf(url, clusterName, session.secretAccessKey);
  return query.get('X-Amz-Signature') === signature
    ? undefined
    : `its signature is not valid for cluster ${clusterName}`;
}
