// A whole cluster at one moment, as a plan reads it.
import type { Deployment, Node, Pdb, Pod } from './objects.ts';

/** A PodDisruptionBudget, with the figures by which the API server answers an eviction. */
export interface Budget extends Pdb {
  readonly currentHealthy: number;
  readonly desiredHealthy: number;
  /** Its `unhealthyPodEvictionPolicy` is AlwaysAllow. */
  readonly letsUnreadyGo: boolean;
  /** Why it allows no eviction however healthy its pods are, where its controller cannot count them. */
  readonly fault?: string;
}

/** A ReplicaSet, a StatefulSet or a Job. */
export interface Keeper {
  readonly parent?: { readonly kind: string; readonly name: string };
  /** It creates a pod only once all before it are Ready. */
  readonly ordered?: boolean;
  /** The revision from which it creates pods, but for those whose ordinal is below the partition. */
  readonly update?: { readonly revision?: string; readonly partition?: number };
  /** The Node that its template names. */
  readonly nodeName?: string;
}

/** What a plan has read. */
export interface Overview {
  readonly nodes: readonly Node[];
  readonly pods: readonly Pod[];
  readonly budgets: readonly Budget[];
  /** By UID. One that is known not to exist is null. */
  readonly keepers: ReadonlyMap<string, Keeper | null>;
  /** By `namespace/name`. Absent if they could not be listed. */
  readonly deployments?: ReadonlyMap<string, Deployment & Pick<Keeper, 'nodeName'>>;
  /** By pod UID, a claim that only one node can mount. */
  readonly exclusiveClaims: ReadonlyMap<string, string | undefined>;
}
