// Brings one group's hooks to what the policy plans.
import { putHook } from '../aws/hook-writes.ts';
import { hooksOf } from '../aws/index.ts';
import { otherDrainersOn } from '../deployment/other-hooks.ts';
import { isOurHook } from '../model/index.ts';
import { type HookPlan, planHooks } from '../policy/by-tag/hooks.ts';
import { type Candidate, entryInForce } from '../policy/by-tag/visits.ts';
import { logger } from '../runtime/index.ts';
import { retire } from './retire.ts';
import type { Findings, Run, Task } from './run.ts';
import { tagFor, writeTags } from './tagging.ts';

/** Resolves with what a group has become, unless it must wait. */
export async function visit(
  candidate: Candidate,
  task: Task,
  run: Run,
  findings: Findings,
): Promise<HookPlan['becomes'] | undefined> {
  const { clusterName, paced, signal, now } = run;
  const { group, isNamed, tag, entry, ownership } = candidate;
  const { name } = group;
  const hooks = await paced(() => hooksOf(name, signal));
  const hasHooks = hooks.some((hook) => isOurHook(hook.name, clusterName));
  const metadata = entryInForce(candidate, hasHooks)?.metadata;
  const since = typeof tag?.hooks === 'number' ? tag.hooks : now;
  const plan = planHooks({ clusterName, hooks, isNamed, metadata, changingMs: now - since });
  const isForeign = ownership?.is === 'foreign';

  // Our rights on a group that does not match go by the tag alone. Another cluster's tag on one that does must stay.
  const needsTag = plan.becomes === 'passing' || (plan.put.length + plan.retire.length > 0 && !(isForeign && entry));
  if (needsTag && tag?.hooks !== since) {
    const [fault] = (await writeTags([[name, tagFor(candidate, since, run)]], run)).values();
    if (fault) throw fault;
    Object.assign(candidate, { tag: tagFor(candidate, since, run) });
  }
  for (const hook of plan.put) {
    await paced(() => putHook(name, hook, signal));
    logger.info('Put a hook', { group: name, hook: hook.name });
  }
  if (plan.put.length > 0) findings.otherDrainers.push(...otherDrainersOn(name, hooks, clusterName));
  if (plan.retire.length === 0) return plan.becomes;
  const haste = isForeign ? 'launches' : task.haste;
  const areGone = await retire(name, plan.retire, { haste, areLast: plan.becomes === 'let-go' }, run, findings);
  return areGone ? plan.becomes : undefined;
}
