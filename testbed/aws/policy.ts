// Evaluates IAM policies.
import type { Subject } from './service.ts';

type OneOrMore = string | string[];

interface Statement {
  readonly Effect: 'Allow' | 'Deny';
  readonly Action: OneOrMore;
  readonly Resource?: OneOrMore;
  readonly Principal?: { readonly Service?: OneOrMore };
  readonly Condition?: Record<string, Record<string, OneOrMore | boolean>>;
}

/** A policy, with the elements that the stand-in understands. */
export interface PolicyDocument {
  readonly Statement: readonly Statement[];
}

const ELEMENTS = ['Sid', 'Effect', 'Action', 'Resource', 'Condition'];
const SIMULATED = /^(\*|autoscaling|cloudformation|ec2|eks|elasticloadbalancing|lambda|sns|states)(:|$)/;
/** Lambda's own calls for a function in a VPC, which the stand-in does not make. */
const NETWORKING = /^ec2:\w+(NetworkInterface|PrivateIpAddresses)$/;
const OPERATOR = /^(?:Null|(?:(ForAllValues|ForAnyValue):)?String(Equals|Like))$/;
const TAG_KEY = /^(aws|autoscaling|ec2|elasticloadbalancing):ResourceTag\/(.+)$/;
const TAG_KEYS = 'aws:TagKeys';

/** Whether a value fits any of some patterns with IAM's wildcards. */
export function anyMatches(patterns: OneOrMore | undefined, value: string, flags = ''): boolean {
  return [patterns ?? []].flat().some((pattern) => {
    const source = pattern
      .replace(/[.+^${}()|[\]\\]/g, '\\$&')
      .replaceAll('*', '.*')
      .replaceAll('?', '.');
    return new RegExp(`^${source}$`, flags).test(value);
  });
}

/** To let an element pass unread would be to allow what AWS might deny. */
export function refuseUnknown({ Statement }: PolicyDocument): void {
  const matters = ({ Action = '*' }: Statement): boolean =>
    [Action].flat().some((action) => SIMULATED.test(action) && !NETWORKING.test(action));
  const unknown = Statement.filter(matters).flatMap(({ Condition = {}, ...statement }) => [
    ...Object.keys(statement).filter((element) => !ELEMENTS.includes(element)),
    ...Object.keys(Condition).filter((operator) => !OPERATOR.test(operator)),
    ...Object.values(Condition)
      .flatMap((tests) => Object.keys(tests))
      .filter((key) => !TAG_KEY.test(key) && key !== TAG_KEYS),
  ]);
  if (unknown.length > 0) throw new Error(`The testbed cannot evaluate a policy with ${unknown.join(', ')}`);
}

/** A condition key's values in one request. A service's own key is absent from other services' requests. */
function valuesOf(key: string, action: string, { tags = {}, tagKeys = [] }: Subject): readonly string[] {
  if (key === TAG_KEYS) return tagKeys;
  const [, service, tag = ''] = TAG_KEY.exec(key) ?? [];
  const value = tags[tag];
  return value !== undefined && (service === 'aws' || action.startsWith(`${service}:`)) ? [value] : [];
}

function holds(operator: string, wanted: string[], values: readonly string[]): boolean {
  if (operator === 'Null') return wanted.includes(String(values.length === 0));
  const [, quantifier, comparison] = OPERATOR.exec(operator) ?? [];
  const fits = (value: string): boolean => (comparison === 'Like' ? anyMatches(wanted, value) : wanted.includes(value));
  return quantifier === 'ForAllValues' ? values.every(fits) : values.some(fits);
}

/** Whether some policies, taken together, allow a call. */
export function allows(documents: readonly PolicyDocument[], action: string, subject: Subject): boolean {
  const effects = documents
    .flatMap((policy) => policy.Statement)
    .filter(({ Action, Resource }) => anyMatches(Action, action, 'i') && anyMatches(Resource, subject.resource))
    .filter(({ Condition = {} }) =>
      Object.entries(Condition).every(([operator, tests]) =>
        Object.entries(tests).every(([key, wanted]) =>
          holds(operator, [wanted].flat().map(String), valuesOf(key, action, subject)),
        ),
      ),
    )
    .map(({ Effect }) => Effect);
  return effects.includes('Allow') && !effects.includes('Deny');
}
