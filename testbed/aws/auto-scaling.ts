import { EventEmitter } from 'node:events';
import type { World } from '../world.ts';
import { REGION } from './account.ts';
import type { BusEvent } from './event.ts';
import {
  type Boot,
  bootIn,
  capacityOf,
  emptiestZone,
  type Group,
  type Instance,
  isGone,
  isPooled,
  isRetained,
  isWarm,
  newGroup,
  nextBoot,
  victimOf,
} from './group.ts';
import { MOVES, type Move } from './moves.ts';
import { Waits } from './waits.ts';

/** What an instance is added with. */
export interface InstanceSpec extends Boot {
  readonly id: string;
  readonly group: string;
  readonly zone?: string;
  readonly age?: number;
  readonly stale?: boolean;
  readonly image?: string;
  readonly protected?: boolean;
  /** It rests in the warm pool. */
  readonly warm?: boolean;
}

/** How an instance is sent away. */
export interface Termination {
  /** Desired capacity stays, so the group launches another. */
  readonly replace?: boolean;
  readonly to?: 'WarmPool';
  readonly deliver?: number;
}

interface Events {
  /** An instance has been switched on. */
  started: [instance: Instance];
  /** An instance has been switched off, for now or for good. */
  stopped: [instance: Instance];
  /** Some instance's state has changed. */
  change: [];
  /** For the event bus. */
  event: [event: BusEvent];
}

/** Groups and their instances. A group keeps to its desired capacity. It has no health checks, and fills no pool. */
export class AutoScaling extends EventEmitter<Events> {
  readonly groups: Map<string, Group> = new Map();
  readonly instances: Map<string, Instance> = new Map();
  readonly waits: Waits;
  readonly #world: World;
  /** What is to happen to an instance once it has reached the warm pool. */
  readonly #oncePooled = new Map<Instance, () => void>();
  #launches = 0;

  constructor(world: World) {
    super();
    this.#world = world;
    this.waits = new Waits(world, (event) => this.emit('event', event));
  }

  /** The group of that name, made if need be. */
  group(name: string): Group {
    const group = this.groups.get(name) ?? newGroup(name);
    this.groups.set(name, group);
    return group;
  }

  /** Adds an instance that is in service or in the pool already, and makes room for it in its group. */
  add(spec: InstanceSpec): Instance {
    const instance = this.#create(spec);
    if (!spec.warm) this.#grow(instance.group);
    else {
      instance.group.pool ??= {};
      Object.assign(instance, { state: 'Warmed:Stopped', power: 'stopped' });
    }
    this.emit('change');
    return instance;
  }

