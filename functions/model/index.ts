// Plain data, and the contract's names. It depends on nothing, so every other folder may use it.
export * from '../contract.ts';
export * from './aws.ts';
export * from './duration.ts';
export * from './lifecycle-states.ts';
export * from './objects.ts';
export * from './overview.ts';
export * from './result.ts';
export * from './selector.ts';
export * from './text.ts';
