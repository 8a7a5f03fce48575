// How an execution's event and its hook's metadata are read.
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { DEFAULT_SETTINGS, seedState } from '../../functions/contract.ts';
import { readDrain } from '../../functions/drain/pass.ts';
import { readLaunch } from '../../functions/launch/pass.ts';
import { deadlineOf } from '../../functions/policy/deadlines.ts';
import { concludeDrain } from '../../functions/policy/drain/index.ts';
import { hookMetadata } from '../../infra/settings.ts';
import { at, T0 } from '../support/drain.ts';

function stateOf(detail = {}, time = '2026-12-01T10:00:00Z') {
  const names = { AutoScalingGroupName: 'workers', LifecycleHookName: 'hook', EC2InstanceId: 'i-0a' };
  return { ...seedState('terminate', 900), event: { time, detail: { ...names, ...detail } } };
}
const read = (state, now = at(20)) => readDrain(state, now);
beforeEach(() => void vi.stubEnv('DEFAULT_HOOK_METADATA', hookMetadata(DEFAULT_SETTINGS)));

describe('the settings', () => {
  test("come from the hook's metadata, whatever a later release has added to it", () => {
    const drain = { timeoutSeconds: null, maxHoldSeconds: 5, deadlineSeconds: 60 };
    const NotificationMetadata = JSON.stringify({ version: 1, drain: { ...drain, later: true }, launch: {} });
    expect(read(stateOf({ NotificationMetadata })).settings).toMatchObject(drain);
  });

  test.each([undefined, null, '', 'not json', '{"cluster":"demo"}', '{"drain":{"timeoutSeconds":0}}'])(
    "are the stack's when the metadata is %j",
    (NotificationMetadata) => expect(read(stateOf({ NotificationMetadata })).settings).toEqual(DEFAULT_SETTINGS.drain),
  );
});

describe('the clock starts', () => {
  test("at the event's time", () => expect(read(stateOf()).startedAt).toBe(T0));

  test.each(['2999-01-01T00:00:00Z', 'yesterday'])('at the first pass when that time is %s', (time) => {
    const state = stateOf({}, time);
    const next = concludeDrain(state, read(state), { waitingFor: 'x', recheckAt: at(30) }, at(21), 0);
    expect(read(JSON.parse(JSON.stringify(next)), at(500)).startedAt).toBe(at(20));
  });

  test("at a Spot warning's time, and runs for two minutes whatever the group's deadline", () => {
    const event = { time: '2026-12-01T10:00:00Z', detail: { 'instance-id': 'i-0a' } };
    expect(deadlineOf(read({ ...stateOf(), event }))).toBe(at(117));
  });
});

describe('each shape of event', () => {
  const [EC2, GROUP, POOL] = ['EC2', 'AutoScalingGroup', 'WarmPool'];

  test.each([
    [GROUP, EC2, { comesBack: false, leavesPool: false }],
    [GROUP, POOL, { comesBack: true, leavesPool: false }],
    [GROUP, GROUP, { comesBack: true, leavesPool: false }],
    [POOL, EC2, { comesBack: false, leavesPool: true }],
    [undefined, undefined, { comesBack: false, leavesPool: false }],
  ])('is read as a termination from %s to %s', (Origin, Destination, expected) => {
    expect(read(stateOf({ Origin, Destination }))).toMatchObject(expected);
  });

  test.each([
    [EC2, GROUP, false],
    [EC2, POOL, true],
    [POOL, GROUP, false],
    [GROUP, GROUP, false],
    [undefined, undefined, false],
  ])('is read as a launch from %s to %s', (Origin, Destination, intoPool) => {
    const expected = { intoPool, origin: Origin, startedAt: T0 };
    expect(readLaunch(stateOf({ Origin, Destination }), at(1))).toMatchObject(expected);
  });
});
