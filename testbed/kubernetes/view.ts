import { EventEmitter } from 'node:events';
import type {
  KubernetesListObject,
  KubernetesObject,
  V1DaemonSet,
  V1Deployment,
  V1Job,
  V1Namespace,
  V1Node,
  V1PersistentVolume,
  V1PersistentVolumeClaim,
  V1Pod,
  V1PodDisruptionBudget,
  V1ReplicaSet,
  V1StatefulSet,
  V1VolumeAttachment,
} from '@kubernetes/client-node';
import type { Admin } from './admin.ts';

/** Every object of one kind, kept current. Emits `change`. Timestamps are the strings that the API sends. */
class Collection<T extends KubernetesObject> extends EventEmitter<{ change: [object: T, deleted: boolean] }> {
  readonly #path: string;
  readonly #objects = new Map<string, T>();

  constructor(path: string) {
    super();
    this.#path = path;
  }

  get all(): T[] {
    return [...this.#objects.values()];
  }

  get(name: string, namespace = ''): T | undefined {
    return this.#objects.get(`${namespace}/${name}`);
  }

  async start(admin: Admin): Promise<void> {
    const onEvent = (type: string, object: T): void => {
      const key = `${object.metadata?.namespace ?? ''}/${object.metadata?.name}`;
      if (type === 'DELETED') this.#objects.delete(key);
      else this.#objects.set(key, object);
      this.emit('change', object, type === 'DELETED');
    };
    const list = await admin.call<KubernetesListObject<T>>('GET', this.#path);
    for (const object of list.items) onEvent('ADDED', object);
    void admin.watch(this.#path, list.metadata?.resourceVersion, onEvent);
  }
}

/** What the testbed keeps watch on. */
export class ClusterView {
  readonly pods = new Collection<V1Pod>('/api/v1/pods');
  readonly nodes = new Collection<V1Node>('/api/v1/nodes');
  readonly namespaces = new Collection<V1Namespace>('/api/v1/namespaces');
  readonly budgets = new Collection<V1PodDisruptionBudget>('/apis/policy/v1/poddisruptionbudgets');
  readonly deployments = new Collection<V1Deployment>('/apis/apps/v1/deployments');
  readonly replicaSets = new Collection<V1ReplicaSet>('/apis/apps/v1/replicasets');
  readonly statefulSets = new Collection<V1StatefulSet>('/apis/apps/v1/statefulsets');
  readonly daemonSets = new Collection<V1DaemonSet>('/apis/apps/v1/daemonsets');
  readonly jobs = new Collection<V1Job>('/apis/batch/v1/jobs');
  readonly claims = new Collection<V1PersistentVolumeClaim>('/api/v1/persistentvolumeclaims');
  readonly volumes = new Collection<V1PersistentVolume>('/api/v1/persistentvolumes');
  readonly attachments = new Collection<V1VolumeAttachment>('/apis/storage.k8s.io/v1/volumeattachments');

  /** Starts the watches. `onChange` hears of every change in any of them. */
  async start(admin: Admin, onChange: (object: KubernetesObject) => void): Promise<void> {
    const collections: Collection<KubernetesObject>[] = Object.values(this);
    await Promise.all(collections.map((collection) => collection.on('change', onChange).start(admin)));
  }
}
