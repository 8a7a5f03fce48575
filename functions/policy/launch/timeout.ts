// What becomes of a launch that still lacks something when its time is up.
import { liveliest, waitingUntil } from '../../model/index.ts';
import { cutoffOf } from '../deadlines.ts';
import { extensionOf, historySince, mayBeExtended } from './extension.ts';
import { act, end, type Launch, unverified } from './launch.ts';
import type { Lack, LaunchDecision, LaunchSnapshot } from './types.ts';

/** Waits for what is lacking until launch.timeout. Then it abandons only an instance that is shown to be at fault. */
export function whileLacking(lack: Lack, launch: Launch, seen: LaunchSnapshot, now: number): LaunchDecision {
  const { what, nodeIsReady, polled } = lack;
  const { history, recheck, managed } = seen;
  if (now < cutoffOf(launch)) return { result: waitingUntil(what, cutoffOf(launch), { polled }) };
  if (mayBeExtended(launch)) {
    if (!history) return act({ do: 'read-history', since: historySince(launch) });
    const extension = extensionOf(launch, history.activities);
    if (extension) return act({ do: 'extend', extension });
  }
  const limit = launch.state.extendedSeconds ? 'The extended launch.timeout' : 'launch.timeout';
  if (nodeIsReady) {
    return end('degraded', `${limit} passed while waiting for ${what}. The Node is Ready, so it enters service.`);
  }
  // A watch can stall without an error, so nothing is abandoned on its word.
  if (!recheck) return act({ do: 'recheck', lacked: what });

  const passed = `passed while waiting for ${recheck.lacked}`;
  const spare = (doubt: string): LaunchDecision => ({ result: unverified(`launch.timeout ${passed}, and ${doubt}`) });
  if (liveliest(recheck.nodes, launch.instanceId)?.ready) return spare('its Ready condition may be an old one');
  if (launch.state.gap) return spare(launch.state.gap);
  if (history?.fault !== undefined) return spare(`we could not learn whether it is due more time (${history.fault})`);
  if (!managed) return act({ do: 'read-managed' });
  if (seen.doubted && ![launch.instanceId, ...seen.doubted].some((id) => liveliest(recheck.nodes, id))) {
    return spare(`nothing shows that group ${launch.group} is this cluster's`);
  }
  const others = new Set<string | undefined>(managed.filter((id) => id !== launch.instanceId));
  const clusterWorks = recheck.nodes.some(({ ready, instanceId }) => ready && others.has(instanceId));
  if (!clusterWorks) return spare('no other managed instance is a Ready Node');
  const remedy = 'Check its image, user data and console output.';
  return end('not-ready', `${limit} ${passed}, so the instance is abandoned. ${remedy}`);
}
