import type { Cloud } from '../aws/cloud.ts';
import { askCustomResource, type CustomRequest } from './custom-resource.ts';
import { resolveIntrinsics } from './intrinsics.ts';
import { type Attributes, CREATORS } from './resources.ts';
import type { Assembly, Resource } from './synthesize.ts';

function dependenciesOf({ Properties, DependsOn = [] }: Resource): string[] {
  const ids = [DependsOn].flat();
  resolveIntrinsics(Properties, (id) => {
    ids.push(id);
    return '';
  });
  return ids;
}

/** Creates a template's resources in the stand-in, each after those that it depends on. */
export async function deploy({ template, directory }: Assembly, cloud: Cloud): Promise<void> {
  const created = new Map<string, Attributes>();
  const lookUp = (id: string, attribute: string): string => {
    const value = created.get(id)?.[attribute];
    if (value === undefined) throw new Error(`The testbed does not know ${id}.${attribute}`);
    return value;
  };

  async function create(id: string, { Type, Properties }: Resource): Promise<Attributes> {
    const properties = resolveIntrinsics(Properties, lookUp);
    if (Type.startsWith('Custom::')) {
      const ResourceProperties = properties as CustomRequest['ResourceProperties'];
      const request = { RequestType: 'Create', ResourceType: Type, LogicalResourceId: id, ResourceProperties } as const;
      return { Ref: await askCustomResource(cloud.lambda, request) };
    }
    const creator = CREATORS[Type];
    if (!creator) throw new Error(`The testbed cannot deploy ${id}, which is an ${Type}`);
    return creator(properties as never, { id, cloud, directory });
  }

  const pending = new Map(Object.entries(template.Resources));
  while (pending.size > 0) {
    const next = [...pending].find(([, resource]) => dependenciesOf(resource).every((id) => created.has(id)));
    if (!next)
      throw new Error(`These resources depend on one another, or on nothing: ${[...pending.keys()].join(', ')}`);
    created.set(next[0], await create(...next));
    pending.delete(next[0]);
  }
}
