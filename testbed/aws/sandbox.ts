import { randomUUID } from 'node:crypto';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { buildSync } from 'esbuild';
import type { Participant } from '../time/pacer.ts';
import { REGION } from './account.ts';
import type { Session } from './iam.ts';
import type { FromWorker, Probe, SandboxData, ToWorker } from './sandbox-protocol.ts';
import { taskError } from './service.ts';

/** A deployed function. */
export interface DeployedFunction {
  readonly name: string;
  readonly arn: string;
  readonly roleArn: string;
  readonly moduleUrl: string;
  readonly exportName: string;
  /** Where its code comes from, as the report names it. */
  readonly build: string;
  readonly timeoutSeconds: number;
  readonly memoryMb: number;
  /** Its reserved concurrency, if it has one. */
  readonly concurrency?: number;
  readonly environment: Readonly<Record<string, string>>;
}

/** What a run gives each of its sandboxes. */
export interface SandboxHost {
  readonly clock: SharedArrayBuffer;
  readonly endpointUrl: string;
  /** The folder for compiled code. Without one, every start is as cold as in Lambda. */
  readonly compileCache?: string;
  onLog(line: string): void;
}

let runtime: string | undefined;

/** The worker's code as plain JavaScript. Stripping its types in each worker would cost more than starting it. */
function runtimeCode(): string {
  const entryPoints = [join(import.meta.dirname, 'sandbox-worker.ts')];
  runtime ??= buildSync({ entryPoints, bundle: true, platform: 'node', target: 'node24', write: false }).outputFiles[0]
    ?.text;
  return runtime ?? '';
}

/** All that the handler sees. Nothing of the user's environment is in it, so neither is their AWS profile. */
function environmentOf(deployed: DeployedFunction, session: Session, host: SandboxHost): Record<string, string> {
  return {
    ...deployed.environment,
    AWS_REGION: REGION,
    AWS_LAMBDA_FUNCTION_NAME: deployed.name,
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(deployed.memoryMb),
    AWS_ACCESS_KEY_ID: session.accessKeyId,
    AWS_SECRET_ACCESS_KEY: session.secretAccessKey,
    AWS_SESSION_TOKEN: session.sessionToken,
    AWS_ENDPOINT_URL: host.endpointUrl,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
  };
}

/** One execution environment of a function: a worker thread that takes one invocation at a time. */
export class Sandbox implements Participant {
  readonly deployed: DeployedFunction;
  /** False once it has crashed or timed out. */
  alive = true;
  /** False until its code has loaded. */
  loaded = false;
  readonly #session: Session;
  readonly #worker: Worker;
  readonly #host: SandboxHost;
  #invocation?: PromiseWithResolvers<unknown>;
  #probe?: PromiseWithResolvers<Probe | undefined>;
  #lastVersion = -1;

  constructor(deployed: DeployedFunction, session: Session, host: SandboxHost, yields = false) {
    this.deployed = deployed;
    this.#session = session;
    this.#host = host;
    const { moduleUrl, exportName } = deployed;
    this.#worker = new Worker(runtimeCode(), {
      eval: true,
      workerData: {
        clock: host.clock,
        compileCache: host.compileCache,
        moduleUrl,
        exportName,
        yields,
      } satisfies SandboxData,
      env: environmentOf(deployed, session, host),
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: deployed.memoryMb },
    });
    this.#worker.on('message', (message: FromWorker) => this.#onMessage(message));
    this.#worker.on('error', (error) => this.#die(taskError('Lambda.Unknown', `The function crashed: ${error}`)));
    this.#worker.on('exit', () => this.#die(taskError('Lambda.Unknown', 'The function exited')));
  }

  get busy(): boolean {
    return this.#invocation !== undefined;
  }

  async invoke(payload: unknown, caller: string): Promise<unknown> {
    const { name, arn, memoryMb, timeoutSeconds } = this.deployed;
    const context = {
      functionName: name,
      invokedFunctionArn: arn,
      memoryLimitInMB: memoryMb,
      awsRequestId: randomUUID(),
    };
    const timer = setTimeout(() => {
      this.#die(taskError('Sandbox.Timedout', `Task timed out after ${timeoutSeconds}.00 seconds`));
      void this.stop();
    }, timeoutSeconds * 1000);
    this.#session.caller = caller;
    this.#lastVersion = -1;
    this.#invocation = Promise.withResolvers();
    this.#post({
      type: 'invoke',
      payload: JSON.stringify(payload),
      context,
      endsAt: Date.now() + timeoutSeconds * 1000,
    });
    try {
      return await this.#invocation.promise;
    } finally {
      clearTimeout(timer);
      this.#invocation = undefined;
    }
  }

  /** A handler is idle when each of its open requests is parked, and it has done nothing since it was last asked. */
  async idleUntil(): Promise<number | undefined> {
    if (!this.busy) return Number.POSITIVE_INFINITY;
    this.#probe = Promise.withResolvers();
    this.#post({ type: 'probe' });
    const probe = await this.#probe.promise;
    if (!probe || probe.working || probe.openRequests !== this.#session.parked.size) return undefined;
    const unchanged = probe.version === this.#lastVersion;
    this.#lastVersion = probe.version;
    return unchanged ? probe.nextDue : undefined;
  }

  /** Between invocations a sandbox is frozen, and catches up when the next one comes. */
  onJump(): void {
    if (this.busy) this.#post({ type: 'jumped' });
  }

  async stop(): Promise<void> {
    this.alive = false;
    await this.#worker.terminate();
  }

  #post(message: ToWorker): void {
    this.#worker.postMessage(message);
  }

  #onMessage(message: FromWorker): void {
    if (message.type === 'probe') this.#probe?.resolve(message);
    else if (message.type === 'loaded') this.loaded = true;
    else if (message.type === 'log') for (const line of message.text.trimEnd().split('\n')) this.#host.onLog(line);
    else if (message.type === 'result') this.#invocation?.resolve(JSON.parse(message.payload));
    else {
      const { errorType, errorMessage } = message;
      this.#invocation?.reject(taskError(errorType, JSON.stringify({ errorType, errorMessage })));
    }
  }

  #die(error: Error): void {
    this.alive = false;
    this.#invocation?.reject(error);
    this.#probe?.resolve(undefined);
  }
}
