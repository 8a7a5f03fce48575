import { Duration, RemovalPolicy } from 'aws-cdk-lib';
import { Rule, RuleTargetInput, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction as LambdaTarget } from 'aws-cdk-lib/aws-events-targets';
import { Effect, type IRole, PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, Function as LambdaFunction, Runtime } from 'aws-cdk-lib/aws-lambda';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { ENV, KEEP_ACTIVE, type SettingsFile } from '../functions/contract.ts';
import { clusterArn } from './arns.ts';
import { codeOf } from './code.ts';
import type { CheckedProps } from './config/schema.ts';
import type { Network } from './network.ts';

/** What Lambda itself does under a function's role to put it in a VPC. */
const JOIN_VPC = ['ec2:AssignPrivateIpAddresses', 'ec2:CreateNetworkInterface'];
/** And to take it out, up to 20 minutes after the update that removed the network. So a role always has these. */
const LEAVE_VPC = ['ec2:DeleteNetworkInterface', 'ec2:UnassignPrivateIpAddresses'];
const NETWORK_READS = ['ec2:DescribeNetworkInterfaces', 'ec2:DescribeSubnets'];

/** For a function that makes many calls in a row, would start over after a fault, and has no drain's deadline to meet. */
export const SITS_OUT_THROTTLING = { AWS_MAX_ATTEMPTS: '6' } as const;

/** One statement for each role, since its inline policies share 10,240 characters with the names of the groups. */
const logWrites = new WeakMap<IRole, PolicyStatement>();

/** Properties of a Handler. */
export interface HandlerProps {
  /** The name of a file in functions/handlers/. */
  readonly bundle: string;
  readonly description: string;
  readonly clusterName: string;
  readonly timeout: Duration;
  readonly environment: Record<string, string>;
  readonly network: Network;
  readonly memoryMb?: number;
  /** Another Handler's role, in place of a new one. */
  readonly role?: IRole;
  /** Called at synth, for a function that reads the settings file. */
  readonly settings?: () => SettingsFile;
}

/** One of our functions, with a role that may write its log and look up the cluster. */
export class Handler extends Construct {
  readonly function: LambdaFunction;
  readonly role: IRole;

  constructor(scope: Construct, id: string, props: HandlerProps) {
    super(scope, id);
    const { vpc, vpcSubnets, securityGroups } = props.network;
    this.role = props.role ?? new Role(this, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    // As long as Step Functions keeps an execution's history.
    const logGroup = new LogGroup(this, 'Logs', {
      retention: RetentionDays.THREE_MONTHS,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    this.#grantLog(logGroup);
    if (!props.role) this.#grantBasics(props);

    this.function = new LambdaFunction(this, 'Function', {
      description: props.description,
      code: codeOf(props.bundle, props.settings),
      handler: 'index.handler',
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      // For the CPU that comes with it. docs/performance.md has the measurements.
      memorySize: props.memoryMb ?? 1024,
      timeout: props.timeout,
      role: this.role,
      logGroup,
      environment: { [ENV.clusterName]: props.clusterName, ...props.environment },
      ...{ vpc, vpcSubnets, securityGroups },
    });
    if (!vpc) return;
    new Rule(this, 'KeepActive', {
      description: 'Invokes a function of eks-node-lifecycle, since one in a VPC goes inactive after 14 idle days',
      schedule: Schedule.rate(Duration.days(1)),
      targets: [new LambdaTarget(this.function, { event: RuleTargetInput.fromObject(KEEP_ACTIVE) })],
    });
  }

  /** Lets the function make some calls on some resources. */
  allow(actions: string[], ...resources: string[]): void {
    this.role.addToPrincipalPolicy(new PolicyStatement({ actions, resources }));
  }

  /** Lets the function call the user's own steps. */
  allowUserSteps({ beforeDrain, afterDrain, launchCheck }: CheckedProps): void {
    for (const step of [beforeDrain, afterDrain, launchCheck]) {
      if (step) this.allow(['lambda:InvokeFunction'], step.functionArn);
    }
  }

  #grantLog({ logGroupArn }: LogGroup): void {
    const shared = logWrites.get(this.role);
    const statement = shared ?? new PolicyStatement({ actions: ['logs:CreateLogStream', 'logs:PutLogEvents'] });
    statement.addResources(logGroupArn);
    if (!shared) this.role.addToPrincipalPolicy(statement);
    logWrites.set(this.role, statement);
  }

  #grantBasics({ clusterName, network }: HandlerProps): void {
    this.allow(['eks:DescribeCluster'], clusterArn(this, clusterName));
    const writes = network.vpc ? [...JOIN_VPC, ...LEAVE_VPC] : LEAVE_VPC;
    this.allow([...NETWORK_READS, ...writes], '*');
    // Only a call from the function's own code has this key, so the rights serve Lambda alone.
    const conditions = { Null: { 'lambda:SourceFunctionArn': 'false' } };
    this.role.addToPrincipalPolicy(
      new PolicyStatement({ effect: Effect.DENY, actions: writes, resources: ['*'], conditions }),
    );
  }
}
