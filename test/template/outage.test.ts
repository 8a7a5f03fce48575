// The drain and launch machines while Lambda fails, on a fake clock and with history counted as the testbed counts it.
import { Duration } from 'aws-cdk-lib';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '../../functions/contract.ts';
import { waitSeconds } from '../../functions/policy/deadlines.ts';
import { NodeLifecycle } from '../../infra/index.ts';
import { StateMachine } from '../../testbed/aws/interpreter.ts';
import { machinesOf, templateOf } from '../support/template.ts';

const HOUR = 3600;
const CLOSED = 'No active Lifecycle Action found with token token';
const machinesWith = (drain) => machinesOf(templateOf({ groups: [{ name: 'workers', drain }] }));
const USUAL = machinesWith({});
const UNLIMITED = machinesWith({ timeout: NodeLifecycle.UNLIMITED });

const now = () => Date.now() / 1000;
const timestamp = (seconds) => new Date(seconds * 1000).toISOString();
const failure = (name, message = 'failed') => Object.assign(new Error(message), { name });
const throttled = () => Promise.reject(failure('AutoScaling.AutoScalingException', 'Rate exceeded'));
const closed = () => Promise.reject(failure('AutoScaling.AutoScalingException', CLOSED));
const gapsOf = (times) => times.slice(1).map((time, index) => time - times[index]);

const after = (seconds, name) => () => new Promise((_, reject) => setTimeout(reject, seconds * 1000, failure(name)));
const FAULTS = {
  refuses: () => Promise.reject(failure('Lambda.TooManyRequestsException')),
  hangs: after(55, 'States.Timeout'),
  'times out': after(47, 'TimeoutError'),
};

/** A good pass at the function's own pace, whose patience renews with each pass. */
function goodPass({ state }, { patience = 48 * HOUR, heartbeatSeconds = 1800, next = {} } = {}) {
  const hook = { heartbeatSeconds, globalSeconds: Math.min(100 * heartbeatSeconds, 48 * HOUR) };
  const cutoff = hook.globalSeconds - 305;
  const wait = { startedAt: 0, allowedSeconds: DEFAULT_SETTINGS.drain.deadlineSeconds, state: { hook } };
  const seconds = waitSeconds(wait, Date.now(), Infinity, 0);
  const giveUpAt = Math.min(now() + seconds + patience, cutoff);
  const Payload = {
    event: state.event,
    report: { outcome: 'drained', message: 'Waiting for web.' },
    next: { done: now() >= cutoff, succeeded: true, waitSeconds: seconds, ...next },
    completion: state.completion,
    outage: { giveUpAt: timestamp(giveUpAt), secondsLeft: Math.ceil(giveUpAt - now() - seconds) },
    memory: { hook },
  };
  return { Payload };
}

/** Runs a machine from the state that intake seeds. Gives its end, its history's length, and each API's call times. */
async function run(apis, { machines = USUAL, name = 'drain' } = {}) {
  vi.useFakeTimers({ now: 0, loopLimit: 1e6 });
  const { 'event.$': _event, ...seed } = machines.intake.States[`Start ${name}`].Parameters.Input;
  const detail = {
    AutoScalingGroupName: 'g',
    LifecycleHookName: 'h',
    EC2InstanceId: 'i-0a',
    LifecycleActionToken: 't',
  };
  const calls = { invoke: [], recordLifecycleActionHeartbeat: [], describeTags: [], completeLifecycleAction: [] };
  const definition = structuredClone(machines[name]);
  const handlers = Object.entries(definition.States).map(([state, task]) => {
    // The faults above keep the time themselves.
    delete task.TimeoutSeconds;
    const api = task.Resource?.split(':').at(-1);
    const handler = async (input) => {
      calls[api].push(now());
      return (await apis[api]?.(input.Payload)) ?? {};
    };
    return [state, handler];
  });
  const State = {
    get EnteredTime() {
      return timestamp(now());
    },
  };
  const options = { overrides: { taskResourceLocalHandlers: Object.fromEntries(handlers) }, context: { State } };
  const { result, eventLogs } = new StateMachine(definition).run({ ...seed, event: { detail } }, options);
  let history = 2;
  const counting = (async () => {
    for await (const { type, state } of eventLogs) {
      if (type === 'StateEntered') history += state.type === 'Task' ? 5 : 2;
      if (type === 'StateRetried') history += 3;
    }
  })();
  const ending = result.catch(({ cause }) => ({ error: cause.name, cause: cause.message }));
  await vi.runAllTimersAsync();
  await counting;
  return { end: await ending, history, calls, completedAt: calls.completeLifecycleAction[0] };
}

afterEach(() => vi.useRealTimers());

/** Lambda fails a number of times before each good pass. */
function flapping(failures, fault, pass) {
  let attempt = 0;
  return (request) => (attempt++ % (failures + 1) === 0 ? goodPass(request, pass) : FAULTS[fault]());
}

