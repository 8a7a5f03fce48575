import { randomBytes } from 'node:crypto';
import type { Subject } from './service.ts';

type OneOrMore = string | string[];

/** A policy, with the elements that the stand-in understands. */
export interface PolicyDocument {
  readonly Statement: readonly {
    readonly Effect: 'Allow' | 'Deny';
    readonly Action: OneOrMore;
    readonly Resource?: OneOrMore;
    readonly Principal?: { readonly Service?: OneOrMore };
    readonly Condition?: Record<string, Record<string, OneOrMore>>;
  }[];
}

/** Who makes a call. */
export interface Principal {
  readonly roleArn: string;
  /** The machine on whose behalf, for the report. */
  readonly caller: string;
}

/** One Lambda sandbox's credentials. They also tell the servers which sandbox a request is from. */
export interface Session extends Principal {
  caller: string;
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  readonly sessionToken: string;
  /** Its requests that stay open without holding the clock. */
  readonly parked: Set<object>;
}

const ELEMENTS = ['Sid', 'Effect', 'Action', 'Resource', 'Condition'];
const TAG_KEY = /^(?:aws|autoscaling):ResourceTag\/(.+)$/;

function anyMatches(patterns: OneOrMore | undefined, value: string, flags = ''): boolean {
  return [patterns ?? []].flat().some((pattern) => {
    const source = pattern
      .replace(/[.+^${}()|[\]\\]/g, '\\$&')
      .replaceAll('*', '.*')
      .replaceAll('?', '.');
    return new RegExp(`^${source}$`, flags).test(value);
  });
}

/** To let an element pass unread would be to allow what AWS might deny. */
function refuseUnknown({ Statement }: PolicyDocument): void {
  const unknown = Statement.flatMap(({ Condition = {}, ...statement }) => [
    ...Object.keys(statement).filter((element) => !ELEMENTS.includes(element)),
    ...Object.keys(Condition).filter((operator) => operator !== 'StringEquals'),
    ...Object.keys(Condition.StringEquals ?? {}).filter((key) => !TAG_KEY.test(key)),
  ]);
  if (unknown.length > 0) throw new Error(`The testbed cannot evaluate a policy with ${unknown.join(', ')}`);
}

/** Roles, their policies and their sessions. */
export class Iam {
  readonly #roles = new Map<string, { trust: PolicyDocument; policies: PolicyDocument[] }>();
  readonly #sessions = new Map<string, Session>();

  createRole(roleArn: string, trust: PolicyDocument): void {
    this.#roles.set(roleArn, { trust, policies: [] });
  }

  attach(roleArn: string, policy: PolicyDocument): void {
    refuseUnknown(policy);
    this.#roles.get(roleArn)?.policies.push(policy);
  }

  /** Throws unless a role trusts a service, such as `lambda`. */
  requireTrust(roleArn: string, service: string): void {
    const statements = this.#roles.get(roleArn)?.trust.Statement ?? [];
    if (statements.some(({ Principal }) => anyMatches(Principal?.Service, `${service}.amazonaws.com`))) return;
    throw new Error(`The role ${roleArn} cannot be assumed by ${service}`);
  }

  openSession(roleArn: string): Session {
    const session = {
      roleArn,
      caller: 'unknown',
      accessKeyId: `TESTBED${randomBytes(6).toString('hex').toUpperCase()}`,
      secretAccessKey: randomBytes(30).toString('base64'),
      sessionToken: `made+up/${randomBytes(64).toString('base64')}`,
      parked: new Set<object>(),
    };
    this.#sessions.set(session.accessKeyId, session);
    return session;
  }

  session(accessKeyId: string | undefined): Session | undefined {
    return this.#sessions.get(accessKeyId ?? '');
  }

  /** Why a role may not make a call, or undefined when it may. */
  denial(roleArn: string, action: string, { resource, tags = {} }: Subject): string | undefined {
    const effects = (this.#roles.get(roleArn)?.policies ?? [])
      .flatMap((policy) => policy.Statement)
      .filter(({ Action, Resource }) => anyMatches(Action, action, 'i') && anyMatches(Resource, resource))
      .filter(({ Condition }) =>
        Object.entries(Condition?.StringEquals ?? {}).every(([key, wanted]) =>
          [wanted].flat().some((value) => value === tags[TAG_KEY.exec(key)?.[1] ?? '']),
        ),
      )
      .map(({ Effect }) => Effect);
    if (effects.includes('Allow') && !effects.includes('Deny')) return undefined;
    return `User: ${roleArn} is not authorized to perform: ${action} on resource: ${resource}`;
  }
}
