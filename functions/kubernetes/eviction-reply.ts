import type { V1Status } from '@kubernetes/client-node';
import { clip, type EvictionReply } from '../model/index.ts';

const TWO_BUDGETS = 'more than one PodDisruptionBudget';
const ADMISSION = /admission webhook|failed calling webhook|AdmissionPolicy/;

/**
 * The meaning of an eviction's error, or undefined for a fault. The code alone does not tell: 429 is a budget or
 * throttling, 500 is two budgets or an outage, and 403 is a policy or our own missing rights. Only a refusal may lead
 * to a delete.
 */
export function readEvictionError({ code, message = '', details }: V1Status): EvictionReply | undefined {
  const budget = details?.causes?.find((cause) => cause.reason === 'DisruptionBudget');
  if (budget || message.includes(TWO_BUDGETS)) {
    return { is: 'refused', byPdb: true, message: clip(budget?.message ?? message) };
  }
  const namespaceIsGoing =
    details?.kind === 'namespaces' || details?.causes?.some((cause) => cause.reason === 'NamespaceTerminating');
  if (namespaceIsGoing || ADMISSION.test(message)) return { is: 'refused', byPdb: false, message: clip(message) };
  // The pod is gone or has been replaced, or another eviction updated its budget first.
  return code === 404 || code === 409 ? { is: 'retry' } : undefined;
}
