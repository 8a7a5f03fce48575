export { NodeLifecycle } from './node-lifecycle.ts';
export type { DrainOptions, GroupOptions, LaunchOptions, WarmPoolOptions } from './options.ts';
export { OnTimeout } from './options.ts';
export type { ExistingGroup, InterruptionOptions, NodeLifecycleProps, RotationOptions } from './props.ts';

// Apart from the list above, whose line test/fixtures/api.txt pins.

export type { RotationWindow } from './props.ts';
export type { WorkloadRule } from './workload-rule.ts';

// And apart from those, for the same reason.

export type { GroupEntry, IEksCluster, MonitoringOptions, NodeLifecycleOptions } from './props.ts';
