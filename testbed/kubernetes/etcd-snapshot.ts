// Takes a cluster back to an earlier state through etcd itself, which no finalizer or grace period can hold up.
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { realSleep } from '../time/clock.ts';

/** The values of the API server's keys, in base64. */
export type Snapshot = ReadonlyMap<string, string>;

/** What the API server keeps up by itself. */
const ITS_OWN = /^\/registry\/(leases\/kube-system\/apiserver-|masterleases|flowschemas|prioritylevel|servicecidrs)/;
/** Owners go before what they own, so that no controller replaces what has just gone. */
const WAVES = [/^\/registry\/(deployments|cronjobs)\//, /^\/registry\/(?!pods\/|minions\/)/, /^/];
/** Kinds that change how the API server itself behaves, in ways that outlast their objects. */
const EXTENSIONS = /^\/registry\/apiextensions\.k8s\.io\//;
/** After a run with more of these, the controllers may lag so far that they bring some back after the last look. */
const WORKLOADS = /^\/registry\/(deployments|replicasets|pods)\//;
const MOST_WORKLOADS = 200;
const ADMISSION = /^\/registry\/(validating|mutating)/;
/** The API server reloads admission policies once a second. */
const ADMISSION_RELOAD_MS = 1500;
const PAUSE_MS = 15;
const ATTEMPTS = 100;

const encode = (text: string): string => Buffer.from(text).toString('base64');

function call<T>(etcdUrl: string, operation: string, body: object): Promise<T> {
  return new Promise((resolve, reject) => {
    request(`${etcdUrl}/v3/kv/${operation}`, { method: 'POST', agent: false }, (response) => {
      if (response.statusCode === 200) resolve(json(response) as Promise<T>);
      else reject(new Error(`etcd answered ${operation} with ${response.resume().statusCode}`));
    })
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

/** All that the cluster holds now. */
export async function takeSnapshot(etcdUrl: string): Promise<Snapshot> {
  const range = { key: encode('/registry/'), range_end: encode('/registry0') };
  const { kvs = [] } = await call<{ kvs?: { key: string; value: string }[] }>(etcdUrl, 'range', range);
  const entries = kvs.map(({ key, value }) => [Buffer.from(key, 'base64').toString(), value] as const);
  return new Map(entries.filter(([key]) => !ITS_OWN.test(key)));
}

async function changedKeys(etcdUrl: string, wanted: Snapshot): Promise<string[]> {
  const present = await takeSnapshot(etcdUrl);
  return [...new Set([...present.keys(), ...wanted.keys()])].filter((key) => present.get(key) !== wanted.get(key));
}

/** Gives some keys the values that they have in a snapshot, and removes those of them that it lacks. */
export async function putBack(etcdUrl: string, wanted: Snapshot, keys: string[]): Promise<void> {
  if (keys.length === 0) return;
  const success = keys.map((name) => {
    const [key, value] = [encode(name), wanted.get(name)];
    return value === undefined ? { request_delete_range: { key } } : { request_put: { key, value } };
  });
  await call(etcdUrl, 'txn', { success });
  await realSleep(PAUSE_MS);
}

/** Restores a snapshot, and says whether that was enough. If it was not, only a new control plane will do. */
export async function restoreSnapshot(etcdUrl: string, wanted: Snapshot): Promise<boolean> {
  const keys = await changedKeys(etcdUrl, wanted);
  if (keys.some((key) => EXTENSIONS.test(key))) return false;
  if (keys.filter((key) => WORKLOADS.test(key)).length > MOST_WORKLOADS) return false;
  const waves = Map.groupBy(keys, (key) => WAVES.findIndex((wave) => wave.test(key)));
  for (const wave of WAVES.keys()) await putBack(etcdUrl, wanted, waves.get(wave) ?? []);
  if (keys.some((key) => ADMISSION.test(key))) await realSleep(ADMISSION_RELOAD_MS);

  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const stragglers = await changedKeys(etcdUrl, wanted);
    if (stragglers.length === 0) return true;
    await putBack(etcdUrl, wanted, stragglers);
  }
  return false;
}
