import { type CoreV1Api, PatchStrategy, setHeaderOptions } from '@kubernetes/client-node';
import { describeError, type Instance, liveliest, type Node, type NodeChange } from '../model/index.ts';
import { ClusterError, denialIn, hasCode, request, unlessCode } from './cluster-error.ts';
import { toNode } from './convert.ts';
import { listAll } from './paging.ts';
import type { Watchable } from './watcher.ts';

const PATH = '/api/v1/nodes';
/** A kubelet's status update can make any one attempt conflict. */
const UPDATE_ATTEMPTS = 4;

/** The calls about Nodes. Each throws a ClusterError on a fault. */
export class NodeClient {
  readonly #core: CoreV1Api;

  constructor(core: CoreV1Api) {
    this.#core = core;
  }

  /** Every Node, or only those that are cordoned or only those that are not. The API cannot select by `providerID`. */
  list(only?: { readonly cordoned: boolean }): Promise<Watchable<Node>> {
    const query = { fieldSelector: only && `spec.unschedulable=${only.cordoned}` };
    return listAll({ what: 'nodes', path: PATH, query, fetch: (page) => this.#core.listNode(page), read: toNode });
  }

  /** The Nodes on which a label is "true", from the server's cache, which spares etcd a read of all Nodes. */
  async labelled(key: string): Promise<Node[]> {
    const list = this.#core.listNode({ labelSelector: `${key}=true`, resourceVersion: '0' });
    return (await request('Listing nodes', list)).items.map(toNode);
  }

  /** Whichever Node has a name now. */
  named(name: string): Promise<Node | undefined> {
    return request(`Reading node ${name}`, this.#core.readNode({ name })).then(toNode, unlessCode(404));
  }

  /** The Node as it is now, or undefined when it has been deleted or another has taken its name. */
  async get({ name, uid }: Pick<Node, 'name' | 'uid'>): Promise<Node | undefined> {
    const node = await this.named(name);
    return node?.uid === uid ? node : undefined;
  }

  /** An instance's Node, if it has one of the two names that EKS gives. A name is only a hint: addresses are reused. */
  async findByName(instanceId: string, instance?: Instance): Promise<Node | undefined> {
    for (const name of instance?.privateDnsName ? [instance.privateDnsName, instanceId] : []) {
      const node = await this.named(name);
      if (node?.instanceId === instanceId) return node;
    }
    return undefined;
  }

  /** The Node whose `providerID` names an instance or, when there is none, the complete list that shows so. */
  async find(instanceId: string, instance?: Instance): Promise<{ node?: Node; all?: Watchable<Node> }> {
    const named = await this.findByName(instanceId, instance);
    if (named) return { node: named };
    const all = await this.list();
    const node = liveliest(all.items, instanceId);
    return node ? { node } : { all };
  }

  /**
   * One Node, for a Watcher. Its own version may be older than the server can watch from, and a watch from the present
   * stalls where etcd reports no progress, so this one starts from the server's cache.
   */
  watchable(node: Node): Watchable<Node> {
    const query = { fieldSelector: `metadata.name=${node.name}` };
    const isOld = ({ resourceVersion }: Node): boolean => Number(resourceVersion) <= Number(node.resourceVersion);
    return { items: [node], resourceVersion: '0', path: PATH, query, read: toNode, isOld };
  }

  /**
   * Makes a change unless the Node has changed or gone since it was read, and then resolves with undefined. So we can
   * neither claim a cordon that someone set just now, nor touch a namesake. A dry run only asks.
   */
  tryChange(node: Node, change: NodeChange, { dryRun = false } = {}): Promise<Node | undefined> {
    const { annotations, labels, unschedulable, taints } = change;
    const metadata = { resourceVersion: dryRun ? undefined : node.resourceVersion, annotations, labels };
    const merge = setHeaderOptions('Content-Type', PatchStrategy.MergePatch);
    const body = { metadata, spec: { unschedulable, taints } };
    const patch = this.#core.patchNode({ name: node.name, body, dryRun: dryRun ? 'All' : undefined }, merge);
    return request(`Patching node ${node.name}`, patch).then(toNode, unlessCode(404, 409));
  }

  /** Deletes a Node unless it has changed or gone since it was read. A missing right or an admission policy may refuse. */
  async tryDelete({ name, uid, resourceVersion }: Node): Promise<'deleted' | 'changed' | { refused: string }> {
    const body = { preconditions: { uid, resourceVersion } };
    try {
      await request(`Deleting node ${name}`, this.#core.deleteNode({ name, body }));
      return 'deleted';
    } catch (error) {
      if (hasCode(error, 404) || hasCode(error, 409)) return 'changed';
      return { refused: hasCode(error, 403) ? describeError(error) : denialIn(error) };
    }
  }

  /** Changes a Node until `wanted` asks for no more. Resolves with it as it is then, or undefined when it has gone. */
  async update(seen: Node, wanted: (node: Node) => NodeChange | undefined): Promise<Node | undefined> {
    let node: Node | undefined = seen;
    for (let attempt = 0; node; attempt++) {
      const change = wanted(node);
      if (!change) break;
      if (attempt === UPDATE_ATTEMPTS) throw new ClusterError(`Node ${node.name} does not keep our change to it`);
      node = (await this.tryChange(node, change)) ?? (await this.get(node));
    }
    return node;
  }
}
