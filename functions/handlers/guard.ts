import { injectLambdaContext } from '@aws-lambda-powertools/logger/middleware';
import middy, { type MiddyfiedHandler } from '@middy/core';
import type { CloudFormationCustomResourceEvent } from 'aws-lambda';
import { answerCloudFormation } from '../deployment/custom-resource.ts';
import { guardFor } from '../deployment/guards.ts';
import type { GuardProperties, KEEP_ACTIVE } from '../model/index.ts';
import { logger } from '../runtime/telemetry.ts';

type Event = CloudFormationCustomResourceEvent<GuardProperties> | typeof KEEP_ACTIVE;

/** The function behind the custom resources that guard the adding and the removal of hooks. */
export const handler: MiddyfiedHandler<Event, void> = middy<Event, void>()
  .use(injectLambdaContext(logger))
  .handler(async (event, context) => {
    if ('keepActive' in event) return;
    await answerCloudFormation(event, guardFor(event), context.getRemainingTimeInMillis());
  });
