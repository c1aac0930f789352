import type { Db } from "../db/db.ts";

/** The first two, which is enough to tell whether `start` is unique. */
export async function idsStartingWith(
  db: Db,
  workspaceId: string,
  start: string,
): Promise<string[]> {
  const rows = await db.query<{ id: string }>(
    "select id from scorecards where workspace_id = $1 and starts_with(id::text, $2) order by id limit 2",
    [workspaceId, start.toLowerCase()],
  );
  return rows.map(({ id }) => id);
}
