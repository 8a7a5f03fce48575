// What stored formats are made of. Executions outlive deployments, so a new field must be optional or have a default.
import * as z from 'zod/mini';

/** A number that may be absent: a time in epoch milliseconds, unless its name gives a unit. */
export const time = z.optional(z.number());
export const flag = z.optional(z.boolean());
export const text = z.optional(z.string());
export const count = z._default(z.number(), 0);
export const strings = z._default(z.array(z.string()), () => []);

/** An object that keeps the keys that it does not know, so that a rollback loses nothing of a later release's. */
export function stored<Shape extends z.core.$ZodShape>(shape: Shape): z.ZodMiniObject<Shape> {
  return z.looseObject(shape) as z.ZodMiniObject as z.ZodMiniObject<Shape>;
}

/** An object whose fields have other keys in storage. `z.encode` gives them back. */
export function storedAs<T>(keys: Record<string, string>, schema: z.ZodMiniType<T>): z.ZodMiniType<T> {
  const rename = (pairs: [string, string][]) => (value: unknown) => {
    const names = new Map(pairs);
    return Object.fromEntries(Object.entries(value as object).map(([key, field]) => [names.get(key) ?? key, field]));
  };
  const pairs = Object.entries(keys);
  return z.codec(z.looseObject({}), schema, { decode: rename(pairs.map(([a, b]) => [b, a])), encode: rename(pairs) });
}

/** JSON that has a schema, or undefined for anything else. */
export function parseJson<T>(schema: z.ZodMiniType<T>, json: string | null | undefined): T | undefined {
  try {
    return json ? schema.parse(JSON.parse(json)) : undefined;
  } catch {
    return undefined;
  }
}
