import { isDeepStrictEqual } from 'node:util';
import type { Cloud } from '../aws/cloud.ts';
import { AwsError } from '../aws/service.ts';
import type { World } from '../world.ts';
import { resolveIntrinsics, STACK_ID, STACK_NAME } from './intrinsics.ts';
import { type Attributes, type Deployed, ResourceFailure, type Site } from './resource-type.ts';
import { resourceType } from './resources.ts';
import type { Assembly, Resource } from './synthesize.ts';

/** How an operation on the stack ended, in CloudFormation's words. */
export interface Outcome {
  readonly status: string;
  readonly reason: string | null;
}

/** Stands between a first deployment and each custom resource that it creates. */
export type Shortcut = (given: unknown, create: () => Promise<Attributes>) => Promise<Attributes>;

/** By logical id, each after those that it depends on. */
type Resources = Map<string, Deployed>;

/** The value of each of the template's parameters. */
function parametersOf({ template: { Parameters = {} }, parameters = {} }: Assembly): Map<string, string> {
  const unknown = Object.keys(parameters).find((name) => !(name in Parameters));
  if (unknown) throw new Error(`The template has no parameter ${unknown}`);
  return new Map(
    Object.entries(Parameters).map(([name, { Default }]) => {
      const value = parameters[name] ?? Default;
      if (value === undefined) throw new Error(`The parameter ${name} must have a value`);
      return [name, value];
    }),
  );
}

function dependenciesOf({ Properties, DependsOn = [] }: Resource, parameters: Map<string, string>): string[] {
  const ids = [DependsOn].flat();
  resolveIntrinsics(Properties, (id) => {
    if (!parameters.has(id)) ids.push(id);
    return '';
  });
  return ids;
}

function inOrder(resources: Record<string, Resource>, parameters: Map<string, string>): [string, Resource, string[]][] {
  const pending = new Map(
    Object.entries(resources).map(([id, resource]) => [id, dependenciesOf(resource, parameters)]),
  );
  const ordered: [string, Resource, string[]][] = [];
  while (pending.size > 0) {
    const next = [...pending].find(([, needs]) => needs.every((id) => id in resources && !pending.has(id)));
    const resource = next && resources[next[0]];
    if (!resource)
      throw new Error(`These resources depend on one another, or on nothing: ${[...pending.keys()].join(', ')}`);
    ordered.push([next[0], resource, next[1]]);
    pending.delete(next[0]);
  }
  return ordered;
}

function isSame(one: Deployed, other?: Deployed): boolean {
  const physicalId = ({ attributes }: Deployed): string | undefined => attributes.Id ?? attributes.Ref;
  return other !== undefined && physicalId(one) === physicalId(other);
}

function isUnchanged(old: Deployed, wanted: Pick<Deployed, 'properties' | 'directory'>): boolean {
  const moved = resourceType(old.type).hasAssets && old.directory !== wanted.directory;
  return !moved && isDeepStrictEqual(old.properties, wanted.properties);
}

/** Why a resource failed. An error of the testbed itself is thrown again. */
function reasonIn(error: unknown, id: string): string {
  if (error instanceof ResourceFailure || error instanceof AwsError) return `${id}: ${error.message}`;
  throw error;
}

/** The deployed stack. It creates, updates and deletes resources one at a time, in CloudFormation's order. */
export class Stack {
  readonly #world: World;
  readonly #cloud: Cloud;
  #resources: Resources = new Map();

  constructor(world: World, cloud: Cloud) {
    this.#world = world;
    this.#cloud = cloud;
  }

