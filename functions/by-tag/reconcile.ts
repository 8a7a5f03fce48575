// One run: gives the groups that match our hooks, and takes them from those that do not.
import { putHook } from '../aws/hook-writes.ts';
import { allGroups, deleteTags, hooksOf } from '../aws/index.ts';
import { otherDrainersOn } from '../deployment/other-hooks.ts';
import { inspectCluster, readEvidence } from '../deployment/preflight.ts';
import { clearNodes } from '../deployment/tidy-up.ts';
import { describeError, HOOKS_TAG, isOurHook, ROTATION_TAGS } from '../model/index.ts';
import { type HookPlan, planHooks } from '../policy/by-tag/hooks.ts';
import {
  type Candidate,
  candidateOf,
  entryInForce,
  needsProof,
  type Selection,
  toVisit,
} from '../policy/by-tag/visits.ts';
import { ownershipByTag } from '../policy/ownership.ts';
import { abortWithin, disconnect, logger } from '../runtime/index.ts';
import { digest } from '../state/execution-names.ts';
import type { HooksTag } from '../state/hooks-tag.ts';
import { pacing } from './pace.ts';
import { type Haste, type Run, retire } from './retire.ts';
import { TAGS_PER_CALL, writeTags } from './tag-writer.ts';

/** A cluster that hangs must leave time for the groups that do not need it. */
const CLUSTER_MS = 20_000;

/** What a run found. Each text is a sentence that names its group. */
export class Findings {
  /** The groups that match, and have our hooks or are getting them. */
  readonly selected: Candidate[] = [];
  /** By group, what will stay wrong until someone acts. */
  readonly problems: Map<string, string> = new Map();
  /** By group, what keeps hooks in place that are to go. */
  readonly waits: Map<string, string> = new Map();
  /** By group, a call that failed. */
  readonly faults: Map<string, string> = new Map();
  /** The groups that have lost our hooks, and whose Nodes could not be cleared. */
  readonly uncleared: Map<string, string> = new Map();
  /** Other tools' terminate hooks, on the groups that got ours. */
  readonly otherDrainers: string[] = [];
  /** The groups for which there was no time. */
  readonly unvisited: string[] = [];
}

/** What a run is to do. */
export interface Task extends Selection {
  readonly haste: Haste;
  /** The groups that may have our hooks, though their tags do not say so. */
  readonly suspects: Set<string>;
}

/** The preflight's check, of the groups that have yet to pass it. */
async function withOwnership(candidates: Candidate[], run: Run, findings: Findings): Promise<Candidate[]> {
  const open = candidates.filter(needsProof).map(({ group }) => group);
  if (open.length === 0) return candidates;
  const visit = { ...run, signal: abortWithin(CLUSTER_MS, run.signal) };
  try {
    const evidence = await readEvidence(open, await inspectCluster(visit, true), visit);
    return candidates.map((it) =>
      needsProof(it) ? { ...it, ownership: ownershipByTag(it.group, evidence, run.now) } : it,
    );
  } catch (error) {
    disconnect();
    for (const { group } of candidates.filter((it) => needsProof(it) && !it.tag)) {
      findings.faults.set(group.name, `Group ${group.name} matches, and could not be checked: ${describeError(error)}`);
    }
    return candidates;
  }
}

function tagFor({ tag, ownership }: Candidate, hooks: HooksTag['hooks'], { clusterName }: Run): HooksTag {
  return { cluster: clusterName, proven: Boolean(tag?.proven) || ownership?.is === 'proven', hooks };
}

/** Resolves with what a group has become, unless it must wait. */
async function visit(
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
  const obstacle = await retire(name, plan.retire, { haste, areLast: plan.becomes === 'let-go' }, run);
  if (obstacle) findings.waits.set(name, `Group ${name} keeps ${plan.retire[0]?.name} for now, because ${obstacle}.`);
  return obstacle ? undefined : plan.becomes;
}

