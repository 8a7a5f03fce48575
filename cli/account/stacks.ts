// Finds a cluster's stacks, by what every release has had: one output, the logical ids, and the sweeper's environment.
import * as cfn from '@aws-sdk/client-cloudformation';
import { GetFunctionConfigurationCommand } from '@aws-sdk/client-lambda';
import pMap from 'p-map';
import { unless } from '../../functions/aws/client.ts';
import { ENV } from '../../functions/model/index.ts';
import { InputError } from '../../infra/config/input-error.ts';
import type { Account } from './account.ts';
import { MissingRight } from './errors.ts';
import type { Target } from './target.ts';

const CONCURRENT_STACKS = 3;
const APP_DESCRIPTION = /^Drains the nodes of EKS cluster (\S+) before/;
/** Before it comes the construct's path, which is the user's to choose, and after it CDK's hash. */
const SWEEPER = /^(.*Responder)SweeperFunction[0-9A-F]{8}$/;

/** The machines whose executions an operator follows. */
export const MACHINES = ['rotate', 'interruption', 'drain', 'launch'] as const;
export type Machine = (typeof MACHINES)[number];

/** One deployed construct. A CloudFormation stack may hold one for each of several clusters. */
export interface Stack {
  readonly name: string;
  readonly cluster: string;
  /** Their ARNs. */
  readonly machines: Readonly<Record<Machine, string>>;
  /** The managed groups that it knows by name. */
  readonly groups: readonly string[];
}

/** Whether a stack is worth reading. One that is being changed, or has failed to be, may show no outputs. */
function mayBeOurs({ Outputs = [], StackStatus }: cfn.Stack): boolean {
  if (Outputs.length === 0) return /^(CREATE|UPDATE).*_IN_PROGRESS$|^(UPDATE.*|DELETE)_FAILED$/.test(StackStatus ?? '');
  return Outputs.some(({ OutputKey = '' }) => /RotateCommand([0-9A-F]{8})?$/.test(OutputKey));
}

async function describeStacks({ cloudFormation: client }: Account, StackName?: string): Promise<cfn.Stack[]> {
  const listing = Array.fromAsync(cfn.paginateDescribeStacks({ client }, { StackName }));
  return ((await listing.catch(unless(/^ValidationError$/))) ?? []).flatMap(({ Stacks = [] }) => Stacks);
}

async function constructsIn({ StackName: name = '', StackId }: cfn.Stack, account: Account): Promise<Stack[]> {
  const pages = cfn.paginateListStackResources({ client: account.cloudFormation }, { StackName: StackId ?? name });
  const resources = (await Array.fromAsync(pages)).flatMap((page) => page.StackResourceSummaries ?? []);
  const found: Stack[] = [];
  for (const { LogicalResourceId = '', PhysicalResourceId: FunctionName, ResourceType } of resources) {
    const path = SWEEPER.exec(LogicalResourceId)?.[1];
    if (!path || !FunctionName || ResourceType !== 'AWS::Lambda::Function') continue;
    const call = account.lambda.send(new GetFunctionConfigurationCommand({ FunctionName }));
    const { Variables: env = {}, Error: hidden } = (await call.catch(unless(/ResourceNotFound/)))?.Environment ?? {};
    if (hidden) throw new MissingRight(`Cannot read the settings of the function ${FunctionName}: ${hidden.Message}`);
    const spot = resources.find((it) => it.LogicalResourceId?.slice(0, -8) === `${path}Interruption`);
    const [drain, launch, rotate] = [env[ENV.drainMachine], env[ENV.launchMachine], env[ENV.rotateMachine]];
    const [cluster, interruption] = [env[ENV.clusterName], spot?.PhysicalResourceId];
    if (!cluster || !drain || !launch || !rotate || !interruption) continue;
    const groups = JSON.parse(env[ENV.groupNames] ?? '[]');
    found.push({ name, cluster, groups, machines: { drain, launch, rotate, interruption } });
  }
  return found;
}

/** Of the constructs that were found, the target's. `others` are clusters whose stacks were not worth reading. */
export function stacksFor(target: Target, found: Stack[], others: string[], name?: string): [Stack, ...Stack[]] {
  const { cluster, region, account } = target;
  const [first, ...rest] = found.filter((it) => it.cluster === (cluster ?? it.cluster));
  const clusters = [...new Set([...found.map((it) => it.cluster), ...others])].sort().join(', ');
  if (!first) {
    const which = `${name ? ` named ${name}` : ''}${cluster ? ` for the cluster ${cluster}` : ''}`;
    const hint = clusters && ` These clusters have one: ${clusters}.`;
    const fix = 'Check --cluster, --region and --profile, or deploy it as docs/deploying.md says.';
    throw new InputError(`There is no stack of eks-node-lifecycle${which} in ${region}.${hint}\n${fix}`);
  }
  if (rest.some((it) => it.cluster !== first.cluster)) {
    throw new InputError(`The stack ${name} looks after several clusters. Give --cluster with one of: ${clusters}`);
  }
  const actual = first.machines.rotate.split(':')[4];
  if (!account || account === actual) return [first, ...rest];
  throw new InputError(
    `The cluster ${cluster} is in the account ${account}, but your AWS login is for ${actual}, which has a cluster ` +
      `of the same name. Give --profile for ${account}, or --cluster ${cluster} if you mean the other.`,
  );
}

/** The stacks that look after the target's cluster, or only the one with that name. */
export async function findStacks(account: Account, name?: string): Promise<[Stack, ...Stack[]]> {
  const { cluster } = account.target;
  const candidates = (await describeStacks(account, name)).filter((stack) => name || mayBeOurs(stack));
  const anothers = ({ Description = '' }: cfn.Stack): string[] =>
    (APP_DESCRIPTION.exec(Description)?.slice(1) ?? []).filter((it) => cluster && it !== cluster);
  const unknown = candidates.filter((stack) => anothers(stack).length === 0);
  // A role may be allowed one cluster's stack alone, so a refusal counts only if that is not found.
  const refusals: unknown[] = [];
  const read = (stack: cfn.Stack): Promise<Stack[]> =>
    constructsIn(stack, account).catch((error: unknown) => {
      if (!(error instanceof MissingRight)) throw error;
      refusals.push(error);
      return [];
    });
  const found = (await pMap(unknown, read, { concurrency: CONCURRENT_STACKS })).flat();
  if (refusals.length > 0 && !found.some((it) => it.cluster === cluster)) throw refusals[0];
  return stacksFor(account.target, found, candidates.flatMap(anothers), name);
}
