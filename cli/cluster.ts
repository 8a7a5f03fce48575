// Reaches a cluster as the operator, and says what to do when that fails.
import type { Agent, OutgoingHttpHeaders, RequestOptions } from 'node:http';
import { KubeConfig } from '@kubernetes/client-node';
import { getProxyForUrl } from 'proxy-from-env';
import { Cluster } from '../functions/kubernetes/cluster.ts';
import { ClusterError } from '../functions/kubernetes/cluster-error.ts';
import { type Connection, connectionTo } from '../functions/kubernetes/connection.ts';
import { describeError } from '../functions/model/index.ts';
import { InputError } from '../infra/config/input-error.ts';
import { type KubeContext, tokenFromFile } from './kubeconfig.ts';

/** kubectl never sends these through a proxy. */
const LOOPBACK = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])(:|\/|$)/;
const LOG_IN = 'If your login has expired, log in again, for example with `aws sso login`.';

function clientConfigOf({ cluster, user }: KubeContext): KubeConfig {
  const { server } = cluster;
  const proxy = cluster['proxy-url'] ?? (LOOPBACK.test(server) ? undefined : getProxyForUrl(server) || undefined);
  // The client takes a server without TLS, such as `kubectl proxy`, only with this.
  const plain = server.startsWith('http:') && { 'insecure-skip-tls-verify': true };
  const config = new KubeConfig();
  config.loadFromString(
    JSON.stringify({
      clusters: [{ name: 'it', cluster: { ...cluster, ...plain, 'proxy-url': proxy } }],
      users: [{ name: 'it', user: { ...user, token: tokenFromFile(user) ?? user.token } }],
      contexts: [{ name: 'it', context: { cluster: 'it', user: 'it' } }],
      'current-context': 'it',
    }),
  );
  return config;
}

function loginFailure({ name, user: { exec } }: KubeContext, error: unknown): InputError {
  const cause = describeError(error) || 'it said nothing';
  if (!exec) return new InputError(`Cannot read the credentials of the context ${name}: ${cause}`);
  if ((error as NodeJS.ErrnoException).syscall?.startsWith('spawn')) {
    const fix = exec.installHint ?? 'Install it, or put it on PATH.';
    return new InputError(`The context ${name} logs in with ${exec.command}, which cannot be run: ${cause}\n${fix}`);
  }
  const command = [exec.command, ...(exec.args ?? [])].join(' ');
  return new InputError(`The context ${name} logs in with \`${command}\`, which failed: ${cause}\n${LOG_IN}`);
}

function explain({ name, cluster }: KubeContext, { status, message }: ClusterError): InputError {
  if (status?.code === 401) {
    const other = 'Otherwise check that this identity has an access entry in the cluster.';
    return new InputError(`The cluster refused the login of the context ${name}. ${LOG_IN} ${other}`);
  }
  if (status?.code === 403) {
    return new InputError(
      `A right is missing. ${message}\nAsk for it, or use another --context. docs/plan.md lists the rights.`,
    );
  }
  const unanswered = /certificate/i.test(message)
    ? "Check the context's certificate authority, or renew it with `aws eks update-kubeconfig`."
    : 'Check the context, and that you can reach a private endpoint from here.';
  const fix = status ? 'Try again.' : unanswered;
  return new InputError(`Cannot read the cluster at ${cluster.server}. ${message}\n${fix}`);
}

/** Logs in, does some work with the cluster, and closes the connections. */
export async function withCluster<T>(
  context: KubeContext,
  work: (cluster: Cluster, connection: Connection) => Promise<T>,
): Promise<T> {
  const options: RequestOptions = {};
  try {
    await clientConfigOf(context).applyToHTTPSOptions(options);
  } catch (error) {
    throw loginFailure(context, error);
  }
  const agent = Object.assign(options.agent as Agent, { keepAlive: true });
  const done = new AbortController();
  const server = context.cluster.server.replace(/\/$/, '');
  // The client impersonates a user, but not their groups.
  const groups = context.user['as-groups'];
  const headers = { ...(options.headers as OutgoingHttpHeaders), ...(groups && { 'Impersonate-Group': groups }) };
  const access = { server, agent, headers, signal: done.signal };
  try {
    const connection = connectionTo({ ...access, patient: true });
    return await work(new Cluster(connection), connection);
  } catch (error) {
    throw error instanceof ClusterError ? explain(context, error) : error;
  } finally {
    done.abort();
    agent.destroy();
  }
}
