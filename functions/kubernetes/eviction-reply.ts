import type { V1Status } from '@kubernetes/client-node';
import { clip } from '../text.ts';

/** What an attempt to evict a pod came to. `retry` leaves it to the next look at the pods. */
export type EvictionReply =
  { readonly is: 'accepted' } | { readonly is: 'retry' } | { readonly is: 'refused'; readonly reason: string };

const POLICY_REFUSAL = /more than one PodDisruptionBudget|admission webhook|failed calling webhook|AdmissionPolicy/;

/**
 * The meaning of an eviction's error, or undefined for a fault. The code alone does not tell: 429 is a budget or
 * throttling, 500 is two budgets or an outage, and 403 is a policy or our own missing rights. Only a refusal may lead
 * to a delete.
 */
export function readEvictionError({ code, message = '', details }: V1Status): EvictionReply | undefined {
  const budget = details?.causes?.find((cause) => cause.reason === 'DisruptionBudget');
  if (budget) return { is: 'refused', reason: clip(budget.message ?? message) };
  const namespaceIsGoing =
    details?.kind === 'namespaces' || details?.causes?.some((cause) => cause.reason === 'NamespaceTerminating');
  if (namespaceIsGoing || POLICY_REFUSAL.test(message)) return { is: 'refused', reason: clip(message) };
  // The pod is gone or has been replaced, or another eviction updated its budget first.
  return code === 404 || code === 409 ? { is: 'retry' } : undefined;
}
