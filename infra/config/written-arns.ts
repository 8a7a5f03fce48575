// The cluster and the groups may be given as ARNs. The schema keeps only their names, so the ARNs are read here.
import { z } from 'zod';
import { type Claim, inAnyAccount, placeIn } from './places.ts';
import type { Config } from './schema.ts';
import { list } from './values.ts';

/** The ARNs that were written for names. */
export interface WrittenArns {
  readonly cluster?: string;
  /** By each group's place in the list. */
  readonly groups: (string | undefined)[];
}

function asArn(written: unknown): string | undefined {
  return typeof written === 'string' && written.trim().startsWith('arn:') ? written.trim() : undefined;
}

/** The ARNs in a config or in props that the schema has accepted, unless there is none. */
export function writtenArns(input: unknown): WrittenArns | undefined {
  const { clusterName, groups: listed } = input as Record<string, unknown>;
  const entries = list(z.unknown(), '').parse(listed ?? []);
  const groups = entries.map((entry) => asArn((entry as { name?: unknown }).name ?? entry));
  const cluster = asArn(clusterName);
  return cluster || groups.some(Boolean) ? { cluster, groups } : undefined;
}

/** Where the cluster and the groups require the stack to be. */
export function claimsOfNames(arns: WrittenArns | undefined): Claim[] {
  return [
    { subject: 'clusterName', ...placeIn(arns?.cluster) },
    ...(arns?.groups ?? []).map((arn, index) => ({ subject: `groups[${index}]`, ...placeIn(arn) })),
  ];
}

/** Where each ARN in a config requires the stack to be. */
export function claimsOfConfig(config: Config): Claim[] {
  const regional = ['beforeDrain', 'afterDrain', 'launchCheck', 'notifications'] as const;
  return [
    ...claimsOfNames(config.arns),
    { subject: 'permissionsBoundary', ...placeIn(config.permissionsBoundary) },
    ...regional.map((subject) => ({ subject, ...inAnyAccount(placeIn(config[subject])) })),
  ];
}
