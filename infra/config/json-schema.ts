import { z } from 'zod';
import { groupName } from './names.ts';
import { configSchema, group } from './schema.ts';
import { namespaces } from './workloads.ts';

/** The config file's JSON Schema. It describes the clean form of each value, and no rule between keys. */
export function configJsonSchema(): object {
  const { $schema, ...rules } = z.toJSONSchema(configSchema, {
    io: 'input',
    target: 'draft-7',
    override({ zodSchema, jsonSchema }) {
      if (zodSchema !== (group as unknown) && zodSchema !== (namespaces as unknown)) return;
      const block = { ...jsonSchema };
      for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
      // Each may be a name alone.
      const { $schema: _dialect, ...name } = z.toJSONSchema(groupName, { io: 'input', target: 'draft-7' });
      const entryWith = (key: string, ...without: string[]) => ({
        ...block,
        properties: Object.fromEntries(Object.entries(block.properties ?? {}).filter(([it]) => !without.includes(it))),
        required: [key],
      });
      jsonSchema.anyOf = block.items
        ? [block.items as z.core.JSONSchema.BaseSchema, block]
        : [name, entryWith('name', 'tags'), entryWith('tags', 'name', 'warmPool')];
    },
  });
  return { $schema, title: 'The config file of eks-node-lifecycle', ...rules };
}
