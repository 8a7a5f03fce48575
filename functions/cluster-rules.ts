// The part of the contract that is about our rights in the cluster.

type ClusterRule = { apiGroups: [string]; resources: string[]; verbs: string[] };

/** The rules of our ClusterRole that a drain cannot do without. The preflight and the sweeper check them. */
export const CLUSTER_RULES: readonly ClusterRule[] = [
  { apiGroups: [''], resources: ['nodes'], verbs: ['get', 'list', 'watch', 'patch'] },
  { apiGroups: [''], resources: ['pods'], verbs: ['list', 'watch', 'delete'] },
  { apiGroups: [''], resources: ['pods/eviction'], verbs: ['create'] },
  { apiGroups: [''], resources: ['persistentvolumeclaims'], verbs: ['get'] },
  { apiGroups: [''], resources: ['events'], verbs: ['create'] },
  { apiGroups: ['policy'], resources: ['poddisruptionbudgets'], verbs: ['list', 'watch'] },
  { apiGroups: ['storage.k8s.io'], resources: ['volumeattachments'], verbs: ['list', 'watch'] },
  { apiGroups: ['apps'], resources: ['replicasets', 'statefulsets'], verbs: ['list'] },
  { apiGroups: ['batch'], resources: ['jobs'], verbs: ['list'] },
];

/** The rest of it. A role that was applied by hand may lack these, and a drain's report then says what it skipped. */
export const OPTIONAL_RULES: readonly ClusterRule[] = [
  { apiGroups: [''], resources: ['pods/status'], verbs: ['patch'] },
  { apiGroups: [''], resources: ['nodes'], verbs: ['delete'] },
];

/** What it gains when a config asks for `replaceFirst`. These are optional too. */
export const REPLACE_FIRST_RULES: readonly ClusterRule[] = [
  { apiGroups: [''], resources: ['pods'], verbs: ['patch'] },
  { apiGroups: ['apps'], resources: ['deployments'], verbs: ['get'] },
];