  /** Creates and updates, then cleans up what was removed or replaced. A failure rolls everything back. */
  async deploy(assembly: Assembly, shortcut?: Shortcut): Promise<Outcome> {
    const { template, directory, commit } = assembly;
    const parameters = parametersOf(assembly);
    const before = this.#resources;
    const after: Resources = new Map();
    const lookUp = (id: string, attribute: string): string => {
      const value = parameters.get(id) ?? after.get(id)?.attributes[attribute];
      if (value === undefined) throw new Error(`The testbed does not know ${id}.${attribute}`);
      return value;
    };

    for (const [id, { Type: type, Properties = {} }, dependencies] of inOrder(template.Resources, parameters)) {
      const old = before.get(id);
      const wanted = { id, type, properties: resolveIntrinsics(Properties, lookUp), dependencies, directory, commit };
      const put = async (): Promise<Attributes> => resourceType(type).put(wanted.properties, this.#site(wanted), old);
      const change = shortcut && type.startsWith('Custom::') ? () => shortcut([id, wanted.properties], put) : put;
      try {
        const unchanged = old && isUnchanged(old, wanted);
        after.set(id, { ...wanted, attributes: unchanged ? old.attributes : await change() });
      } catch (error) {
        const reason = reasonIn(error, id);
        const Ref = error instanceof ResourceFailure ? error.physicalId : undefined;
        if (Ref) after.set(id, { ...wanted, attributes: { Ref } });
        return this.#rollBack(after, reason);
      }
    }
    this.#resources = after;
    this.#publish(template);
    const reason = await this.#cleanUp(before, after);
    return { status: before.size > 0 ? 'UPDATE_COMPLETE' : 'CREATE_COMPLETE', reason };
  }

  /** Deletes every resource. One that fails stays, and so does all that it depends on. */
  async destroy(): Promise<Outcome> {
    const needed = new Set<string>();
    let reason: string | null = null;
    for (const deployed of [...this.#resources.values()].reverse()) {
      const failure: string | null = needed.has(deployed.id) ? reason : await this.#remove(deployed);
      reason ??= failure;
      if (failure) for (const id of deployed.dependencies) needed.add(id);
      else this.#resources.delete(deployed.id);
    }
    if (!reason) this.#cloud.stacks.delete(STACK_NAME);
    return { status: reason ? 'DELETE_FAILED' : 'DELETE_COMPLETE', reason };
  }

  /** Lets CloudFormation's API show the stack. */
  #publish({ Description: description, Outputs = {} }: Assembly['template']): void {
    const resources = [...this.#resources.values()].map(({ id, type, attributes }) => ({
      ...{ id, type, physicalId: attributes.Ref },
    }));
    this.#cloud.stacks.set(STACK_NAME, { id: STACK_ID, description, outputs: Object.keys(Outputs), resources });
  }

  async #rollBack(attempted: Resources, reason: string): Promise<Outcome> {
    const prefix = this.#resources.size > 0 ? 'UPDATE_' : '';
    for (const old of this.#resources.values()) {
      const changed = attempted.get(old.id);
      if (!changed || !isSame(old, changed) || isUnchanged(old, changed)) continue;
      try {
        await resourceType(old.type).put(old.properties, this.#site(old), changed);
      } catch (error) {
        return { status: 'UPDATE_ROLLBACK_FAILED', reason: `${reason}. Then ${reasonIn(error, old.id)}` };
      }
    }
    const failure = await this.#cleanUp(attempted, this.#resources);
    return { status: `${prefix}ROLLBACK_COMPLETE`, reason: failure ? `${reason}. Then ${failure}` : reason };
  }

  /** Deletes what is not kept. As in CloudFormation, a failure here stops nothing, and is only reported. */
  async #cleanUp(all: Resources, kept: Resources): Promise<string | null> {
    const failures: (string | null)[] = [];
    for (const deployed of [...all.values()].reverse()) {
      if (!isSame(deployed, kept.get(deployed.id))) failures.push(await this.#remove(deployed));
    }
    return failures.find((failure) => failure !== null) ?? null;
  }

  async #remove(deployed: Deployed): Promise<string | null> {
    try {
      await resourceType(deployed.type).remove?.(deployed, this.#site(deployed));
      return null;
    } catch (error) {
      return reasonIn(error, deployed.id);
    }
  }

  #site({ id, type, directory, commit }: Omit<Site, 'world' | 'cloud'>): Site {
    return { id, type, directory, commit, world: this.#world, cloud: this.#cloud };
  }
}
