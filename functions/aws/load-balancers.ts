// Target groups and classic load balancers behind one interface. A target group's id is its ARN, and the other's its name.
import {
  DeregisterInstancesFromLoadBalancerCommand,
  DescribeInstanceHealthCommand,
  ElasticLoadBalancingClient,
  paginateDescribeLoadBalancers,
} from '@aws-sdk/client-elastic-load-balancing';
import {
  DeregisterTargetsCommand,
  DescribeTargetHealthCommand,
  ElasticLoadBalancingV2Client,
  paginateDescribeTargetGroups,
} from '@aws-sdk/client-elastic-load-balancing-v2';
import { CLIENT_CONFIG } from './client.ts';

// The cluster's own controller shares these APIs' rate limit, so a throttled call is not repeated at once.
const config = { ...CLIENT_CONFIG, maxAttempts: 1 };
const v2 = new ElasticLoadBalancingV2Client(config);
const classic = new ElasticLoadBalancingClient(config);

const PAGE_SIZE = 400;
const GONE =
  /^(TargetGroupNotFound|InvalidTarget|LoadBalancerNotFound|AccessPointNotFound|InvalidInstance|InvalidEndPoint)/;

/** Where an instance stands with one load balancer. */
type Registration =
  { readonly is: 'absent' | 'draining' } | { readonly is: 'registered'; readonly ports: (number | undefined)[] };

const isTargetGroup = (id: string): boolean => id.startsWith('arn:');

function unlessGone(error: unknown): undefined {
  if (error instanceof Error && GONE.test(error.name)) return undefined;
  throw error;
}

/** The calls about one instance. */
export class LoadBalancers {
  readonly #instanceId: string;
  readonly #options: { readonly abortSignal: AbortSignal };

  constructor(instanceId: string, abortSignal: AbortSignal) {
    this.#instanceId = instanceId;
    this.#options = { abortSignal };
  }

  /** The target groups that could hold the instance. No API says which of them do. */
  async targetGroups(vpcId: string | undefined): Promise<string[]> {
    const pages = paginateDescribeTargetGroups({ client: v2 }, { PageSize: PAGE_SIZE }, this.#options);
    return (await Array.fromAsync(pages))
      .flatMap(({ TargetGroups = [] }) => TargetGroups)
      .filter(({ TargetType, VpcId }) => TargetType === 'instance' && (!vpcId || VpcId === vpcId))
      .map(({ TargetGroupArn = '' }) => TargetGroupArn);
  }

  /** The classic load balancers that list the instance. */
  async classics(): Promise<string[]> {
    const pages = paginateDescribeLoadBalancers({ client: classic }, { PageSize: PAGE_SIZE }, this.#options);
    return (await Array.fromAsync(pages))
      .flatMap(({ LoadBalancerDescriptions = [] }) => LoadBalancerDescriptions)
      .filter(({ Instances }) => Instances?.some(({ InstanceId }) => InstanceId === this.#instanceId))
      .map(({ LoadBalancerName = '' }) => LoadBalancerName);
  }

  /** One that has been deleted holds nothing. */
  async registration(id: string): Promise<Registration> {
    const found = await (isTargetGroup(id) ? this.#inTargetGroup(id) : this.#inClassic(id)).catch(unlessGone);
    return found ?? { is: 'absent' };
  }

  async deregister(id: string, ports: readonly (number | undefined)[]): Promise<void> {
    const Targets = ports.map((Port) => ({ Id: this.#instanceId, Port }));
    const Instances = [{ InstanceId: this.#instanceId }];
    const call = isTargetGroup(id)
      ? v2.send(new DeregisterTargetsCommand({ TargetGroupArn: id, Targets }), this.#options)
      : classic.send(
          new DeregisterInstancesFromLoadBalancerCommand({ LoadBalancerName: id, Instances }),
          this.#options,
        );
    await call.catch(unlessGone);
  }

  async #inTargetGroup(TargetGroupArn: string): Promise<Registration> {
    // Asking for the instance by its id would miss every port but the target group's own.
    const reply = await v2.send(new DescribeTargetHealthCommand({ TargetGroupArn }), this.#options);
    const targets = (reply.TargetHealthDescriptions ?? []).filter(
      ({ Target, TargetHealth }) => Target?.Id === this.#instanceId && TargetHealth?.Reason !== 'Target.NotRegistered',
    );
    // `unhealthy.draining` is a failing target that is still registered, unless the reason says otherwise.
    const staying = targets.filter(
      ({ TargetHealth: health }) =>
        health?.State !== 'draining' && health?.Reason !== 'Target.DeregistrationInProgress',
    );
    if (staying.length > 0) return { is: 'registered', ports: staying.map(({ Target }) => Target?.Port) };
    return { is: targets.length > 0 ? 'draining' : 'absent' };
  }

  async #inClassic(LoadBalancerName: string): Promise<Registration> {
    const reply = await classic.send(new DescribeInstanceHealthCommand({ LoadBalancerName }), this.#options);
    const state = reply.InstanceStates?.find(({ InstanceId }) => InstanceId === this.#instanceId);
    if (!state || /not currently registered/i.test(state.Description ?? '')) return { is: 'absent' };
    // The state stays InService while it drains.
    return /deregistration/i.test(state.Description ?? '') ? { is: 'draining' } : { is: 'registered', ports: [] };
  }
}
