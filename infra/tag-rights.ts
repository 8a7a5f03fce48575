// Rights on the groups that entries select by their tags.
import { ManagedPolicy, Policy, PolicyStatement, type PolicyStatementProps, type Role } from 'aws-cdk-lib/aws-iam';
import type { IConstruct } from 'constructs';
import { ANY_VALUE, HOOKS_TAG, NODE_GROUP_TAG, type TagEntry } from '../functions/contract.ts';
import { groupArn, instancesArn } from './arns.ts';
import { InputError } from './config/input-error.ts';
import { actionsByRole, type GroupRight, packed } from './group-rights.ts';

/** A managed policy holds 6,144 characters. This leaves room for its frame. */
const POLICY_CHARACTERS = 6000;
/** An ARN in a statement, in the partition and region with the longest names, and the statement's own keys. */
const STATEMENT_CHARACTERS = 170;

type Statement = Pick<PolicyStatementProps, 'actions' | 'resources' | 'conditions'>;

/** The conditions under which a resource matches, as `matches` has it. */
function conditionsFor(service: string, tags: TagEntry['tags']): Statement['conditions'] {
  const keyOf = (tag: string): string => `${service}:ResourceTag/${tag}`;
  const any = Object.entries(tags).filter(([, it]) => it === ANY_VALUE);
  const exact = Object.entries(tags).filter(([, it]) => it !== ANY_VALUE);
  const present = [...any.map(([tag]) => tag), ...(service === 'ec2' ? ['aws:autoscaling:groupName'] : [])];
  const Null = {
    ...Object.fromEntries(present.map((tag) => [keyOf(tag), 'false'])),
    ...(!(NODE_GROUP_TAG in tags) && { [keyOf(NODE_GROUP_TAG)]: 'true' }),
  };
  const StringEquals = Object.fromEntries(exact.map(([tag, it]) => [keyOf(tag), it]));
  return Object.fromEntries(
    Object.entries({ StringEquals, Null }).filter(([, tests]) => Object.keys(tests).length > 0),
  );
}

function statementsFor(
  role: Role,
  rights: readonly GroupRight[],
  conditions: (service: string) => Statement['conditions'],
): Statement[] {
  const own = rights.filter(({ grantee }) => grantee.grantPrincipal === role);
  return [
    {
      actions: own.flatMap(({ actions }) => actions),
      resources: [groupArn(role, '*')],
      conditions: conditions('autoscaling'),
    },
    {
      actions: own.flatMap(({ onInstances = [] }) => onInstances),
      resources: [instancesArn(role)],
      conditions: conditions('ec2'),
    },
  ].filter(({ actions }) => actions.length > 0);
}

function intoPolicies(statements: readonly Statement[]): Statement[][] {
  const size = (some: readonly Statement[]): number =>
    some.reduce(
      (sum, { actions, conditions }) => sum + STATEMENT_CHARACTERS + JSON.stringify([actions, conditions]).length,
      0,
    );
  return packed(statements, (part) => size(part) <= POLICY_CHARACTERS);
}

/** Grants the rights on the groups that match any entry. `room` is how many more managed policies a role can take. */
export function grantOnMatching(
  rights: readonly GroupRight[],
  entries: readonly TagEntry[],
  room: number,
): IConstruct[] {
  return [...actionsByRole(rights).keys()].flatMap((role) => {
    const policies = intoPolicies(
      entries.flatMap(({ tags }) => statementsFor(role, rights, (service) => conditionsFor(service, tags))),
    );
    if (policies.length > room) {
      throw new InputError(
        `The ${entries.length} entries of groups that have tags need ${policies.length} IAM policies on a role, which has ` +
          `room for ${room}. Use fewer entries or fewer tags in each, or name fewer groups.`,
      );
    }
    return policies.map(
      (statements, index) =>
        new ManagedPolicy(role, `MatchingGroups${index}`, {
          roles: [role],
          statements: statements.map((it) => new PolicyStatement(it)),
        }),
    );
  });
}

/** Grants the rights on the groups that have our tag, so that they last until our hooks have gone. `value` is a pattern. */
export function grantOnHooked(rights: readonly GroupRight[], value: string): IConstruct[] {
  return [...actionsByRole(rights).keys()].map((role) => {
    const statements = statementsFor(role, rights, (service) => ({
      StringLike: { [`${service}:ResourceTag/${HOOKS_TAG}`]: value },
    }));
    return new Policy(role, 'HookedGroups', {
      roles: [role],
      statements: statements.map((it) => new PolicyStatement(it)),
    });
  });
}
