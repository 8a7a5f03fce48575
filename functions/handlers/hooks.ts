import type { CloudFormationCustomResourceEvent } from 'aws-lambda';
import { hooksResource } from '../by-tag/resource.ts';
import { keepHooks } from '../by-tag/scheduled.ts';
import { answerRequest } from '../deployment/custom-resource.ts';
import type { GuardProperties } from '../model/index.ts';
import { handlerOf } from '../runtime/index.ts';

/** The function that puts and deletes the hooks of groups that are selected by tag: each minute, and in a deployment. */
export const handler = handlerOf(
  (event: CloudFormationCustomResourceEvent<GuardProperties> | { time: string }, invocation) =>
    'RequestType' in event
      ? answerRequest(event, hooksResource(event), invocation.endsAt - invocation.startedAt)
      : keepHooks(invocation),
);
