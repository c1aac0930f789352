import { metricsOf, type SavedScorecard } from "@scorecast/core";
import type { Db } from "../db/db.ts";
import { storableJson } from "../db/storable.ts";
import type { ScorecardKey } from "./scorecard-store.ts";

const casesPerInsert = 2000;

/** Each case is a row of its own, so that a gate can read the file a page at a time. */
export async function saveBaseline(db: Db, key: ScorecardKey, saved: SavedScorecard) {
  await db.query(
    "insert into saved_baselines (workspace_id, scorecard_id, saved) values ($1, $2, $3)",
    [key.workspaceId, key.id, storableJson({ ...saved, metrics: metricsOf(saved), cases: [] })],
  );
  for (let from = 0; from < saved.cases.length; from += casesPerInsert) {
    await db.query(
      `insert into saved_baseline_cases (workspace_id, scorecard_id, place, saved)
       select $1, $2, $3 + n - 1, item::text from json_array_elements($4) with ordinality as given (item, n)`,
      [key.workspaceId, key.id, from, storableJson(saved.cases.slice(from, from + casesPerInsert))],
    );
  }
}

/** The file without its cases. One that release 0.1.0 stored still holds them. */
export async function readBaseline(db: Db, key: ScorecardKey): Promise<unknown> {
  const [row] = await db.query<{ saved: string }>(
    "select saved from saved_baselines where workspace_id = $1 and scorecard_id = $2",
    [key.workspaceId, key.id],
  );
  return row && JSON.parse(row.saved);
}

export async function countBaselineCases(db: Db, key: ScorecardKey): Promise<number> {
  const [row] = await db.query<{ count: number }>(
    "select count(*)::int from saved_baseline_cases where workspace_id = $1 and scorecard_id = $2",
    [key.workspaceId, key.id],
  );
  return row?.count ?? 0;
}

/** In the order of `places`. */
export async function readBaselineCases(db: Db, key: ScorecardKey, places: readonly number[]) {
  const rows = await db.query<{ saved: string }>(
    `select saved from unnest($3::int[]) with ordinality as wanted (place, n)
     cross join lateral (
       select saved from saved_baseline_cases
       where workspace_id = $1 and scorecard_id = $2 and place = wanted.place limit 1) as found
     order by n`,
    [key.workspaceId, key.id, places],
  );
  return rows.map(({ saved }): unknown => JSON.parse(saved));
}

export async function copyBaselineCases(db: Db, from: ScorecardKey, toId: string): Promise<void> {
  await db.query(
    `insert into saved_baseline_cases (workspace_id, scorecard_id, place, saved)
     select workspace_id, $3, place, saved from saved_baseline_cases
     where workspace_id = $1 and scorecard_id = $2`,
    [from.workspaceId, from.id, toId],
  );
}
