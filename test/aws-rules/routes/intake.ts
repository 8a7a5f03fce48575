// The routes on which `intake` starts nothing.
import { hookEvent } from './hooks.ts';
import { ended, event, fails, succeeds, THROTTLED, times } from './parts.ts';

export const INTAKE_ROUTES = [
  {
    title: 'intake ignores an event of another kind',
    machine: 'intake',
    input: event('EC2 Instance Launch Successful', {}),
    ends: [succeeds('intake')],
    calls: { StartExecution: [] },
  },
  {
    title: 'intake starts nothing for a second delivery',
    machine: 'intake',
    input: hookEvent('terminate'),
    deliveries: 2,
    script: { Invoke: [ended('no-node', true)] },
    ends: [succeeds('intake'), succeeds('drain', 'no-node'), succeeds('intake')],
    calls: { StartExecution: times(2, {}), CompleteLifecycleAction: [{ LifecycleActionResult: 'CONTINUE' }] },
  },
  {
    title: 'intake fails when every start is throttled',
    machine: 'intake',
    input: hookEvent('terminate'),
    script: { StartExecution: [THROTTLED] },
    ends: [fails('intake', 'failed', 'could not be started')],
    calls: { StartExecution: times(61, {}) },
  },
];
