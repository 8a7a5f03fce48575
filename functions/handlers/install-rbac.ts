import { resourceHandlerOf } from '../deployment/custom-resource.ts';
import { rbacResource } from '../deployment/rbac.ts';

/** The function behind the custom resource that installs our ClusterRole and its binding. */
export const handler = resourceHandlerOf(rbacResource);
