// Lambda's runtime, in a worker thread: it loads one bundle on the shared clock and runs its handler.
import { subscribe } from 'node:diagnostics_channel';
import type { ClientRequest } from 'node:http';
import { enableCompileCache, flushCompileCache } from 'node:module';
import { constants, setPriority } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { Clock } from '../time/clock.ts';
import type { FromWorker, SandboxData, ToWorker } from './sandbox-protocol.ts';

const { clock: buffer, compileCache, moduleUrl, exportName, yields }: SandboxData = workerData;
// Only on Linux does a thread have a priority of its own.
if (yields && process.platform === 'linux') setPriority(constants.priority.PRIORITY_LOW);
if (compileCache) enableCompileCache(compileCache);
const clock = new Clock(buffer);
clock.install();

const requests = new Set<unknown>();
let changes = 0;
const track = (request: unknown, open: boolean): void => {
  changes++;
  if (open) requests.add(request);
  else requests.delete(request);
};
for (const [event, open] of Object.entries({ create: true, trailers: false, error: false })) {
  subscribe(`undici:request:${event}`, (message) => track((message as { request: unknown }).request, open));
}
subscribe('http.client.request.created', (message) => {
  const { request } = message as { request: ClientRequest };
  track(request, true);
  request.on('close', () => track(request, false));
});

const post = (message: FromWorker): void => parentPort?.postMessage(message);
// On the same channel as the result, so that a line cannot arrive after the clock has jumped.
for (const stream of [process.stdout, process.stderr]) {
  stream.write = (chunk: string | Uint8Array): boolean => {
    post({ type: 'log', text: Buffer.from(chunk).toString() });
    return true;
  };
}

let loaded = false;
const bundle = import(moduleUrl).finally(() => {
  // Node would write the cache at a clean exit, which a sandbox never has.
  flushCompileCache();
  loaded = true;
  post({ type: 'loaded' });
});

async function invoke(payload: string, context: object, endsAt: number): Promise<void> {
  try {
    const handler = (await bundle)[exportName];
    const result = await handler(JSON.parse(payload), {
      ...context,
      getRemainingTimeInMillis: () => endsAt - Date.now(),
    });
    post({ type: 'result', payload: JSON.stringify(result ?? null) });
  } catch (error) {
    const { name, message } = error instanceof Error ? error : new Error(String(error));
    post({ type: 'error', errorType: name, errorMessage: message });
  }
}

async function probe(): Promise<void> {
  // Two turns of the event loop, so that bytes which have reached a socket are read and acted on.
  await nextTurn();
  await nextTurn();
  const working = !loaded || process.getActiveResourcesInfo().some((resource) => /Req|Connect|Write/.test(resource));
  post({
    type: 'probe',
    working,
    openRequests: requests.size,
    version: changes + clock.fired,
    nextDue: clock.nextDue(),
  });
}

parentPort?.on('message', (message: ToWorker) => {
  if (message.type === 'probe') return void probe();
  clock.rearm();
  if (message.type === 'invoke') void invoke(message.payload, message.context, message.endsAt);
});
