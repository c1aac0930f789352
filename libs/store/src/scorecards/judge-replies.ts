import type { Db } from "../db/db.ts";

/** Replies are kept as JSON text, which holds any character. */
export async function findReplies(
  db: Db,
  workspaceId: string,
  keys: readonly string[],
): Promise<Map<string, string>> {
  const rows = await db.query<{ key: string; reply: string }>(
    `select wanted.key, found.reply from unnest($2::text[]) as wanted (key)
     cross join lateral (
       select reply from judge_replies where workspace_id = $1 and key = wanted.key limit 1) as found`,
    [workspaceId, keys],
  );
  return new Map(rows.map(({ key, reply }) => [key, JSON.parse(reply) as string]));
}

export async function insertReplies(
  db: Db,
  workspaceId: string,
  replies: ReadonlyMap<string, string>,
): Promise<void> {
  if (replies.size === 0) return;
  // In key order, so that two runs which store the same replies cannot deadlock.
  await db.query(
    `insert into judge_replies (workspace_id, key, reply)
     select $1, * from unnest($2::text[], string_to_array($3, e'\\n')) order by 2
     on conflict (workspace_id, key) do update set reply = excluded.reply, created_at = now()`,
    [
      workspaceId,
      [...replies.keys()],
      [...replies.values()].map((reply) => JSON.stringify(reply)).join("\n"),
    ],
  );
}

export async function deleteRepliesOlderThan(db: Db, days: number): Promise<void> {
  await db.query("delete from judge_replies where created_at < now() - $1 * interval '1 day'", [
    days,
  ]);
}
