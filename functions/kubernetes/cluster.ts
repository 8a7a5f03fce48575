import {
  CoreV1Api,
  CustomObjectsApi,
  setHeaderOptions,
  type V1LabelSelector,
  type V1PersistentVolumeClaim,
  type V1ReplicaSet,
} from '@kubernetes/client-node';
import {
  type Attachment,
  type Controller,
  type Deployment,
  formatSelector,
  type Owner,
  type Pdb,
  type Pod,
} from '../model/index.ts';
import { request, unlessCode } from './cluster-error.ts';
import type { Connection } from './connection.ts';
import { isExclusive, toAttachment, toController, toDeployment, toOwner, toPdb } from './convert.ts';
import { EventLog } from './event-log.ts';
import { NodeClient } from './node-client.ts';
import { listAll, METADATA_ONLY } from './paging.ts';
import { PodClient } from './pod-client.ts';
import { isAllowed } from './rights.ts';
import { type Watchable, Watcher } from './watcher.ts';

/** The kinds of controller that we may look up, with their API groups. */
const OWNER_GROUPS = new Map(Object.entries({ ReplicaSet: 'apps', StatefulSet: 'apps', Job: 'batch' }));

/** The calls that we make to Kubernetes. Each throws a ClusterError on a fault. */
export class Cluster {
  readonly nodes: NodeClient;
  readonly pods: PodClient;
  readonly events: EventLog;
  /** Makes a Watcher. Dispose of it before the pass ends. */
  readonly watcher: () => Watcher;
  /** Whether we have that right, which is optional. */
  readonly mayDeleteNodes: () => Promise<boolean>;
  readonly #core: CoreV1Api;
  readonly #groups: CustomObjectsApi;

  constructor(connection: Connection) {
    this.watcher = () => new Watcher(connection);
    this.mayDeleteNodes = () => isAllowed(connection, { group: '', resource: 'nodes', verb: 'delete' });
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
    return (await this.#claim(namespace, name))?.spec?.volumeName;
  }

  /** The first of a pod's claims that its replacement would need too, and that only one node can mount. */
  async exclusiveClaimOf({ namespace, uid, claims }: Pod): Promise<string | undefined> {
    for (const name of claims) if (isExclusive(await this.#claim(namespace, name), uid)) return name;
    return undefined;
  }

  /** A Deployment, unless there is none of that name. */
  deployment(namespace: string, name: string): Promise<Deployment | undefined> {
    const query = { group: 'apps', version: 'v1', plural: 'deployments', namespace, name };
    const read = this.#groups.getNamespacedCustomObject(query);
    return request(`Reading Deployment ${namespace}/${name}`, read).then(toDeployment, unlessCode(404));
  }

  /** A namespace's controllers of one kind, unless we may not look that kind up. */
  async owners(namespace: string, kind: string): Promise<readonly Owner[] | undefined> {
    const group = OWNER_GROUPS.get(kind);
    if (!group) return undefined;
    const query = { group, version: 'v1', plural: `${kind.toLowerCase()}s`, namespace };
    const options = setHeaderOptions('Accept', METADATA_ONLY);
    const fetch = (page: object) => this.#groups.listNamespacedCustomObject({ ...page, ...query }, options);
    return (await listAll({ what: `${query.plural} in ${namespace}`, path: '', fetch, read: toOwner })).items;
  }

  /** A namespace's ReplicaSets or StatefulSets, or those that a selector selects. */
  async controllers(
    namespace: string,
    kind: 'ReplicaSet' | 'StatefulSet',
    selector?: V1LabelSelector,
  ): Promise<readonly Controller[]> {
    const labelSelector = selector && formatSelector(selector);
    const query = { group: 'apps', version: 'v1', plural: `${kind.toLowerCase()}s`, namespace, labelSelector };
    const fetch = (page: object) => this.#groups.listNamespacedCustomObject({ ...page, ...query });
    const read = (raw: V1ReplicaSet): Controller => toController(kind, raw);
    return (await listAll({ what: `${query.plural} in ${namespace}`, path: '', fetch, read })).items;
  }

  #claim(namespace: string, name: string): Promise<V1PersistentVolumeClaim | undefined> {
    const read = this.#core.readNamespacedPersistentVolumeClaim({ namespace, name });
    return request(`Reading claim ${namespace}/${name}`, read).catch(unlessCode(404));
  }

  #list<Raw, T>(group: string, plural: string, read: (raw: Raw) => T): Promise<Watchable<T>> {
    const fetch = (page: object) => this.#groups.listClusterCustomObject({ ...page, group, version: 'v1', plural });
    return listAll({ what: plural, path: `/apis/${group}/v1/${plural}`, fetch, read });
  }
}
