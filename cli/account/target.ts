// Which cluster is meant, in which region, and with which profile.
import { InputError } from '../../infra/config/input-error.ts';
import type { KubeContext } from '../kubeconfig.ts';
import type { AccountOptions } from './options.ts';

const CLUSTER_ARN = /^arn:[\w-]+:eks:(?<region>[\w-]+):(?<account>\d+):cluster\/(?<cluster>[\w-]+)$/;
const EKSCTL = /(?:^|@)(?<cluster>[\w-]+)\.(?<region>[a-z0-9-]+)\.eksctl\.io$/;
const ENDPOINT = /\.(?<region>[a-z]+(?:-[a-z]+)+-\d+)\.(?:eks\.amazonaws\.com|api\.aws)/;
const REGION = /^[a-z0-9]+(-[a-z0-9]+)+$/;

/** As much as is known of an EKS cluster. */
export interface Whereabouts {
  readonly cluster?: string;
  readonly region?: string;
  readonly account?: string;
  readonly profile?: string;
}

/** Where to look for a stack. Without a cluster, the option `--stack` names it. */
export interface Target extends Whereabouts {
  readonly region: string;
  /** The environment's keys are the credentials, whatever the profile. */
  readonly usesKeys: boolean;
}

type Environment = Readonly<Record<string, string | undefined>>;
type Profiles = Readonly<Record<string, { readonly region?: string } | undefined>>;

function flagIn(args: readonly string[], ...flags: string[]): string | undefined {
  const words = args.flatMap((arg) => /^(-[\w-]+)=(.*)$/.exec(arg)?.slice(1) ?? arg);
  return words.find((_, at) => flags.includes(words[at - 1] ?? ''));
}

/** What a context says of its EKS cluster: by the names that `aws` and eksctl give, and by how it logs in. */
export function whereaboutsOf({ name, clusterEntry, cluster, user: { exec } }: KubeContext): Whereabouts {
  const args = exec?.args ?? [];
  const variables: { name?: string; value?: string }[] = Array.isArray(exec?.env) ? exec.env : [];
  const variable = (key: string): string | undefined => variables.find((it) => it?.name === key)?.value;
  const named = [clusterEntry, name].map((it) => (CLUSTER_ARN.exec(it) ?? EKSCTL.exec(it))?.groups).find(Boolean);
  const isAuthenticator = exec?.command.includes('aws-iam-authenticator');
  const logsInTo = flagIn(args, '--cluster-name', ...(isAuthenticator ? ['-i', '--cluster-id'] : []));
  const logsInAt = flagIn(args, '--region') ?? variable('AWS_REGION') ?? variable('AWS_DEFAULT_REGION');
  return {
    cluster: named?.cluster ?? logsInTo,
    region: named?.region ?? ENDPOINT.exec(cluster.server)?.groups?.region ?? logsInAt,
    account: named?.account,
    profile: flagIn(args, '--profile') ?? variable('AWS_PROFILE'),
  };
}

/**
 * Follows `aws`, but for one thing: a cluster's own region goes before the environment's, which may hold another cluster
 * of the same name.
 */
export function chooseTarget(
  options: AccountOptions,
  context: Whereabouts,
  env: Environment,
  profiles: Profiles,
): Target {
  const given = options.cluster && (CLUSTER_ARN.exec(options.cluster)?.groups ?? { cluster: options.cluster });
  const { cluster, account, region: own }: Whereabouts = { ...context, ...(given && { account: undefined, ...given }) };
  const usesKeys = !options.profile && Boolean(env.AWS_ACCESS_KEY_ID && env.AWS_SECRET_ACCESS_KEY);
  const ambient = env.AWS_PROFILE || env.AWS_DEFAULT_PROFILE;
  const profile = options.profile ?? (ambient || (usesKeys ? undefined : context.profile));
  if (profile && !profiles[profile]) {
    const known = Object.keys(profiles).filter((it) => !/^(sso-session|services)\./.test(it));
    const fix = known.length > 0 ? `Give --profile with one of: ${known.join(', ')}` : 'Run `aws configure sso`.';
    throw new InputError(`Your AWS config has no profile ${profile}. ${fix}`);
  }
  const usual = env.AWS_REGION || env.AWS_DEFAULT_REGION || profiles[profile ?? 'default']?.region;
  const region = options.region ?? own ?? usual;
  if (!region) throw new InputError("No AWS region is set. Give --region, or set AWS_REGION or your profile's region.");
  if (!REGION.test(region))
    throw new InputError(`${region} is no AWS region. Give --region with one such as eu-west-1.`);
  return { cluster, account, region, profile, usesKeys };
}
