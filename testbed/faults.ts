import { EventEmitter } from 'node:events';

/** The services that a scenario can break. */
export const FAULT_SERVICES = ['kubernetes', 'autoscaling', 'lambda'] as const;
/** The ways in which they break. */
export const FAULT_MODES = ['error', 'throttle', 'hang', 'forbidden'] as const;

export type FaultService = (typeof FAULT_SERVICES)[number];
export type FaultMode = (typeof FAULT_MODES)[number];

interface Fault {
  readonly service: FaultService;
  readonly mode: FaultMode;
  readonly endsAt: number;
  /** Calls a second that get through. */
  readonly rate: number;
  /** When they did, within the last second. */
  passed: number[];
}

/** The faults in force. Emits `outage` when one begins that lets no call through, for the watches that are open. */
export class Faults extends EventEmitter<{ outage: [service: FaultService, mode: FaultMode] }> {
  readonly #faults: Fault[] = [];

  begin(service: FaultService, mode: FaultMode, durationMs = Number.POSITIVE_INFINITY, rate = 0): void {
    this.#faults.unshift({ service, mode, rate, endsAt: Date.now() + durationMs, passed: [] });
    if (rate === 0) this.emit('outage', service, mode);
  }

  /** How a call that is made now fails, if it does. The latest fault goes first. */
  strike(service: string): FaultMode | undefined {
    const now = Date.now();
    for (const fault of this.#faults) {
      if (fault.service !== service || now >= fault.endsAt) continue;
      fault.passed = fault.passed.filter((at) => at > now - 1000);
      if (fault.passed.length >= fault.rate) return fault.mode;
      fault.passed.push(now);
    }
    return undefined;
  }
}
