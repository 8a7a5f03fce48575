// An orphan is a lifecycle action with no execution. To adopt it is to start one.
import { describe, expect, test } from 'vitest';
import { decideAdoption, isLeftOver, orphansOf, slowAttemptAt } from '../../functions/policy/sweep.ts';
import { aNode, at, frozen, someSettings, T0 } from '../support/policy.ts';

const aHook = (name, globalSeconds = 172_800) => ({ name, heartbeatSeconds: 1800, globalSeconds });
const HOOKS = frozen({ launch: aHook('launch'), terminate: aHook('terminate') });
const GROUP = 'AutoScalingGroup';

describe('an instance with no execution', () => {
  const launch = (origin, destination = GROUP) => ({ transition: 'launch', hook: HOOKS.launch, origin, destination });
  const terminate = (origin, destination) => ({ transition: 'terminate', hook: HOOKS.terminate, origin, destination });
  const NEW = 'Launching a new EC2 instance: i-0a';

  test.each([
    ['is left for a minute, in case its event is slow', 'Terminating:Wait', { now: 59.999 }, []],
    ['may then need a drain', 'Terminating:Wait', {}, [terminate(GROUP, 'EC2')]],
    ['needs nothing when no hook holds it', 'Terminating:Proceed', {}, []],
    ['needs nothing where the hook is not ours', 'Terminating:Wait', { hooks: { launch: HOOKS.launch } }, []],
    ['is new if its activity says so', 'Pending:Wait', { description: NEW }, [launch('EC2')]],
    [
      'is from the pool if its activity says so',
      'Pending:Wait',
      { description: 'Launching a new EC2 instance from warm pool: i-0a' },
      [launch('WarmPool')],
    ],
    ['has no known origin otherwise', 'Pending:Wait', {}, [launch(undefined)]],
    [
      'may be at either hook on its way to the pool',
      'Warmed:Pending:Wait',
      { description: NEW },
      [terminate(GROUP, 'WarmPool'), launch('EC2', 'WarmPool')],
    ],
  ])('%s', (_title, state, { now = 60, hooks = HOOKS, description = 'Moving i-0a' }, moves) => {
    const activity = { id: 'ours', instanceId: 'i-0a', startedAt: T0, description };
    const open = frozen([{ ...activity, id: 'theirs', instanceId: 'i-0b' }, activity]);
    const orphans = moves.map((move) => ({ ...move, group: 'workers', instanceId: 'i-0a', activity }));
    expect(orphansOf(frozen({ id: 'i-0a', state }), 'workers', hooks, open, at(now))).toEqual(orphans);
  });

  test('counts as a minute old when its activity is not listed, under one id for the day', () => {
    expect(orphansOf(frozen({ id: 'i-0a', state: 'Pending:Wait' }), 'workers', HOOKS, [], at(500))).toMatchObject([
      { origin: undefined, activity: { id: 'unlisted-2026-12-01', startedAt: at(440) } },
    ]);
  });
});

