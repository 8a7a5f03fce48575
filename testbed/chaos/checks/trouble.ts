// When the product could not be expected to act. These are the only faults that excuse anything.
import type { Plan, Victim } from '../plan.ts';

/** How long a user would give it to be at work again once a service is back. */
export const RECOVERY_SECONDS = 60;
/** The same for one call that is refused at once. */
const RETRY_SECONDS = 2;
/** The same for an action that has no execution, because its event was lost or an operator stopped it. */
const ADOPTION_SECONDS = 180;

/** What failed. `execution` means that none was running. */
export type Cause = Plan['faults'][number]['service'] | 'execution';

/** A time in which something was down, with the time to recover from that. */
export interface Trouble {
  readonly cause: Cause;
  readonly from: number;
  readonly to: number;
}

/** The trouble that one victim's drain meets. */
export function troubleOf({ faults, lostInvocation }: Plan, { deliveries, mishap }: Victim): Trouble[] {
  const down = faults.map(({ service, at, seconds }) => ({
    cause: service,
    from: at,
    // If the first invocation after an outage is lost, the machine cannot tell that the outage is over.
    to: at + seconds + RECOVERY_SECONDS * (service === 'lambda' && lostInvocation ? 2 : 1),
  }));
  const orphanedAt = [...(deliveries === 0 ? [0] : []), ...(mishap?.what === 'abort' ? [mishap.at] : [])];
  const needed = down.filter(({ cause }) => cause === 'lambda' || cause === 'autoscaling');
  // It takes a function, and a look at the group, to find such an action.
  const adoptedAt = (from: number): number =>
    needed
      .toSorted((a, b) => a.from - b.from)
      .reduce(
        (to, it) => (it.from <= to && it.to >= from ? Math.max(to, it.to + ADOPTION_SECONDS) : to),
        from + ADOPTION_SECONDS,
      );
  return [...down, ...orphanedAt.map((from) => ({ cause: 'execution' as const, from, to: adoptedAt(from) }))];
}

/** How much later than usual it may act, for the single calls that a plan makes fail. */
export function delayOf({ glitches, lostInvocation }: Plan): number {
  const lost = glitches.filter(({ mode }) => mode === 'lost-reply').length;
  const retried = (glitches.length - lost) * RETRY_SECONDS;
  return retried + lost * (RECOVERY_SECONDS / 2) + (lostInvocation ? 2 * RECOVERY_SECONDS : 0);
}

/** Whether a function may do its work and have its reply lost. */
export function losesPasses({ faults, lostInvocation }: Plan): boolean {
  return (
    lostInvocation !== undefined || faults.some(({ service, mode }) => service === 'lambda' && mode === 'lost-reply')
  );
}
