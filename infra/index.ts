export { NodeLifecycle } from './node-lifecycle.ts';
export type { DrainOptions, ExistingGroup, GroupOptions, NodeLifecycleProps } from './props.ts';
