import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { InputError } from '../../infra/config/input-error.ts';
import type { World } from '../world.ts';
import { ACCOUNT, arn, REGION } from './account.ts';
import { type Hook, LifecycleAction } from './lifecycle-action.ts';

/** The transition of a terminate hook. */
export const TERMINATING = 'autoscaling:EC2_INSTANCE_TERMINATING';

export interface Group {
  readonly name: string;
  readonly arn: string;
  readonly hooks: Hook[];
  desired: number;
  max: number;
}

export interface Instance {
  readonly id: string;
  readonly group: Group;
  readonly zone: string;
  readonly stale: boolean;
  /** At the moment when it became known, which for a scenario's own instances is time zero. */
  readonly ageMs: number;
  readonly addedAt: number;
  state: 'InService' | 'Terminating:Wait' | 'Terminated';
}

/** What an instance is added with. */
export interface InstanceSpec {
  readonly id: string;
  readonly group: string;
  readonly zone?: string;
  readonly age?: number;
  readonly stale?: boolean;
}

interface Events {
  /** A group has launched an instance by itself. */
  launched: [instance: Instance];
  terminated: [instance: Instance];
  /** For the event bus. */
  event: [event: Record<string, unknown>];
}

/** Groups, their instances and their open lifecycle actions. */
export class AutoScaling extends EventEmitter<Events> {
  readonly groups: Map<string, Group> = new Map();
  readonly instances: Map<string, Instance> = new Map();
  readonly actions: Set<LifecycleAction> = new Set();
  /** The instance of every token that was ever given out. */
  readonly tokens: Map<string, string> = new Map();
  readonly #world: World;
  #launches = 0;

  constructor(world: World) {
    super();
    this.#world = world;
  }

  /** The group of that name, made if need be. */
  group(name: string): Group {
    const resource = `autoScalingGroup:${randomUUID()}:autoScalingGroupName/${name}`;
    const group = this.groups.get(name) ?? { name, arn: arn('autoscaling', resource), hooks: [], desired: 0, max: 0 };
    this.groups.set(name, group);
    return group;
  }

  /** Adds an instance that is in service, and makes room for it in its group. */
  add(spec: InstanceSpec): Instance {
    const instance = this.#create(spec);
    instance.group.desired++;
    instance.group.max = Math.max(instance.group.max, 2 * instance.group.desired);
    return instance;
  }

  putHook(
    spec: Pick<Hook, 'AutoScalingGroupName' | 'LifecycleHookName' | 'LifecycleTransition'> & Partial<Hook>,
  ): void {
    const { AutoScalingGroupName, LifecycleHookName, HeartbeatTimeout = 3600, DefaultResult = 'ABANDON' } = spec;
    const refuse = (why: string): Error => new InputError(`Cannot create the hook ${LifecycleHookName}: ${why}`);
    const hooks = this.groups.get(AutoScalingGroupName)?.hooks;
    if (!hooks) throw refuse(`there is no group ${AutoScalingGroupName}`);
    if (hooks.some((hook) => hook.LifecycleHookName === LifecycleHookName))
      throw refuse('its group has one of that name');
    if (!/^[\w/-]{1,255}$/.test(LifecycleHookName)) throw refuse('a name has only letters, digits, -, _ and /');
    if (spec.LifecycleTransition !== TERMINATING) throw refuse('only terminate hooks are simulated');
    if (HeartbeatTimeout < 30 || HeartbeatTimeout > 7200) throw refuse('HeartbeatTimeout must be from 30 to 7200');
    if (!/^[\t\n\r -~]{0,1023}$/.test(spec.NotificationMetadata ?? '')) throw refuse('its metadata is not valid');
    hooks.push({ ...spec, HeartbeatTimeout, DefaultResult, GlobalTimeout: Math.min(172_800, 100 * HeartbeatTimeout) });
  }

  /** Scales in by one named instance or, with `replace`, replaces it. Each hook's event is delivered `deliver` times. */
  terminate(id: string, { replace, deliver }: { replace: boolean; deliver: number }): void {
    const instance = this.instances.get(id);
    if (instance?.state !== 'InService') {
      this.#world.recorder.say('Auto Scaling', `has nothing to do: ${id} is not in service`);
      return;
    }
    const { group } = instance;
    instance.state = 'Terminating:Wait';
    this.#world.recorder.say('Auto Scaling', `wants to terminate ${id} of group ${group.name}`);
    for (const hook of group.hooks) {
      const action = new LifecycleAction(this.#world, hook, id, (closed) => this.#onClose(instance, closed));
      this.actions.add(action);
      this.tokens.set(action.token, id);
      const event = this.#eventFor(instance, action);
      for (let delivery = 0; delivery < deliver; delivery++) this.emit('event', event);
    }
    this.#proceedIfFree(instance);

    if (!replace) group.desired--;
    else this.#launch(group, instance.zone);
  }

  /** When an instance was launched. */
  launchTime({ addedAt, ageMs }: Instance): number {
    return Math.max(addedAt, this.#world.recorder.zero ?? 0) - ageMs;
  }

  #create({ id, group, zone = `${REGION}a`, age = 0, stale = false }: InstanceSpec): Instance {
    const instance: Instance = {
      id,
      group: this.group(group),
      zone,
      stale,
      ageMs: age,
      addedAt: Date.now(),
      state: 'InService',
    };
    this.instances.set(id, instance);
    return instance;
  }

  #launch(group: Group, zone: string): void {
    const id = `i-0f${(++this.#launches).toString(16).padStart(15, '0')}`;
    this.#world.recorder.say('Auto Scaling', `launches ${id} in group ${group.name}`);
    this.emit('launched', this.#create({ id, group: group.name, zone }));
  }

  #actionsOf({ id }: Instance): LifecycleAction[] {
    return [...this.actions].filter(({ record }) => record.instance === id);
  }

  #onClose(instance: Instance, action: LifecycleAction): void {
    this.actions.delete(action);
    const [other] = this.#actionsOf(instance);
    if (other && action.record.result === 'ABANDON') other.close('ABANDON', null);
    else this.#proceedIfFree(instance);
  }

  #proceedIfFree(instance: Instance): void {
    if (this.#actionsOf(instance).length > 0) return;
    instance.state = 'Terminated';
    this.#world.recorder.say('Auto Scaling', `terminates ${instance.id}`);
    this.emit('terminated', instance);
  }

  #eventFor({ id, group }: Instance, { hook, token }: LifecycleAction): Record<string, unknown> {
    return {
      version: '0',
      id: randomUUID(),
      'detail-type': 'EC2 Instance-terminate Lifecycle Action',
      source: 'aws.autoscaling',
      account: ACCOUNT,
      time: new Date().toISOString(),
      region: REGION,
      resources: [group.arn],
      detail: {
        LifecycleActionToken: token,
        AutoScalingGroupName: group.name,
        LifecycleHookName: hook.LifecycleHookName,
        EC2InstanceId: id,
        LifecycleTransition: hook.LifecycleTransition,
        NotificationMetadata: hook.NotificationMetadata,
        Origin: 'AutoScalingGroup',
        Destination: 'EC2',
        Action: 'Terminate',
      },
    };
  }
}
