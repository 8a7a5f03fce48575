import type { Cluster } from '../kubernetes/cluster.ts';
import { nameOf, type Pod } from '../kubernetes/objects.ts';
import { countPods, formatTime, listSome } from '../text.ts';
import { type Drain, type Finding, remember, type Waiting } from './drain.ts';
import { Evictor } from './evictor.ts';
import { judgePod, judgeRefusal } from './judge-pod.ts';
import { cutoffOf, signalBy, watchUntil } from './timing.ts';

/** No watch shows that an admission webhook has changed its mind, so after this much quiet a new pass asks again. */
const REFUSED_RETRY_MS = 5_000;

/** The pods that still keep the drain open. */
interface Remaining {
  readonly stopping: { readonly pod: Pod; readonly graceEndsAt: number; readonly until: number }[];
  readonly unsignalled: Pod[];
}

function survey(pods: Iterable<Pod>, evictor: Evictor, drain: Drain): Remaining {
  const now = Date.now();
  const remaining: Remaining = { stopping: [], unsignalled: [] };
  for (const listed of pods) {
    const pod = evictor.current(listed);
    const verdict = judgePod(pod, drain, now);
    if (verdict.do === 'evict') remaining.unsignalled.push(pod);
    else if (verdict.do === 'wait') remaining.stopping.push({ pod, ...verdict });
    else if (verdict.note) remember(drain.memory.notes, verdict.note);
  }
  drain.memory.graceEndsAt = Math.max(0, ...remaining.stopping.map(({ graceEndsAt }) => graceEndsAt));
  return remaining;
}

function describeWait({ stopping, unsignalled }: Remaining, evictor: Evictor, drain: Drain): Waiting {
  const now = Date.now();
  const parts: string[] = [];
  const limits = unsignalled.map((pod) => {
    const verdict = judgeRefusal(pod, drain, now);
    return verdict.do === 'honour' ? verdict.until : signalBy(pod, drain);
  });
  if (stopping.length > 0) {
    const until = formatTime(Math.min(drain.memory.graceEndsAt ?? 0, cutoffOf(drain)));
    const names = listSome(stopping.map(({ pod }) => nameOf(pod)));
    parts.push(`${countPods(stopping.length)} to stop (${names}), until ${until}`);
  }
  if (unsignalled.length > 0) {
    const blocked = unsignalled.map((pod) => `${nameOf(pod)}, ${evictor.refusalOf(pod) ?? 'to be tried again'}`);
    const until = formatTime(Math.min(...limits));
    parts.push(`${countPods(unsignalled.length)} that cannot be evicted yet (${listSome(blocked)}), until ${until}`);
  }
  return {
    waitingFor: parts.join(', and for '),
    lookAgainBy: Math.min(...limits, ...stopping.map(({ until }) => until)),
  };
}

/** Evicts a cordoned Node's pods, and watches them while progress is expected, but no later than `returnBy`. */
export async function emptyNode(nodeName: string, drain: Drain, cluster: Cluster, returnBy: number): Promise<Finding> {
  const watcher = cluster.watcher();
  try {
    const pods = watcher.follow(await cluster.podsOn(nodeName));
    const evictor = new Evictor(drain, cluster, watcher);
    for (;;) {
      await evictor.signal(survey(pods.values(), evictor, drain).unsignalled);
      const remaining = survey(pods.values(), evictor, drain);
      if (remaining.stopping.length + remaining.unsignalled.length === 0) {
        return {
          outcome: 'drained',
          message: `Node ${nodeName} was drained: ${countPods(drain.memory.evicted)} evicted.`,
        };
      }
      const wait = describeWait(remaining, evictor, drain);
      const retryAt = remaining.unsignalled.length > 0 ? Date.now() + REFUSED_RETRY_MS : returnBy;
      const until = Math.min(watchUntil(drain, evictor.lastSignalAt), wait.lookAgainBy, retryAt, returnBy);
      if (!(await watcher.waitForChange(until))) return wait;
    }
  } finally {
    watcher.close();
  }
}