/** The tag goes last, so that a later run repeats whatever fails. With haste there is none, and it goes regardless. */
async function letGo(leavers: readonly Candidate[], { haste }: Task, run: Run, findings: Findings): Promise<void> {
  if (leavers.length === 0) return;
  const hadNodes = leavers.some(({ tag, ownership }) => tag?.proven || ownership?.is !== 'foreign');
  const clearing = hadNodes ? clearNodes({ ...run, signal: abortWithin(CLUSTER_MS, run.signal) }) : undefined;
  const fault = await clearing?.catch((error: unknown) => describeError(error));
  if (fault) disconnect();
  for (const { group } of leavers) {
    const { name, tags } = group;
    if (fault)
      findings.uncleared.set(name, `Group ${name} has lost our hooks, and its Nodes are not cleared: ${fault}`);
    const keys = [HOOKS_TAG, ...(ROTATION_TAGS.tried in tags ? [ROTATION_TAGS.tried] : [])];
    if (!fault || haste === 'all') await run.paced(() => deleteTags(name, keys, run.signal));
  }
}

/** Tags the groups that are about to get hooks, so that none ever has one that we may not answer. */
async function tagNewcomers(visits: readonly Candidate[], run: Run, findings: Findings): Promise<Candidate[]> {
  const fresh = visits.filter((it) => !it.tag && !it.isNamed && entryInForce(it));
  const faults = await writeTags(
    fresh.map((it) => [it.group.name, tagFor(it, run.now, run)]),
    run,
  );
  for (const [name, fault] of run.signal.aborted ? [] : faults) {
    findings.faults.set(
      name,
      `Group ${name} matches, and could not be given the tag ${HOOKS_TAG}: ${describeError(fault)}`,
    );
  }
  for (const it of fresh) if (!faults.has(it.group.name)) Object.assign(it, { tag: tagFor(it, run.now, run) });
  return visits.filter(({ group }) => !faults.has(group.name));
}

/** Does as much as it can before `stop` aborts. What it has begun by then has until `signal` does. */
export async function reconcile(task: Task, now: number, stop: AbortSignal, signal: AbortSignal): Promise<Findings> {
  const run: Run = { clusterName: task.clusterName, now, signal, paced: pacing(signal) };
  const findings = new Findings();
  const groups = await run.paced(() => allGroups(signal));
  const candidates = await withOwnership(
    groups.map((group) => candidateOf(group, task)),
    run,
    findings,
  );
  const visits = await tagNewcomers(toVisit(candidates, task.suspects, now), run, findings);
  for (const candidate of candidates) {
    const { group, ownership, isNamed, tag } = candidate;
    if (tag) task.suspects.add(group.name);
    if (!isNamed && entryInForce(candidate)) findings.selected.push(candidate);
    if (ownership?.is !== 'foreign') continue;
    const remedy = 'It gets no hooks. Narrow the tags of its entry, or find out why its instances do not join.';
    findings.problems.set(group.name, `Group ${group.name} matches, but ${ownership.why}. ${remedy}`);
  }

  const [settled, leavers]: [[string, HooksTag][], Candidate[]] = [[], []];
  for (const candidate of visits) {
    const { name } = candidate.group;
    if (stop.aborted) findings.unvisited.push(name);
    if (stop.aborted) continue;
    try {
      const becomes = await visit(candidate, task, run, findings);
      const { tag, entry } = candidate;
      const wanted = tagFor(candidate, digest(entry?.metadata ?? ''), run);
      if (becomes === 'settled' && (tag?.hooks !== wanted.hooks || tag.proven !== wanted.proven))
        settled.push([name, wanted]);
      if (becomes === 'the-stacks' && tag) await run.paced(() => deleteTags(name, [HOOKS_TAG], signal));
      if (becomes === 'let-go' && tag) leavers.push(candidate);
      if (becomes === 'let-go' || becomes === 'the-stacks') task.suspects.delete(name);
    } catch (error) {
      if (signal.aborted) findings.unvisited.push(name);
      else if (!/name not found/i.test(describeError(error)))
        findings.faults.set(
          name,
          `The hooks of group ${name} could not be checked or changed: ${describeError(error)}`,
        );
    }
    if (settled.length === TAGS_PER_CALL) await writeTags(settled.splice(0), run);
  }
  // A group whose tag is not brought up to date is only visited again.
  await writeTags(settled, run);
  await letGo(leavers, task, run, findings);
  return findings;
}
