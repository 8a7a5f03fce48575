// What the app knows of the cluster. aws-eks and aws-eks-v2 are read through their resources, so neither is imported.
import { CfnResource, Stack, Token, Tokenization } from 'aws-cdk-lib';
import type { CfnCluster } from 'aws-cdk-lib/aws-eks';
import type { IConstruct } from 'constructs';
import { InputError } from './config/input-error.ts';
import type { IEksCluster, NodeLifecycleOptions } from './props.ts';
import { overrideOf, referencesIn, resourcesAround } from './tree.ts';

const NATIVE = 'AWS::EKS::Cluster';
/** aws-eks makes its cluster with a custom resource, whose `Config` is the request to CreateCluster. */
const CUSTOM = 'Custom::AWSCDK-EKS-Cluster';

function isCluster(it: IConstruct): it is CfnResource {
  return CfnResource.isCfnResource(it) && [NATIVE, CUSTOM].includes(it.cfnResourceType);
}

/**
 * The name of a custom resource's cluster is known only to the enclosing Cluster. It is read from the protected
 * `physicalName`, because the public `clusterName` is a reference to the resource, and never the literal.
 */
function literalNameOf(cluster: CfnResource): string | undefined {
  const owner = cluster.node.scopes.findLast((scope) => 'addAutoScalingGroupCapacity' in scope);
  const name =
    cluster.cfnResourceType === NATIVE
      ? (cluster as CfnCluster).name
      : (owner as { physicalName?: string } | undefined)?.physicalName;
  return Token.isUnresolved(name) ? undefined : name;
}

/** The same for every way to name one cluster: its literal name, or else its resource, or else the token. */
function identityOf(scope: IConstruct, name: string): unknown {
  if (!Token.isUnresolved(name) || Tokenization.reverseString(name).length > 1) return name;
  const resource = referencesIn(scope, name).find(isCluster);
  return resource ? (literalNameOf(resource) ?? resource) : name;
}

/** Whether two names, each a literal or a token, are known to be one cluster's. */
export function isSameCluster(scope: IConstruct, one: string, other: string): boolean {
  return one === other || identityOf(scope, one) === identityOf(scope, other);
}

/** The cluster's name, from whichever of the two props is set. The schema has seen that one is. */
export function clusterNameOf(scope: IConstruct, { cluster, clusterName }: NodeLifecycleOptions): string {
  const name = clusterName ?? cluster?.clusterName;
  if (name && (!cluster || isSameCluster(scope, name, cluster.clusterName))) return name;
  throw InputError.listing(`the props of ${scope.node.path}`, [
    `clusterName: is not known to be the name of cluster, ${cluster?.node.path}. Keep one of the two`,
  ]);
}

/**
 * The cluster's resource, where the app defines it. CDK cannot follow a literal name. It is never the whole Cluster,
 * which may hold groups that come after us.
 */
export function clusterResources(scope: IConstruct, { cluster, clusterName }: NodeLifecycleOptions): CfnResource[] {
  const own = cluster?.node.findAll().filter(isCluster) ?? [];
  if (own.length > 0 || Token.isUnresolved(clusterName)) return own;
  return resourcesAround(scope, NATIVE, CUSTOM).filter((resource) => literalNameOf(resource) === clusterName);
}

/** Resolves only what is on the path, since a lazy value elsewhere may not be ready. It stops at an intrinsic function. */
function valueAt(stack: Stack, start: unknown, [name, ...rest]: readonly string[]): unknown {
  const value = name === undefined || Token.isUnresolved(start) ? stack.resolve(start) : start;
  if (name === undefined || Object.keys(value ?? {}).some((key) => /^(Ref$|Fn::)/.test(key))) return value;
  return valueAt(stack, value?.[name], rest);
}

/** A setting as it will be deployed, by its path in the request to CreateCluster. A token gives an object. */
function settingOf(resource: CfnResource, block: string, key: string): unknown {
  // The member is protected, and a custom resource has no other.
  const { cfnProperties } = resource as unknown as { cfnProperties: Record<string, unknown> };
  const capital = (name: string): string => name.replace(/^./, (initial) => initial.toUpperCase());
  const at = (start: unknown, ...path: string[]): unknown => valueAt(Stack.of(resource), start, path);
  return resource.cfnResourceType === NATIVE
    ? (at(overrideOf(resource, capital(block)), capital(key)) ?? at(cfnProperties[block], key))
    : (at(overrideOf(resource, 'Config'), block, key) ?? at(cfnProperties.Config, block, key));
}

function modeProblem(resource: CfnResource): string | undefined {
  const mode = settingOf(resource, 'accessConfig', 'authenticationMode');
  if (mode !== undefined && mode !== 'CONFIG_MAP') return undefined;
  return (
    `its authentication mode is CONFIG_MAP${mode ? '' : ' by default'}, which has no access entries. Set its ` +
    'authenticationMode to API_AND_CONFIG_MAP. The aws-auth ConfigMap keeps working'
  );
}

function endpointProblem(resource: CfnResource): string | undefined {
  const remedy = "Set vpc, and let the construct's connections in to the cluster on port 443";
  if (String(settingOf(resource, 'resourcesVpcConfig', 'endpointPublicAccess')) === 'false') {
    return `its endpoint is private, and the functions are in no VPC. ${remedy}`;
  }
  const ranges = settingOf(resource, 'resourcesVpcConfig', 'publicAccessCidrs');
  // Two ranges of /1 are a way to write "anywhere".
  const isLimited = (range: unknown): boolean => typeof range === 'string' && !/\/[01]$/.test(range);
  if (!Array.isArray(ranges) || ranges.length === 0 || !ranges.every(isLimited)) return undefined;
  return `its public endpoint admits only ${ranges.join(', ')}, and functions in no VPC have no fixed address. ${remedy}`;
}

/** Call at synth. Refuses a cluster that the functions could not use. An imported one shows nothing. */
export function requireUsable(cluster: IEksCluster, hasVpc: boolean): void {
  const problems = cluster.node
    .findAll()
    .filter(isCluster)
    .flatMap((resource) => [modeProblem(resource) ?? [], (hasVpc ? undefined : endpointProblem(resource)) ?? []])
    .flat();
  if (problems.length > 0) throw InputError.listing(`the cluster ${cluster.node.path}`, problems);
}
