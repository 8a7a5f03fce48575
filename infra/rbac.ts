/** The Kubernetes group that the access entry gives our function. */
export const KUBERNETES_GROUP = 'eks-node-lifecycle';

const RULES = [
  { apiGroups: [''], resources: ['nodes'], verbs: ['get', 'list', 'patch'] },
  { apiGroups: [''], resources: ['pods'], verbs: ['list', 'watch', 'delete'] },
  { apiGroups: [''], resources: ['pods/eviction'], verbs: ['create'] },
  { apiGroups: ['policy'], resources: ['poddisruptionbudgets'], verbs: ['list', 'watch'] },
];

/** The ClusterRole that a drain needs, and its binding to our group. */
export function rbacObjects(name: string): object[] {
  const apiGroup = 'rbac.authorization.k8s.io';
  const apiVersion = `${apiGroup}/v1`;
  const metadata = { name, labels: { 'app.kubernetes.io/name': 'eks-node-lifecycle' } };
  return [
    { apiVersion, kind: 'ClusterRole', metadata, rules: RULES },
    {
      apiVersion,
      kind: 'ClusterRoleBinding',
      metadata,
      roleRef: { apiGroup, kind: 'ClusterRole', name },
      subjects: [{ apiGroup, kind: 'Group', name: KUBERNETES_GROUP }],
    },
  ];
}