  /** Scales out by one named instance. One that is on its way into the pool gets there first. */
  launch(spec: InstanceSpec, how: { from?: 'WarmPool'; to?: 'WarmPool'; deliver: number }): void {
    const warm = this.instances.get(spec.id) ?? (how.from && this.add({ ...spec, warm: true }));
    if (!warm) {
      const instance = this.#create({
        ...spec,
        allocatable: spec.allocatable ?? this.group(spec.group).boot.allocatable,
      });
      if (how.to) instance.group.pool ??= {};
      else this.#grow(instance.group);
      this.#start(instance, how.to ? MOVES.launchIntoPool : MOVES.launch, how.deliver);
    } else if (isPooled(warm)) {
      this.#grow(warm.group);
      warm.boot = { node: warm.boot.node, allocatable: nextBoot(warm).allocatable, ...bootIn(spec) };
      this.#start(warm, MOVES.launchFromPool, how.deliver);
    } else if (warm.state === 'Warmed:Pending:Wait') this.#oncePooled.set(warm, () => this.launch(spec, how));
    else this.#say(`cannot launch ${warm.id}, which is ${warm.state}`);
  }

  /** Scales in by one named instance, replaces it, takes it out of the pool, or releases it from retention. */
  terminate(instance: Instance, { replace = false, to, deliver = 1 }: Termination): void {
    const { group, state } = instance;
    const launching = this.waits.of(instance).find(({ record }) => record.transition === 'launch');
    if (!(launching || state === 'InService' || isPooled(instance) || isRetained(instance))) {
      this.#say(`has nothing to do: ${instance.id} is ${state}`);
      return;
    }
    if (!replace && capacityOf(group).includes(instance)) group.desired = Math.max(0, group.desired - 1);
    if (to) group.pool ??= {};
    if (launching) launching.close('ABANDON', null);
    else if (isWarm(instance)) this.#move(instance, MOVES.terminateFromPool, deliver);
    else this.#move(instance, to ? MOVES.returnToPool : MOVES.terminate, deliver);
    this.keepCapacity(group);
  }

  /** Gives an instance in service a root volume from the current template, as an Instance Refresh can. */
  replaceRootVolume(instance: Instance, deliver: number): void {
    if (instance.state === 'InService') this.#move(instance, MOVES.replaceRootVolume, deliver);
    else this.#say(`has nothing to do: ${instance.id} is ${instance.state}`);
  }

  /** The instance dies. Its lifecycle state and its open actions stay. */
  kill(instance: Instance): void {
    this.#switchOff(instance, 'terminated');
    this.emit('change');
  }

  /** EC2's TerminateInstances. The instance dies at once, and then the group or its pool replaces it. */
  terminateInEc2(instance: Instance): void {
    const { group, zone } = instance;
    const pooled = isPooled(instance);
    this.kill(instance);
    if (!isGone(instance)) this.terminate(instance, { replace: true });
    if (pooled) this.#start(this.#createOwn(group, zone), MOVES.launchIntoPool);
  }

  /** Launches or terminates instances until the group has its desired capacity. */
  keepCapacity(group: Group): void {
    while (capacityOf(group).length < group.desired && !group.suspended.has('Launch')) {
      const warm = group.instances.find((instance) => isPooled(instance) && instance.power !== 'terminated');
      if (warm) warm.boot = nextBoot(warm);
      this.#start(warm ?? this.#createOwn(group, emptiestZone(group)), warm ? MOVES.launchFromPool : MOVES.launch);
    }
    while (capacityOf(group).length > group.desired && !group.suspended.has('Terminate')) {
      const victim = victimOf(group);
      if (!victim) return;
      this.#move(victim, group.pool?.InstanceReusePolicy?.ReuseOnScaleIn ? MOVES.returnToPool : MOVES.terminate);
    }
  }

  #grow(group: Group): void {
    group.desired++;
    group.max = Math.max(group.max, group.desired);
  }

  #create(spec: InstanceSpec): Instance {
    const { id, zone = `${REGION}a`, age = 0, stale = false } = spec;
    const group = this.group(spec.group);
    const instance: Instance = {
      id,
      group,
      zone,
      tags: Object.fromEntries([...group.tags].flatMap(([key, tag]) => (tag.propagates ? [[key, tag.value]] : []))),
      version: group.version - Number(stale),
      image: spec.image ?? (stale ? undefined : group.overrideImage),
      protected: spec.protected ?? false,
      launchedAt: Date.now() - age,
      state: 'InService',
      power: 'running',
      boot: bootIn(spec),
    };
    this.instances.set(id, instance);
    group.instances.push(instance);
    return instance;
  }

  #createOwn(group: Group, zone: string): Instance {
    const id = `i-0f${(++this.#launches).toString(16).padStart(15, '0')}`;
    return this.instances.has(id)
      ? this.#createOwn(group, zone)
      : this.#create({ ...group.boot, id, group: group.name, zone });
  }

  #start(instance: Instance, move: Move, deliver = 1): void {
    // A new root volume comes with a reboot, which leaves the launch time alone.
    if (instance.power === 'stopped' && move !== MOVES.returnWithNewVolume) instance.launchedAt = Date.now();
    if (instance.power !== 'terminated') {
      instance.power = 'running';
      this.emit('started', instance);
    }
    this.#move(instance, move, deliver);
  }

  #move(instance: Instance, move: Move, deliver = 1): void {
    this.waits.begin(instance, move, deliver, (abandoned) => {
      this.#proceed(instance, move, abandoned);
      this.emit('change');
      this.keepCapacity(instance.group);
    });
    this.emit('change');
  }

  #proceed(instance: Instance, move: Move, abandoned: boolean): void {
    if (abandoned && move.transition === 'launch') {
      this.#move(instance, isWarm(instance) ? MOVES.terminateFromPool : MOVES.terminate);
    } else if (abandoned && instance.group.retain) {
      this.#enter(instance, isWarm(instance) ? `${move.state}:Retained` : 'Terminating:Retained');
    } else if (move === MOVES.replaceRootVolume) {
      this.#switchOff(instance, 'stopped');
      instance.version = instance.group.version;
      instance.image = instance.group.overrideImage;
      instance.boot = nextBoot(instance);
      this.#start(instance, MOVES.returnWithNewVolume);
    } else if (move.destination === 'EC2') {
      this.#enter(instance, 'Terminated');
      this.#switchOff(instance, 'terminated');
    } else if (move.destination === 'WarmPool') this.#pool(instance);
    else this.#enter(instance, 'InService');
  }

  #pool(instance: Instance): void {
    const { PoolState = 'Stopped' } = instance.group.pool ?? {};
    this.#enter(instance, `Warmed:${PoolState}`);
    if (PoolState !== 'Running') this.#switchOff(instance, 'stopped');
    const next = this.#oncePooled.get(instance);
    this.#oncePooled.delete(instance);
    next?.();
  }

  #enter(instance: Instance, state: string): void {
    instance.state = state;
    this.#say(state === 'Terminated' ? `terminates ${instance.id}` : `moves ${instance.id} to ${state}`);
  }

  #switchOff(instance: Instance, power: 'stopped' | 'terminated'): void {
    const was = instance.power;
    if (was !== 'terminated') instance.power = power;
    if (was === 'running') this.emit('stopped', instance);
  }

  #say(text: string): void {
    this.#world.recorder.say('Auto Scaling', text);
  }
}
