import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../infra/config/schema.ts';
import type { ApiServer } from './kubernetes/api-server.ts';
import { ControlPlane } from './kubernetes/control-plane.ts';
import { putBack, takeSnapshot } from './kubernetes/etcd-snapshot.ts';
import { type Authenticate, startTokenWebhook } from './kubernetes/token-webhook.ts';
import type { BuildOptions } from './release/build.ts';
import { resolveCommit } from './release/repository.ts';
import { synthesizeRelease } from './release/synthesize.ts';
import type { Release } from './scenario/release.ts';
import { Replays } from './stack/replays.ts';
import { type Assembly, synthesize } from './stack/synthesize.ts';
import { Workspace } from './workspace.ts';

/** The run that is using a rig. */
export interface Tenant {
  readonly authenticate: Authenticate;
  /** A program of the control plane has stopped. */
  onExit(error: Error): void;
}

/**
 * What runs can share, one after another: a control plane, synthesized stacks and compiled code. It starts nothing
 * until its first run, and each run finds the cluster as it was when new.
 */
export class Rig implements AsyncDisposable {
  readonly replays: Replays = new Replays({
    read: () => takeSnapshot(this.#prepared().etcdUrl),
    write: (entries) => putBack(this.#prepared().etcdUrl, entries, [...entries.keys()]),
  });
  readonly #resources = new AsyncDisposableStack();
  /** By config, and for a release by commit and config. */
  readonly #assemblies = new Map<string, Assembly>();
  #workspace?: Workspace;
  #controlPlane?: ControlPlane;
  #tenant?: Tenant;

  /** The folder for V8's compiled code. */
  get compileCache(): string {
    return this.#path('compile-cache');
  }

  /** Begins to get an empty cluster ready for a run. It comes up while this thread does something else. */
  async prepare(tenant: Tenant): Promise<void> {
    this.#tenant = tenant;
    if (!this.#controlPlane) {
      const webhookUrl = await startTokenWebhook((token) => this.#tenant?.authenticate(token), this.#resources);
      this.#controlPlane = new ControlPlane(this.#open(), webhookUrl);
    }
    if (!(await this.#controlPlane.reset())) await this.#controlPlane.boot();
  }

  /** Waits for the cluster that `prepare` began. */
  async ready(): Promise<ApiServer> {
    return this.#prepared().ready((error) => this.#tenant?.onExit(error));
  }

  /** The stack for a config. Assets keep their paths from run to run, which the compile cache goes by. */
  assembly(config: Config): Assembly {
    const key = JSON.stringify(config);
    const assembly = this.#assemblies.get(key) ?? synthesize(config, this.#path('cdk.out'));
    this.#assemblies.set(key, assembly);
    return assembly;
  }

  /** The same, as a copy that may be changed. */
  privateAssembly(config: Config): Assembly {
    return synthesize(config, mkdtempSync(this.#path('cdk.out-')));
  }

  /** The stack that a release makes. Its assets have a folder of their own, and so have those of a private copy. */
  async releaseAssembly(release: Release, options: BuildOptions & { isPrivate?: boolean } = {}): Promise<Assembly> {
    const commit = await resolveCommit(release.name);
    if (options.isPrivate) return synthesizeRelease(release, commit, mkdtempSync(this.#path('cdk.out-')), options);
    const key = JSON.stringify([commit, release.config]);
    const assembly =
      this.#assemblies.get(key) ?? (await synthesizeRelease(release, commit, this.#path(`cdk.out-${commit}`), options));
    this.#assemblies.set(key, assembly);
    return assembly;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#resources.disposeAsync();
  }

  #prepared(): ControlPlane {
    if (!this.#controlPlane) throw new Error('The rig has not been prepared');
    return this.#controlPlane;
  }

  #open(): Workspace {
    this.#workspace ??= this.#resources.use(new Workspace());
    return this.#workspace;
  }

  #path(name: string): string {
    return join(this.#open().directory, name);
  }
}
