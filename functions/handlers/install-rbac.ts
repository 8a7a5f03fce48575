import { injectLambdaContext } from '@aws-lambda-powertools/logger/middleware';
import middy, { type MiddyfiedHandler } from '@middy/core';
import type { CloudFormationCustomResourceEvent } from 'aws-lambda';
import { answerCloudFormation } from '../deployment/custom-resource.ts';
import { rbacResource } from '../deployment/rbac.ts';
import type { KEEP_ACTIVE } from '../model/index.ts';
import { logger } from '../runtime/telemetry.ts';

type Event = CloudFormationCustomResourceEvent | typeof KEEP_ACTIVE;

/** The function behind the custom resource that installs our ClusterRole and its binding. */
export const handler: MiddyfiedHandler<Event, void> = middy<Event, void>()
  .use(injectLambdaContext(logger))
  .handler(async (event, context) => {
    if ('keepActive' in event) return;
    await answerCloudFormation(event, rbacResource(), context.getRemainingTimeInMillis());
  });
