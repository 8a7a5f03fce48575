import { AuthorizationV1Api, type V1ResourceAttributes } from '@kubernetes/client-node';
import pMap from 'p-map';
import { CLUSTER_RULES } from '../model/index.ts';
import { request } from './cluster-error.ts';
import type { Connection } from './connection.ts';

const CONCURRENT_REVIEWS = 5;
/** A review of rules must name a namespace. In one that does not exist, only cluster-wide rules apply. */
const NO_NAMESPACE = 'eks-node-lifecycle-nowhere';

/** Whether the caller has one right, by whatever means. It throws a ClusterError on a fault. */
export async function isAllowed(connection: Connection, resourceAttributes: V1ResourceAttributes): Promise<boolean> {
  const body = { spec: { resourceAttributes } };
  const review = connection.makeApiClient(AuthorizationV1Api).createSelfSubjectAccessReview({ body });
  return (await request('Checking our rights', review)).status?.allowed === true;
}

/** The rights of our ClusterRole that the caller lacks, such as `patch nodes`. It throws a ClusterError on a fault. */
export async function missingRights(connection: Connection): Promise<string[]> {
  const api = connection.makeApiClient(AuthorizationV1Api);
  const needed = CLUSTER_RULES.flatMap(({ apiGroups: [group], resources, verbs }) =>
    resources.flatMap((path) => verbs.map((verb) => ({ group, path, verb }))),
  );
  const body = { spec: { namespace: NO_NAMESPACE } };
  const { status } = await request('Checking our rights', api.createSelfSubjectRulesReview({ body }));
  const rules = (status?.resourceRules ?? []).filter(({ resourceNames }) => !resourceNames?.length);
  const review = async ({ group, path, verb }: (typeof needed)[number]): Promise<string[]> => {
    // One call has shown what RBAC grants by name. The rest may still come from a wildcard or an EKS access policy.
    const onResource = rules.filter((rule) => rule.apiGroups?.includes(group) && rule.resources?.includes(path));
    if (onResource.some(({ verbs }) => verbs.includes(verb))) return [];
    const [resource, subresource] = path.split('/');
    return (await isAllowed(connection, { group, resource, subresource, verb })) ? [] : [`${verb} ${path}`];
  };
  return (await pMap(needed, review, { concurrency: CONCURRENT_REVIEWS })).flat();
}
