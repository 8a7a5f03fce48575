// Puts in place what a scenario says exists before time zero.
import { bootIn } from '../aws/group.ts';
import { hookFrom } from '../aws/hooks.ts';
import { TRANSITIONS } from '../aws/lifecycle-action.ts';
import { groupNames } from '../scenario/contradictions.ts';
import { ownHooks, type Stage } from './stage.ts';

/** Creates what the stack is deployed on: groups that are still empty, other tools' hooks, load balancers and users' functions. */
export function createAccount({ scenario, cloud }: Stage): void {
  const { autoScaling } = cloud;
  cloud.eks.entryDelayMs = scenario.accessEntryDelay;
  for (const spec of scenario.functions) cloud.lambda.addUserFunction(spec);
  for (const spec of scenario.targetGroups) cloud.loadBalancers.addTargetGroup(spec);
  for (const spec of scenario.classicLoadBalancers) cloud.loadBalancers.addClassic(spec);
  for (const name of groupNames(scenario)) autoScaling.group(name);
  for (const { name, retain, refreshing, version, mixed, tags, ...rest } of scenario.groups) {
    const { overrideImage, refusesToTerminateLaunching } = rest;
    const group = Object.assign(autoScaling.group(name), {
      retain,
      refreshing,
      refusesToTerminateLaunching,
      overrideImage,
      mixed: mixed || overrideImage !== undefined,
      boot: bootIn(rest),
      versionAs: version,
    });
    for (const process of rest.suspended) group.suspended.add(process);
    for (const [key, value] of Object.entries(tags)) group.tags.set(key, { value, propagates: true });
  }
  for (const { name, group = scenario.firstGroup, transition, heartbeatTimeout } of scenario.otherHooks) {
    const hook = hookFrom({
      AutoScalingGroupName: group,
      LifecycleHookName: name,
      LifecycleTransition: TRANSITIONS[transition],
      HeartbeatTimeout: heartbeatTimeout / 1000,
      DefaultResult: 'CONTINUE',
    });
    autoScaling.group(group).hooks.set(name, hook);
  }
}

/** Fills the groups once the stack is there, and makes the changes that someone has made to them since. */
export function createInstances(stage: Stage): void {
  const { scenario, cloud } = stage;
  const { autoScaling } = cloud;
  for (const instance of scenario.instances)
    autoScaling.add({ ...instance, group: instance.group ?? scenario.firstGroup });
  for (const group of autoScaling.groups.values()) {
    const { min = 0, max, hookHeartbeatTimeout } = scenario.groups.find(({ name }) => name === group.name) ?? {};
    Object.assign(group, { min, max: max ?? 2 * group.desired });
    if (hookHeartbeatTimeout === undefined) continue;
    for (const hook of ownHooks(stage, group)) {
      group.hooks.set(hook.LifecycleHookName, hookFrom({ ...hook, HeartbeatTimeout: hookHeartbeatTimeout / 1000 }));
    }
  }
}

/** Registers the Nodes of the scenario's spare instances, or those of the others. */
export async function joinNodes(
  { scenario, cloud, cluster, boots }: Stage,
  { spare }: { spare: boolean },
): Promise<void> {
  for (const { id, node: name, warm, unschedulable, ...entry } of scenario.instances) {
    const instance = cloud.autoScaling.instances.get(id);
    if (!name || !instance || entry.spare !== spare) continue;
    if (!warm) await boots.join(instance, name, unschedulable);
    else {
      const left = { ready: 'Unknown', reportedAt: instance.launchedAt + entry.age / 2 } as const;
      await cluster.nodes.join({ ...instance.boot, ...left, instanceId: id, zone: instance.zone, name, unschedulable });
    }
  }
}

/** Makes each instance as old at time zero as the scenario says, however long its pods took to start. */
export function setAges({ scenario, cloud }: Stage, zero: number): void {
  for (const { id, age } of scenario.instances) {
    const instance = cloud.autoScaling.instances.get(id);
    if (instance) instance.launchedAt = zero - age;
  }
}
