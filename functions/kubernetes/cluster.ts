import { CoreV1Api, CustomObjectsApi, type KubernetesObject, setHeaderOptions } from '@kubernetes/client-node';
import type { Attachment, Pdb } from '../model/index.ts';
import { request, unlessCode } from './cluster-error.ts';
import type { Connection } from './connection.ts';
import { toAttachment, toPdb } from './convert.ts';
import { EventLog } from './event-log.ts';
import { NodeClient } from './node-client.ts';
import { listAll } from './paging.ts';
import { PodClient } from './pod-client.ts';
import { type Watchable, Watcher } from './watcher.ts';

const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

/** The kinds of controller that we may look up. */
const OWNER_KINDS = new Map([
  ['ReplicaSet', { group: 'apps', plural: 'replicasets' }],
  ['StatefulSet', { group: 'apps', plural: 'statefulsets' }],
  ['Job', { group: 'batch', plural: 'jobs' }],
]);

/** The calls that we make to Kubernetes. Each throws a ClusterError on a fault. */
export class Cluster {
  readonly nodes: NodeClient;
  readonly pods: PodClient;
  readonly events: EventLog;
  readonly #connection: Connection;
  readonly #core: CoreV1Api;
  readonly #groups: CustomObjectsApi;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#core = connection.makeApiClient(CoreV1Api);
    // It serves any API group, which keeps four more clients out of the bundle.
    this.#groups = connection.makeApiClient(CustomObjectsApi);
    this.nodes = new NodeClient(this.#core);
    this.pods = new PodClient(this.#core);
    this.events = new EventLog(this.#core);
  }

  /** Every PodDisruptionBudget. */
  pdbs(): Promise<Watchable<Pdb>> {
    return this.#list('policy', 'poddisruptionbudgets', toPdb);
  }

  /** Every VolumeAttachment. The API cannot select them by Node. */
  attachments(): Promise<Watchable<Attachment>> {
    return this.#list('storage.k8s.io', 'volumeattachments', toAttachment);
  }

  /** The name of the PersistentVolume that a claim is bound to, if it is. */
  async volumeOf(namespace: string, name: string): Promise<string | undefined> {
    const read = () => this.#core.readNamespacedPersistentVolumeClaim({ namespace, name });
    return (await request(`Reading claim ${namespace}/${name}`, read).catch(unlessCode(404)))?.spec?.volumeName;
  }

  /** The UIDs of a namespace's controllers of one kind, unless we may not look that kind up. */
  async owners(namespace: string, kind: string): Promise<Set<string | undefined> | undefined> {
    const resource = OWNER_KINDS.get(kind);
    if (!resource) return undefined;
    const query = { ...resource, version: 'v1', namespace };
    const listing = await listAll(
      `Listing ${query.plural} in ${namespace}`,
      (page) =>
        this.#groups.listNamespacedCustomObject({ ...page, ...query }, setHeaderOptions('Accept', METADATA_ONLY)),
      ({ metadata }: KubernetesObject) => metadata?.uid,
    );
    return new Set(listing.items);
  }

  /** A new Watcher. Dispose of it before the pass ends. */
  watcher(): Watcher {
    return new Watcher(this.#connection);
  }

  async #list<Raw, T>(group: string, plural: string, read: (raw: Raw) => T): Promise<Watchable<T>> {
    const listing = await listAll(
      `Listing ${plural}`,
      (page) => this.#groups.listClusterCustomObject({ ...page, group, version: 'v1', plural }),
      read,
    );
    return { ...listing, path: `/apis/${group}/v1/${plural}`, read: (raw) => read(raw as Raw) };
  }
}
