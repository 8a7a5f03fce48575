// biome-ignore-all format: tables
import { describe, expect, test } from 'vitest';
import { shortfallOf } from '../../functions/policy/rotation/shortfall.ts';
import { aReplica, at, frozen, refused, someSettings, starting, T0 } from '../support/policy.ts';

const SPREAD = "0/4 nodes are available: 3 node(s) didn't match pod topology spread constraints.";
const stopping = (seconds) => ({ graceEndsAt: at(seconds) });

/** The shortfall of a workload with these pods, which began to be moved at T0. */
function shortfall(pods, { needs = 1, seconds = 10, known = { had: needs }, drain, ...timing } = {}) {
  const workload = frozen({ name: 'default/Deployment/web', pods: pods.map((it, n) => aReplica(`web-${n}`, 'new', it)) });
  const settings = someSettings({ drain }).drain;
  return shortfallOf(workload, needs, frozen(known), { now: at(seconds), movedSince: T0, settings, left: 1, paused: false, ...timing });
}

test.each([
  ['has the Ready pods that it needs', [{}, {}, refused()], 2],
  ['was down before', [refused()], 0],
])('a workload that %s is not waited for', (_title, pods, needs) => expect(shortfall(pods, { needs })).toBeUndefined());

describe('from 10 s, a rotation waits', () => {
  test.each([
    ['up to maxHold for a replacement that is starting', [starting()], {}, 'maxHold', 3610],
    ['up to timeout for one that cannot be scheduled', [refused()], {}, 'timeout', 910],
    ['up to timeout for one that has not been created', [], {}, 'timeout', 910],
    ['up to timeout when one of two cannot be scheduled', [starting(), refused()], { needs: 2 }, 'timeout', 910],
    ['up to maxHold when enough are starting, whatever another lacks', [starting(), refused()], {}, 'maxHold', 3610],
    ['up to timeout when the pod that seems to start was failing before', [starting(-60), refused()], {}, 'timeout', 910],
    ["from the end of the old pod's grace period, as its successor may need its name", [stopping(600)], {}, 'timeout', 1500],
    ['no longer for that grace period when the successor cannot be scheduled', [stopping(600), refused()], {}, 'timeout', 910],
    ['30 s however short the timeout is', [refused()], { drain: { timeoutSeconds: 1 } }, 'timeout', 40],
    ['up to the deadline with an unlimited timeout', [refused()], { drain: { timeoutSeconds: null } }, 'deadline', 10 + 48 * 3600],
  ])('%s', (_title, pods, scene, limit, seconds) => {
    expect(shortfall(pods, scene)).toMatchObject({ limit, until: at(seconds) });
  });
});

test.each([
  ["the scheduler's reason", refused('Insufficient cpu'), 'default/web-1 cannot be scheduled: Insufficient cpu'],
  ['a pod that is starting', starting(), 'default/web-1 has not turned Ready'],
  ['a pod that is stopping', stopping(30), 'default/web-1 is still shutting down'],
])('a shortfall names the workload, its counts and %s', (_title, pod, cause) => {
  expect(shortfall([{}, pod], { needs: 2 }).words).toBe(`default/Deployment/web has 1 Ready pod of the 2 that it needs (${cause})`);
});

describe("a workload's clock", () => {
  test.each([
    ['runs on while nothing changes', [refused()], [refused()], {}, 10],
    ['restarts when its pod is scheduled', [refused()], [starting()], {}, 100],
    ['restarts when one more pod is Ready', [starting(), starting()], [{}, starting()], {}, 100],
    ['restarts when another of its pods or nodes has left', [refused()], [refused()], { left: 0 }, 100],
    ['runs on when a pod stops being Ready', [{}, starting()], [starting(), starting()], {}, 10],
    ['runs on when its pod is replaced by another that does not start', [starting()], [starting(90)], {}, 10],
    ['stands still during a pause', [refused()], [refused()], { paused: true }, 100],
  ])('%s', (_title, before, after, timing, since) => {
    const known = shortfall(before, { needs: 2 }).moved;
    expect(shortfall(after, { needs: 2, seconds: 100, known, ...timing }).since).toBe(at(since));
  });

  test('is not kept young by a pod that flaps', () => {
    let known;
    for (let turn = 0; turn < 9; turn++) known = shortfall([turn % 2 ? starting() : {}], { needs: 2, seconds: 10 + turn, known }).moved;
    expect(known.since).toBe(at(10));
  });
});

describe('a pod that cannot be scheduled is waited for', () => {
  const spread = (reason) => ({ ...refused(reason), spreadsStrictly: true });

  test.each([
    ['after', 'if its hard spread constraint is why', [spread(SPREAD)]],
    ['before', 'if it has such a constraint and something else is why', [spread('Insufficient cpu')]],
    ['before', "if the new nodes lack the constraint's label", [spread(SPREAD.replace(/\.$/, ' (missing required label).'))]],
    ['before', 'if it has no such constraint', [refused(SPREAD)]],
    ['before', 'if a sibling is refused for another reason', [spread(SPREAD), spread('Insufficient cpu')]],
  ])('%s the termination %s', (when, _title, pods) => {
    expect(shortfall(pods, { needs: pods.length }).needsTermination).toBe(when === 'after');
  });
});