describe("an execution's history lasts as long as its hook", { timeout: 60_000 }, () => {
  test.each([
    ['refuses', 1, {}],
    ['refuses', 4, { patience: 120 }],
    ['refuses', 7, { patience: 900 }],
    ['refuses', 20, { patience: 900 }],
    ['refuses', Infinity, {}],
    ['refuses', Infinity, { heartbeatSeconds: 480 }],
    ['refuses', 4, { heartbeatSeconds: 480 }],
    ['hangs', 1, { patience: 900 }],
    ['hangs', Infinity, {}],
    ['times out', Infinity, {}],
  ])('when Lambda %s %d times after each good pass, with %j', async (fault, failures, pass) => {
    const { history, completedAt } = await run({ invoke: flapping(failures, fault, pass) });
    expect(completedAt).toBeGreaterThan(Math.min(100 * (pass.heartbeatSeconds ?? Infinity), 48 * HOUR) - 310);
    // The rest is for a completion that is throttled.
    expect(history).toBeLessThan(24_500);
  });

  test.each(Object.keys(FAULTS))('when Lambda %s from the start, and the count-down keeps time', async (fault) => {
    const { history, completedAt } = await run({ invoke: FAULTS[fault] }, { machines: UNLIMITED });
    expect(completedAt).toBeGreaterThanOrEqual(48 * HOUR - 300);
    expect(completedAt).toBeLessThan(48 * HOUR);
    expect(history).toBeLessThan(24_500);
  });
});

describe.each(['drain', 'launch'])('%s', (name) => {
  test('tries a pass at least every 30 s', async () => {
    const { calls } = await run({ invoke: FAULTS.refuses }, { name });
    expect(Math.max(...gapsOf(calls.invoke))).toBe(30);
  });

  test('is back at that pace for the end of a long outage, and gives up within a minute of its time', async () => {
    const { calls, completedAt } = await run(
      { invoke: flapping(Infinity, 'refuses', { patience: 5 * HOUR }) },
      { name },
    );
    expect(Math.max(...gapsOf(calls.invoke))).toBe(50);
    expect(Math.max(...gapsOf(calls.invoke.filter((time) => time > 5 * HOUR - 300)))).toBe(30);
    expect(completedAt - 5 * HOUR).toSatisfy((late) => late >= 0 && late <= 61);
  });

  test('sends a heartbeat every minute on a shortened hook', async () => {
    const { calls } = await run({ invoke: flapping(Infinity, 'refuses', { heartbeatSeconds: 120 }) }, { name });
    expect(Math.max(...gapsOf(calls.recordLifecycleActionHeartbeat))).toBe(60);
  });

  test.each([
    ['stale', { outcome: 'stale' }],
    [
      'released-early',
      { error: 'released-early', cause: expect.stringContaining('Its last report: Waiting for web.') },
    ],
    ['forced', { error: 'forced', cause: expect.stringContaining('with Lambda.TooManyRequestsException') }],
  ])('ends as %s when the action is found closed, if the last pass said so', async (ifClosed, expected) => {
    const invoke = flapping(Infinity, 'refuses', { next: { ifClosed } });
    expect((await run({ invoke, recordLifecycleActionHeartbeat: closed }, { name })).end).toMatchObject(expected);
  });

  test.each([0, 100])('that no pass has seen is red, if it is a drain, when its action closes at %d s', async (at) => {
    const recordLifecycleActionHeartbeat = () => (now() > at ? closed() : {});
    const { end } = await run({ invoke: FAULTS.refuses, recordLifecycleActionHeartbeat }, { name });
    expect(end).toMatchObject(name === 'drain' ? { error: 'released-early' } : { outcome: 'stale' });
  });
});

describe("a drain that no pass has seen, and a rotation's tag", () => {
  const tagged = (Value) => () => ({ Tags: [{ Value }] });
  const hourLong = machinesWith({ deadline: Duration.hours(1) });

  test.each([
    ['gives up at its timeout when there is none', () => ({ Tags: [] }), 900],
    ['does the same when it is spoiled', tagged('tomorrow'), 900],
    ['does the same when its time has passed', tagged(timestamp(600)), 900],
    ['waits for its time', tagged('1970-01-01T00:40:00Z'), 2400],
    ['waits again when it has been moved on', () => tagged(timestamp(now() < 2000 ? 2400 : 3000))(), 3000],
    ['waits only a little past the deadline', tagged(timestamp(9 * HOUR)), HOUR + 480],
    ['reads it again after throttling', () => (now() < 1100 ? throttled() : tagged(timestamp(2400))()), 2400],
    ['gives up five minutes late when it cannot be read', throttled, 1200],
  ])('%s', async (_title, describeTags, due) => {
    const { end, completedAt } = await run({ invoke: FAULTS.refuses, describeTags }, { machines: hourLong });
    expect(end).toMatchObject({ error: 'failed', cause: expect.stringContaining('Lambda.TooManyRequestsException') });
    expect(completedAt - due).toSatisfy((late) => late >= 0 && late <= 61);
  });
});
