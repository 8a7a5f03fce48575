import type { IncomingMessage } from 'node:http';
import { type RequestOptions, request } from 'node:https';

/** A running API server. */
export interface ApiServer {
  readonly port: number;
  /** Its serving certificate followed by the authority that signed it, as PEM. */
  readonly certificate: string;
  readonly key: string;
  readonly adminToken: string;
}

/** Sends one request, as the administrator unless the headers say otherwise. It uses no timer of the shared clock. */
export function send(server: ApiServer, options: RequestOptions, body?: string | Buffer): Promise<IncomingMessage> {
  const length = { 'content-length': Buffer.byteLength(body ?? '') };
  const headers = { authorization: `Bearer ${server.adminToken}`, ...options.headers, ...length };
  return new Promise((resolve, reject) => {
    request({ ...options, host: '127.0.0.1', port: server.port, ca: server.certificate, headers }, resolve)
      .on('error', reject)
      .end(body);
  });
}
