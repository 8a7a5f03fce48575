// Reaches an AWS account as the operator.
import { readFileSync } from 'node:fs';
import { AutoScalingClient } from '@aws-sdk/client-auto-scaling';
import { CloudFormationClient } from '@aws-sdk/client-cloudformation';
import { LambdaClient } from '@aws-sdk/client-lambda';
import { SFNClient, type SFNClientConfig } from '@aws-sdk/client-sfn';
import { parseKnownFiles } from '@smithy/core/config';
import { HttpsProxyAgent } from 'hpagent';
import { getProxyForUrl } from 'proxy-from-env';
import { describeError } from '../../functions/model/index.ts';
import { InputError } from '../../infra/config/input-error.ts';
import { readKubeContext } from '../kubeconfig.ts';
import { explainAwsError } from './errors.ts';
import type { AccountOptions } from './options.ts';
import { chooseTarget, type Target, type Whereabouts, whereaboutsOf } from './target.ts';

const TIMEOUTS = { connectionTimeout: 5000, requestTimeout: 10_000, throwOnRequestTimeout: true };
/** Enough to sit out a few seconds of throttling. */
const ATTEMPTS = 6;

/** Clients whose errors name the cause and the fix. */
export interface Account {
  readonly target: Target;
  readonly autoScaling: AutoScalingClient;
  readonly cloudFormation: CloudFormationClient;
  readonly lambda: LambdaClient;
  readonly states: SFNClient;
  /** The time, by AWS's clock where the SDK has found ours to be off. */
  now(): number;
}

/** A kubeconfig is read only if it must name the cluster, or was asked for by its context. */
function contextFor(options: AccountOptions): Whereabouts {
  if (options.cluster || options.stack) return options.context ? whereaboutsOf(readKubeContext(options)) : {};
  const instead = "give the EKS cluster's name with --cluster.";
  try {
    const context = readKubeContext(options);
    const found = whereaboutsOf(context);
    if (found.cluster) return found;
    throw new InputError(`The context ${context.name} names no EKS cluster. Choose another with --context.`);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${error.message}\nOr ${instead}`) : error;
  }
}

function readCaBundle(path: string | undefined): Buffer | undefined {
  try {
    return path ? readFileSync(path) : undefined;
  } catch (error) {
    throw new InputError(
      `Cannot read the CA bundle: ${describeError(error)}. Check AWS_CA_BUNDLE and your AWS config.`,
    );
  }
}

/** `aws` heeds a proxy, a CA bundle, and the environment's keys before AWS_PROFILE. The SDK does none of that. */
function settingsFor(service: string, { region, profile, usesKeys }: Target, ca?: Buffer) {
  const { env } = process;
  const proxy = getProxyForUrl(env.AWS_ENDPOINT_URL || `https://${service}.${region}.amazonaws.com`);
  const agent = { keepAlive: true, ca };
  const { AWS_ACCESS_KEY_ID: accessKeyId = '', AWS_SECRET_ACCESS_KEY: secretAccessKey = '' } = env;
  const quiet = (): void => {};
  return {
    ...{ region, profile, maxAttempts: Number(env.AWS_MAX_ATTEMPTS) || ATTEMPTS },
    ...(usesKeys && { credentials: { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN } }),
    requestHandler: { ...TIMEOUTS, httpsAgent: proxy ? new HttpsProxyAgent({ ...agent, proxy }) : agent },
    logger: { debug: quiet, info: quiet, warn: quiet, error: quiet },
  } satisfies SFNClientConfig;
}

/** Settles the cluster, the region and the profile, and makes the clients. It calls nothing. */
export async function openAccount(options: AccountOptions): Promise<Account> {
  const profiles = await parseKnownFiles({});
  const target = chooseTarget(options, contextFor(options), process.env, profiles);
  const ca = readCaBundle(process.env.AWS_CA_BUNDLE || profiles[target.profile ?? 'default']?.ca_bundle);
  // The SDK finds a profile's `endpoint_url` by this variable alone.
  if (target.profile) process.env.AWS_PROFILE = target.profile;
  // It is bundled, so the warning about its later versions is nothing that an operator can act on.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

  function client<T>(service: string, Client: new (settings: ReturnType<typeof settingsFor>) => T): T {
    const made = new Client(settingsFor(service, target, ca));
    (made as SFNClient).middlewareStack.add(
      (next, { commandName = '' }) =>
        (args) =>
          next(args).catch((error: unknown) => {
            throw explainAwsError(error, `${service}:${commandName.replace(/Command$/, '')}`, target);
          }),
      { step: 'initialize', priority: 'high' },
    );
    return made;
  }
  const states = client('states', SFNClient);
  return {
    ...{ target, states, now: () => Date.now() + states.config.systemClockOffset },
    autoScaling: client('autoscaling', AutoScalingClient),
    cloudFormation: client('cloudformation', CloudFormationClient),
    lambda: client('lambda', LambdaClient),
  };
}
