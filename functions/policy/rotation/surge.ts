// The arithmetic of what a rotation has added to its group.
import type { Surge } from '../../state/surge.ts';

/** A surge record after a change. */
export function amendSurge(surge: Surge, change: Partial<Surge>): Surge {
  return { ...surge, ...change, seq: surge.seq + 1 };
}

/** A surge record after desired capacity has moved by our own doing. */
export function moved(surge: Surge, by: number): Surge {
  return amendSurge(surge, { extra: Math.max(0, surge.extra + by), desired: surge.desired + by, pending: 0 });
}

/** Settles a change whose pass did not live to see the answer, by whether desired capacity has moved that far. */
function resolved(surge: Surge, desired: number): Surge {
  const { pending } = surge;
  if (pending === 0) return surge;
  const wasMade = pending > 0 ? desired >= surge.desired + pending : desired <= surge.desired + pending;
  return moved(surge, wasMade ? pending : 0);
}

/**
 * Brings a surge record up to date with desired capacity. `departed` of the instances that we meant to remove have left since
 * the last snapshot. As far as desired capacity fell with them, our decrement has been made, by us or for us. Any other
 * change is someone else's, and stays.
 */
export function reconcile(stale: Surge, desired: number, departed: number): Surge {
  const surge = resolved(stale, desired);
  if (surge.extra === 0 || surge.desired === desired) return surge;
  const settled = Math.min(departed, surge.extra, Math.max(0, surge.desired - desired));
  return amendSurge(surge, { extra: surge.extra - settled, desired });
}

/** A surge record that says how many instances are cordoned to be terminated. */
export function withDraining(surge: Surge, draining: number): Surge {
  return surge.draining === draining ? surge : amendSurge(surge, { draining });
}

function ownsMax({ maxWas, maxFrom, maxTo }: Surge, max: number): boolean {
  return maxWas !== undefined && (max === maxFrom || max === maxTo);
}

/** A surge record that announces a raise of desired capacity and, if that needs room, of the maximum. */
export function raising(surge: Surge, { desired, max }: { desired: number; max: number }, by: number): Surge {
  const room = { maxWas: ownsMax(surge, max) ? surge.maxWas : max, maxFrom: max, maxTo: desired + by };
  return amendSurge(surge, { desired, pending: by, ...(desired + by > max ? room : {}) });
}

/** The maximum to leave. Never below desired capacity, which would let Auto Scaling pick a victim. */
export function restoredMax(surge: Surge, { desired, max }: { desired: number; max: number }): number {
  return ownsMax(surge, max) ? Math.max(surge.maxWas ?? max, desired) : max;
}
