import type { V1ListMeta } from '@kubernetes/client-node';
import { hasCode, request } from './cluster-error.ts';
import type { Watchable } from './watcher.ts';

/** The `Accept` header that asks for a list without specs and statuses. */
export const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

const PAGE_SIZE = 500;
const RESTARTS = 2;

type Page = { readonly limit: number; readonly _continue?: string } & Watchable<unknown>['query'];

/** A list of the API: what to call it in an error, and how to fetch, read and watch it. */
interface List<Raw, T> extends Pick<Watchable<T>, 'path' | 'query'> {
  readonly what: string;
  fetch(page: Page): Promise<{ items: Raw[] | null; metadata?: V1ListMeta & { continue?: string } }>;
  read(raw: Raw): T;
}

/** Reads every page of a list. It throws rather than return a part. */
export async function listAll<Raw, T>(list: List<Raw, T>, restartsLeft = RESTARTS): Promise<Watchable<T>> {
  const { what, path, query, fetch, read } = list;
  const items: T[] = [];
  let metadata: V1ListMeta | undefined;
  try {
    do {
      const call = fetch({ limit: PAGE_SIZE, _continue: metadata?._continue, ...query });
      const page = await request(`Listing ${what}`, call);
      // An empty list of metadata has null there.
      for (const raw of page.items ?? []) items.push(read(raw));
      // The typed clients rename `continue`, and the one for any API group does not.
      metadata = { _continue: page.metadata?.continue, ...page.metadata };
    } while (metadata?._continue);
  } catch (error) {
    // The snapshot that the pages come from has expired.
    if (hasCode(error, 410) && restartsLeft > 0) return listAll(list, restartsLeft - 1);
    throw error;
  }
  return { items, resourceVersion: metadata?.resourceVersion ?? '', path, query, read: (raw) => read(raw as Raw) };
}
