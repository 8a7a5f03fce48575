// What the rest of the code may ask of a drain's policy.
export * from './closure.ts';
export * from './decide.ts';
export * from './faults.ts';
export * from './gates.ts';
export * from './last-replica.ts';
export * from './mode.ts';
export * from './node-steps.ts';
export * from './outcome.ts';
export * from './pdb.ts';
export * from './pod.ts';
export * from './pod-policy.ts';
export * from './reasons.ts';
export * from './record.ts';
export * from './recovery.ts';
export * from './timing.ts';
export * from './types.ts';
export * from './waits.ts';
