import type { IncomingMessage, ServerResponse } from 'node:http';
import { Agent, createServer } from 'node:https';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import type { Eks } from '../aws/eks.ts';
import { type Exchange, openExchange } from '../exchange.ts';
import type { FaultMode } from '../faults.ts';
import { listen } from '../loopback.ts';
import { eventIn } from '../report/events.ts';
import type { RequestRecord } from '../report/report.ts';
import type { World } from '../world.ts';
import { type ApiServer, send } from './api-server.ts';
import { describeRequest, isDryRun } from './describe-request.ts';
import { type PagePlan, Paging } from './paging.ts';
import type { Timestamps } from './timestamps.ts';

const FAILURES = {
  error: { code: 503, reason: 'ServiceUnavailable', message: 'the server is currently unable to handle the request' },
  throttle: { code: 429, reason: 'TooManyRequests', message: 'Too many requests, please try again later.' },
  forbidden: { code: 403, reason: 'Forbidden', message: 'forbidden: the user cannot do this' },
  unauthorized: { code: 401, reason: 'Unauthorized', message: 'Unauthorized' },
  conflict: { code: 409, reason: 'Conflict', message: 'Operation cannot be fulfilled: the object has been modified' },
  expired: { code: 410, reason: 'Expired', message: 'The provided continue parameter is too old' },
};
/** The caller of a request that is not the product's. */
const STRANGER = 'unknown';
/** Requests that no controller reacts to. */
const INERT = /^(get|list|watch) | (events|selfsubject\w+)$/;
const EVENT_WRITE = /^(create|update|patch) events$/;
/** Requests whose replies hold times that must be the testbed's. */
const TIMED = / (pods|nodes)$/;

function fail(response: ServerResponse, record: RequestRecord, failure: keyof typeof FAILURES): void {
  record.status = FAILURES[failure].code;
  response.writeHead(record.status, { 'content-type': 'application/json' });
  response.end(
    JSON.stringify({ kind: 'Status', apiVersion: 'v1', metadata: {}, status: 'Failure', ...FAILURES[failure] }),
  );
}

/** What the proxy works with. */
export interface ProxyParts {
  readonly world: World;
  readonly server: ApiServer;
  readonly eks: Eks;
  readonly timestamps: Timestamps;
  /** Called when the product has written to the cluster. */
  onWrite(): void;
}

/** The endpoint that the product is given. It records each request, injects faults, and shows the testbed's time. */
export class KubernetesProxy {
  readonly paging: Paging = new Paging();
  readonly #parts: ProxyParts;
  readonly #agent = new Agent({ keepAlive: true });
  readonly #watches = new Set<(mode: FaultMode) => void>();

  constructor(parts: ProxyParts) {
    this.#parts = parts;
    parts.world.faults.on('outage', (service, mode) => {
      if (service === 'kubernetes') for (const interrupt of this.#watches) interrupt(mode);
    });
  }

  /** Resolves with its URL. It serves with the API server's own certificate, which is valid for loopback. */
  async start(resources: AsyncDisposableStack): Promise<string> {
    const { server, world } = this.#parts;
    const proxy = createServer({ cert: server.certificate, key: server.key }, (request, response) => {
      this.#serve(request, response).catch((error: unknown) => {
        // A client that has hung up takes its upstream request with it.
        if (!response.destroyed) world.activity.fail(error);
      });
    });
    proxy.on('connection', () => world.activity.touch());
    resources.defer(() => this.#agent.destroy());
    return `https://${await listen(proxy, resources)}`;
  }

  /** The cluster is deleted: EKS no longer knows it, and its endpoint drops every request. */
  deleteCluster(): void {
    this.#parts.eks.endpoint = undefined;
    for (const interrupt of this.#watches) interrupt('error');
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { world, server, eks } = this.#parts;
    const { method = 'GET', url = '/' } = request;
    const { authorization = '', 'content-type': contentType = 'application/json', accept } = request.headers;
    const session = eks.claimedBy(authorization.replace(/^Bearer /, ''));
    const exchange = openExchange(world.activity, response, session);
    const body = await buffer(request);
    const call = { ...describeRequest(method, url), dryRun: isDryRun(url, body) };
    const record = world.recorder.request({ service: 'kubernetes', caller: session?.caller ?? STRANGER, ...call });
    const after = await world.triggers.before(record);

    const watching = call.operation.startsWith('watch');
    const fault = world.faults.strike(record) ?? (world.faults.losesReply(record) ? 'lost-reply' : undefined);
    const { path, expired, rewrite }: PagePlan = fault ? { path: url } : this.paging.plan(url, record);
    const failure = fault === 'lost-reply' ? (watching ? 'hang' : undefined) : expired ? 'expired' : fault;
    if (failure || !eks.endpoint) {
      await after();
      if (!failure) response.destroy();
      else if (failure === 'hang') exchange.park();
      else fail(response, record, failure);
      return;
    }

    const headers = { authorization, 'content-type': contentType, accept: accept ?? 'application/json' };
    const upstream = await send(server, { method, path, headers, agent: this.#agent }, body);
    const status = upstream.statusCode ?? 502;
    record.status = status;
    const { 'content-length': _length, 'transfer-encoding': _encoding, date: _date, ...passed } = upstream.headers;
    if (status === 200 && watching) {
      await after();
      return this.#relay(upstream, response.writeHead(status, passed), exchange, record);
    }

    const bytes = await buffer(upstream);
    const reply = upstream.headers['content-type']?.includes('json') ? bytes.toString() : undefined;
    this.#note(record, reply);
    await after();
    if (fault) return exchange.park();
    const shown = reply && status < 300 ? this.#present(record, rewrite?.(reply) ?? reply) : bytes;
    response.writeHead(status, passed).end(shown);
  }

  #note({ operation, target, status, dryRun, caller }: RequestRecord, reply?: string): void {
    const accepted = status !== null && status < 300;
    if (accepted && !dryRun && !INERT.test(operation)) this.#parts.onWrite();
    if (accepted && !dryRun && reply && caller !== STRANGER && EVENT_WRITE.test(operation)) {
      this.#parts.world.recorder.events.push(eventIn(reply));
    }
    if (!accepted && reply && operation === 'create pods/eviction') {
      this.#parts.world.recorder.sayOnce('Kubernetes', `will not evict ${target}: ${JSON.parse(reply).message}`);
    }
  }

  #present({ operation }: RequestRecord, reply: string): string {
    return TIMED.test(operation) && reply.startsWith('{') ? this.#parts.timestamps.present(reply) : reply;
  }

  async #relay(
    upstream: IncomingMessage,
    response: ServerResponse,
    exchange: Exchange,
    record: RequestRecord,
  ): Promise<void> {
    let hanging = false;
    const interrupt = (mode: FaultMode): void => {
      hanging = true;
      if (mode !== 'hang' && mode !== 'lost-reply') response.destroy();
    };
    const close = (): void => {
      this.#watches.delete(interrupt);
      upstream.destroy();
    };
    if (response.destroyed) return close();
    this.#watches.add(interrupt);
    response.on('close', close).flushHeaders();
    exchange.park();

    for await (const line of createInterface({ input: upstream })) {
      this.#parts.world.activity.touch();
      if (!hanging) response.write(`${this.#present(record, line)}\n`);
    }
    if (!hanging) response.end();
  }
}
