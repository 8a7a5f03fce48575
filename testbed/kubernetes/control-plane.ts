import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { findProgram } from '../../scripts/programs.mjs';
import { realNow, realSleep } from '../time/clock.ts';
import type { Workspace } from '../workspace.ts';
import { type ApiServer, send } from './api-server.ts';
import { restoreSnapshot, type Snapshot, takeSnapshot } from './etcd-snapshot.ts';
import { shortBackoffConfig, sitsOutBackoff } from './scheduler-backoff.ts';

/** A client that throttles itself would look idle while it still has work. */
const RATE = { qps: 1000, burst: 2000 };
const START_TIMEOUT_MS = 90_000;
const START_ATTEMPTS = 3;
/** What the API server may create just after it says that it is ready. */
const FIRST_OBJECTS = [
  'namespaces/default',
  'namespaces/kube-system',
  'namespaces/kube-node-lease',
  'services/specs/default/kubernetes',
];

/** Without those that no drain meets, and those that the testbed stands in for because their timers run in real time. */
const CONTROLLERS = [
  'cronjob',
  'daemonset',
  'deployment',
  'disruption',
  'ephemeral-volume',
  'garbage-collector',
  'job',
  'namespace',
  'persistentvolume-binder',
  'persistentvolume-protection',
  'persistentvolumeclaim-protection',
  'replicaset',
  'replicationcontroller',
  'resourcequota',
  'statefulset',
];

/** Where a program is. An npm script has looked already, and says so in the environment. */
export function programPath(name: string): string {
  const path: string | undefined = JSON.parse(process.env.TESTBED_PROGRAMS ?? '{}')[name] ?? findProgram(name);
  if (!path) throw new Error(`${name} has not been set up. Run \`npm run setup\` first.`);
  return path;
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** The text of a kubeconfig with one cluster and one user. */
export function kubeconfig(cluster: object, user: object): string {
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'testbed', cluster }],
    users: [{ name: 'testbed', user }],
    contexts: [{ name: 'testbed', context: { cluster: 'testbed', user: 'testbed' } }],
    'current-context': 'testbed',
  });
}

/** Real etcd, API server, controller manager and scheduler on loopback. File names are relative to the workspace. */
export class ControlPlane {
  readonly #workspace: Workspace;
  readonly #adminToken = randomUUID();
  readonly #webhookUrl: string;
  #port = 0;
  #etcdUrl = '';
  /** Once it is up: the server, and what it held then. */
  #up?: { readonly server: ApiServer; readonly snapshot: Snapshot };
  #onExit: (error: Error) => void = () => {};
  #failure?: Error;

  constructor(workspace: Workspace, webhookUrl: string) {
    this.#workspace = workspace;
    this.#webhookUrl = webhookUrl;
  }

  /** It changes with each boot. */
  get etcdUrl(): string {
    return this.#etcdUrl;
  }

