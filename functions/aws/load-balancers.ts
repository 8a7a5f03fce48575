// Target groups and classic load balancers behind one interface. A target group's id is its ARN, and the other's its name.
import * as elb from '@aws-sdk/client-elastic-load-balancing';
import * as elbv2 from '@aws-sdk/client-elastic-load-balancing-v2';
import { CLIENT_CONFIG, unless } from './client.ts';

// The cluster's own controller shares these APIs' rate limit, so a throttled call is not repeated at once.
const config = { ...CLIENT_CONFIG, maxAttempts: 1 };
const v2 = new elbv2.ElasticLoadBalancingV2Client(config);
const classic = new elb.ElasticLoadBalancingClient(config);

const PAGE_SIZE = 400;
const unlessGone = unless(/^((TargetGroup|LoadBalancer|AccessPoint)NotFound|Invalid(Target|Instance|EndPoint))/);

/** The instance that a call is about, and what aborts the call. */
export type Target = { readonly instanceId: string; readonly abortSignal: AbortSignal };

/** Where an instance stands with one load balancer. */
type Registration = { readonly is: 'absent' | 'draining' | 'registered'; readonly ports?: (number | undefined)[] };

const isTargetGroup = (id: string): boolean => id.startsWith('arn:');

/** The target groups that could hold an instance. No API says which of them do. */
export async function targetGroupsIn(vpcId: string | undefined, { abortSignal }: Target): Promise<string[]> {
  const pages = elbv2.paginateDescribeTargetGroups({ client: v2 }, { PageSize: PAGE_SIZE }, { abortSignal });
  const groups = (await Array.fromAsync(pages)).flatMap(({ TargetGroups = [] }) => TargetGroups);
  const able = groups.filter(({ TargetType, VpcId }) => TargetType === 'instance' && (!vpcId || VpcId === vpcId));
  return able.map(({ TargetGroupArn = '' }) => TargetGroupArn);
}

/** The classic load balancers that list an instance. */
export async function classicsOf({ instanceId, abortSignal }: Target): Promise<string[]> {
  const pages = elb.paginateDescribeLoadBalancers({ client: classic }, { PageSize: PAGE_SIZE }, { abortSignal });
  const all = (await Array.fromAsync(pages)).flatMap(({ LoadBalancerDescriptions = [] }) => LoadBalancerDescriptions);
  const holding = all.filter(({ Instances }) => Instances?.some(({ InstanceId }) => InstanceId === instanceId));
  return holding.map(({ LoadBalancerName = '' }) => LoadBalancerName);
}

/** A target group's targets. Asking for an instance by its id would miss every port but the target group's own. */
async function targetsIn(TargetGroupArn: string, abortSignal: AbortSignal) {
  const reply = await v2.send(new elbv2.DescribeTargetHealthCommand({ TargetGroupArn }), { abortSignal });
  return (reply.TargetHealthDescriptions ?? [])
    .map(({ Target, TargetHealth }) => ({ id: Target?.Id ?? '', port: Target?.Port, ...TargetHealth }))
    .filter(({ Reason }) => Reason !== 'Target.NotRegistered');
}

/** Whether a target group holds any of some instances, or is draining one. */
export async function holdsAny(arn: string, instances: readonly string[], { abortSignal }: Target): Promise<boolean> {
  const targets = await targetsIn(arn, abortSignal).catch(unlessGone);
  return targets?.some(({ id }) => instances.includes(id)) ?? false;
}

async function inTargetGroup(arn: string, { instanceId, abortSignal }: Target): Promise<Registration> {
  const listed = (await targetsIn(arn, abortSignal)).filter(({ id }) => id === instanceId);
  // `unhealthy.draining` is a failing target that is still registered, unless the reason says otherwise.
  const staying = listed.filter((it) => it.State !== 'draining' && it.Reason !== 'Target.DeregistrationInProgress');
  if (staying.length > 0) return { is: 'registered', ports: staying.map(({ port }) => port) };
  return { is: listed.length > 0 ? 'draining' : 'absent' };
}

async function inClassic(LoadBalancerName: string, { instanceId, abortSignal }: Target): Promise<Registration> {
  const reply = await classic.send(new elb.DescribeInstanceHealthCommand({ LoadBalancerName }), { abortSignal });
  const state = reply.InstanceStates?.find(({ InstanceId }) => InstanceId === instanceId);
  if (!state || /not currently registered/i.test(state.Description ?? '')) return { is: 'absent' };
  // The state stays InService while it drains.
  return { is: /deregistration/i.test(state.Description ?? '') ? 'draining' : 'registered' };
}

/** Where an instance stands with one load balancer. One that has been deleted holds nothing. */
export async function registrationIn(id: string, target: Target): Promise<Registration> {
  return (await (isTargetGroup(id) ? inTargetGroup : inClassic)(id, target).catch(unlessGone)) ?? { is: 'absent' };
}

/** Takes an instance out of one load balancer. */
export async function deregisterFrom(id: string, { ports = [] }: Registration, target: Target): Promise<void> {
  const { instanceId, abortSignal } = target;
  const Targets = ports.map((Port) => ({ Id: instanceId, Port }));
  const input = { LoadBalancerName: id, Instances: [{ InstanceId: instanceId }] };
  const call = isTargetGroup(id)
    ? v2.send(new elbv2.DeregisterTargetsCommand({ TargetGroupArn: id, Targets }), { abortSignal })
    : classic.send(new elb.DeregisterInstancesFromLoadBalancerCommand(input), { abortSignal });
  await call.catch(unlessGone);
}
