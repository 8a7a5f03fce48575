import { InputError } from '../infra/config/input-error.ts';
import { type Instance, TERMINATING } from './aws/auto-scaling.ts';
import type { Cloud } from './aws/cloud.ts';
import type { Cluster } from './kubernetes/cluster.ts';
import { formatSeconds } from './report/format.ts';
import type { Scenario } from './scenario/scenario.ts';
import type { Step } from './scenario/steps.ts';
import type { World } from './world.ts';

const JOINS_AFTER_MS = 30_000;
const READY_AFTER_MS = 5_000;

/** Puts a scenario's instances and objects in place, and plays its timeline. It is what ties instances to Nodes. */
export class Stage {
  readonly #world: World;
  readonly #scenario: Scenario;
  readonly #cloud: Cloud;
  readonly #cluster: Cluster;
  /** The timeline, and instances that are on their way to being Ready. */
  #unfinished = 0;

  constructor(world: World, scenario: Scenario, cloud: Cloud, cluster: Cluster) {
    this.#world = world;
    this.#scenario = scenario;
    this.#cloud = cloud;
    this.#cluster = cluster;
    cloud.autoScaling.on('terminated', ({ id }) => cluster.nodes.powerOff(id));
    cloud.autoScaling.on('launched', (instance) => this.#boot(instance));
  }

  /** Whether the timeline is done, and nothing is open, running or starting. */
  get finished(): boolean {
    const { autoScaling, stepFunctions } = this.#cloud;
    const starting = this.#cluster.kubelets.starting;
    return this.#unfinished === 0 && autoScaling.actions.size === 0 && !stepFunctions.running && !starting;
  }

  /** Creates what exists before the stack does: groups, their instances, and other tools' hooks. */
  createGroups(): void {
    const { config, instances, otherHooks, firstGroup } = this.#scenario;
    const { autoScaling } = this.#cloud;
    for (const { name } of config.groups ?? []) autoScaling.group(name);
    for (const instance of instances) autoScaling.add({ ...instance, group: instance.group ?? firstGroup });
    for (const { name, group = firstGroup, heartbeatTimeout } of otherHooks) {
      autoScaling.putHook({
        AutoScalingGroupName: group,
        LifecycleHookName: name,
        LifecycleTransition: TERMINATING,
        HeartbeatTimeout: heartbeatTimeout / 1000,
        DefaultResult: 'CONTINUE',
      });
    }
  }

  /** Registers the Nodes of the scenario's spare instances, or those of the others. */
  async joinNodes({ spare }: { spare: boolean }): Promise<void> {
    for (const { id, node, labels, taints, unschedulable, ...instance } of this.#scenario.instances) {
      const zone = this.#cloud.autoScaling.instances.get(id)?.zone;
      if (!node || !zone || instance.spare !== spare) continue;
      await this.#cluster.nodes.join({ instanceId: id, zone, name: node, labels, taints, unschedulable, ready: true });
    }
  }

  /** Plays the timeline from time zero. Steps with the same time follow one another with no jump between. */
  play(zero: number): void {
    const moments = [...Map.groupBy(this.#scenario.timeline, ({ at }) => at)];
    const playFrom = (index: number): void => {
      const [at, steps] = moments[index] ?? [];
      if (at === undefined || !steps) return;
      this.#after(zero + at - Date.now(), async () => {
        for (const step of steps) await this.#take(step);
        playFrom(index + 1);
      });
    };
    playFrom(0);
  }

  #after(delayMs: number, work: () => Promise<void>): void {
    this.#unfinished++;
    setTimeout(() => this.#world.activity.spawn(work().finally(() => this.#unfinished--)), delayMs);
  }

  #boot({ id, zone }: Instance): void {
    const { nodes } = this.#cluster;
    this.#after(JOINS_AFTER_MS, async () => {
      await nodes.join({ instanceId: id, zone, name: id, ready: false });
      this.#after(READY_AFTER_MS, () => nodes.setReady(id, 'True'));
    });
  }

  async #take(step: Step): Promise<void> {
    const { autoScaling, bus } = this.#cloud;
    const { objects, nodes } = this.#cluster;
    const say = (text: string): void => this.#world.recorder.say('scenario', text);
    switch (step.step) {
      case 'terminate':
        return autoScaling.terminate(step.terminate, step);
      case 'join': {
        const instance =
          autoScaling.instances.get(step.join) ?? autoScaling.add({ id: step.join, group: this.#scenario.firstGroup });
        if (instance.state === 'Terminated') throw new InputError(`${instance.id} cannot join: it has been terminated`);
        return nodes.join({ instanceId: instance.id, zone: instance.zone, name: step.node, ready: true });
      }
      case 'apply':
        say(`applies ${step.apply.map(({ kind, metadata }) => `${kind} ${metadata.name}`).join(', ')}`);
        return objects.apply(step.apply);
      case 'delete':
        say(`deletes ${step.delete.kind} ${step.delete.name}`);
        return objects.delete(step.delete);
      case 'fault':
        say(
          `breaks ${step.fault} (${step.mode}) ${step.for === undefined ? 'for good' : `for ${formatSeconds(step.for / 1000)}`}`,
        );
        return this.#world.faults.begin(step.fault, step.mode, step.for, step.rate);
      case 'event':
        return bus.put(step.event);
    }
  }
}
