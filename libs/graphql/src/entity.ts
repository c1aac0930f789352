import { createContextCache, type ObjectRef } from "@pothos/core";
import { type RequiredRole, requireRole } from "@scorecast/engine";
import DataLoader from "dataloader";
import { builder, type Context, type Types } from "./builder.ts";

/**
 * Gathers the keys that one step of a query asks for into one call, which answers in their order.
 * Nothing is remembered, so a later mutation or update in the same context reads afresh.
 */
export function batched<Key, Value>(
  load: (keys: readonly Key[], context: Context) => Promise<Value[]>,
): (key: Key, context: Context) => Promise<Value> {
  const loaderOf = createContextCache(
    (context: Context) =>
      new DataLoader<Key, Value>((keys) => load(keys, context), { cache: false }),
  );
  return (key, context) => loaderOf(context).load(key);
}

/** The same, and an object whose fields ask for it several times is loaded once. */
export function batchedOnce<Key extends object, Value>(
  load: (keys: readonly Key[], context: Context) => Promise<Value[]>,
): (key: Key, context: Context) => Promise<Value> {
  return batched(async (wanted, context) => {
    const distinct = [...new Set(wanted)];
    const values = await load(distinct, context);
    const byKey = new Map(distinct.map((key, index) => [key, values[index]]));
    return wanted.map((key) => byKey.get(key) as Value);
  });
}

interface EntityOptions<Shape> {
  role: RequiredRole;
  /** Those of the ids that the actor's workspace has, in any order. */
  load(ids: readonly string[], context: Context): Promise<Shape[]>;
  idOf(row: Shape): string;
}

/** Makes a type a federation entity with `@key(fields: "id")`. Returns its batched loader. */
export function entity<Resolve, Shape>(
  ref: ObjectRef<Types, Resolve, Shape>,
  { role, load, idOf }: EntityOptions<Shape>,
): (id: string, context: Context) => Promise<Shape | null> {
  const loadOne = batched(async (ids: readonly string[], context) => {
    requireRole(context.actor, role);
    const rows = new Map((await load([...new Set(ids)], context)).map((row) => [idOf(row), row]));
    return ids.map((id) => rows.get(id) ?? null);
  });
  builder.asEntity(ref as ObjectRef<Types, unknown>, {
    key: builder.selection<{ id: string }>("id"),
    resolveReference: ({ id }, context) => loadOne(String(id), context),
  });
  ref.updateConfig((config) => ({ ...config, extensions: { ...config.extensions, role } }));
  return loadOne;
}
