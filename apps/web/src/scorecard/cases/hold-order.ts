/** The rows from `skip` on, of a list of `count`. */
export interface RowWindow<Row> {
  skip: number;
  rows: readonly Row[];
  count: number;
}

/**
 * `fresh`, but with every row of `shown` that it overlaps left in its place and brought up to date.
 * Rows that would have pushed those aside go around them. It is `fresh` itself when none would move.
 */
export function holdOrder<Row extends { id: string }>(
  shown: RowWindow<Row>,
  fresh: RowWindow<Row>,
): RowWindow<Row> {
  const before = Math.max(0, shown.skip - fresh.skip);
  const start = Math.max(0, fresh.skip - shown.skip);
  const kept = shown.rows.slice(start, start + Math.max(0, fresh.rows.length - before));
  if (kept.every((row, place) => fresh.rows[before + place]?.id === row.id)) return fresh;

  const others = new Map(fresh.rows.map((row) => [row.id, row]));
  const updated = kept.map((row) => others.get(row.id) ?? row);
  for (const { id } of kept) others.delete(id);
  const around = [...others.values()];
  const rows = [...around.slice(0, before), ...updated, ...around.slice(before)];
  return { ...fresh, rows: rows.slice(0, fresh.rows.length) };
}
