// A pass is one invocation's repeatable work on a drain, a launch or a rotation. A fault in AWS or the cluster is one of
// its results, so a task fails only when Lambda does.
import { Cluster } from '../kubernetes/cluster.ts';
import { ClusterError, hasCode } from '../kubernetes/cluster-error.ts';
import { describeError, OUTCOME_SUCCEEDS, type Result, type State } from '../model/index.ts';
import { LAST_REQUEST_MS, type Wait } from '../policy/deadlines.ts';
import type { Fault } from '../policy/drain/index.ts';
import { connect, disconnect } from './connect.ts';
import { ourCluster } from './environment.ts';
import type { Invocation } from './handler.ts';
import { checkActivity } from './heartbeat.ts';
import { logger, measure } from './telemetry.ts';

/** What a pass works with once it has reached the cluster. At `returnBy` it stops watching, and begins nothing new. */
export type Scope = { readonly cluster: Cluster; readonly signal: AbortSignal; readonly returnBy: number };

/** Reaches the cluster, or resolves with undefined when it has been deleted. A patient eviction outwaits a webhook. */
export type Reach = (patient?: boolean) => Promise<Scope | undefined>;

/** What differs between passes. */
interface Pass<Found, Next> {
  readonly signal: AbortSignal;
  advance(reach: Reach): Promise<Found>;
  afterFault(fault: Fault, now: number): Found | Promise<Found>;
  /** `cluster` is absent when the pass did not reach it, or met a fault. */
  conclude(found: Found, now: number, cluster?: Cluster): Next | Promise<Next>;
}

/** Runs a pass, and resolves with the execution's next state. */
export async function runPass<Found, Next>({ startedAt, endsAt }: Invocation, pass: Pass<Found, Next>): Promise<Next> {
  const { signal } = pass;
  let cluster: Cluster | undefined;
  const reach: Reach = async (patient) => {
    const connection = await connect({ clusterName: ourCluster(), now: startedAt, signal }, patient);
    cluster = connection && new Cluster(connection);
    return cluster && { cluster, signal, returnBy: endsAt - LAST_REQUEST_MS };
  };
  const found = await pass.advance(reach).catch((error: unknown) => {
    // The error itself holds the server's whole reply.
    const reason = describeError(error);
    logger.warn('The pass failed', { reason });
    // The next pass connects afresh, unless the server is only busy or was not the one to fail.
    if (error instanceof ClusterError && !hasCode(error, 429)) disconnect();
    cluster = undefined;
    return pass.afterFault({ reason, ofCluster: error instanceof ClusterError }, Date.now());
  });
  const next = await pass.conclude(found, Date.now(), cluster);
  await cluster?.events.flush();
  return next;
}

/** A pass of a drain or a launch. */
type WaitPass = Pass<Result, State> & { readonly of: 'Drain' | 'Launch' };

/** Runs one, and tells its report to the log, the metrics and the Node's Events. */
export function runWaitPass(wait: Wait, { execution }: State, invocation: Invocation, pass: WaitPass): Promise<State> {
  const { of } = pass;
  logger.appendKeys({ instance: wait.instanceId, group: wait.group, node: wait.state.node?.name, execution });
  const conclude = async (found: Result, now: number, cluster?: Cluster): Promise<State> => {
    const next = await pass.conclude(('outcome' in found && (await checkActivity(wait, pass.signal))) || found, now);
    const { outcome, message, evictedPods, deletedPods } = next.report;
    const { node } = wait.state;
    const seconds = (now - wait.startedAt) / 1000;
    logger.info(message, { node: node?.name, outcome });
    if (outcome === 'draining') measure('DrainAgeSeconds', seconds);
    if (outcome === 'draining' || outcome === 'checking' || outcome === 'ignored') return next;
    measure(`Outcome:${outcome}`);
    if (outcome !== 'stale') measure(`${of}Seconds`, seconds);
    if (evictedPods) measure('EvictedPods', evictedPods);
    if (deletedPods) measure('ForcedPods', deletedPods);
    const type = OUTCOME_SUCCEEDS[outcome] ? 'Normal' : 'Warning';
    if (node && outcome !== 'stale') cluster?.events.record(node, type, `${of}Ended`, `${outcome}: ${message}`, now);
    return next;
  };
  return runPass(invocation, { ...pass, conclude });
}
