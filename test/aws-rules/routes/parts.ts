// What routes are made of. A route starts one machine with an input, and `script` lists each operation's replies in
// order. `ends` has every execution that follows, and `calls` the requests of the operations that it names.
import { expect } from 'vitest';

export const INSTANCE = 'i-0123456789abcdef0';
export const EVENT_ID = '7e1f0c52-3b9d-4a66-8c10-5d2e9f4b7a31';

/** An event as EventBridge hands it to a machine. */
export const event = (type, detail) => ({ id: EVENT_ID, 'detail-type': type, region: 'us-east-1', detail });

/** A function's reply that asks for another pass. */
export const waiting = (fields = {}, next = {}) => ({
  next: { done: false, succeeded: false, waitSeconds: 5, ...next },
  ...fields,
});

/** A function's last reply. */
export const ended = (outcome, succeeded, fields = {}) => ({
  report: { outcome, message: `It ended as ${outcome}.` },
  next: { done: true, succeeded, waitSeconds: 0 },
  ...fields,
});

export const CRASH = { throw: 'Runtime.ExitError' };
export const THROTTLED = { refuse: 'Throttling', message: 'Rate exceeded' };
export const ACCEPTED = {};

export const times = (count, item) => Array(count).fill(item);

/** The requests for these steps of a function. */
export const steps = (...names) => names.map((step) => ({ step }));

export const succeeds = (machine, outcome) => ({
  machine,
  status: 'SUCCEEDED',
  ...(outcome && { output: { outcome } }),
});

export const fails = (machine, error, cause) => ({
  machine,
  status: 'FAILED',
  error,
  cause: expect.stringContaining(cause),
});
