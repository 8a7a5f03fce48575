import { EVENT_TYPES } from '../../../statemachines/intake.ts';
import { CRASH, EVENT_ID, ended, event, fails, INSTANCE, steps, succeeds, times, waiting } from './parts.ts';

const warning = { machine: 'intake', input: event(EVENT_TYPES.spot, { 'instance-id': INSTANCE }) };

export const INTERRUPTION_ROUTES = [
  {
    title: 'interruption is named for its instance, drains it, and completes no action',
    ...warning,
    script: { Invoke: [waiting(), ended('drained', true)] },
    ends: [succeeds('intake'), { ...succeeds('interruption', 'drained'), name: `${INSTANCE}-${EVENT_ID}` }],
    calls: { Invoke: steps('evict', 'evict'), CompleteLifecycleAction: [] },
  },
  {
    title: 'interruption shows a bad outcome red',
    ...warning,
    script: { Invoke: [ended('deadline', false)] },
    ends: [succeeds('intake'), fails('interruption', 'deadline', 'It ended as deadline.')],
    calls: { Invoke: steps('evict') },
  },
  {
    title: 'interruption fails when the function never works',
    ...warning,
    script: { Invoke: [CRASH] },
    ends: [succeeds('intake'), fails('interruption', 'failed', 'kept failing')],
    calls: { Invoke: steps(...times(41, 'evict')) },
  },
];
