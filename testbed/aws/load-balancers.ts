import { createHash } from 'node:crypto';
import type { TargetRecord } from '../report/report.ts';
import type { World } from '../world.ts';
import { arn } from './account.ts';

/** The port of every target group. A target on another has an override. */
export const DEFAULT_PORT = 80;

/** A target group or a classic load balancer, as a scenario describes it. */
export interface BalancerSpec {
  readonly name: string;
  readonly instances: readonly string[];
  /** From deregistration to drained, in milliseconds. */
  readonly delay: number;
  readonly ports?: readonly number[];
  readonly type?: string;
}

/** One of those, which is not attached to any Auto Scaling group. */
export interface Balancer {
  readonly name: string;
  readonly arn: string;
  readonly type: string;
  readonly delayMs: number;
  /** Those that have drained too. */
  readonly targets: TargetRecord[];
}

/** The account's target groups and classic load balancers. */
export class LoadBalancers {
  /** By name. */
  readonly targetGroups: Map<string, Balancer> = new Map();
  /** By name. */
  readonly classic: Map<string, Balancer> = new Map();
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  addTargetGroup(spec: BalancerSpec): void {
    const suffix = createHash('sha256').update(spec.name).digest('hex').slice(0, 16);
    this.targetGroups.set(
      spec.name,
      this.#create(spec, `targetgroup/${spec.name}/${suffix}`, spec.ports ?? [DEFAULT_PORT]),
    );
  }

  addClassic(spec: BalancerSpec): void {
    this.classic.set(spec.name, this.#create(spec, `loadbalancer/${spec.name}`, [null]));
  }

  /** Adds an instance to a target group or a classic load balancer that exists, unless it is registered there. */
  register(name: string, instance: string): void {
    const balancer = this.targetGroups.get(name) ?? this.classic.get(name);
    if (!balancer || balancer.targets.some((it) => it.instance === instance && it.deregisteredAt === null)) return;
    const port = this.targetGroups.has(name) ? DEFAULT_PORT : null;
    const target = { targetGroup: name, instance, port, deregisteredAt: null, drainedAt: null };
    balancer.targets.push(target);
    this.#world.recorder.targets.push(target);
  }

  /** Starts to drain an instance, on one port or on all. It changes nothing for a target that has gone or is draining. */
  deregister({ name, targets, delayMs }: Balancer, instance: string, port?: number): void {
    const { recorder } = this.#world;
    for (const target of targets) {
      if (target.instance !== instance || (port ?? target.port) !== target.port || target.deregisteredAt !== null)
        continue;
      target.deregisteredAt = Date.now();
      recorder.say('ELB', `starts to drain ${instance} from ${name}`);
      setTimeout(() => {
        if (!this.targetGroups.has(name) && !this.classic.has(name)) return;
        target.drainedAt = Date.now();
        recorder.say('ELB', `has drained ${instance} from ${name}`);
      }, delayMs);
    }
  }

  #create(
    { name, instances, delay, type = 'instance' }: BalancerSpec,
    resource: string,
    ports: readonly (number | null)[],
  ): Balancer {
    const targets = instances.flatMap((instance) =>
      ports.map((port) => ({ targetGroup: name, instance, port, deregisteredAt: null, drainedAt: null })),
    );
    this.#world.recorder.targets.push(...targets);
    return { name, arn: arn('elasticloadbalancing', resource), type, delayMs: delay, targets };
  }
}
