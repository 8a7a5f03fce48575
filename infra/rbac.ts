import { CLUSTER_RULES, OPTIONAL_RULES } from '../functions/contract.ts';

/** The Kubernetes group that the access entry gives our function. */
export const KUBERNETES_GROUP = 'eks-node-lifecycle';

/** The ClusterRole that a drain needs, and its binding to our group. */
export function rbacObjects(name: string): object[] {
  const apiGroup = 'rbac.authorization.k8s.io';
  const apiVersion = `${apiGroup}/v1`;
  const metadata = { name, labels: { 'app.kubernetes.io/name': 'eks-node-lifecycle' } };
  return [
    { apiVersion, kind: 'ClusterRole', metadata, rules: [...CLUSTER_RULES, ...OPTIONAL_RULES] },
    {
      apiVersion,
      kind: 'ClusterRoleBinding',
      metadata,
      roleRef: { apiGroup, kind: 'ClusterRole', name },
      subjects: [{ apiGroup, kind: 'Group', name: KUBERNETES_GROUP }],
    },
  ];
}
