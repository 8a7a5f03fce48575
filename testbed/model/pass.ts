// One pass of a drain on the model: what `functions/drain/pass.ts` and the driver do around the policy.
import { PASS_TIMEOUT_SECONDS, type Pod, type Result, type State } from '../../functions/model/index.ts';
import { abortRequestsAt, LAST_REQUEST_MS } from '../../functions/policy/deadlines.ts';
import type { Drain, Replies, Snapshot } from '../../functions/policy/drain/index.ts';
import {
  afterClosing,
  afterFailure,
  concludeDrain,
  decideDrain,
  decideDrainFault,
  needsHeartbeat,
  recordResult,
  vouchedFor,
} from '../../functions/policy/drain/index.ts';
import { type Context, execute, keepOpen, STALE } from './actions.ts';
import { pdbsOf } from './admission.ts';
import { Calls, Failure } from './calls.ts';
import type { Process } from './time.ts';
import type { Instance, World } from './world.ts';

const REQUESTS_MS = (PASS_TIMEOUT_SECONDS - 3) * 1000;
const CLAIM_WAIT_MS = 2_000;
const MOST_DECISIONS = 2_000;

const describe = ({ host }: Instance) => ({ power: host.runs ? 'on' : 'terminated', launchedAt: 0 }) as const;

/** The lists that the policy has asked for, as a watch would keep them. */
function observe(
  { world: { cluster }, instance: { host } }: Context,
  read: ReadonlySet<string>,
  owners: readonly string[],
) {
  const { lives } = cluster;
  const podsOf = (owner: string): Pod[] => lives.map(({ pod }) => pod).filter((pod) => pod.controller?.uid === owner);
  const covering = ({ uid }: Pod) =>
    pdbsOf(
      lives.find(({ pod }) => pod.uid === uid),
      cluster,
    );
  return {
    node: host.listed ? host.node : undefined,
    pods: read.has('read-pods') ? lives.filter((life) => life.host === host).map(({ pod }) => pod) : undefined,
    pdbsOf: read.has('read-pdbs') ? covering : undefined,
    replicas: new Map(owners.map((owner) => [owner, podsOf(owner)])),
    attachments: read.has('read-attachments') ? [] : undefined,
  };
}

function* drive(
  context: Context,
  start: Pick<Snapshot, 'instance' | 'cordonOnly' | 'startedAt' | 'returnBy'>,
): Process<Result> {
  const { world, drain, calls } = context;
  const { time } = world;
  const [read, owners] = [new Set<string>(), [] as string[]];
  let replies: Replies = { answers: {}, attempts: new Map() };
  for (let decisions = 0; decisions < MOST_DECISIONS; decisions++) {
    const decision = decideDrain(drain, { ...start, ...observe(context, read, owners), ...replies }, time.now);
    drain.state = decision.state;
    if ('error' in decision) throw decision.error;
    if (!('actions' in decision)) {
      const { watchUntil = 0, result } = decision;
      const changed = watchUntil > time.now && (yield { until: watchUntil, watches: true });
      if (result && !changed) return result;
      continue;
    }
    const results = decision.actions.map((action) => execute(action, context));
    if (results.some(({ rivals }) => rivals)) yield { until: time.now + CLAIM_WAIT_MS };
    yield* calls.settle();
    for (const result of results) {
      ({ state: drain.state, replies } = recordResult(drain, replies, result, time.now));
      if (!result.fault) read.add(result.action.do);
      if (!result.fault && result.action.do === 'read-replicas') owners.push(result.action.owner);
    }
  }
  throw new Error('The pass never ends');
}

function* advance(context: Context): Process<Result> {
  const { world, instance, drain, calls } = context;
  const startedAt = world.time.now;
  const ec2 = describe(instance);
  drain.state = { firstPassAt: startedAt, ...drain.state, isSpot: instance.victim.mishap?.what === 'spot' };
  const closed = keepOpen(context);
  if (closed) {
    drain.state = { ...drain.state, ...afterClosing(drain.state, ec2) };
    return closed;
  }
  if (drain.settings.onTimeout === 'retain') drain.state = { ...drain.state, retains: world.plan.retentionPolicy };
  const cordonOnly = drain.action && drain.state.longestGraceSeconds === undefined;
  yield* calls.settle();
  calls.make('kubernetes', 'get nodes', () => undefined);
  return yield* drive(context, {
    instance: ec2,
    cordonOnly,
    startedAt,
    returnBy: startedAt + REQUESTS_MS - LAST_REQUEST_MS,
  });
}

/** Runs a pass, which updates the drain's state. Gives the machine's next state, unless Lambda loses it. */
export function* pass(world: World, instance: Instance, drain: Drain, input: State): Process<State | undefined> {
  const { time } = world;
  const startedAt = time.now;
  const calls = new Calls(world, Math.min(startedAt + REQUESTS_MS, abortRequestsAt(drain, startedAt)));
  const context = { world, instance, drain, calls };
  const given = drain.state;
  let result: Result;
  try {
    result = yield* advance(context);
    drain.state = { ...drain.state, failingSince: undefined };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    yield* calls.settle();
    drain.state = { ...drain.state, ...afterFailure(drain.state, { given, startedAt }, time.now) };
    drain.state = { ...drain.state, ...afterClosing(drain.state, describe(instance)) };
    const fault = { reason: error.is, ofCluster: error.service === 'kubernetes' };
    result = decideDrainFault(fault, drain, time.now, describe(instance));
  }
  if (needsHeartbeat(result, drain)) {
    const isSilent = world.faultOf('autoscaling', 'RecordLifecycleActionHeartbeat');
    result = vouchedFor(result, isSilent ? undefined : world.heartbeat(instance) ? 'open' : STALE, drain);
  }
  return calls.isLost ? undefined : concludeDrain(input, drain, result, time.now, 0.5);
}
