import type { V1APIResource, V1APIResourceList } from '@kubernetes/client-node';
import { realNow, realSleep } from '../time/clock.ts';
import type { Reference } from './adapt/identity.ts';
import { type Admin, ignoreRace } from './admin.ts';

/** A kind that a manifest has just defined takes a moment to be served. */
const ESTABLISHING_MS = 15_000;

/** Finds where the API server serves a kind. */
export class Discovery {
  readonly #admin: Admin;
  /** By the path of a group's version. */
  readonly #served = new Map<string, V1APIResource[]>();
  readonly #expected = new Set<string>();

  constructor(admin: Admin) {
    this.#admin = admin;
  }

  /** Notes that a kind has been defined, so that it is waited for. */
  expect(apiVersion: string, kind: string): void {
    this.#expected.add(`${apiVersion} ${kind}`);
  }

  /** The path of an object's collection. Undefined if the cluster has no such kind. */
  async collectionOf({ apiVersion, kind, namespace = 'default' }: Reference): Promise<string | undefined> {
    const base = encodeURI(apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`);
    const find = (): V1APIResource | undefined =>
      this.#served.get(base)?.find((entry) => entry.kind === kind && !entry.name.includes('/'));
    if (!this.#served.has(base)) await this.#load(base);
    if (this.#expected.delete(`${apiVersion} ${kind}`)) {
      for (const giveUpAt = realNow() + ESTABLISHING_MS; !find() && realNow() < giveUpAt; await realSleep(50)) {
        await this.#load(base);
      }
    }
    const resource = find();
    const scope = resource?.namespaced ? `/namespaces/${encodeURIComponent(namespace)}` : '';
    return resource && `${base}${scope}/${resource.name}`;
  }

  async #load(base: string): Promise<void> {
    const list = await this.#admin.call<V1APIResourceList>('GET', base).catch(ignoreRace);
    this.#served.set(base, list?.resources ?? []);
  }
}
