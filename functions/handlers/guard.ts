import { resourceHandlerOf } from '../deployment/custom-resource.ts';
import { guardFor } from '../deployment/guards.ts';

/** The function behind the custom resources that guard the adding and the removal of hooks. */
export const handler = resourceHandlerOf(guardFor);
