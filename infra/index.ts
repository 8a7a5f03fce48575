export { NodeLifecycle } from './node-lifecycle.ts';
export type { DrainOptions, GroupOptions, LaunchOptions, WarmPoolOptions } from './options.ts';
export { OnTimeout } from './options.ts';
export type {
  ExistingGroup,
  InterruptionOptions,
  NodeLifecycleProps,
  RotationOptions,
  RotationWindow,
} from './props.ts';
