import type { V1ListMeta } from '@kubernetes/client-node';
import { hasCode, request } from './cluster-error.ts';

const PAGE_SIZE = 500;
const RESTARTS = 2;

/** A complete list, and the version from which to watch it. */
interface Listing<T> {
  readonly items: T[];
  readonly resourceVersion: string;
}

type FetchPage<Raw> = (page: { limit: number; _continue?: string }) => Promise<{ items: Raw[]; metadata?: V1ListMeta }>;

/** Reads every page of a list. It throws rather than return a part. */
export async function listAll<Raw, T>(
  what: string,
  fetchPage: FetchPage<Raw>,
  read: (raw: Raw) => T,
  restartsLeft = RESTARTS,
): Promise<Listing<T>> {
  const items: T[] = [];
  let metadata: V1ListMeta | undefined;
  try {
    do {
      const _continue = metadata?._continue;
      const page = await request(what, () => fetchPage({ limit: PAGE_SIZE, _continue }));
      items.push(...page.items.map(read));
      metadata = page.metadata;
    } while (metadata?._continue);
  } catch (error) {
    // The snapshot that the pages come from has expired.
    if (hasCode(error, 410) && restartsLeft > 0) return listAll(what, fetchPage, read, restartsLeft - 1);
    throw error;
  }
  return { items, resourceVersion: metadata?.resourceVersion ?? '' };
}
