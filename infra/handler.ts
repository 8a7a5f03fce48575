import { join } from 'node:path';
import { type Duration, RemovalPolicy, Stack } from 'aws-cdk-lib';
import { type IRole, PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, Code, Function as LambdaFunction, Runtime } from 'aws-cdk-lib/aws-lambda';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { ENV } from '../functions/contract.ts';

/** Right both from infra/ and from the bundle in dist/. */
const BUNDLES = join(import.meta.dirname, '..', 'dist', 'functions');

/** Properties of a Handler. */
export interface HandlerProps {
  /** The name of a file in functions/handlers/. */
  readonly bundle: string;
  readonly description: string;
  readonly clusterName: string;
  readonly timeout: Duration;
  readonly environment: Record<string, string>;
}

/** One of our functions, with a role of its own that may write its log and look up the cluster. */
export class Handler extends Construct {
  readonly function: LambdaFunction;
  readonly role: IRole;

  constructor(scope: Construct, id: string, props: HandlerProps) {
    super(scope, id);
    this.role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    // As long as Step Functions keeps an execution's history.
    const logGroup = new LogGroup(this, 'Logs', {
      retention: RetentionDays.THREE_MONTHS,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    logGroup.grantWrite(this.role);
    this.allow(
      ['eks:DescribeCluster'],
      Stack.of(this).formatArn({ service: 'eks', resource: 'cluster', resourceName: props.clusterName }),
    );

    this.function = new LambdaFunction(this, 'Function', {
      description: props.description,
      code: Code.fromAsset(join(BUNDLES, props.bundle)),
      handler: 'index.handler',
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      memorySize: 512,
      timeout: props.timeout,
      role: this.role,
      logGroup,
      environment: { [ENV.clusterName]: props.clusterName, ...props.environment },
    });
  }

  /** Lets the function make some calls on a resource. */
  allow(actions: string[], resource: string): void {
    this.role.addToPrincipalPolicy(new PolicyStatement({ actions, resources: [resource] }));
  }
}
