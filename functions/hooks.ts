// The part of the contract that is about our lifecycle hooks.

/** Our two hooks. */
export type Transition = 'launch' | 'terminate';

/** Our hooks' heartbeat timeout. AWS holds an instance for 100 times this, up to 48 hours. */
export const HEARTBEAT_TIMEOUT_SECONDS = 1800;

/** Ends the names of the hooks that hold a group's instances while the usual two pass to or from the stack. */
export const INTERIM = '-interim';

const EVENTS = { launch: 'autoscaling:EC2_INSTANCE_LAUNCHING', terminate: 'autoscaling:EC2_INSTANCE_TERMINATING' };

/** The name of one of our hooks. Rules match on it, so it holds the cluster's name. */
export function hookName(clusterName: string, transition: Transition): string {
  return `eks-node-lifecycle-${clusterName}-${transition}`;
}

/** Whether a hook is one of a cluster's, usual or interim. */
export function isOurHook(name: string, clusterName: string): boolean {
  const usual = [hookName(clusterName, 'launch'), hookName(clusterName, 'terminate')];
  return usual.some((it) => name === it || name === it + INTERIM);
}

/** One of our hooks, as Auto Scaling's API and CloudFormation both take it. */
export function hookDefinition(LifecycleHookName: string, transition: Transition, NotificationMetadata: string) {
  return {
    LifecycleHookName,
    LifecycleTransition: EVENTS[transition],
    HeartbeatTimeout: HEARTBEAT_TIMEOUT_SECONDS,
    // ABANDON would kill a launch that nobody answered, and cut off other tools' terminate hooks.
    DefaultResult: 'CONTINUE',
    NotificationMetadata,
  };
}
