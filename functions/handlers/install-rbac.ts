import { injectLambdaContext } from '@aws-lambda-powertools/logger/middleware';
import middy, { type MiddyfiedHandler } from '@middy/core';
import type { CloudFormationCustomResourceEvent } from 'aws-lambda';
import { answerCloudFormation } from '../deployment/custom-resource.ts';
import { rbacResource } from '../deployment/rbac.ts';
import { logger } from '../logger.ts';

/** The function behind the custom resource that installs our ClusterRole and its binding. */
export const handler: MiddyfiedHandler<CloudFormationCustomResourceEvent, void> = middy<
  CloudFormationCustomResourceEvent,
  void
>()
  .use(injectLambdaContext(logger))
  .handler((event, context) => answerCloudFormation(event, rbacResource(), context.getRemainingTimeInMillis()));
