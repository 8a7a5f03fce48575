import { type Admin, Refusal } from './admin.ts';
import type { ClusterView } from './view.ts';

/** The pods that are on a node and have some labels. */
export interface PodChoice {
  readonly node: string;
  readonly labels: Record<string, string>;
}

/** Stands for kubectl, an autoscaler or any other drainer. It asks once for each pod, and takes no for an answer. */
export class OtherTool {
  readonly #admin: Admin;
  readonly #view: ClusterView;

  constructor(admin: Admin, view: ClusterView) {
    this.#admin = admin;
    this.#view = view;
  }

  async remove({ node, labels }: PodChoice, by: 'eviction' | 'delete'): Promise<void> {
    const chosen = this.#view.pods.all.filter(
      ({ metadata, spec }) =>
        spec?.nodeName === node && Object.entries(labels).every(([key, value]) => metadata?.labels?.[key] === value),
    );
    for (const { metadata: { namespace, name, uid } = {} } of chosen) {
      const path = `/api/v1/namespaces/${namespace}/pods/${name}`;
      const deleteOptions = { preconditions: { uid } };
      const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { namespace, name }, deleteOptions };
      try {
        if (by === 'delete') await this.#admin.call('DELETE', path, deleteOptions);
        else await this.#admin.call('POST', `${path}/eviction`, eviction);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    }
  }
}
