export * from './batches.ts';
export * from './hosts.ts';
export * from './node-changes.ts';
export * from './outcome.ts';
export * from './overrides.ts';
export * from './phases.ts';
export * from './surge.ts';
export * from './template.ts';
