import type { World } from '../world.ts';
import { AutoScaling } from './auto-scaling.ts';
import { autoScalingApi } from './auto-scaling-api.ts';
import { ec2Api } from './ec2-api.ts';
import { Eks } from './eks.ts';
import { startEndpoint } from './endpoint.ts';
import { EventBus } from './event-bus.ts';
import { Gateway } from './gateway.ts';
import { Iam } from './iam.ts';
import { Lambda } from './lambda.ts';
import type { SandboxHost } from './sandbox.ts';
import { StepFunctions } from './step-functions.ts';
import { runTask } from './tasks.ts';

/** The AWS side of a run. */
export interface Cloud {
  readonly iam: Iam;
  readonly eks: Eks;
  readonly autoScaling: AutoScaling;
  readonly lambda: Lambda;
  readonly stepFunctions: StepFunctions;
  readonly bus: EventBus;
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
  const services = { autoscaling: autoScalingApi(autoScaling), ec2: ec2Api(autoScaling), eks: eks.api };
  const gateway = new Gateway(world, iam, services);
  const endpointUrl = await startEndpoint(world, iam, gateway, resources);
  const lambda = resources.use(new Lambda(world, iam, { ...host, endpointUrl }));
  const stepFunctions: StepFunctions = resources.use(
    new StepFunctions(world, (...task) => runTask({ world, iam, gateway, lambda, stepFunctions }, ...task)),
  );
  const bus = new EventBus(world, iam, stepFunctions);
  autoScaling.on('event', (event) => bus.put(event));
  return { iam, eks, autoScaling, lambda, stepFunctions, bus };
}
