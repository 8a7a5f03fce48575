// Undoes what is left of ours on the groups that have lost our hooks.
import { clearNodes } from '../deployment/tidy-up.ts';
import { describeError, ROTATION_TAGS } from '../model/index.ts';
import type { Candidate } from '../policy/by-tag/visits.ts';
import { disconnect } from '../runtime/index.ts';
import { type Findings, type Run, type Task, toCluster } from './run.ts';
import { untag } from './tagging.ts';

/** The tag goes last, so that a later run repeats whatever fails. With haste there is none, and it goes regardless. */
export async function letGo(
  leavers: readonly Candidate[],
  { haste }: Task,
  run: Run,
  findings: Findings,
): Promise<void> {
  if (leavers.length === 0) return;
  const hadNodes = leavers.some(({ tag, ownership }) => tag?.proven || ownership?.is !== 'foreign');
  const clearing = hadNodes ? clearNodes(toCluster(run)) : undefined;
  const fault = await clearing?.catch((error: unknown) => describeError(error));
  if (fault) disconnect();
  for (const { group } of leavers) {
    const { name, tags } = group;
    if (fault)
      findings.uncleared.set(name, `Group ${name} has lost our hooks, and its Nodes are not cleared: ${fault}`);
    if (!fault || haste === 'all') await untag(group, run, ROTATION_TAGS.tried in tags ? [ROTATION_TAGS.tried] : []);
  }
}
