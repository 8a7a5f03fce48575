import { setTimeout as sleep } from 'node:timers/promises';
import type { CloudFormationCustomResourceEvent as Request } from 'aws-lambda';
import { clip, describeError } from '../model/index.ts';
import { type Handler, handlerOf, logger, RETURN_MS } from '../runtime/index.ts';

/** Kept for the reply. Without one, CloudFormation waits until the resource times out. */
const REPLY_MS = 30_000 - RETURN_MS;
/** How long a request is worked on before it fails. */
const USUAL_MS = 270_000;
const REPLY_ATTEMPTS = 4;
const NOT_CREATED = 'not-created';

/** Something that a deployment creates and deletes. Both calls must be safe to repeat, and heed the signal. */
export interface CustomResource {
  readonly physicalId: string;
  /** A failure would stop nothing, so the request gets all of the function's time. */
  readonly waitsLong?: boolean;
  apply(signal: AbortSignal): Promise<void>;
  /** What the template may read once it has been applied. */
  attributes?(signal: AbortSignal): Promise<Record<string, string>>;
  remove(signal: AbortSignal): Promise<void>;
  /** Deletes the one that this has replaced. By then the function's settings are those of the new one. */
  removeReplaced?(physicalId: string, signal: AbortSignal): Promise<void>;
}

async function reply(url: string, body: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      // Bytes, because a string would add a content type that the presigned URL does not allow.
      const response = await fetch(url, { method: 'PUT', body: Buffer.from(body), signal: AbortSignal.timeout(5000) });
      await response.arrayBuffer();
      if (!response.ok) throw new Error(`CloudFormation answered our reply with ${response.status}`);
      return;
    } catch (error) {
      if (attempt === REPLY_ATTEMPTS) throw error;
      await sleep(1000);
    }
  }
}

/** Carries out CloudFormation's request, and replies whether it worked or not. */
export async function answerRequest(event: Request<unknown>, resource: CustomResource, leftMs: number): Promise<void> {
  const availableMs = leftMs - REPLY_MS;
  const signal = AbortSignal.timeout(resource.waitsLong ? availableMs : Math.min(availableMs, USUAL_MS));
  let physicalId = event.RequestType === 'Delete' ? event.PhysicalResourceId : resource.physicalId;
  let result: { Status: string; Reason?: string; Data?: object } = { Status: 'SUCCESS' };
  try {
    if (event.RequestType !== 'Delete') {
      await resource.apply(signal);
      result.Data = await resource.attributes?.(signal);
    } else if (physicalId === resource.physicalId) await resource.remove(signal);
    else if (physicalId !== NOT_CREATED) await resource.removeReplaced?.(physicalId, signal);
  } catch (error) {
    logger.error('The request failed', { reason: describeError(error) });
    // The rollback deletes whatever new id this reply names, and must not fail in turn for the same reason.
    physicalId = event.RequestType === 'Create' ? NOT_CREATED : event.PhysicalResourceId;
    result = { Status: 'FAILED', Reason: clip(error instanceof Error ? error.message : String(error), 1000) };
  }
  const { StackId, RequestId, LogicalResourceId } = event;
  const body = { ...result, PhysicalResourceId: physicalId, StackId, RequestId, LogicalResourceId };
  await reply(event.ResponseURL, JSON.stringify(body));
}

/** The handler of a custom resource. */
export function resourceHandlerOf<P>(resourceFor: (event: Request<P>) => CustomResource): Handler<Request<P>, void> {
  return handlerOf((event, { startedAt, endsAt }) => answerRequest(event, resourceFor(event), endsAt - startedAt));
}
