import type { IncomingMessage, ServerResponse } from 'node:http';
import { Agent, createServer } from 'node:https';
import { createInterface } from 'node:readline';
import { buffer, text } from 'node:stream/consumers';
import type { Eks } from '../aws/eks.ts';
import { type Exchange, openExchange } from '../exchange.ts';
import type { FaultMode } from '../faults.ts';
import { listen } from '../loopback.ts';
import type { World } from '../world.ts';
import { type ApiServer, send } from './api-server.ts';
import { describeRequest } from './describe-request.ts';
import type { Timestamps } from './timestamps.ts';

const FAULTS = {
  error: { code: 503, reason: 'ServiceUnavailable', message: 'the server is currently unable to handle the request' },
  throttle: { code: 429, reason: 'TooManyRequests', message: 'Too many requests, please try again later.' },
  forbidden: { code: 403, reason: 'Forbidden', message: 'forbidden: the user cannot do this' },
};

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

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { world, server, eks, timestamps } = this.#parts;
    const { method = 'GET', url: path = '/' } = request;
    const { authorization = '', 'content-type': contentType = 'application/json' } = request.headers;
    const session = eks.claimedBy(authorization.replace(/^Bearer /, ''));
    const exchange = openExchange(world.activity, response, session);
    const call = describeRequest(method, path);
    const record = world.recorder.request({ service: 'kubernetes', caller: session?.caller ?? 'unknown', ...call });
    const body = await buffer(request);

    const fault = world.faults.strike('kubernetes');
    if (fault === 'hang') return exchange.park();
    if (fault) {
      record.status = FAULTS[fault].code;
      response.writeHead(record.status, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ kind: 'Status', apiVersion: 'v1', status: 'Failure', ...FAULTS[fault] }));
      return;
    }

    const headers = { authorization, 'content-type': contentType, accept: 'application/json' };
    const upstream = await send(server, { method, path, headers, agent: this.#agent }, body);
    record.status = upstream.statusCode ?? 502;
    const { 'content-length': _length, 'transfer-encoding': _encoding, date: _date, ...passed } = upstream.headers;
    response.writeHead(record.status, passed);
    if (record.status === 200 && call.operation.startsWith('watch')) return this.#relay(upstream, response, exchange);

    const reply = await text(upstream);
    if (method !== 'GET' && record.status < 300) this.#parts.onWrite();
    if (record.status >= 400 && call.operation === 'create pods/eviction') {
      world.recorder.sayOnce('Kubernetes', `will not evict ${call.target}: ${JSON.parse(reply).message}`);
    }
    response.end(record.status < 300 && reply.startsWith('{') ? timestamps.present(reply) : reply);
  }

  async #relay(upstream: IncomingMessage, response: ServerResponse, exchange: Exchange): Promise<void> {
    let hanging = false;
    const interrupt = (mode: FaultMode): void => {
      hanging = true;
      if (mode !== 'hang') response.destroy();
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
      if (!hanging) response.write(`${this.#parts.timestamps.present(line)}\n`);
    }
    if (!hanging) response.end();
  }
}
