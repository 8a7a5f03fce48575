import pMap from 'p-map';
import { type Group, managedNames } from '../aws/groups.ts';
import { hooksOf, ourHookNames } from '../aws/lifecycle-action.ts';
import { ENV } from '../contract.ts';
import { environment } from '../environment.ts';
import { Cluster } from '../kubernetes/cluster.ts';
import { connect, disconnect } from '../kubernetes/connection.ts';
import { missingRights } from '../kubernetes/rights.ts';
import { logger } from '../logger.ts';
import { measure } from '../metrics.ts';
import { describeError } from '../text.ts';
import { undoLeftovers } from './leftovers.ts';

/** A little under 5 minutes. The check costs a call for each group and each right, and its alarm needs no more. */
const INTERVAL_MS = 290_000;
const CONCURRENT_GROUPS = 2;

let checkedAt = 0;

async function missingHooks({ name: group }: Group, clusterName: string, signal: AbortSignal): Promise<string[]> {
  const names = (await hooksOf(group, signal)).map(({ name }) => name);
  const ours = ourHookNames(clusterName);
  return ours.filter((name) => !names.includes(name)).map((name) => `Group ${group} lacks the hook ${name}.`);
}

async function clusterProblems(groups: readonly Group[], clusterName: string, signal: AbortSignal): Promise<string[]> {
  try {
    const config = await connect(clusterName, signal);
    if (!config) return [`Cluster ${clusterName} does not exist.`];
    const missing = await missingRights(config);
    if (missing.length > 0) return [`Our ClusterRole lacks these rights: ${missing.join(', ')}.`];
    await undoLeftovers(groups, new Cluster(config));
    return [];
  } catch (error) {
    await disconnect();
    return [`The cluster did not answer: ${describeError(error)}`];
  }
}

/** Every few minutes, looks for whatever would break the next drain, so that the alarm comes first. */
export async function checkSetup(groups: readonly Group[], signal: AbortSignal): Promise<void> {
  if (Date.now() - checkedAt < INTERVAL_MS) return;
  checkedAt = Date.now();
  const clusterName = environment(ENV.clusterName);
  const absent = managedNames().filter((name) => !groups.some((group) => group.name === name));
  const found = await Promise.all([
    absent.map((name) => `Group ${name} does not exist.`),
    pMap(groups, (group) => missingHooks(group, clusterName, signal), { concurrency: CONCURRENT_GROUPS }),
    clusterProblems(groups, clusterName, signal),
  ]);
  const problems = found.flat(2);
  for (const problem of problems) logger.error('The set-up is broken', { problem });
  measure('SetupProblems', problems.length);
}
