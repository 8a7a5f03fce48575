// The routes through `drain` and `launch`. Each begins at `intake`, so that it runs on the state that `intake` seeds.
import { ROTATION_TAGS } from '../../../functions/contract.ts';
import { EVENT_TYPES } from '../../../statemachines/intake.ts';
import {
  ACCEPTED,
  CRASH,
  EVENT_ID,
  ended,
  event,
  fails,
  INSTANCE,
  steps,
  succeeds,
  THROTTLED,
  times,
  waiting,
} from './parts.ts';

const TOKEN = '0b8a6c1e-52d4-4f7b-9e33-c4a1d07f6e28';
const HOOK = { AutoScalingGroupName: 'workers', LifecycleHookName: 'hook' };
const BY_TOKEN = { ...HOOK, LifecycleActionToken: TOKEN };
const BY_INSTANCE = { ...HOOK, InstanceId: INSTANCE };
const CLOSED = { refuse: 'ValidationError', message: `No active Lifecycle Action found with token ${TOKEN}` };
const ABANDONS = { completion: { result: 'ABANDON', attempts: 0 } };
const TIMED_OUT = { throw: 'Sandbox.Timedout' };
const HUNG = { hang: true };

const completion = (identity, LifecycleActionResult = 'CONTINUE') => ({ ...identity, LifecycleActionResult });
// As a pass writes it, with milliseconds.
const givesUpIn = (year, secondsLeft) => ({ outage: { giveUpAt: `${year}-01-01T00:00:00.250Z`, secondsLeft } });

/** A lifecycle action's event. One that the sweeper makes has no token. */
export function hookEvent(transition, token = { LifecycleActionToken: TOKEN }) {
  return event(EVENT_TYPES[transition], { ...HOOK, EC2InstanceId: INSTANCE, ...token });
}

function routesOf({ machine, transition, passes, good, bad, gaveUp, rounds }) {
  const byToken = { machine: 'intake', input: hookEvent(transition) };
  const byInstance = { machine: 'intake', input: hookEvent(transition, {}) };
  const after = (ending) => [succeeds('intake'), ending];
  const goesWell = ended(good, true);
  return [
    {
      title: `${machine} repeats its pass until that is done, and completes by token`,
      ...byToken,
      script: { Invoke: [waiting(), waiting(), goesWell] },
      ends: after({ ...succeeds(machine, good), name: `${INSTANCE}-${TOKEN}` }),
      calls: { Invoke: steps(...passes), CompleteLifecycleAction: [completion(BY_TOKEN)] },
    },
    {
      title: `${machine} completes with the result that the pass chose, and shows a bad outcome red`,
      ...byToken,
      script: { Invoke: [ended(bad, false, ABANDONS)] },
      ends: after(fails(machine, bad, `It ended as ${bad}.`)),
      calls: { CompleteLifecycleAction: [completion(BY_TOKEN, 'ABANDON')] },
    },
    {
      title: `${machine} tries a throttled completion again`,
      ...byToken,
      script: { Invoke: [goesWell], CompleteLifecycleAction: [THROTTLED, THROTTLED, ACCEPTED] },
      ends: after(succeeds(machine, good)),
      calls: { CompleteLifecycleAction: times(3, completion(BY_TOKEN)) },
    },
    {
      title: `${machine} soon stops trying to complete by instance`,
      ...byInstance,
      script: { Invoke: [goesWell], CompleteLifecycleAction: [THROTTLED] },
      ends: after({ ...fails(machine, 'failed', 'did not accept'), name: `${INSTANCE}-${EVENT_ID}` }),
      calls: { CompleteLifecycleAction: times(9, completion(BY_INSTANCE)) },
    },
    {
      title: `${machine} sends a heartbeat and then completes when the function never works`,
      ...byInstance,
      script: { Invoke: [CRASH] },
      ends: after(fails(machine, gaveUp, 'kept failing with Runtime.ExitError')),
      calls: {
        RecordLifecycleActionHeartbeat: times(rounds, BY_INSTANCE),
        CompleteLifecycleAction: [completion(BY_INSTANCE)],
      },
    },
    {
      title: `${machine} outlasts timeouts and a throttled heartbeat while the clock says that there is time`,
      ...byToken,
      script: {
        Invoke: [waiting(givesUpIn(2999, 0)), TIMED_OUT, HUNG, goesWell],
        RecordLifecycleActionHeartbeat: [THROTTLED],
      },
      ends: after(succeeds(machine, good)),
      calls: { RecordLifecycleActionHeartbeat: times(8, BY_TOKEN), CompleteLifecycleAction: [completion(BY_TOKEN)] },
    },
    {
      title: `${machine} turns to patient rounds when it has used up its brief ones`,
      ...byToken,
      script: {
        Invoke: [
          ...times(2, waiting({ ...givesUpIn(2999, 9999), event: { ...byToken.input, outage: { rounds: 150 } } })),
          ...[...times(7, CRASH), ...times(5, TIMED_OUT), ...times(5, HUNG), goesWell],
        ],
      },
      ends: after(succeeds(machine, good)),
      calls: { RecordLifecycleActionHeartbeat: times(3, BY_TOKEN) },
    },
    ...['released-early', 'forced'].map((ifClosed) => ({
      title: `${machine} ends as ${ifClosed} when the action is found closed, if the last pass said so`,
      ...byToken,
      script: { Invoke: [waiting({}, { ifClosed }), CRASH], RecordLifecycleActionHeartbeat: [CLOSED] },
      ends: after(fails(machine, ifClosed, 'Its last report: No pass')),
      calls: {},
    })),
    {
      title: `${machine} ends as stale when the action is found closed, if the last pass saw no pod running`,
      ...byToken,
      script: { Invoke: [waiting({}, { ifClosed: 'stale' }), CRASH], RecordLifecycleActionHeartbeat: [CLOSED] },
      ends: after(succeeds(machine, 'stale')),
      calls: {},
    },
    {
      title: `${machine} gives up when the clock says so, whatever its own count`,
      ...byToken,
      script: { Invoke: [waiting(givesUpIn(2001, 1000)), CRASH] },
      ends: after(fails(machine, gaveUp, 'kept failing')),
      calls: { RecordLifecycleActionHeartbeat: [BY_TOKEN], CompleteLifecycleAction: [completion(BY_TOKEN)] },
    },
    {
      title: `${machine} ends when a heartbeat finds the action closed before any pass`,
      ...byToken,
      script: { Invoke: [CRASH], RecordLifecycleActionHeartbeat: [CLOSED], CompleteLifecycleAction: [CLOSED] },
      ends: after(machine === 'drain' ? fails(machine, 'released-early', 'kept failing') : succeeds(machine, 'stale')),
      calls: { RecordLifecycleActionHeartbeat: times(4, BY_TOKEN), CompleteLifecycleAction: [completion(BY_TOKEN)] },
    },
  ];
}

