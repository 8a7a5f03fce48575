// One thread of `npm run model`. It searches its batches in turn, and answers with the first finding.
import { parentPort, workerData } from 'node:worker_threads';
import { type Found, search } from './search.ts';

/** Some runs, and how many come before them. */
export type Batch = { readonly seed: number; readonly before: number; readonly runs: number };

async function searchAll(batches: readonly Batch[]): Promise<Found | undefined> {
  for (const { seed, before, runs } of batches) {
    const found = await search(seed, runs);
    if (found) return { ...found, runs: before + found.runs };
  }
  return undefined;
}

parentPort?.postMessage(await searchAll(workerData));
