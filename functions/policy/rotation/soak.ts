// The wait between batches, in which the workloads that have moved must stay Ready.
import { formatTime, listSome, nameOf, type Pod } from '../../model/index.ts';
import type { Work } from '../../state/rotation.ts';
import { awaitWorkloads, type Counted, type Judgement } from './judgement.ts';
import { type Progress, poll } from './phases.ts';
import { neededBy } from './tracking.ts';
import { serves, workloadsIn } from './workloads.ts';

/** A rollout or a Spot interruption takes a pod now and then. This many times in one soak is no coincidence. */
const MOST_DIPS = 3;

type Soak = NonNullable<Work['soak']>;

/** With neither a wait nor a stop, the soak is over. */
type Soaked = { readonly soak?: Soak; readonly wait?: Progress; readonly stop?: string };

/** The batch's workloads that have not had their Ready pods all the time since a moment, and the pods of theirs that have failed. */
function dipsSince(since: number, work: Work, census: Counted): { names: string[]; failed: Pod[] } {
  const { named } = workloadsIn(census);
  const hasTurned = ({ createdAt, readyChangedAt = 0, graceEndsAt }: Pod): boolean =>
    createdAt < since - 1000 && readyChangedAt > since && graceEndsAt === undefined;
  const dipped = Object.entries(work.moved ?? {})
    .filter(([, { earlier }]) => !earlier)
    .flatMap(([name, moved]) => {
      const workload = named(name);
      return workload.pods.filter((pod) => serves(pod) && !hasTurned(pod)).length < neededBy(workload, moved)
        ? workload
        : [];
    });
  const failed = dipped.flatMap(({ pods }) => pods.filter((pod) => hasTurned(pod) && !pod.ready));
  return { names: dipped.map(({ name }) => name), failed };
}

/** A pod that stops being Ready stops the rotation. After any other dip the soak begins again, once the workload is back. */
export function decideSoak(work: Work, soak: Soak, seconds: number, census: Counted, judged: Judgement): Soaked {
  const { at } = census;
  const { names, failed } = dipsSince(soak.since ?? at, work, census);
  const during = `during the soak after batch ${work.batches}`;
  const remedy = 'See what ails it on the new nodes.';
  const pods = listSome(failed.map(nameOf));
  if (pods) return { stop: `${listSome(names)} did not stay Ready ${during}: ${pods} stopped being Ready. ${remedy}` };
  if (judged.overdue) return { stop: judged.overdue };

  const dips = soak.dips + Number(names.length > 0 && soak.since !== undefined);
  if (dips >= MOST_DIPS) return { stop: `${listSome(names)} lost a Ready pod ${dips} times ${during}. ${remedy}` };
  const wait = awaitWorkloads(judged);
  if (wait) return { soak: { dips }, wait };
  const since = names.length > 0 ? at : (soak.since ?? at);
  const until = since + seconds * 1000;
  const what = `the soak after batch ${work.batches} of group ${work.group}, until ${formatTime(until)}`;
  return at < until ? { soak: { since, dips }, wait: poll(what, since, until) } : {};
}
