import type { Participant } from '../time/pacer.ts';
import type { World } from '../world.ts';
import type { Iam } from './iam.ts';
import { type DeployedFunction, Sandbox, type SandboxHost } from './sandbox.ts';
import { taskError } from './service.ts';

/** Functions, and the sandboxes that run them. An invocation takes a warm sandbox if one is free. */
export class Lambda implements Participant, AsyncDisposable {
  readonly #world: World;
  readonly #iam: Iam;
  readonly #host: SandboxHost;
  readonly #functions = new Map<string, DeployedFunction>();
  readonly #sandboxes: Sandbox[] = [];

  constructor(world: World, iam: Iam, host: SandboxHost) {
    this.#world = world;
    this.#iam = iam;
    this.#host = host;
  }

  createFunction(deployed: DeployedFunction): void {
    this.#iam.requireTrust(deployed.roleArn, 'lambda');
    this.#functions.set(deployed.arn, deployed);
  }

  /** Resolves with the handler's result, or rejects with an error under the name that Step Functions would give it. */
  async invoke(arn: string, payload: unknown, caller: string): Promise<unknown> {
    const deployed = this.#functions.get(arn);
    if (!deployed) throw taskError('Lambda.ResourceNotFoundException', `Function not found: ${arn}`);
    let sandbox = this.#sandboxes.find((warm) => warm.deployed === deployed && warm.alive && !warm.busy);
    if (!sandbox) {
      sandbox = new Sandbox(deployed, this.#iam.openSession(deployed.roleArn), this.#host);
      this.#sandboxes.push(sandbox);
    }

    const { activity, recorder } = this.#world;
    const startedAt = Date.now();
    activity.touch();
    try {
      return await sandbox.invoke(payload, caller);
    } finally {
      recorder.invocations.push(((Date.now() - startedAt) / 1000) * (deployed.memoryMb / 1024));
      activity.touch();
    }
  }

  async idleUntil(): Promise<number | undefined> {
    const times = await Promise.all(this.#sandboxes.map((sandbox) => sandbox.idleUntil()));
    return times.every((time) => time !== undefined) ? Math.min(...times) : undefined;
  }

  onJump(): void {
    for (const sandbox of this.#sandboxes) sandbox.onJump();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#sandboxes.map((sandbox) => sandbox.stop()));
  }
}
