import { z } from 'zod';
import { InputError, parseInput } from './input-error.ts';
import { disagreements, placeOf } from './places.ts';
import { type Config, parseConfig } from './schema.ts';
import { groupTags as tagsOfEntry } from './tag-entries.ts';
import { claimsOfConfig } from './written-arns.ts';
import { readConfigFile } from './yaml-file.ts';

const FORMS = `  npx cdk deploy -c clusterName=prod -c groups=workers,batch
  npx cdk deploy -c clusterName=prod -c groupTags=kubernetes.io/cluster/prod=owned
  npx cdk deploy -c config=lifecycle.yaml`;

function readContext(context: (key: string) => unknown): Config {
  const [file, clusterName, groups, groupTags] = ['config', 'clusterName', 'groups', 'groupTags'].map(context);
  if (file) {
    if (clusterName !== undefined || groups !== undefined || groupTags !== undefined) {
      throw new InputError(`Give either a config file, or the cluster and its groups, but not both:\n${FORMS}`);
    }
    return parseConfig(readConfigFile(String(file)), String(file));
  }
  if (!clusterName) throw new InputError(`Say which cluster to manage, in one of these ways:\n${FORMS}`);
  const subject = 'the context values';
  if (groupTags === undefined) return parseConfig({ clusterName, groups }, subject);
  const given = parseInput(z.object({ groupTags: tagsOfEntry }), { groupTags }, subject);
  const named = parseConfig({ clusterName, groups }, subject);
  return { ...named, groups: [...(named.groups ?? []), { tags: given.groupTags }] };
}

/**
 * The app's config, from the context keys `clusterName`, `groups` and `groupTags`, or from the file that `config` names. The app's
 * stack names no environment, so its ARNs are held to the one that the CDK CLI says it points at.
 */
export function configFromContext(context: (key: string) => unknown, env: NodeJS.ProcessEnv = process.env): Config {
  const config = readContext(context);
  const target = placeOf({ account: env.CDK_DEFAULT_ACCOUNT, region: env.CDK_DEFAULT_REGION });
  const problems = disagreements([{ subject: "the CDK CLI's target", ...target }, ...claimsOfConfig(config)]);
  if (problems.length === 0) return config;
  throw InputError.listing(
    'these ARNs here. Change them, or point the CLI there with --profile or AWS_REGION',
    problems,
  );
}
