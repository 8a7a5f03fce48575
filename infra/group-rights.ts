import { createHash } from 'node:crypto';
import { type IGrantable, ManagedPolicy, Policy, PolicyStatement, Role } from 'aws-cdk-lib/aws-iam';
import type { IConstruct } from 'constructs';
import { GROUP_TAG } from '../functions/contract.ts';
import { groupArn } from './arns.ts';

/** A group's ARN in a policy, less the name, in the partition and region with the longest names. */
const ARN_CHARACTERS = 105;
/** A role's inline policies share 10,240 characters, and an update holds two of these beside the role's own. */
const INLINE_CHARACTERS = 2400;
/** A managed policy holds 6,144 characters, with its actions. */
const MANAGED_CHARACTERS = 5500;

const MOST_MANAGED_POLICIES = 10;

/** Calls that one role may make on every managed group. */
export interface GroupRight {
  readonly grantee: IGrantable;
  readonly actions: string[];
  /** Calls to EC2 on its instances. The role has them for a named group in another way. */
  readonly onInstances?: string[];
}

/** An existing group. `key` is its name or, where the name is a token, something else that stays the same. */
export interface NamedGroup {
  readonly key: string;
  readonly name: string;
}

/** The rights of each role together. */
export function actionsByRole(rights: readonly GroupRight[]): Map<Role, string[]> {
  const byRole = new Map<Role, string[]>();
  for (const { grantee, actions } of rights) {
    const role = grantee.grantPrincipal;
    if (!Role.isRole(role)) throw new Error('Rights on groups go only to roles that the construct defines');
    byRole.set(role, [...new Set([...(byRole.get(role) ?? []), ...actions])]);
  }
  return byRole;
}

function charactersOf(groups: readonly NamedGroup[]): number {
  return groups.reduce((sum, { key, name }) => sum + ARN_CHARACTERS + (key === name ? name.length : 255), 0);
}

/** Items in order, in as few parts as still fit. */
export function packed<T>(items: readonly T[], fits: (part: T[]) => boolean): T[][] {
  const parts: T[][] = [];
  for (const item of items) {
    const last = parts.at(-1);
    if (last && fits([...last, item])) last.push(item);
    else parts.push([item]);
  }
  return parts;
}

function intoPolicies(groups: readonly NamedGroup[]): NamedGroup[][] {
  return packed(groups, (part) => charactersOf(part) <= MANAGED_CHARACTERS);
}

/**
 * Limits writes to these existing groups.
 *
 * CloudFormation changes a policy during an update, but deletes a dropped group's hooks only in the clean-up that
 * follows. So each policy's logical id holds a hash of its groups: a new list makes a new policy, and the old one, on
 * which the hooks depend, goes after them. Gives the policies that cover each group, by its key.
 */
export function grantByName(rights: readonly GroupRight[], groups: readonly NamedGroup[]): Map<string, IConstruct[]> {
  const Kind = charactersOf(groups) <= INLINE_CHARACTERS ? Policy : ManagedPolicy;
  const byGroup = new Map<string, IConstruct[]>();
  for (const covered of intoPolicies(groups)) {
    const keys = JSON.stringify([Kind === Policy, covered.map(({ key }) => key).sort()]);
    const id = `Groups${createHash('sha256').update(keys).digest('hex').slice(0, 8)}`;
    const policies = [...actionsByRole(rights)].map(([role, actions]) => {
      const resources = covered.map(({ name }) => groupArn(role, name));
      return new Kind(role, id, { roles: [role], statements: [new PolicyStatement({ actions, resources })] });
    });
    for (const { key } of covered) byGroup.set(key, policies);
  }
  return byGroup;
}

/**
 * Limits writes to the groups that the app defines. They depend on these policies, so naming one would make a cycle.
 * The policies are resources of their own, so that they outlive the last such group when an update deletes it.
 */
export function grantByTag(rights: readonly GroupRight[], clusterName: string): IConstruct[] {
  const conditions = { StringEquals: { [`autoscaling:ResourceTag/${GROUP_TAG}`]: clusterName } };
  return [...actionsByRole(rights)].map(([role, actions]) => {
    const statement = new PolicyStatement({ actions, resources: [groupArn(role, '*')], conditions });
    return new Policy(role, 'TaggedGroups', { roles: [role], statements: [statement] });
  });
}

/** How many more managed policies a role can take beside those for these groups, of which an update holds two sets. */
export function roomBeside(groups: readonly NamedGroup[]): number {
  return MOST_MANAGED_POLICIES - (charactersOf(groups) <= INLINE_CHARACTERS ? 0 : 2 * intoPolicies(groups).length);
}
