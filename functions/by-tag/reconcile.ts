// One run: gives the groups that match our hooks, and takes them from those that do not.
import { allGroups } from '../aws/index.ts';
import { inspectCluster, readEvidence } from '../deployment/preflight.ts';
import { describeError, HOOKS_TAG } from '../model/index.ts';
import { type Candidate, candidateOf, entryInForce, needsProof, toVisit } from '../policy/by-tag/visits.ts';
import { ownershipByTag } from '../policy/ownership.ts';
import { disconnect } from '../runtime/index.ts';
import { digest } from '../state/execution-names.ts';
import type { HooksTag } from '../state/hooks-tag.ts';
import { letGo } from './let-go.ts';
import { pacing } from './pace.ts';
import { Findings, type Run, type Task, toCluster } from './run.ts';
import { TAGS_PER_CALL, tagFor, tagInstances, untag, writeTags } from './tagging.ts';
import { visit } from './visit.ts';

/** The preflight's check, of the groups that have yet to pass it. */
async function withOwnership(candidates: Candidate[], run: Run, findings: Findings): Promise<Candidate[]> {
  const open = candidates.filter(needsProof).map(({ group }) => group);
  if (open.length === 0) return candidates;
  const visit = toCluster(run);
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
    if (stop.aborted) {
      findings.unvisited.push(name);
      continue;
    }
    try {
      const becomes = await visit(candidate, task, run, findings);
      const { tag, entry } = candidate;
      const wanted = tagFor(candidate, digest(entry?.metadata ?? ''), run);
      if (becomes === 'settled' && (tag?.hooks !== wanted.hooks || tag.proven !== wanted.proven)) {
        await tagInstances(candidate.group, wanted, run);
        settled.push([name, wanted]);
      }
      if (becomes === 'the-stacks' && tag) await untag(candidate.group, run);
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
