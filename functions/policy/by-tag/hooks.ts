// Which hooks a group is to get, and which to lose. The stack's own are never touched: CloudFormation deletes those.
import { HEARTBEAT_TIMEOUT_SECONDS, type Hook, hookName, INTERIM, type Transition } from '../../model/index.ts';
import { isStacksMetadata } from '../../state/settings.ts';

/** No update takes this long to delete a dropped group's hooks, so any that are left were copied from another group. */
const HANDOVER_MS = 3 * 3600_000;

/** Drains matter most, so their hook comes first. */
const TRANSITIONS = ['terminate', 'launch'] as const;

/** A hook to create or to change. */
type WantedHook = { readonly name: string; readonly transition: Transition; readonly metadata: string };

/** A group as it stands. */
export interface Situation {
  readonly clusterName: string;
  /** All its hooks, whoever made them. */
  readonly hooks: readonly Hook[];
  /** The stack knows it by name, or the app defines it. */
  readonly isNamed: boolean;
  /** That of the first entry that it matches, unless it is another cluster's. */
  readonly metadata?: string;
  /** For how long its hooks have been changing. */
  readonly changingMs: number;
}

/** What to do, in this order. */
export interface HookPlan {
  readonly put: readonly WantedHook[];
  /** To be deleted once nothing is open on them. */
  readonly retire: readonly Hook[];
  /**
   * What the group is after that.
   * - `settled`: it has its entry's hooks.
   * - `passing`: CloudFormation has yet to create or delete the usual two, and the interim ones stand in.
   * - `the-stacks`: its hooks are resources of the stack.
   * - `let-go`: it has none of ours.
   */
  readonly becomes: 'settled' | 'passing' | 'the-stacks' | 'let-go';
}

function isAsWanted(hook: Hook | undefined, { transition, metadata }: WantedHook): boolean {
  if (hook?.metadata !== metadata || hook.heartbeatSeconds !== HEARTBEAT_TIMEOUT_SECONDS) return false;
  return !hook.abandons && Boolean(hook.holdsTerminations) === (transition === 'terminate');
}

/** Decides about one group's hooks. */
export function planHooks({ clusterName, hooks, isNamed, metadata, changingMs }: Situation): HookPlan {
  const named = (name: string): Hook | undefined => hooks.find((hook) => hook.name === name);
  const present = (suffix: string): Hook[] =>
    TRANSITIONS.flatMap((it) => named(hookName(clusterName, it) + suffix) ?? []);
  const lacking = (suffix: string): WantedHook[] =>
    TRANSITIONS.flatMap((transition) =>
      metadata ? { name: hookName(clusterName, transition) + suffix, transition, metadata } : [],
    ).filter((wanted) => !isAsWanted(named(wanted.name), wanted));
  const [usual, interim] = [present(''), present(INTERIM)];
  const { stacks = [], own = [] } = Object.groupBy(usual, (hook) =>
    isStacksMetadata(hook.metadata) ? 'stacks' : 'own',
  );

  if (isNamed) {
    if (own.length > 0) return { put: lacking(INTERIM), retire: own, becomes: 'passing' };
    if (stacks.length < TRANSITIONS.length && interim.length > 0) return { put: [], retire: [], becomes: 'passing' };
    return { put: [], retire: interim, becomes: 'the-stacks' };
  }
  if (!metadata) return { put: [], retire: [...own, ...interim], becomes: stacks.length > 0 ? 'the-stacks' : 'let-go' };
  if (stacks.length > 0 && changingMs < HANDOVER_MS) return { put: lacking(INTERIM), retire: [], becomes: 'passing' };
  return { put: lacking(''), retire: interim, becomes: 'settled' };
}
