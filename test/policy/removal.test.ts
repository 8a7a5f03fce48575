import { describe, expect, test } from 'vitest';
import { decideClearing, drainInTheWay, launchInTheWay, rotationInTheWay } from '../../functions/policy/removal.ts';
import { aNode, at, frozen } from '../support/policy.ts';

const goes = undefined;
const waits = (message = expect.any(String)) => ({ message, passes: true });
const refused = (message = expect.any(String)) => ({ message, passes: false });

describe('with rotations about,', () => {
  const RUNNING = 'A rotation is running (r). Try again when it has ended.';
  const HELD =
    'A rotation is under way (group g1, by execution r), and would leave its nodes cordoned and its capacity added. ' +
    'Try again when the group has lost the tag eks-node-lifecycle/rotation. Stopping the execution rolls it back ' +
    'within minutes.';

  // The columns: the execution whose tag is on each group, and the executions that run.
  test.each([
    ['deletion', 'goes ahead when none runs', [undefined], [], goes],
    ['deletion', 'waits for one that has claimed no group', [undefined], ['r'], waits(RUNNING)],
    ['deletion', 'is refused while one holds a group', [undefined, 'r'], ['r'], refused(HELD)],
    ['deletion', 'waits for the sweeper to roll back one that was stopped', ['r'], [], waits()],
    ['deletion', 'waits for a rollback', ['heal-g0-1'], ['heal-g0-1'], waits()],
    ['deletion', 'is refused if only one of two is ending', ['heal-g0-1', 'r'], ['heal-g0-1', 'r'], refused()],
    ['update', 'ignores the rotation of another group', [undefined], ['r'], goes],
    ['update', 'is refused even for one that was stopped', ['r'], [], refused()],
    ['clean-up', 'ignores the rotation of another group', [undefined], ['r'], goes],
  ])('the %s %s', (occasion, _title, owners, running, obstacle) => {
    const groups = owners.map((owner, n) => ({ name: `g${n}`, tags: { 'eks-node-lifecycle/rotation': owner } }));
    expect(rotationInTheWay(frozen(groups), frozen(running), occasion)).toEqual(obstacle);
  });
});

describe('removing the hooks', () => {
  const DRAINS =
    'A drain is open on i-1, i-2, i-3, and deleting the hooks would cut it short. Try again when it has ended, or ' +
    'end it with `aws autoscaling complete-lifecycle-action`. Groups: g1, g0.';
  const SPOT = 'A drain for a Spot warning is open on i-1. Try again when it has ended.';
  const LAUNCHES = 'Instances keep launching. Try again when the groups are quiet.';
  const drains = (count) => Array(count).fill('drain');
  const naming = (words) => refused(expect.stringContaining(words));
  const aMinuteOn = { waitedLong: true };

  test.each([
    ['goes ahead when every instance is idle', ['idle'], {}, goes],
    ['is refused during drains, and names them', ['idle', ...drains(3)], {}, refused(DRAINS)],
    ['names 20 drains', drains(20), {}, naming('i-19, and deleting')],
    ['counts those beyond 20', drains(21), {}, naming('i-19 and 1 more, and deleting')],
    ['waits for a Spot drain', ['idle', 'idle'], { interrupted: new Set(['i-1']) }, waits(SPOT)],
    ["ignores another group's Spot drain", ['idle'], { interrupted: new Set(['i-9']) }, goes],
    ['waits for a launch on its way to the hook', ['idle', 'launch'], {}, waits(LAUNCHES)],
    ['goes ahead when that has not arrived in a minute', ['launch'], aMinuteOn, goes],
    ['waits for an instance on its way to the pool', ['either'], {}, waits(LAUNCHES)],
    ['takes that for a drain when it has not arrived in a minute', ['either'], aMinuteOn, refused()],
    ['waits while a warm-up that was just continued may still cordon', ['idle'], { justWarmed: true }, waits(LAUNCHES)],
  ])('%s', (_title, doing, more, obstacle) => {
    const work = doing.map((is, n) => ({ id: `i-${n}`, group: `g${n % 2}`, is }));
    const seen = frozen({ work, interrupted: new Set(), waitedLong: false, justWarmed: false, ...more });
    expect(drainInTheWay(seen) ?? launchInTheWay(seen)).toEqual(obstacle);
  });
});

describe('our cordon', () => {
  const reclaimed = { 'eks-node-lifecycle/reclaimed-at': '2026-12-01T10:02:00Z' };

  describe.each([
    [
      'is removed where no pod could land and then die',
      'clear',
      [
        ['Warmed:Stopped', 'off', { ready: false }],
        ['Warmed:Hibernated', 'off', { ready: false }],
        ['Warmed:Running', 'on', { ready: true }],
        ['Pending', 'on', { ready: false }],
        ['InService', 'on', { ready: true }],
        ['Standby', 'on', { ready: true }],
        ['ReplacingRootVolume:Proceed', 'on', { ready: false }],
      ],
    ],
    [
      'waits while a Node that stops still looks Ready',
      'wait',
      [
        ['Warmed:Stopped', 'off', { ready: true }],
        ['Warmed:Pending:Wait', 'on', { ready: true }],
        ['Warmed:Pending:Proceed', 'on', { ready: true }],
        ['ReplacingRootVolume:Proceed', 'on', { ready: true }],
      ],
    ],
    [
      'stays on an instance that is going for good',
      'leave',
      [
        ['Terminating:Proceed', 'on', { ready: true }],
        ['Terminating:Retained', 'on', { ready: true }],
        ['Warmed:Pending:Retained', 'on', { ready: true }],
        ['InService', 'terminated', { ready: true }],
        ['InService', 'on', { ready: true, annotations: reclaimed }],
      ],
    ],
  ])('%s', (_title, verdict, rows) => {
    test.each(rows)('%s, power %s, Node %j', (state, power, node) => {
      expect(decideClearing(aNode(node), frozen({ state, power }), at(60))).toBe(verdict);
    });
  });
});
