import type { Db } from "../db/db.ts";
import type { ScorecardRow } from "./scorecard-entity.ts";

/** The gates that ask for this scorecard's name, and those that depend on this very scorecard. */
export async function countGates(db: Db, { workspaceId, id, name }: ScorecardRow) {
  const [counts = { byName: 0, pinned: 0 }] = await db.query<{ byName: number; pinned: number }>(
    `select count(*) filter (where gate->'spec'->>'baseline' = $3)::int as "byName",
       count(*) filter (where gate->>'baseline' = $2
         and (gate->'spec'->>'baseline' <> $3 or gate_result is null))::int as pinned
     from scorecards where workspace_id = $1 and gate is not null`,
    [workspaceId, id, name],
  );
  return counts;
}
