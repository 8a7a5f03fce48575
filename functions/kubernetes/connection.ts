import { KubeConfig, type RequestContext } from '@kubernetes/client-node';
import { Agent } from 'undici';
import { describeEndpoint, tokenFor } from '../aws/eks.ts';
import { describeError } from '../text.ts';
import { ClusterError } from './cluster-error.ts';

/** An eviction may wait 10 s for an admission webhook, or for the server's own retries. */
const REQUEST_TIMEOUT_MS = 15_000;

interface Route {
  readonly server: string;
  readonly agent: Agent;
}

/** Kept between invocations, and with it the open connections. */
let route: Route | undefined;

/** The stock KubeConfig opens a new TLS connection for every request, and cannot abort one. */
class EksConfig extends KubeConfig {
  readonly #agent: Agent;
  readonly #token: string;
  readonly #signal: AbortSignal;

  constructor({ server, agent }: Route, token: string, signal: AbortSignal) {
    super();
    this.loadFromClusterAndUser({ name: 'eks', server, skipTLSVerify: false }, { name: 'eks-node-lifecycle' });
    this.#agent = agent;
    this.#token = token;
    this.#signal = signal;
  }

  override async applySecurityAuthentication(request: RequestContext): Promise<void> {
    request.setHeaderParam('Authorization', `Bearer ${this.#token}`);
    request.setDispatcher(this.#agent);
    request.setSignal(AbortSignal.any([this.#signal, AbortSignal.timeout(REQUEST_TIMEOUT_MS)]));
  }
}

/** Access to a cluster with a freshly signed token, or undefined when the cluster has been deleted. */
export async function connect(clusterName: string, signal: AbortSignal): Promise<KubeConfig | undefined> {
  if (!route) {
    const endpoint = await describeEndpoint(clusterName, signal).catch((error: unknown) => {
      throw new ClusterError(`DescribeCluster failed: ${describeError(error)}`);
    });
    if (!endpoint) return undefined;
    const agent = new Agent({
      connect: { ca: endpoint.ca, rejectUnauthorized: true },
      // With HTTP/2 every request shares one connection, so one that dies silently would stall them all.
      allowH2: false,
      // The only bound on a watch that is never answered: it takes no abort signal.
      headersTimeout: REQUEST_TIMEOUT_MS,
    });
    route = { server: endpoint.server, agent };
  }
  return new EksConfig(route, await tokenFor(clusterName), signal);
}

/** Makes the next `connect` ask EKS again. Call it after a failure: the cluster may be gone, or have a new endpoint. */
export async function disconnect(): Promise<void> {
  const agent = route?.agent;
  route = undefined;
  await agent?.destroy();
}
