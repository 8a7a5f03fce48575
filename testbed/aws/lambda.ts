import { availableParallelism } from 'node:os';
import { KEEP_ACTIVE } from '../../functions/contract.ts';
import { DEPLOYMENT, SWEEPER } from '../report/recorder.ts';
import { realSleep } from '../time/clock.ts';
import type { Participant } from '../time/pacer.ts';
import type { World } from '../world.ts';
import { arn } from './account.ts';
import type { Iam } from './iam.ts';
import { anyMatches } from './policy.ts';
import { type DeployedFunction, Sandbox, type SandboxHost } from './sandbox.ts';
import { taskError } from './service.ts';
import { type UserFunction, type UserFunctionSpec, userFunction } from './user-function.ts';

/** In Lambda each cold start has a CPU of its own. Here hundreds at once would starve one another until all timed out. */
const MOST_STARTING = Math.max(4, availableParallelism());
/** Busy functions do not slow AWS down. Sandboxes beyond these get a low priority, or they would starve the stand-in. */
const MOST_EQUAL = 16;
const QUEUE_POLL_MS = 50;

/** The properties of an AWS::Lambda::Permission. */
export interface Permission {
  readonly Action: string;
  readonly FunctionName: string;
  readonly Principal: string;
  readonly SourceArn?: string;
}

/** Functions, and the sandboxes that run them. An invocation takes a warm sandbox if one is free. */
export class Lambda implements Participant, AsyncDisposable {
  /** By logical id. */
  readonly permissions: Map<string, Permission> = new Map();
  readonly #world: World;
  readonly #iam: Iam;
  readonly #host: SandboxHost;
  readonly #functions = new Map<string, DeployedFunction>();
  readonly #userFunctions = new Map<string, UserFunction>();
  readonly #sandboxes = new Set<Sandbox>();
  readonly #stopping: Promise<void>[] = [];
  #disposed = false;

  constructor(world: World, iam: Iam, host: SandboxHost) {
    this.#world = world;
    this.#iam = iam;
    this.#host = host;
  }