  /** Starts etcd and the API server, which then come up while this thread does something else. */
  async boot(): Promise<void> {
    this.#up = undefined;
    this.#onExit = () => {};
    await this.#workspace.stopAll();
    const [client, peer, port = 0] = await freePorts(3);
    const [clientUrl, peerUrl] = [`http://127.0.0.1:${client}`, `http://127.0.0.1:${peer}`];
    this.#port = port;
    this.#etcdUrl = clientUrl;
    this.#failure = undefined;
    rmSync(this.#path('etcd'), { recursive: true, force: true });
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    writeFileSync(this.#path('accounts.key'), privateKey.export({ type: 'sec1', format: 'pem' }));
    writeFileSync(this.#path('tokens.csv'), `${this.#adminToken},testbed,testbed,system:masters\n`);
    writeFileSync(this.#path('webhook.json'), kubeconfig({ server: this.#webhookUrl }, {}));

    this.#start('etcd', [
      '--data-dir=etcd',
      `--listen-client-urls=${clientUrl}`,
      `--advertise-client-urls=${clientUrl}`,
      `--listen-peer-urls=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
      `--initial-cluster=default=${peerUrl}`,
      '--unsafe-no-fsync',
      // A reset removes a whole run in one transaction.
      '--max-txn-ops=1000000',
      '--max-request-bytes=33554432',
    ]);
    this.#start('kube-apiserver', [
      `--etcd-servers=${clientUrl}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      `--secure-port=${port}`,
      '--endpoint-reconciler-type=none',
      '--cert-dir=certs',
      '--service-account-issuer=https://testbed.invalid',
      '--service-account-key-file=accounts.key',
      '--service-account-signing-key-file=accounts.key',
      '--service-cluster-ip-range=10.96.0.0/16',
      '--authorization-mode=RBAC',
      '--token-auth-file=tokens.csv',
      '--authentication-token-webhook-config-file=webhook.json',
      '--authentication-token-webhook-version=v1',
      '--authentication-token-webhook-cache-ttl=0s',
      '--allow-privileged',
      '--enable-priority-and-fairness=false',
      '--max-requests-inflight=0',
      '--max-mutating-requests-inflight=0',
      // It needs a newer etcd. With it on, a watch that names no version stalls for 3 s and then fails.
      '--feature-gates=WatchList=false',
      // Pods need no account here, and the simulated node controller sets the taints.
      '--disable-admission-plugins=ServiceAccount,TaintNodesByCondition',
    ]);
  }

  /** Takes the cluster back to how it was when it came up. False when it is not up, or needs a new boot. */
  async reset(): Promise<boolean> {
    return this.#up !== undefined && !this.#failure && restoreSnapshot(this.#etcdUrl, this.#up.snapshot);
  }

  /** Waits for the API server, and starts the controllers. From then on `onExit` hears of a program that stops. */
  async ready(onExit: (error: Error) => void): Promise<ApiServer> {
    if (this.#up) return this.#up.server;
    let server = await this.#awaitApiServer();
    // A port that was free when we looked can be taken before the program binds it.
    for (let attempt = 1; !server; attempt++) {
      if (attempt === START_ATTEMPTS) throw this.#failure;
      await this.boot();
      server = await this.#awaitApiServer();
    }
    this.#onExit = onExit;

    const cluster = { server: `https://127.0.0.1:${this.#port}`, 'certificate-authority': 'certs/apiserver.crt' };
    writeFileSync(this.#path('admin.json'), kubeconfig(cluster, { token: this.#adminToken }));
    const shared = ['--kubeconfig=admin.json', '--secure-port=0', '--leader-elect=false'];
    const unthrottled = [`--kube-api-qps=${RATE.qps}`, `--kube-api-burst=${RATE.burst}`];
    this.#start('kube-controller-manager', [
      ...shared,
      ...unthrottled,
      `--controllers=${CONTROLLERS.map((name) => `${name}-controller`).join(',')}`,
      '--flex-volume-plugin-dir=flex',
      // A claim that the binder sees before its volume waits for the next round.
      '--pvclaimbinder-sync-period=1s',
    ]);
    this.#start('kube-scheduler', [...shared, ...unthrottled, ...(await this.#backoffFlags(server))]);
    this.#up = { server, snapshot: await this.#firstSnapshot() };
    return server;
  }

  async #backoffFlags(server: ApiServer): Promise<string[]> {
    const version = await json(await send(server, { path: '/version', agent: false }));
    if (!sitsOutBackoff(version as { minor: string })) return [];
    writeFileSync(this.#path('scheduler.json'), shortBackoffConfig({ kubeconfig: 'admin.json', ...RATE }));
    return ['--config=scheduler.json'];
  }

  async #firstSnapshot(): Promise<Snapshot> {
    for (const giveUpAt = realNow() + START_TIMEOUT_MS; realNow() < giveUpAt; await realSleep(50)) {
      const snapshot = await takeSnapshot(this.#etcdUrl);
      if (FIRST_OBJECTS.every((key) => snapshot.has(`/registry/${key}`))) return snapshot;
    }
    throw new Error(`The API server has not created all of ${FIRST_OBJECTS.join(', ')}`);
  }

  async #awaitApiServer(): Promise<ApiServer | undefined> {
    const giveUpAt = realNow() + START_TIMEOUT_MS;
    while (!this.#failure) {
      if (realNow() > giveUpAt) throw new Error(`The API server was not ready after ${START_TIMEOUT_MS / 1000} s`);
      await realSleep(50);
      if (!existsSync(this.#path('certs/apiserver.key'))) continue;
      const server = {
        port: this.#port,
        certificate: readFileSync(this.#path('certs/apiserver.crt'), 'utf8'),
        key: readFileSync(this.#path('certs/apiserver.key'), 'utf8'),
        adminToken: this.#adminToken,
      };
      const response = await send(server, { path: '/readyz', agent: false }).catch(() => undefined);
      response?.resume();
      if (response?.statusCode === 200) return server;
    }
    return undefined;
  }

  #start(name: string, args: string[]): void {
    this.#workspace.start(programPath(name), args, (error) => {
      this.#failure ??= error;
      this.#onExit(error);
    });
  }

  #path(name: string): string {
    return join(this.#workspace.directory, name);
  }
}
