import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { arn } from '../aws/account.ts';
import type { Lambda } from '../aws/lambda.ts';
import { listen } from '../loopback.ts';

/** What CloudFormation asks of a custom resource. */
export interface CustomRequest {
  readonly RequestType: 'Create';
  readonly ResourceType: string;
  readonly LogicalResourceId: string;
  readonly ResourceProperties: { readonly ServiceToken: string };
}

interface CustomReply {
  readonly Status: string;
  readonly Reason?: string;
  readonly RequestId: string;
  readonly PhysicalResourceId?: string;
}

/** Invokes a custom resource's function as CloudFormation would, and resolves with the physical id in its reply. */
export async function askCustomResource(lambda: Lambda, request: CustomRequest): Promise<string> {
  await using resources = new AsyncDisposableStack();
  let reply: CustomReply | undefined;
  const server = createServer(async (incoming, response) => {
    reply = (await json(incoming)) as CustomReply;
    response.end();
  });
  const ResponseURL = `http://${await listen(server, resources)}/`;
  const RequestId = randomUUID();
  const { ServiceToken } = request.ResourceProperties;
  const StackId = arn('cloudformation', 'stack/testbed/1');
  await lambda.invoke(ServiceToken, { ...request, ServiceToken, ResponseURL, RequestId, StackId }, 'deployment');

  if (reply?.RequestId === RequestId && reply.Status === 'SUCCESS' && reply.PhysicalResourceId) {
    return reply.PhysicalResourceId;
  }
  throw new Error(
    `${request.RequestType} of ${request.LogicalResourceId} failed: ${reply?.Reason ?? 'no valid reply'}`,
  );
}
