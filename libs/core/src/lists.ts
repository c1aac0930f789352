/** Cuts `items` into runs of at most `limit` in size. One that is larger makes a run by itself. */
export function batchesWithin<T>(
  items: readonly T[],
  limit: number,
  sizeOf: (item: T, index: number) => number,
): T[][] {
  const batches: T[][] = [];
  let room = -1;
  for (const [index, item] of items.entries()) {
    const size = sizeOf(item, index);
    if (size > room) {
      batches.push([]);
      room = limit;
    }
    batches.at(-1)?.push(item);
    room -= size;
  }
  return batches;
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
