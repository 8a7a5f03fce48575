import type { Drain } from '../policy/drain/index.ts';
import type { Scope } from '../runtime/index.ts';
import type { Observer } from './observer.ts';

/** What an action works with. `now` is the time of its decision. */
export type Context = Scope & { readonly drain: Drain; readonly observer: Observer; readonly now: number };
