import { type Agent, type IncomingMessage, type OutgoingHttpHeaders, type RequestOptions, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import * as k8s from '@kubernetes/client-node';
import { SERVICE_NAME } from '../model/index.ts';

/** An eviction may wait 10 s for an admission webhook, or for the server's own retries. */
const REQUEST_TIMEOUT_MS = 15_000;
/** The longest that the server waits for a webhook, and a little more. Only then does it say that one is down. */
const PATIENT_EVICTION_MS = 32_000;

/** Access to a cluster. */
export interface Connection {
  /** One of the generated clients, such as CoreV1Api. */
  makeApiClient<Api>(Client: new (configuration: k8s.Configuration) => Api): Api;
  /** Opens a reply that does not end, such as a watch. */
  stream(pathAndQuery: string, signal: AbortSignal): Promise<IncomingMessage>;
}

/** Where a cluster is, and how to call it. */
interface Access {
  readonly server: string;
  /** It brings TLS, and with it the certificates. */
  readonly agent: Agent;
  /** Those that say who is calling. */
  readonly headers: OutgoingHttpHeaders;
  /** Aborts every request. */
  readonly signal: AbortSignal;
  /** Whether an eviction may wait for a webhook that is down, and a reply for as long as it keeps coming. */
  readonly patient: boolean;
}

/** Sends a request. A connection that was kept while Lambda was frozen may turn out closed, and then it takes another. */
function send(url: string, options: RequestOptions, body?: string): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    let answered = false;
    const outgoing = request(url, options, (response) => {
      answered = true;
      resolve(response);
    });
    outgoing.on('error', (error: NodeJS.ErrnoException) => {
      const wasClosed = !answered && outgoing.reusedSocket && (error.code === 'ECONNRESET' || error.code === 'EPIPE');
      if (wasClosed) resolve(send(url, options, body));
      else reject(error);
    });
    outgoing.end(body);
  });
}

/**
 * A Connection for one pass. It takes the place of the stock KubeConfig, which opens a new TLS connection for every
 * request, cannot abort one, and doubles the time that a function takes to load.
 */
export function connectionTo({ server, agent, headers: identity, signal, patient }: Access): Connection {
  const ours = { ...identity, 'user-agent': SERVICE_NAME };
  const exchange = async (context: k8s.RequestContext): Promise<k8s.ResponseContext> => {
    const body = context.getBody()?.toString();
    const headers = { ...context.getHeaders(), ...ours, 'content-length': Buffer.byteLength(body ?? '') };
    const timeout = new AbortController();
    const limitMs = patient && context.getUrl().endsWith('/eviction') ? PATIENT_EVICTION_MS : REQUEST_TIMEOUT_MS;
    const timer = setTimeout(() => timeout.abort(new Error('it timed out')), limitMs);
    try {
      const either = AbortSignal.any([signal, timeout.signal]);
      const options = { method: context.getHttpMethod(), agent, headers, signal: either };
      const response = await send(context.getUrl(), options, body);
      // A list of a whole cluster may take longer to arrive.
      if (patient) response.on('readable', () => timer.refresh());
      const reply = new k8s.SelfDecodingBody(Promise.resolve(await buffer(response)));
      return new k8s.ResponseContext(response.statusCode ?? 0, response.headers as Record<string, string>, reply);
    } finally {
      clearTimeout(timer);
    }
  };
  const [baseServer, httpApi] = [new k8s.ServerConfiguration(server, {}), k8s.wrapHttpLibrary({ send: exchange })];
  return {
    makeApiClient: (Client) => new Client(k8s.createConfiguration({ baseServer, httpApi })),
    stream: (pathAndQuery, signal) => send(server + pathAndQuery, { agent, headers: ours, signal }),
  };
}