  /** Creates a function, or gives it new code and settings. Invocations that are under way keep the old ones. */
  putFunction(deployed: DeployedFunction): void {
    this.#iam.requireTrust(deployed.roleArn, 'lambda');
    this.#functions.set(deployed.arn, deployed);
    for (const sandbox of this.#sandboxes) if (!sandbox.busy && this.#isOutdated(sandbox)) this.#retire(sandbox);
  }

  /** The build whose code an invocation would run now. Undefined for a function that is not the stack's. */
  buildOf(functionArn: string): string | undefined {
    return this.#functions.get(functionArn)?.build;
  }

  /** A function of the stack. */
  functionAt(functionArn: string): DeployedFunction | undefined {
    return this.#functions.get(functionArn);
  }

  deleteFunction(functionArn: string): void {
    this.#functions.delete(functionArn);
  }

  addUserFunction(spec: UserFunctionSpec): void {
    this.#userFunctions.set(arn('lambda', `function:${spec.name}`), userFunction(spec));
  }

  /** Whether a function's resource policy lets a rule invoke it. */
  admits(functionArn: string, ruleArn: string): boolean {
    return [...this.permissions.values()].some(
      ({ Action, FunctionName, Principal, SourceArn = '*' }) =>
        (FunctionName === functionArn || functionArn.endsWith(`:${FunctionName}`)) &&
        Principal === 'events.amazonaws.com' &&
        anyMatches(Action, 'lambda:InvokeFunction') &&
        anyMatches(SourceArn, ruleArn),
    );
  }

  /** Resolves with the handler's result, or rejects with an error under the name that Step Functions would give it. */
  async invoke(functionArn: string, payload: unknown, caller: string): Promise<unknown> {
    const result = await this.#run(functionArn, payload, caller);
    const { faults, recorder } = this.#world;
    // A rule and a custom resource wait for no reply.
    const awaited = caller !== SWEEPER && caller !== DEPLOYMENT;
    if (!awaited || !faults.losesReply({ service: 'lambda', operation: 'Invoke', caller })) return result;
    recorder.sayOnce('Lambda', 'loses the reply of an invocation');
    return new Promise(() => {});
  }

  async #run(functionArn: string, payload: unknown, caller: string): Promise<unknown> {
    const theirs = this.#userFunctions.get(functionArn.split(':', 7).join(':'));
    if (theirs) return theirs(payload);
    const deployed = this.#disposed ? undefined : this.#functions.get(functionArn);
    if (!deployed) throw taskError('Lambda.ResourceNotFoundException', `Function not found: ${functionArn}`);

    const { activity, recorder } = this.#world;
    let sandbox = this.#sandboxFor(deployed);
    while (!sandbox) {
      await realSleep(QUEUE_POLL_MS).finally(activity.begin());
      sandbox = this.#sandboxFor(deployed);
    }
    const startedAt = Date.now();
    activity.touch();
    try {
      return await sandbox.invoke(payload, caller);
    } finally {
      const gbSeconds = ((Date.now() - startedAt) / 1000) * (deployed.memoryMb / 1024);
      recorder.invocations.push({ caller, gbSeconds });
      if (!sandbox.alive || this.#isOutdated(sandbox)) this.#retire(sandbox);
      activity.touch();
    }
  }

  /** Starts sandboxes ahead of their use, one after another, for the function whose name holds some text. */
  async warmUp(name: string, count: number): Promise<void> {
    const deployed = [...this.#functions.values()].find((candidate) => candidate.name.includes(name));
    if (!deployed) throw new Error(`The stack has no function ${name}`);
    for (let started = 0; started < count; started++) {
      this.#world.activity.throwIfFailed();
      await this.#start(deployed).invoke(KEEP_ACTIVE, DEPLOYMENT);
    }
  }

  /** Makes every function's next invocation a cold start. */
  coolDown(): void {
    for (const sandbox of this.#sandboxes) this.#retire(sandbox);
  }

  async idleUntil(): Promise<number | undefined> {
    const times = await Promise.all([...this.#sandboxes].map((sandbox) => sandbox.idleUntil()));
    return times.every((time) => time !== undefined) ? Math.min(...times) : undefined;
  }

  onJump(): void {
    for (const sandbox of this.#sandboxes) sandbox.onJump();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#disposed = true;
    this.coolDown();
    await Promise.all(this.#stopping);
  }

  /** Undefined while too many others are starting. */
  #sandboxFor(deployed: DeployedFunction): Sandbox | undefined {
    if (this.#disposed) throw taskError('Lambda.ServiceException', 'The run is over');
    const own = [...this.#sandboxes].filter((sandbox) => sandbox.deployed === deployed && sandbox.alive);
    const warm = own.find(({ busy }) => !busy);
    if (warm) return warm;
    if (own.length >= (deployed.concurrency ?? Number.POSITIVE_INFINITY)) {
      throw taskError('Lambda.TooManyRequestsException', 'Rate Exceeded.');
    }
    const starting = [...this.#sandboxes].filter(({ alive, loaded }) => alive && !loaded);
    return starting.length < MOST_STARTING ? this.#start(deployed) : undefined;
  }

  #start(deployed: DeployedFunction): Sandbox {
    const sandbox = new Sandbox(
      deployed,
      this.#iam.openSession(deployed.roleArn),
      this.#host,
      this.#sandboxes.size >= MOST_EQUAL,
    );
    this.#sandboxes.add(sandbox);
    return sandbox;
  }

  #isOutdated({ deployed }: Sandbox): boolean {
    return this.#functions.get(deployed.arn) !== deployed;
  }

  #retire(sandbox: Sandbox): void {
    if (this.#sandboxes.delete(sandbox)) this.#stopping.push(sandbox.stop());
  }
}
