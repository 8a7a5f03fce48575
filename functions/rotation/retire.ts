import { goOn, type Host, hasCapacity, type Progress } from '../policy/rotation/index.ts';
import { abortAt } from '../runtime/index.ts';
import { terminate } from './capacity.ts';
import { drainAll, progressOf } from './drains.ts';
import { countReplaced, type GroupPass, moveOn, requireRunning, stop } from './group-pass.ts';
import { observeAgain } from './observe.ts';
import { setBack } from './replacements.ts';

/** Terminations that follow a snapshot by more than this get a new one. */
const FRESH_MS = 2_000;

/** Terminates emptied instances, each only if a fresh snapshot shows it still there and `allowed` still holds. */
export async function terminateAll(
  pass: GroupPass,
  hosts: readonly Host[],
  allowed: () => boolean,
  onEach?: () => void,
): Promise<void> {
  const overtime = abortAt(pass.scope.returnBy);
  let outdated: AbortSignal | undefined;
  for (const { id } of hosts) {
    if (!outdated || outdated.aborted) {
      // The drains may have used the pass up, but a few terminations always fit.
      if (outdated && overtime.aborted) return;
      await requireRunning(pass);
      await observeAgain(pass);
      outdated = AbortSignal.timeout(FRESH_MS);
    }
    if (!allowed()) return;
    if (!pass.work.leaving.some((leaver) => leaver.id === id)) continue;
    await terminate(pass, id);
    onEach?.();
  }
}

/** Drains the batch's old nodes, and terminates each as soon as it is empty. */
export async function retire(pass: GroupPass): Promise<Progress> {
  const { rotation, work } = pass;
  if (work.leaving.length === 0) {
    moveOn(pass, 'done');
    return goOn(`Batch ${work.batches} of group ${work.group} is done.`);
  }
  const mayGoOn = (): boolean => hasCapacity(work, pass.snapshot);
  if (!mayGoOn()) return setBack(pass);
  const round = await drainAll(pass);
  await terminateAll(pass, round.empty, mayGoOn, () => countReplaced(rotation, 1));

  const blocked = round.blocked.find(({ id }) => work.leaving.some((leaver) => leaver.id === id));
  if (blocked)
    return stop(pass, `${blocked.why} A rotation overrides nothing: clear what blocks it, or raise drain.timeout.`);
  if (work.phase === 'drain' && work.leaving.length === 0) moveOn(pass, 'done');
  return progressOf(round);
}
