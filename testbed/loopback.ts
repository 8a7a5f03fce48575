import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Starts a server on a free loopback port until the run ends, and resolves with `host:port`. */
export async function listen(server: Server, resources: AsyncDisposableStack): Promise<string> {
  // It would close an idle connection after 5 s of real time, which can be any moment of a run.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  resources.defer(() => {
    server.close();
    server.closeAllConnections();
  });
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}