export const HOOK_ROUTES = [
  ...routesOf({
    machine: 'drain',
    transition: 'terminate',
    passes: ['cordon', 'evict', 'evict'],
    good: 'drained',
    bad: 'retained',
    gaveUp: 'failed',
    rounds: 15,
  }),
  ...routesOf({
    machine: 'launch',
    transition: 'launch',
    passes: ['check', 'check', 'check'],
    good: 'ready',
    bad: 'not-ready',
    gaveUp: 'unverified',
    rounds: 10,
  }),
  ...[
    ['finds the action closed', [CLOSED], fails('drain', 'released-early', 'Pods ran.')],
    ['is throttled, and then finds it closed', [THROTTLED, CLOSED], fails('drain', 'released-early', 'Pods ran.')],
    ['may have worked, and then finds it closed', [HUNG, CLOSED], succeeds('drain', 'drained')],
    ['is accepted', [ACCEPTED], succeeds('drain', 'drained')],
  ].map(([what, CompleteLifecycleAction, end]) => ({
    title: `drain tells whether its action outlasted the pods by a completion that ${what}`,
    machine: 'intake',
    input: hookEvent('terminate'),
    script: {
      Invoke: [ended('drained', true, { next: { done: true, succeeded: true, unvouched: 'Pods ran.' } })],
      CompleteLifecycleAction,
    },
    ends: [succeeds('intake'), end],
    calls: { CompleteLifecycleAction: times(CompleteLifecycleAction.length, completion(BY_TOKEN)) },
  })),
  {
    title: "drain goes on past its count-down while it cannot read a rotation's tag, and while that says so",
    machine: 'intake',
    input: hookEvent('terminate'),
    script: {
      Invoke: [...times(4 * 18, CRASH), ended('drained', true)],
      DescribeTags: [...times(4, THROTTLED), { Tags: [{ Value: '2999-01-01T00:00:00Z' }] }],
    },
    ends: [succeeds('intake'), succeeds('drain', 'drained')],
    calls: { DescribeTags: times(5, { Filters: [{ Values: ['workers'] }, { Values: [ROTATION_TAGS.graceEndsAt] }] }) },
  },
  ...[[], [{ Value: 'soon' }], [{ Value: '2001-01-01T00:00:00Z' }]].map((Tags) => ({
    title: `drain gives up when the tags are ${JSON.stringify(Tags)}`,
    machine: 'intake',
    input: hookEvent('terminate'),
    script: { Invoke: [HUNG], DescribeTags: [{ Tags }] },
    ends: [succeeds('intake'), fails('drain', 'failed', 'kept failing')],
    calls: { DescribeTags: [{}] },
  })),
  {
    title: 'drain retains the instance on giving up, if the last pass asked for that',
    machine: 'intake',
    input: hookEvent('terminate'),
    script: { Invoke: [waiting({ ...givesUpIn(2001, 0), ...ABANDONS }), CRASH] },
    ends: [succeeds('intake'), fails('drain', 'retained', 'the instance is retained')],
    calls: { CompleteLifecycleAction: [completion(BY_TOKEN, 'ABANDON')] },
  },
];
