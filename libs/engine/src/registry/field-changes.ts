import { canonicalJson, formatPath, isRecord } from "@scorecast/core";

/** `from` is null for what was added, and `to` for what was removed. */
export interface FieldChange {
  path: string;
  from: unknown;
  to: unknown;
}

export function fieldChanges(from: unknown, to: unknown, path: PropertyKey[] = []): FieldChange[] {
  if (canonicalJson(from) === canonicalJson(to)) return [];
  if (Array.isArray(from) && Array.isArray(to)) return listChanges(from, to, path);
  if (!isRecord(from) || !isRecord(to))
    return [{ path: formatPath(path), from: from ?? null, to: to ?? null }];
  const [before, after] = [new Map(Object.entries(from)), new Map(Object.entries(to))];
  const keys = new Set([...before.keys(), ...after.keys()]);
  return [...keys].flatMap((key) => fieldChanges(before.get(key), after.get(key), [...path, key]));
}

const nameOf = (item: unknown) => (isRecord(item) ? (item.id ?? item.label ?? item.name) : null);

/** A removed item has its old place in the path, and any other its new one. */
function listChanges(from: unknown[], to: unknown[], path: PropertyKey[]): FieldChange[] {
  const origins = originsOf(from, to);
  const kept = origins.filter((origin) => origin >= 0);
  const moved = kept.some((origin, place) => origin < (kept[place - 1] ?? 0));
  const outline = (list: unknown[]) => list.map((item) => nameOf(item) ?? item);
  const stays = new Set(kept);
  return [
    ...from.flatMap((item, at) =>
      stays.has(at) ? [] : fieldChanges(item, undefined, [...path, at]),
    ),
    ...origins.flatMap((origin, at) => fieldChanges(from[origin], to[at], [...path, at])),
    ...(moved ? [{ path: formatPath(path), from: outline(from), to: outline(to) }] : []),
  ];
}

/** Where each item of `to` was in `from`, or -1. It is known by its name, or else by its content. */
function originsOf(from: unknown[], to: unknown[]): number[] {
  const keyOf = (item: unknown) => canonicalJson(nameOf(item) ?? [item]);
  const places = new Map<string, number[]>(from.map((item) => [keyOf(item), []]));
  for (const [at, item] of from.entries()) places.get(keyOf(item))?.push(at);
  const origins = to.map((item) => places.get(keyOf(item))?.shift() ?? -1);
  const free = new Set([...places.values()].flat());
  // An item without a name that stands where another went is that one, edited.
  for (const [at, item] of to.entries()) {
    const next = (origins[at - 1] ?? -1) + 1;
    if (origins[at] === -1 && nameOf(item) == null && free.delete(next)) origins[at] = next;
  }
  return origins;
}
