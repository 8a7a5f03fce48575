// As much of S3 and CloudFormation as the AWS provider needs for one bucket and one stack, on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const STACK_ID = 'arn:aws:cloudformation:us-east-1:123456789012:stack/eks-node-lifecycle-prod/1';

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const tag = (name, ...inside) => `<${name}>${inside.join('')}</${name}>`;
const members = (name, items) => tag(name, ...items.map((item) => tag('member', item)));
const refusal = (text) => [
  400,
  tag('ErrorResponse', tag('Error', tag('Code', 'ValidationError'), tag('Message', text))),
];

function parametersIn(form) {
  const keys = [...form].filter(([name]) => name.endsWith('.ParameterKey'));
  return Object.fromEntries(keys.map(([name, key]) => [key, form.get(name.replace(/Key$/, 'Value'))]));
}

/** The paths of the zips that a stack's functions are made from. */
function codeOf({ template, parameters }) {
  const resolve = (part) => (part.Ref ? parameters[part.Ref] : part);
  return Object.values(JSON.parse(template).Resources)
    .flatMap(({ Properties }) => Properties?.Code ?? [])
    .map(({ S3Bucket, S3Key }) => `/${resolve(S3Bucket)}/${S3Key['Fn::Join'][1].map(resolve).join('')}`);
}

class StackService {
  /** By `/<bucket>/<key>`. */
  objects = new Map();
  /** Each change, in order. */
  calls = [];
  /** What CloudFormation would have failed for. */
  problems = [];
  rollsBack = false;
  stack;

  s3(method, { pathname, searchParams }, body) {
    if (searchParams.has('tagging')) return [200, tag('Tagging', tag('TagSet'))];
    const isBucket = pathname.split('/').length === 2;
    if (method === 'HEAD') return [isBucket || this.objects.has(pathname) ? 200 : 404];
    if (isBucket) return [404];
    this.calls.push(`${method} ${pathname}`);
    if (method === 'PUT') this.objects.set(pathname, body);
    else this.objects.delete(pathname);
    return [method === 'PUT' ? 200 : 204];
  }

  cloudFormation(form) {
    const action = form.get('Action');
    if (action !== 'CreateStack' && !this.stack) return refusal('Stack does not exist');
    if (/^(Create|Update|Delete)/.test(action)) this.calls.push(action);
    return [200, tag(`${action}Response`, tag(`${action}Result`, this[action](form) ?? ''))];
  }

  CreateStack(form) {
    this.stack = { ...this.#requested(form), status: 'CREATE_COMPLETE' };
    return tag('StackId', STACK_ID);
  }

  UpdateStack(form) {
    const requested = this.#requested(form);
    this.#requireCode(this.stack);
    this.stack = this.rollsBack
      ? { ...this.stack, status: 'UPDATE_ROLLBACK_COMPLETE' }
      : { ...requested, status: 'UPDATE_COMPLETE' };
  }

  DeleteStack() {
    this.stack.status = 'DELETE_COMPLETE';
  }

  DescribeStacks() {
    const { status, parameters, capability } = this.stack;
    const pairs = Object.entries(parameters).map(([key, it]) => tag('ParameterKey', key) + tag('ParameterValue', it));
    const parts = [
      tag('StackId', STACK_ID) + tag('StackName', STACK_ID.split('/')[1]) + tag('StackStatus', status),
      members('Parameters', pairs) + members('Capabilities', [capability]),
      members('Outputs', [tag('OutputKey', 'Status') + tag('OutputValue', status)]),
    ];
    return members('Stacks', [parts.join('')]);
  }

  DescribeStackEvents() {}

  GetTemplate() {
    return tag('TemplateBody', escaped(this.stack.template));
  }

  #requested(form) {
    const { hostname, pathname } = new URL(form.get('TemplateURL'));
    const template = this.objects.get(`/${hostname.replace('.s3.us-east-1.amazonaws.com', '')}${pathname}`)?.toString();
    const stack = { template, parameters: parametersIn(form), capability: form.get('Capabilities.member.1') };
    if (stack.capability !== 'CAPABILITY_IAM') this.problems.push('it requires CAPABILITY_IAM');
    if (template) this.#requireCode(stack);
    else this.problems.push(`no template at ${pathname}`);
    return stack;
  }

  #requireCode(stack) {
    for (const path of codeOf(stack)) if (!this.objects.has(path)) this.problems.push(`no zip at ${path}`);
  }
}

/** Serves until the test ends. */
export async function startStackService() {
  const service = new StackService();
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    const [status, reply] =
      request.method === 'POST'
        ? service.cloudFormation(new URLSearchParams(body.toString()))
        : service.s3(request.method, new URL(request.url, 'http://127.0.0.1'), body);
    response.writeHead(status, { 'x-amz-bucket-region': 'us-east-1' }).end(reply);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { service, endpoint: `http://127.0.0.1:${server.address().port}` };
}
