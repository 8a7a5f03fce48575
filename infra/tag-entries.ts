// The entries of `groups` that have tags. Their hooks are made at run time, so all about them travels beside the code.
import { Token } from 'aws-cdk-lib';
import type { Settings, TagEntry } from '../functions/contract.ts';
import { metadataProblem } from './config/contradictions.ts';
import { InputError } from './config/input-error.ts';
import type { CheckedProps } from './config/schema.ts';
import { reversesReplaceFirstOf } from './drain-file.ts';
import type { ManagedGroup } from './responder.ts';
import { settingsKeyOf } from './rotation-settings.ts';
import { hookMetadata, withOptions } from './settings.ts';

/** An entry as the functions read it, and as the group that it stands for in the other settings. */
type Selected = { readonly entry: TagEntry; readonly group: ManagedGroup };

/** Those entries, in order. */
export function tagEntriesOf(config: CheckedProps, defaults: Settings): Selected[] {
  return (config.groups ?? []).flatMap(({ tags, ...options }, index) => {
    if (!tags) return [];
    const settings = withOptions(defaults, options);
    const metadata = hookMetadata(settings, true);
    const problem = Token.isUnresolved(metadata)
      ? 'with tags, launch must be known at synth, and has a token'
      : metadataProblem(metadata);
    if (problem) throw InputError.listing(`groups[${index}]`, [problem]);
    // A drain in flight keeps the key, so it must not change with the entry's place.
    const key = `tags ${JSON.stringify(Object.entries(tags).sort())}`;
    const reversesReplaceFirst = reversesReplaceFirstOf(config, options);
    const group = { key, tags, settings, rotation: options.rotation, reversesReplaceFirst };
    return { entry: { tags, key: settingsKeyOf(group), metadata }, group };
  });
}
