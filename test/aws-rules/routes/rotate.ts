import { ROTATION_TASKS } from '../../../functions/contract.ts';
import { EVENT_TYPES } from '../../../statemachines/intake.ts';
import { CRASH, ended, event, fails, steps, succeeds, THROTTLED, times, waiting } from './parts.ts';

// A SHA-256 and a page number, which must fit in an execution's name.
const COMMUNICATION = `${'5c0d9e7b'.repeat(8)}-1`;
const STEPS = Object.keys(ROTATION_TASKS);
const byHand = { machine: 'rotate', input: { group: 'workers' } };
const memory = { part: 2 };
const handsOver = ended('continued', true, {
  memory,
  next: { done: true, succeeded: true, waitSeconds: 1, successor: 'part2' },
});

export const ROTATE_ROUTES = [
  {
    title: 'rotate goes to whichever task a pass names',
    ...byHand,
    script: { Invoke: [...STEPS.map((step) => waiting({}, { step })), ended('rotated', true)] },
    ends: [succeeds('rotate', 'rotated')],
    calls: { Invoke: steps('admit', ...STEPS) },
  },
  {
    title: 'rotate is started by a maintenance notice, and shows a bad outcome red',
    machine: 'intake',
    input: event(EVENT_TYPES.health, { communicationId: COMMUNICATION }),
    script: { Invoke: [ended('refused', false)] },
    ends: [succeeds('intake'), { ...fails('rotate', 'refused', 'It ended'), name: `health-${COMMUNICATION}` }],
    calls: { Invoke: [{ state: { input: { event: { detail: { communicationId: COMMUNICATION } } } } }] },
  },
  {
    title: 'rotate hands its state to a new execution',
    ...byHand,
    script: { Invoke: [handsOver, ended('rotated', true)] },
    ends: [succeeds('rotate', 'continued'), { ...succeeds('rotate', 'rotated'), name: 'part2' }],
    calls: {
      Invoke: [{ state: { input: byHand.input } }, { state: { input: { resume: memory }, execution: 'part2' } }],
    },
  },
  {
    title: 'rotate ends well when the new execution has been started already',
    ...byHand,
    script: { Invoke: [handsOver], StartExecution: [{ refuse: 'ExecutionAlreadyExists', message: 'part2' }] },
    ends: [succeeds('rotate', 'continued')],
    calls: { StartExecution: [{ name: 'part2' }] },
  },
  {
    title: 'rotate fails when it cannot start the new execution',
    ...byHand,
    script: { Invoke: [handsOver], StartExecution: [THROTTLED] },
    ends: [fails('rotate', 'failed', 'A task kept failing')],
    calls: { StartExecution: times(9, { name: 'part2' }) },
  },
  {
    title: 'rotate fails when the function never works',
    ...byHand,
    script: { Invoke: [CRASH] },
    ends: [fails('rotate', 'failed', 'A task kept failing')],
    calls: { Invoke: steps(...times(7, 'admit')) },
  },
];
