import { setTimeout as sleep } from 'node:timers/promises';
import { noted, type Result } from '../model/index.ts';
import type { Wait } from '../policy/deadlines.ts';
import { NO_RIGHT_TO_DELETE } from '../policy/warm-nodes.ts';
import { amendState } from './heartbeat.ts';
import type { Scope } from './pass.ts';
import { warnOf } from './telemetry.ts';

/** The completion waits for the answer, and can do without it. */
const REVIEW_MS = 1_000;

/** As an instance leaves for the warm pool, has its report say so if its Node cannot be deleted. The sweeper has no report. */
export async function noteIfNodeWillStay(wait: Wait, result: Result, { cluster }: Scope): Promise<void> {
  if (!('outcome' in result) || !wait.state.node || ['stale', 'node-lost', 'retained'].includes(result.outcome)) return;
  const timer = new AbortController();
  const review = cluster.mayDeleteNodes().catch((error: unknown) => warnOf('Could not check our rights', error));
  const allowed = await Promise.race([review, sleep(REVIEW_MS, undefined, timer)]);
  timer.abort();
  if (allowed === false) amendState(wait, { warnings: noted(wait.state.warnings, [NO_RIGHT_TO_DELETE]) });
}