describe('the sweeper', () => {
  const adopts = (more = {}) => ({ do: 'adopt', ...more });
  const completes = (mayRetain = false) => ({ do: 'complete', mayRetain });
  const launch = { transition: 'launch', origin: 'EC2', destination: GROUP };
  const retain = { drain: { onTimeout: 'retain' }, now: 3600 };
  const tooSoon = { attempt: undefined };

  // Unless a row says otherwise: the first attempt, a minute into a termination with a drain.deadline of an hour.
  test.each([
    [
      'adopts a drain on its original clock',
      {},
      adopts({ isStuck: false, deadline: at(3600), secondsLeft: 3540, patienceSeconds: 900 }),
    ],
    ['rounds the time that is left down to minutes', { now: 60.001 }, adopts({ secondsLeft: 3480 })],
    ['outlasts Lambda no longer than is left', { now: 3000 }, adopts({ patienceSeconds: 600 })],
    ['outlasts it for 8 minutes at least', { drain: { timeoutSeconds: 30 } }, adopts({ patienceSeconds: 480 })],
    ['outlasts it to the end with no timeout', { drain: { timeoutSeconds: null } }, adopts({ patienceSeconds: 3540 })],
    [
      "outlasts it for a rule's timeout",
      { drain: { rules: [{ timeoutSeconds: 1800 }] } },
      adopts({ patienceSeconds: 1800 }),
    ],
    ['may retain an instance for a rule', { now: 3595, drain: { rules: [{ onTimeout: 'retain' }] } }, completes(true)],
    ["stays 5 minutes clear of a hook's limit", { hook: aHook('short', 3000) }, adopts({ deadline: at(2700) })],
    ['gives a launch launch.timeout', launch, adopts({ deadline: at(600), patienceSeconds: 540 })],
    [
      'gives a warming instance launch.warmup and drain.deadline',
      { ...launch, destination: 'WarmPool' },
      adopts({ deadline: at(3780), patienceSeconds: 600 }),
    ],
    ['starts a third execution without alarm', { attempt: 3 }, adopts({ isStuck: false })],
    ['calls an action stuck at the fourth', { attempt: 4 }, adopts({ isStuck: true })],
    ['calls it stuck between slow attempts', tooSoon, adopts({ isStuck: true })],
    ['starts an execution until 5 s before the deadline', { now: 3594.999 }, adopts()],
    ['completes the action from then on', { now: 3595 }, completes()],
    ['keeps a stuck action open while another sweep is sure to come', { ...tooSoon, now: 3534.999 }, adopts()],
    ['completes it 65 s before the deadline', { ...tooSoon, now: 3535 }, completes()],
    ['gives a launch one execution however late it is', { ...launch, now: 9000 }, adopts()],
    ['gives a late launch no second one', { ...launch, now: 595, attempt: 2 }, completes()],
    ['may retain an instance under onTimeout: retain', retain, completes(true)],
    ['never retains one that leaves the pool', { ...retain, origin: 'WarmPool' }, completes()],
    ['never retains a launch', { ...retain, ...launch, attempt: 2 }, completes()],
  ])('%s', (_title, given, adoption) => {
    const { now, attempt, drain, ...fields } = { now: 60, attempt: 1, ...given };
    const move = { transition: 'terminate', origin: GROUP, destination: 'EC2', hook: HOOKS.terminate };
    const orphan = frozen({ ...move, activity: { id: 'ours', startedAt: T0 }, ...fields });
    const settings = someSettings({ drain: { deadlineSeconds: 3600, ...drain } });
    expect(decideAdoption(orphan, settings, attempt, at(now))).toMatchObject(adoption);
  });

  test.each([
    [599.999, 3],
    [600, 4],
    [1200, 5],
  ])('slows to one execution in 10 minutes: %d s after the third, number %i is due', (seconds, attempt) => {
    expect(slowAttemptAt(T0, at(seconds))).toBe(attempt);
  });
});

describe('on a Node in service, the sweeper', () => {
  const cordoned = { 'eks-node-lifecycle/cordoned': '2026-12-01T10:00:00Z' };
  const reclaimed = { ...cordoned, 'eks-node-lifecycle/reclaimed-at': '2026-12-01T10:02:00Z' };

  test.each([
    ['leaves our cordon for 90 s, as its drain may just have begun', cordoned, 90, false],
    ['removes it after that', cordoned, 90.001, true],
    ['removes our label without a cordon', { 'eks-node-lifecycle/excluded': '2026-12-01T10:00:00Z' }, 100, true],
    ["leaves someone else's cordon", {}, 100, false],
    ["leaves a rotation's cordon", { ...cordoned, 'eks-node-lifecycle/rotation': 'workers' }, 100, false],
    ['leaves the cordon of a Spot instance that is going', reclaimed, 179.999, false],
    ['removes it if the instance still runs a minute after its time', reclaimed, 180, true],
    ['leaves the records of one that has gone silent', reclaimed, 600, false, at(170)],
    ['removes our cordon from any other silent Node', cordoned, 600, true, at(170)],
  ])('%s', (_title, annotations, now, removes, unreachableSince) => {
    expect(isLeftOver(aNode({ unschedulable: true, annotations, unreachableSince }), at(now))).toBe(removes);
  });
});
