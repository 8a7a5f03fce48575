// Reads and edits a manifest that the API server has not checked yet, so any part of it may have the wrong shape.
import type { Manifest } from '../../scenario/manifests.ts';

/** The keys that lead to a field. For `without`, `*` stands for each item of a list. */
export type Path = readonly string[];

const isTree = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** The value of a field, if it is there. */
export function field(value: unknown, ...path: Path): unknown {
  return path.reduce((parent, key) => (isTree(parent) ? parent[key] : undefined), value);
}

/** The items of a field, or none if it is no list. */
export function items(value: unknown, ...path: Path): unknown[] {
  const found = field(value, ...path);
  return Array.isArray(found) ? found : [];
}

function omit(value: unknown, [key = '', ...rest]: Path): unknown {
  if (Array.isArray(value)) return key === '*' ? value.map((item) => omit(item, rest)) : value;
  if (!isTree(value) || !(key in value)) return value;
  const { [key]: child, ...others } = value;
  return rest.length > 0 ? { ...others, [key]: omit(child, rest) } : others;
}

/** A copy that lacks some fields. */
export function without(manifest: Manifest, paths: readonly Path[]): Manifest {
  return paths.reduce<unknown>(omit, manifest) as Manifest;
}
