import { EventEmitter } from 'node:events';

/** The services that a scenario can break. */
export const FAULT_SERVICES = ['kubernetes', 'autoscaling', 'lambda', 'elb', 'ec2', 'eks', 'states', 'sns'] as const;
/** The ways in which all of them break. */
export const COMMON_MODES = ['error', 'throttle', 'hang', 'forbidden', 'lost-reply'] as const;
/** Those, and the ways in which only Kubernetes does. */
export const FAULT_MODES = [...COMMON_MODES, 'unauthorized', 'conflict'] as const;

export type FaultService = (typeof FAULT_SERVICES)[number];
export type FaultMode = (typeof FAULT_MODES)[number];

/** What narrows a fault, which otherwise strikes every call to the end of the run. */
export interface FaultLimits {
  /** In milliseconds. */
  readonly for?: number;
  /** Calls a second that get through. */
  readonly rate?: number;
  readonly operation?: string;
  readonly caller?: string;
  /** How many calls it strikes. */
  readonly times?: number;
}

interface Call {
  readonly service: string;
  readonly operation: string;
  readonly caller: string;
}

interface Fault extends FaultLimits {
  readonly service: FaultService;
  readonly mode: FaultMode;
  readonly endsAt: number;
  strikesLeft: number;
  /** When calls got through, within the last second. */
  passed: number[];
}

/** The faults in force. Emits `outage` when one begins that lets no call through, for the watches that are open. */
export class Faults extends EventEmitter<{ outage: [service: FaultService, mode: FaultMode] }> {
  readonly #faults: Fault[] = [];

  begin(service: FaultService, mode: FaultMode, limits: FaultLimits = {}): void {
    const { rate, operation, caller, times } = limits;
    const endsAt = Date.now() + (limits.for ?? Number.POSITIVE_INFINITY);
    const strikesLeft = times ?? Number.POSITIVE_INFINITY;
    this.#faults.unshift({ service, mode, rate, operation, caller, endsAt, strikesLeft, passed: [] });
    if (!rate && !operation && !caller && !times) this.emit('outage', service, mode);
  }

  /** How a call that is made now fails before it is carried out, if it does. The latest fault goes first. */
  strike(call: Call): FaultMode | undefined {
    return this.#strike(
      call,
      this.#faults.filter(({ mode }) => mode !== 'lost-reply'),
    );
  }

  /** Whether a call that is carried out goes unanswered. */
  losesReply(call: Call): boolean {
    return (
      this.#strike(
        call,
        this.#faults.filter(({ mode }) => mode === 'lost-reply'),
      ) !== undefined
    );
  }

  #strike(call: Call, faults: readonly Fault[]): FaultMode | undefined {
    const now = Date.now();
    for (const fault of faults) {
      const { service, operation = call.operation, caller = call.caller, rate = 0 } = fault;
      if (service !== call.service || operation !== call.operation || caller !== call.caller) continue;
      if (now >= fault.endsAt || fault.strikesLeft === 0) continue;
      fault.passed = fault.passed.filter((at) => at > now - 1000);
      if (fault.passed.length >= rate) {
        fault.strikesLeft--;
        return fault.mode;
      }
      fault.passed.push(now);
    }
    return undefined;
  }
}
