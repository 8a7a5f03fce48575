import { describe, expect, test } from 'vitest';
import { afterEvent, isRollingBack, taskOf } from '../../functions/policy/rotation/index.ts';
import { aRotation, at, someWork } from '../support/policy.ts';

const EVENTS = ['done', 'warm-replaced', 'nothing-left', 'more-left', 'setback', 'stop'];

// A phase, the machine's task for it, and where each event that it knows leads.
describe.each([
  ['queue', 'queue', { done: 'claimed' }],
  ['claimed', 'queue', { done: 'choose', stop: 'restore' }],
  ['choose', 'choose', { done: 'raise', 'warm-replaced': 'pool', 'nothing-left': 'restore', stop: 'restore' }],
  ['pool', 'choose', { done: 'choose', stop: 'restore' }],
  ['raise', 'surge', { done: 'launch', stop: 'restore' }],
  ['launch', 'surge', { done: 'drain', setback: 'raise', stop: 'restore' }],
  ['drain', 'retire', { done: 'choose', setback: 'raise', stop: 'restore' }],
  ['restore', 'heal', { done: 'shed' }],
  ['shed', 'heal', { 'more-left': 'choose' }],
])('the phase %s', (phase, task, leads) => {
  const work = someWork({ phase });

  test(`runs in the task ${task}`, () => {
    expect(taskOf(aRotation({ groups: [], work }))).toBe(task);
    expect(isRollingBack(work)).toBe(task === 'heal');
  });

  test.each(Object.entries(leads))('goes on %s to %s', (event, next) => {
    const batchGivenUp = next === 'restore' && { leaving: [], awaited: [], vetted: [], rounds: 0 };
    expect(afterEvent(work, event, at(9))).toEqual({ phase: next, phaseAt: at(9), ...batchGivenUp });
  });

  test('ignores every other event', () => {
    for (const event of EVENTS.filter((it) => !(it in leads))) expect(afterEvent(work, event, at(9))).toEqual({});
  });
});

test.each([
  ['checks its input first', {}, 'admit'],
  ['checks it for a dry run too', { order: { dryRun: true } }, 'admit'],
  ['only previews in a dry run', { order: { dryRun: true }, groups: ['workers'] }, 'preview'],
  ['queues for its next group', { groups: ['workers'] }, 'queue'],
])('a rotation %s', (_title, rotation, task) => {
  expect(taskOf(aRotation(rotation))).toBe(task);
});
