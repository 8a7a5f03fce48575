// One invocation's calls to the model's services, with their faults and the time that they take.
import type { ActionResult } from '../../functions/policy/drain/index.ts';
import type { Process } from './time.ts';
import type { World } from './world.ts';

const REPLY_MS = 20;
/** How long the product's clients wait for a reply that does not come. */
const SILENCE_MS = { kubernetes: 15_000, autoscaling: 12_000, elb: 12_000 };

/** A call that failed, as the driver would describe it. */
export class Failure {
  readonly service: keyof typeof SILENCE_MS;
  readonly is: NonNullable<ActionResult['fault']>['is'];

  constructor(service: Failure['service'], is: Failure['is']) {
    this.service = service;
    this.is = is;
  }
}

/** What some work gives, or its Failure. Anything else that is thrown is a fault of the policy. */
export function attempt<T>(work: () => T): T | Failure {
  try {
    return work();
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

export class Calls {
  /** Lambda is going to lose this invocation's reply. */
  isLost = false;
  readonly #world: World;
  readonly #abortAt: number;
  #longestMs = 0;

  constructor(world: World, abortAt: number) {
    this.#world = world;
    this.#abortAt = abortAt;
  }

  /** Makes a call, or throws its Failure. */
  make<T>(service: Failure['service'], operation: string, effect: () => T, limitMs = Infinity): T {
    if (this.#world.time.now >= this.#abortAt) throw new Failure(service, 'unanswered');
    const mode = this.#world.faultOf(service, operation);
    this.isLost ||= this.#world.losesInvocation(operation);
    const isSilent = mode === 'hang' || mode === 'lost-reply';
    this.#longestMs = Math.max(this.#longestMs, isSilent ? Math.min(limitMs, SILENCE_MS[service]) : REPLY_MS);
    if (!mode) return effect();
    if (mode === 'lost-reply') effect();
    throw new Failure(service, mode === 'throttle' ? 'throttled' : mode === 'forbidden' ? 'other' : 'unanswered');
  }

  /** Waits for the calls that have been made, which run side by side. */
  *settle(): Process {
    const { now } = this.#world.time;
    const until = Math.min(now + this.#longestMs, Math.max(this.#abortAt, now + 1));
    this.#longestMs = 0;
    yield { until };
  }
}
