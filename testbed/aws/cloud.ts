import { metricsIn } from '../report/metrics.ts';
import type { World } from '../world.ts';
import { AutoScaling } from './auto-scaling.ts';
import { autoScalingApi } from './auto-scaling-api.ts';
import { cloudFormationApi, type StackRecord } from './cloud-formation-api.ts';
import { ec2Api } from './ec2-api.ts';
import { Eks } from './eks.ts';
import { elbClassicApi, elbV2Api } from './elb-api.ts';
import { startEndpoint } from './endpoint.ts';
import { EventBus } from './event-bus.ts';
import { Gateway } from './gateway.ts';
import { Iam } from './iam.ts';
import { Lambda } from './lambda.ts';
import { lambdaApi } from './lambda-api.ts';
import { LoadBalancers } from './load-balancers.ts';
import type { SandboxHost } from './sandbox.ts';
import { snsApi } from './sns-api.ts';
import { StepFunctions } from './step-functions.ts';
import { stepFunctionsApi } from './step-functions-api.ts';
import { runTask } from './tasks.ts';

/** The AWS side of a run. */
export interface Cloud {
  /** The value for AWS_ENDPOINT_URL. */
  readonly endpointUrl: string;
  readonly iam: Iam;
  readonly eks: Eks;
  readonly autoScaling: AutoScaling;
  readonly loadBalancers: LoadBalancers;
  readonly lambda: Lambda;
  readonly stepFunctions: StepFunctions;
  readonly bus: EventBus;
  /** What CloudFormation lists, by name. */
  readonly stacks: Map<string, StackRecord>;
}

/** An empty account with one EKS cluster. */
export async function startCloud(
  world: World,
  clusterName: string,
  host: Omit<SandboxHost, 'endpointUrl'>,
  resources: AsyncDisposableStack,
): Promise<Cloud> {
  const iam = new Iam();
  const eks = new Eks(clusterName, iam);
  const autoScaling = new AutoScaling(world);
  const loadBalancers = new LoadBalancers(world);
  const gateway = new Gateway(world, iam);
  const endpointUrl = await startEndpoint(world, iam, gateway, resources);
  const onLog = (line: string): void => {
    world.recorder.metrics.push(...metricsIn(line));
    host.onLog(line);
  };
  const lambda = resources.use(new Lambda(world, iam, { ...host, endpointUrl, onLog }));
  const stepFunctions: StepFunctions = resources.use(
    new StepFunctions(world, (...task) => runTask({ world, iam, gateway, lambda, stepFunctions }, ...task)),
  );
  const bus = new EventBus(world, { iam, lambda, stepFunctions });
  autoScaling.on('event', (event) => bus.put(event));
  stepFunctions.on('event', (event) => bus.put(event, { quiet: true }));

  const stacks = new Map<string, StackRecord>();
  gateway.serve('autoscaling', autoScalingApi(autoScaling));
  gateway.serve('cloudformation', cloudFormationApi(stacks));
  gateway.serve('ec2', ec2Api(autoScaling));
  gateway.serve('eks', eks.api);
  gateway.serve('elbClassic', elbClassicApi(loadBalancers, autoScaling));
  gateway.serve('elbV2', elbV2Api(loadBalancers, autoScaling));
  gateway.serve('lambda', lambdaApi(lambda));
  gateway.serve('sns', snsApi(world));
  gateway.serve('states', stepFunctionsApi(stepFunctions));
  return { endpointUrl, iam, eks, autoScaling, loadBalancers, lambda, stepFunctions, bus, stacks };
}
