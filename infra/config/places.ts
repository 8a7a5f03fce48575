// Where things are, by their ARNs, and whether one stack can use them all.
import { Token } from 'aws-cdk-lib';
import { RegionInfo } from 'aws-cdk-lib/region-info';

/** The parts of a place, from the widest. */
const PARTS = ['partition', 'region', 'account'] as const;

/** A partition, a region and an account, as far as they are known at synth. */
export type Place = { readonly [Part in (typeof PARTS)[number]]?: string };

/** Where something requires the stack to be. */
export interface Claim extends Place {
  /** The key or the words for it, in a message. */
  readonly subject: string;
}

const known = (part?: string): string | undefined => (part && !Token.isUnresolved(part) ? part : undefined);

/** The place of an environment, any part of which may be a token. */
export function placeOf(env: Place): Place {
  const region = known(env.region);
  const partition = known(env.partition) ?? (region && RegionInfo.get(region).partition);
  return { partition, region, account: known(env.account) };
}

/** The place in an ARN, and none for a name. A policy that AWS manages is in no account. */
export function placeIn(arn = ''): Place {
  const [, partition, region, account] = /^arn:([^:]+):[^:]+:([^:]*):([^:]*):/.exec(arn) ?? [];
  return placeOf({ partition, region, account: account === 'aws' ? undefined : account });
}

/** Lambda and SNS serve other accounts, but only at the endpoint of their own region, and we call the stack's. */
export function inAnyAccount({ partition, region }: Place): Place {
  return { partition, region };
}

/** The first claim that says anything of a part. */
export function firstOn(part: keyof Place, claims: readonly Claim[]): Claim | undefined {
  return claims.find((claim) => claim[part]);
}

/** A sentence for each claim that differs from an earlier one. */
export function disagreements(claims: readonly Claim[]): string[] {
  return claims.flatMap((claim) => {
    const part = PARTS.find((it) => claim[it] && claim[it] !== firstOn(it, claims)?.[it]);
    const first = part && firstOn(part, claims);
    if (!first) return [];
    return `${claim.subject} is in ${part} ${claim[part]}, and ${first.subject} in ${first[part]}. They must be in the same ${part}`;
  });
}
