// The preflight's warning about other tools' terminate hooks. Running beside one can be right, so it never fails.
import { hooksOf } from '../aws/index.ts';
import { clip, describeError, type GuardProperties, type Hook, isOurHook, listSome } from '../model/index.ts';
import { isNamed, logger, managedGroups } from '../runtime/index.ts';

const PATIENCE_MS = 45_000;
/** CloudFormation takes a reply of 4,096 bytes. */
const LONGEST_WARNING = 1200;
/** EKS's own, on a managed node group. EKS answers no other. */
const EKS_HOOK = 'Terminate-LC-Hook';

const ADVICE =
  'A tool whose EventBridge rule matches every hook completes ours too, and a hook that ends in ABANDON cuts our drain ' +
  'off. Either releases the instance while pods run. Limit that rule to its own LifecycleHookName and make the default ' +
  'CONTINUE, or remove the tool and its hook: see "Moving over" in docs/other-tools.md.';

function isOtherDrainer({ name, holdsTerminations, abandons }: Hook, clusterName: string): boolean {
  if (!holdsTerminations || isOurHook(name, clusterName)) return false;
  return name !== EKS_HOOK || Boolean(abandons);
}

function describeHook({ name, abandons, heartbeatSeconds }: Hook, group: string): string {
  const timeout = abandons ? ` (its default of ABANDON applies after ${heartbeatSeconds} s)` : '';
  return `${name} on group ${group}${timeout}`;
}

/** Logs a warning for each such hook among a group's, and describes them. */
export function otherDrainersOn(group: string, hooks: readonly Hook[], clusterName: string): string[] {
  return hooks
    .filter((hook) => isOtherDrainer(hook, clusterName))
    .map((hook) => {
      const what = describeHook(hook, group);
      logger.warn(`Another tool has the terminate hook ${what}. ${ADVICE}`, { group, hook: hook.name });
      return what;
    });
}

/** Those descriptions with the remedy, for an output of the stack, if there are any. */
export function sentenceOnOtherDrainers(found: readonly string[]): string | false {
  return found.length > 0 && `Other tools have terminate hooks: ${clip(listSome(found), LONGEST_WARNING)}. ${ADVICE}`;
}

/** Looks for such hooks on the managed groups, and gives them in a few sentences. */
export async function warnOfOtherHooks(properties: GuardProperties, within: AbortSignal): Promise<string> {
  const { ClusterName, Groups = [], AppGroups = '0' } = properties;
  const signal = AbortSignal.any([within, AbortSignal.timeout(PATIENCE_MS)]);
  const unread: string[] = [];
  const orNone = <T>(what: string, reading: Promise<T[]>): Promise<T[]> =>
    reading.catch((error: unknown) => {
      logger.warn(`Could not look for other tools' hooks on ${what}`, { reason: describeError(error) });
      unread.push(what);
      return [];
    });

  const inApp = Number(AppGroups) > 0 ? await orNone("the app's groups", managedGroups(signal)) : [];
  const found: string[] = [];
  for (const group of new Set([...Groups, ...inApp.filter(isNamed).map(({ name }) => name)])) {
    found.push(...otherDrainersOn(group, await orNone(`group ${group}`, hooksOf(group, signal)), ClusterName));
  }
  const sentences = [
    sentenceOnOtherDrainers(found),
    unread.length > 0 && `Could not look for other tools' hooks on ${listSome(unread)}.`,
  ];
  return sentences.filter(Boolean).join(' ') || 'None';
}
