// How each API's requests and replies look over HTTP.
import type { AwsError, Parameters } from './service.ts';

/** The body of a reply, and its headers. */
export interface Reply {
  readonly headers: Record<string, string>;
  readonly body: string;
}

/** One API's wire format. */
export interface Protocol {
  read(method: string, path: string, body: string): { action: string; parameters: Parameters };
  result(action: string, result: object): Reply;
  error(error: AwsError): Reply;
}

function toXml(value: unknown, itemTag: string): string {
  const element = (tag: string, content: unknown): string => `<${tag}>${toXml(content, itemTag)}</${tag}>`;
  if (Array.isArray(value)) return value.map((item) => element(itemTag, item)).join('');
  if (typeof value !== 'object' || value === null)
    return String(value).replace(/[<>&"]/g, (c) => `&#${c.charCodeAt(0)};`);
  return Object.entries(value)
    .flatMap(([tag, content]) => (content === undefined ? [] : element(tag, content)))
    .join('');
}

function xml(value: object, itemTag = 'member'): Reply {
  return { headers: { 'content-type': 'text/xml' }, body: toXml(value, itemTag) };
}

function json(value: object, headers = {}): Reply {
  return { headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(value) };
}

/** A form, in which `Names.member.1` and `Name.1` are items of lists. */
const readForm: Protocol['read'] = (_method, _path, body) => {
  const parameters: Record<string, string | string[]> = {};
  for (const [key, value] of new URLSearchParams(body)) {
    const list = /^(\w+)(?:\.member)?\.\d+$/.exec(key)?.[1];
    if (list) parameters[list] = [parameters[list] ?? [], value].flat();
    else parameters[key] = value;
  }
  return { action: String(parameters.Action), parameters };
};

/** The formats, by the service's name in a signature. */
export const PROTOCOLS: Readonly<Record<string, Protocol>> = {
  autoscaling: {
    read: readForm,
    result: (action, result) => xml({ [`${action}Response`]: { [`${action}Result`]: result } }),
    error: ({ status, code, message }) =>
      xml({ ErrorResponse: { Error: { Type: status < 500 ? 'Sender' : 'Receiver', Code: code, Message: message } } }),
  },
  ec2: {
    read: readForm,
    result: (action, result) => xml({ [`${action}Response`]: result }, 'item'),
    error: ({ code, message }) => xml({ Response: { Errors: { Error: { Code: code, Message: message } } } }),
  },
  eks: {
    read(method, path) {
      const name = method === 'GET' ? /^\/clusters\/([^/?]+)$/.exec(path)?.[1] : undefined;
      return { action: name ? 'DescribeCluster' : `${method} ${path}`, parameters: { name } };
    },
    result: (_action, result) => json(result),
    error: ({ code, message }) => json({ message }, { 'x-amzn-errortype': code }),
  },
};
