import { expect, test } from 'vitest';
import { judgeNode } from '../../functions/deployment/clear-nodes.ts';
import { judgeDrains, judgeLaunches, judgeRotations } from '../../functions/deployment/judge-removal.ts';

const verdictOf = (obstacle) => (obstacle ? (obstacle.passes ? 'wait' : 'refuse') : 'go');

test.each([
  ['nothing', undefined, [], 'deletion', 'go'],
  ['a rotation that holds a group', 'r', ['r'], 'deletion', 'refuse'],
  ['a rotation that holds a group', 'r', [], 'update', 'refuse'],
  ['a rotation that has claimed no group', undefined, ['r'], 'deletion', 'wait'],
  ['a rotation of another group', undefined, ['r'], 'update', 'go'],
  ['a rotation that was stopped', 'r', [], 'deletion', 'wait'],
  ['a roll-back', 'heal-workers-1', ['heal-workers-1'], 'deletion', 'wait'],
])('with %s (tag %s, running %j), the %s is to %s', (_what, owner, running, occasion, verdict) => {
  const groups = [{ name: 'workers', tags: { 'eks-node-lifecycle/rotation': owner } }];
  expect(verdictOf(judgeRotations(groups, running, occasion))).toBe(verdict);
});

test.each([
  ['go', 'an idle instance', 'idle', {}],
  ['refuse', 'a drain', 'drain', {}],
  ['wait', 'a Spot drain', 'idle', { interrupted: new Set(['i-0a']) }],
  ['go', "a Spot drain in another group's instance", 'idle', { interrupted: new Set(['i-0b']) }],
  ['wait', 'a launch on its way to the hook', 'launch', {}],
  ['go', 'a launch that never reaches the hook', 'launch', { waitedMs: 60_000 }],
  ['wait', 'an instance on its way to the pool', 'either', {}],
  ['refuse', 'an instance that takes a minute to reach a hook on its way to the pool', 'either', { waitedMs: 60_000 }],
  ['wait', 'a warm-up that was continued a moment ago', 'idle', { sinceWarmedMs: 15_000 }],
])('a removal is to %s with %s', (verdict, _what, is, more) => {
  const work = [{ id: 'i-0a', group: 'workers', is }];
  const seen = { work, interrupted: new Set(), waitedMs: 0, sinceWarmedMs: Number.POSITIVE_INFINITY, ...more };
  expect(verdictOf(judgeDrains(seen) ?? judgeLaunches(seen))).toBe(verdict);
});

const reclaimed = { 'eks-node-lifecycle/reclaimed-at': '2026-01-01T00:02:00Z' };

test.each([
  ['clear', 'Warmed:Stopped', 'off', false, {}],
  ['clear', 'Warmed:Hibernated', 'off', false, {}],
  ['clear', 'Warmed:Running', 'on', true, {}],
  ['clear', 'Pending', 'on', false, {}],
  ['clear', 'InService', 'on', true, {}],
  ['clear', 'Standby', 'on', true, {}],
  ['clear', 'ReplacingRootVolume:Proceed', 'on', false, {}],
  ['wait', 'Warmed:Stopped', 'off', true, {}],
  ['wait', 'Warmed:Pending:Wait', 'on', true, {}],
  ['wait', 'Warmed:Pending:Proceed', 'on', true, {}],
  ['wait', 'ReplacingRootVolume:Proceed', 'on', true, {}],
  ['leave', 'Terminating:Proceed', 'on', true, {}],
  ['leave', 'Terminating:Retained', 'on', true, {}],
  ['leave', 'Warmed:Pending:Retained', 'on', true, {}],
  ['leave', 'InService', 'terminated', true, {}],
  ['leave', 'InService', 'on', true, reclaimed],
])('%s the cordon of an instance that is %s and %s (Ready: %s, %j)', (verdict, state, power, ready, annotations) => {
  expect(judgeNode({ ready, annotations }, { state, power }, Date.parse('2026-01-01T00:01:00Z'))).toBe(verdict);
});
