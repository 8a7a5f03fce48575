// How each API's requests and replies look over HTTP.
import type { IncomingHttpHeaders } from 'node:http';
import type { Api } from './gateway.ts';
import type { AwsError, Parameters } from './service.ts';

/** The body of a reply, and its headers. */
export interface Reply {
  readonly headers: Record<string, string>;
  readonly body: string;
}

interface Request {
  readonly method: string;
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
}

/** One API's wire format. */
export interface Protocol {
  readonly api: Api;
  read(request: Request): { action: string; parameters: Parameters };
  result(action: string, result: object): Reply;
  error(error: AwsError): Reply;
}

function toXml(value: unknown, itemTag: string): string {
  const element = (tag: string, content: unknown): string => `<${tag}>${toXml(content, itemTag)}</${tag}>`;
  if (Array.isArray(value)) return value.map((item) => element(itemTag, item)).join('');
  if (value instanceof Date) return value.toISOString();
  if (typeof value !== 'object' || value === null)
    return String(value).replace(/[<>&"]/g, (c) => `&#${c.charCodeAt(0)};`);
  return Object.entries(value)
    .flatMap(([tag, content]) => (content === undefined ? [] : element(tag, content)))
    .join('');
}

function xml(value: object, itemTag = 'member'): Reply {
  return { headers: { 'content-type': 'text/xml' }, body: toXml(value, itemTag) };
}

function json(value: unknown, headers = {}): Reply {
  return { headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(value) };
}

/** A form, in which `Filters.member.1.Name` and `Filter.1.Name` are fields of a list's first item. */
const readForm: Protocol['read'] = ({ body }) => {
  const parameters: Record<string, unknown> = {};
  for (const [key, value] of new URLSearchParams(body)) {
    const parts = key.split('.').filter((part) => part !== 'member');
    const path = parts.map((part) => (/^\d+$/.test(part) ? Number(part) - 1 : part));
    let parent = parameters;
    for (const [depth, part] of path.entries()) {
      const next = path[depth + 1];
      parent[part] ??= next === undefined ? value : typeof next === 'number' ? [] : {};
      parent = parent[part] as Record<string, unknown>;
    }
  }
  return { action: String(parameters.Action), parameters };
};

function query(api: Api): Protocol {
  return {
    api,
    read: readForm,
    result: (action, result) => xml({ [`${action}Response`]: { [`${action}Result`]: result } }),
    error: ({ status, code, message }) =>
      xml({ ErrorResponse: { Error: { Type: status < 500 ? 'Sender' : 'Receiver', Code: code, Message: message } } }),
  };
}

const restError: Protocol['error'] = ({ code, message }) => json({ message }, { 'x-amzn-errortype': code });

const LAMBDA_ACTIONS: Readonly<Record<string, string>> = {
  'POST invocations': 'Invoke',
  'GET configuration': 'GetFunctionConfiguration',
};

const PROTOCOLS: Readonly<Record<string, Protocol>> = {
  autoscaling: query('autoscaling'),
  cloudformation: query('cloudformation'),
  sns: query('sns'),
  elasticloadbalancing: query('elbV2'),
  ec2: {
    api: 'ec2',
    read: readForm,
    result: (action, result) => xml({ [`${action}Response`]: result }, 'item'),
    error: ({ code, message }) => xml({ Response: { Errors: { Error: { Code: code, Message: message } } } }),
  },
  eks: {
    api: 'eks',
    read({ method, path }) {
      const name = method === 'GET' ? /^\/clusters\/([^/?]+)$/.exec(path)?.[1] : undefined;
      return { action: name ? 'DescribeCluster' : `${method} ${path}`, parameters: { name } };
    },
    result: (_action, result) => json(result),
    error: restError,
  },
  lambda: {
    api: 'lambda',
    read({ method, path, body }) {
      const [, name = '', part] = /^\/2015-03-31\/functions\/([^/]+)\/(\w+)/.exec(path) ?? [];
      const parameters = { FunctionName: decodeURIComponent(name), Payload: body };
      return { action: LAMBDA_ACTIONS[`${method} ${part}`] ?? `${method} ${path}`, parameters };
    },
    result(action, result) {
      if (action !== 'Invoke') return json(result);
      const { Payload, FunctionError } = result as { Payload: unknown; FunctionError?: string };
      return json(Payload, FunctionError ? { 'x-amz-function-error': FunctionError } : {});
    },
    error: restError,
  },
  states: {
    api: 'states',
    read: ({ headers, body }) => ({
      action: String(headers['x-amz-target']).replace('AWSStepFunctions.', ''),
      parameters: JSON.parse(body),
    }),
    result: (_action, result) => json(result, { 'content-type': 'application/x-amz-json-1.0' }),
    error: ({ code, message }) => json({ __type: code, message }, { 'content-type': 'application/x-amz-json-1.0' }),
  },
};

/** The format of a request, by the service's name in its signature. The two load balancer APIs share a name. */
export function protocolOf(signedFor: string, body: string): Protocol | undefined {
  const classic = signedFor === 'elasticloadbalancing' && new URLSearchParams(body).get('Version') === '2012-06-01';
  return classic ? query('elbClassic') : PROTOCOLS[signedFor];
}
