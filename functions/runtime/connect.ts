import { Agent } from 'node:https';
import { type Endpoint, readEndpoint, tokenFor } from '../aws/index.ts';
import { ClusterError } from '../kubernetes/cluster-error.ts';
import { type Connection, connectionTo } from '../kubernetes/connection.ts';
import { describeError } from '../model/index.ts';
import { abortWithin } from './handler.ts';

/** A NAT gateway or load balancer forgets a connection after 350 s of silence, and tells neither end. */
const LONGEST_IDLE_MS = 240_000;
/** How long EKS gets to say otherwise, where we know an endpoint. */
const RECHECK_MS = 2_000;

/** The cluster to reach, the time, and what aborts the requests. */
export type Visit = { readonly clusterName: string; readonly now: number; readonly signal: AbortSignal };
type Route = { readonly server: string; readonly agent: Agent; readonly usedAt: number };

/** By cluster. They are kept between invocations, and with them the open connections. */
const routes = new Map<string, Route>();

/** What EKS last said. A cluster that works must not be out of reach because EKS is. */
const endpoints = new Map<string, Endpoint | undefined>();

async function newRoute({ clusterName, now, signal }: Visit): Promise<Route | undefined> {
  const known = endpoints.get(clusterName);
  const endpoint = await readEndpoint(clusterName, known ? abortWithin(RECHECK_MS, signal) : signal).catch((error) => {
    if (known) return known;
    throw new ClusterError(`DescribeCluster failed: ${describeError(error)}`);
  });
  endpoints.set(clusterName, endpoint);
  if (!endpoint) return undefined;
  const agent = new Agent({ ca: endpoint.ca, rejectUnauthorized: true, keepAlive: true });
  return { server: endpoint.server, agent, usedAt: now };
}

/** Access to a cluster with a freshly signed token, or undefined when the cluster has been deleted. */
export async function connect(visit: Visit, patient = false): Promise<Connection | undefined> {
  const { clusterName, now, signal } = visit;
  const kept = routes.get(clusterName);
  if (kept && now - kept.usedAt > LONGEST_IDLE_MS) kept.agent.destroy();
  const route = kept ?? (await newRoute(visit));
  if (!route) return undefined;
  routes.set(clusterName, { ...route, usedAt: now });
  const headers = { authorization: `Bearer ${await tokenFor(clusterName)}` };
  return connectionTo({ ...route, headers, signal, patient });
}

/** Makes the next `connect` ask EKS again. Call it after a failure: the cluster may be gone, or have a new endpoint. */
export function disconnect(): void {
  for (const { agent } of routes.values()) agent.destroy();
  routes.clear();
}
